#include "till.h"

#define TEN(step) step step step step step step step step step step

static __attribute__((noinline)) unsigned
count(unsigned n)
{
  unsigned sum = 1;

  while (n-- > 0)
    sum += mix(sum);
  return sum;
}

unsigned
open_drawer(unsigned n)
{
  return count(n) + 2;
}

/* A linker that discards this leaves its debug information at address 0, from where it reaches
 * over the code that stays. */
unsigned
never_called(volatile unsigned *n)
{
  TEN(TEN(TEN(*n += *n * 3;)))
  return *n;
}
