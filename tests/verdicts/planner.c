/* A second program to record, with recursion, library calls and deeper stacks. Its arguments scale
 * the work of relax, quote and mix, and of everything, in percent. planner.py and planner.js have
 * the same shape. */
#include <stdio.h>
#include <stdlib.h>

#define STEP __attribute__((noinline)) static unsigned
#define REQUESTS 180
#define STOPS 4096

static unsigned distances[STOPS];
static long relax_work, quote_work, mix_work, all_work;

static long
scale(long steps, long percent)
{
  return steps * percent / 100 * all_work / 100;
}

STEP
mix(unsigned state)
{
  for (long i = scale(4000, mix_work); i > 0; i--)
    state = (state ^ state >> 15) * 2246822519U + 3;
  return state;
}

STEP
parse(unsigned state, int depth)
{
  if (depth > 0)
    return parse(parse(state, depth - 1), depth - 1) + 1;
  for (long i = scale(2000, 100); i > 0; i--)
    state = state * 33 ^ (state & 1 ? 5 : 9);
  return state;
}

STEP
relax(unsigned state)
{
  for (long i = scale(90000, relax_work); i > 0; i--) {
    state = state * 1103515245 + 12345;
    distances[state >> 20] = (distances[state >> 20] + (state & 255)) / 2;
  }
  return state;
}

static int
by_distance(const void *a, const void *b)
{
  return (int) *(const unsigned *) a - (int) *(const unsigned *) b;
}

STEP
rank(unsigned state)
{
  qsort(distances, (size_t) scale(2000, 100), sizeof *distances, by_distance);
  return state + distances[0];
}

STEP
route(unsigned state)
{
  return rank(relax(state)) + 1;
}

STEP
sign(unsigned state, long times)
{
  for (long i = 0; i < times; i++)
    state = mix(state);
  return state + 1;
}

STEP
quote(unsigned state)
{
  return sign(state, 40 * quote_work / 100) + 1;
}

STEP
reply(unsigned state)
{
  char text[32];

  for (long i = scale(1000, 100); i > 0; i--)
    state += (unsigned) snprintf(text, sizeof text, "%.2f", state / 100.0);
  return sign(state, 15) + 1;
}

STEP
login(unsigned state)
{
  for (int i = 0; i < 15; i++)
    state = mix(state);
  return state + 1;
}

STEP
serve(unsigned state)
{
  return reply(quote(route(parse(login(state), 4)))) + 1;
}

int
main(int argc, char **argv)
{
  unsigned state = 1;

  if (argc != 5)
    return 2;
  relax_work = strtol(argv[1], NULL, 10);
  quote_work = strtol(argv[2], NULL, 10);
  mix_work = strtol(argv[3], NULL, 10);
  all_work = strtol(argv[4], NULL, 10);
  for (int request = 0; request < REQUESTS; request++)
    state = serve(state);
  return state == 0;
}
