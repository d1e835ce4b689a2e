/* Shared by the programs that the tests record with perf. They work for a set CPU time, so that they
 * get the same number of samples on any machine, however busy. */
#pragma once

#include <time.h>

static volatile unsigned sink;

static inline __attribute__((always_inline)) long long
read_clock(clockid_t clock)
{
  struct timespec now;

  clock_gettime(clock, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

#define WORK(ms, statement)                                                                        \
  for (long long end = read_clock(CLOCK_THREAD_CPUTIME_ID) + (ms) *1000000LL;                      \
       read_clock(CLOCK_THREAD_CPUTIME_ID) < end;)                                                 \
    for (int i = 0; i < 20000; i++)                                                                \
  statement
