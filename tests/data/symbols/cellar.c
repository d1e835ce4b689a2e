/* Goes down 200 frames, through qsort, a frame of varying size and a signal handler. There it saves
 * what perf would sample, and what glibc's own unwinder makes of it. For x86-64. */
#define _GNU_SOURCE
#include <alloca.h>
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

extern char **environ;

static void
save(const char *path, const void *bytes, size_t size)
{
  FILE *file = fopen(path, "w");

  fwrite(bytes, 1, size, file);
  fclose(file);
}

static __attribute__((noinline)) void
take_sample(void)
{
  static ucontext_t context;
  static void *frames[1000];
  static char maps[1 << 16];
  static greg_t registers[17];
  static const int order[] = { REG_RAX, REG_RBX, REG_RCX, REG_RDX, REG_RSI, REG_RDI,
                               REG_RBP, REG_RSP, REG_RIP, REG_R8,  REG_R9,  REG_R10,
                               REG_R11, REG_R12, REG_R13, REG_R14, REG_R15 };
  char *top;

  getcontext(&context);
  for (int i = 0; i < 17; i++)
    registers[i] = context.uc_mcontext.gregs[order[i]];
  top = (char *) registers[7];
  save("registers", registers, sizeof registers);
  save("stack", top, (char *) environ - top);
  save("frames", frames, backtrace(frames, 1000) * sizeof *frames);
  save("maps", maps, fread(maps, 1, sizeof maps, fopen("/proc/self/maps", "r")));
  exit(0);
}

static void
on_signal(int number)
{
  take_sample();
  puts("after");
}

static int
compare(const void *first, const void *second)
{
  return raise(SIGUSR1) + 1;
}

static __attribute__((noinline)) int
sort(int length)
{
  _Alignas(64) volatile int aligned = length;
  int *values = alloca(length * sizeof *values);

  qsort(values, length, sizeof *values, compare);
  return values[aligned - 1];
}

static __attribute__((noinline)) int
descend(int depth)
{
  volatile int kept = depth;

  return (depth > 0 ? descend(depth - 1) : sort(kept + 2)) + kept;
}

int
main(int argc, char **argv)
{
  signal(SIGUSR1, on_signal);
  return descend(199 + argc) + 1;
}
