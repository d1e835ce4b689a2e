/* Linked into the program, or built as a shared library. */
#include "sieve.h"

unsigned
churn(unsigned rounds)
{
  unsigned state = 1;

  for (unsigned round = 1; round <= rounds; round++)
    state += (state ^ 0x5eed) / round; /* divides */
  return state;
}
