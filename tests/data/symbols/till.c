/* With drawer.c: inlining two levels deep, two static functions of one name, aliases, a stub. */
#include "till.h"

#include <stdio.h>

unsigned open_drawer(unsigned n);

static __attribute__((noinline)) unsigned
count(unsigned n)
{
  unsigned sum = 0;

  for (unsigned i = 0; i < n; i++)
    sum += mix_twice(sum + i);
  return sum;
}

__attribute__((noinline)) unsigned
__ring_up_quickly(unsigned n)
{
  return count(n) + 1;
}

unsigned ring(unsigned n) __attribute__((alias("__ring_up_quickly")));
unsigned ring_up(unsigned n) __attribute__((alias("__ring_up_quickly")));
unsigned ring_up_weakly(unsigned n) __attribute__((weak, alias("__ring_up_quickly")));

int
main(int argc, char **argv)
{
  printf("%u\n", ring_up(argc * 1000) + open_drawer(argc * 1000));
  return 0;
}
