/* One long sleep, many short ones and a convoy behind a lock. It prints the nanoseconds that each
 * function took by the clock. */
#include "work.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#define KEPT __attribute__((noipa))
#define N_THREADS 3

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static long long queued;

KEPT static long long
sleep_long(void)
{
  const long long start = read_clock(CLOCK_MONOTONIC);

  usleep(300000);
  return read_clock(CLOCK_MONOTONIC) - start;
}

KEPT static long long
sleep_often(void)
{
  const long long start = read_clock(CLOCK_MONOTONIC);

  for (int i = 0; i < 99; i++)
    usleep(100);
  return read_clock(CLOCK_MONOTONIC) - start;
}

KEPT static void
queue_up(void)
{
  const long long start = read_clock(CLOCK_MONOTONIC);

  pthread_mutex_lock(&lock);
  queued += read_clock(CLOCK_MONOTONIC) - start;
}

KEPT static void *
take_turns(void *unused)
{
  for (int turn = 0; turn < 3; turn++) {
    queue_up();
    usleep(20000);
    pthread_mutex_unlock(&lock);
  }
  return unused;
}

int
main(void)
{
  pthread_t threads[N_THREADS];

  for (int i = 0; i < N_THREADS; i++)
    pthread_create(&threads[i], NULL, take_turns, NULL);
  printf("sleep_long %lld\n", sleep_long());
  printf("sleep_often %lld\n", sleep_often());
  for (int i = 0; i < N_THREADS; i++)
    pthread_join(threads[i], NULL);
  printf("queue_up %lld\n", queued);
  return 0;
}
