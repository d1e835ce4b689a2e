/* A small program to record. Its arguments scale the work of tokenize, verify and checksum, and of
 * everything, in percent. indexer.py and indexer.js have the same shape. */
#include <stdio.h>
#include <stdlib.h>

#define STEP __attribute__((noinline)) static unsigned
#define ROUNDS 300

static unsigned table[1 << 16];
static long tokenize_work, verify_work, checksum_work, all_work;

static long
scale(long steps, long percent)
{
  return steps * percent / 100 * all_work / 100;
}

STEP
checksum(unsigned state)
{
  for (long i = scale(4000, checksum_work); i > 0; i--)
    state = (state << 5 ^ state >> 3) * 2654435761U + 1;
  return state;
}

STEP
tokenize(unsigned state)
{
  for (long i = scale(40000, tokenize_work); i > 0; i--)
    state = state % 7 < 3 ? state * 31 + 7 : (state ^ state >> 7) * 69069;
  return state;
}

STEP
lookup(unsigned state)
{
  for (long i = scale(40000, 100); i > 0; i--)
    state = state * 1664525 + table[state >> 16]++;
  return state;
}

STEP
render(unsigned state)
{
  char text[32];

  for (long i = scale(1500, 100); i > 0; i--)
    state += (unsigned) snprintf(text, sizeof text, "%u %x", state, state);
  return state;
}

STEP
verify(unsigned state)
{
  for (long i = 30 * verify_work / 100; i > 0; i--)
    state = checksum(state);
  return state + 1;
}

STEP
store(unsigned state)
{
  for (int i = 0; i < 20; i++)
    state = checksum(state);
  return lookup(state) + 1;
}

int
main(int argc, char **argv)
{
  unsigned state = 1;

  if (argc != 5)
    return 2;
  tokenize_work = strtol(argv[1], NULL, 10);
  verify_work = strtol(argv[2], NULL, 10);
  checksum_work = strtol(argv[3], NULL, 10);
  all_work = strtol(argv[4], NULL, 10);
  for (int round = 0; round < ROUNDS; round++)
    state = render(store(verify(tokenize(state))));
  return state == 0;
}
