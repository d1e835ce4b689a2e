/* A thread, a forked child that runs the program anew, inlining, and a stack 200 frames deep. */
#include "work.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEPT __attribute__((noipa))

/* A sample falls on the instruction after a slow one, so it takes several to keep any here. */
static inline __attribute__((always_inline)) unsigned
rotate(unsigned x)
{
  return (x << 5 | x >> 27) / (sink | 1) / (sink | 3) / (sink | 5) / (sink | 7);
}

static inline __attribute__((always_inline)) unsigned
scramble(unsigned x)
{
  for (int round = 0; round < 4; round++)
    x = rotate(x) * 31 + 7;
  return x;
}

KEPT static void *
in_thread(void *unused)
{
  WORK(40, sink = scramble(sink));
  return unused;
}

KEPT static void
at_the_bottom(void)
{
  WORK(30, sink += 3);
}

KEPT static void
descend(int depth)
{
  depth > 1 ? descend(depth - 1) : at_the_bottom();
  sink++;
}

KEPT static void
after_fork(void)
{
  WORK(20, sink += 5);
}

KEPT static void
after_exec(void)
{
  WORK(20, sink += 7);
}

int
main(int argc, char **argv)
{
  pthread_t thread;

  if (argc > 1) {
    after_exec();
    return 0;
  }
  if (fork() == 0) {
    after_fork();
    execl(argv[0], argv[0], "again", NULL);
  }
  pthread_create(&thread, NULL, in_thread, NULL);
  descend(200);
  pthread_join(thread, NULL);
  return wait(NULL) < 0;
}
