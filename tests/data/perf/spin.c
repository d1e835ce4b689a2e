/* The program that the recordings in this folder were made from. */
#include <pthread.h>
#include <stdlib.h>
static volatile unsigned sink;
static inline __attribute__((always_inline)) unsigned
rotate(unsigned x)
{
  return x << 5 | x >> 27;
}
static inline __attribute__((always_inline)) unsigned
scramble(unsigned x)
{
  for (int i = 0; i < 50; i++)
    x = rotate(x) * 31 + i;
  return x;
}
__attribute__((noinline)) void
mix(int n)
{
  for (int i = 0; i < n; i++)
    sink = scramble(sink);
}
__attribute__((noinline)) int
fib(int n)
{
  sink++;
  return n < 2 ? n : fib(n - 1) + fib(n - 2);
}
static void *
work(void *unused)
{
  pthread_setname_np(pthread_self(), "pool 1");
  mix(300000);
  return NULL;
}
int
main(void)
{
  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  sink = fib(32);
  mix(100000);
  pthread_join(thread, NULL);
  return 0;
}
