/* A program for the tests to profile. They find its lines by the words in the comments. */
#include "sieve.h"

#include <stdio.h>
#include <stdlib.h>

#define LIMIT 20000

static char is_composite[LIMIT];

__attribute__((noinline)) static void
strike_multiples(unsigned prime)
{
  for (unsigned multiple = 2 * prime; multiple < LIMIT; multiple += prime)
    is_composite[multiple] = 1;
}

__attribute__((noinline)) static unsigned
count_primes(void)
{
  unsigned count = 0;

  for (unsigned number = 2; number < LIMIT; number++) {
    if (is_composite[number]) /* branches */
      continue;
    strike_multiples(number); /* calls */
    count = mix(count, number);
  }
  return count;
}

__attribute__((noinline)) static unsigned
fibonacci(unsigned n)
{
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); /* recurses */
}

int
main(int argc, char **argv)
{
  const unsigned rounds = argc > 1 ? strtoul(argv[1], NULL, 10) : 30000;

  printf("%u %u %u\n", count_primes(), fibonacci(12), churn(rounds));
  return 0;
}
