/* The program behind the Valgrind recordings here. It uses no C library, so they stay small. */
#include "square.h"

static volatile long result = 1;

static long is_odd(long n);

static long
is_even(long n)
{
  return n == 0 ? 1 : is_odd(n - 1);
}

static long
is_odd(long n)
{
  return n == 0 ? 0 : is_even(n - 1);
}

static long
sum_squares(long count)
{
  long sum = 0;

  for (long n = 0; n < count; n++)
    sum += square(n);
  return sum;
}

static void
run(void)
{
  for (int round = 0; round < 3; round++) {
    result = sum_squares(100);
    result = is_even(5);
  }
}

void
_start(void)
{
  run();
  __asm__ volatile("syscall" : : "a"(60), "D"(0));
}
