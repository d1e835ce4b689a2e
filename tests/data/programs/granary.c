/* With an argument it spins, and else it allocates: 640 KiB that it keeps, and 5 MiB that it frees.
 */
#include <stdlib.h>
#include <time.h>

void *volatile kept;

static void
keep(void)
{
  kept = malloc(64 << 10);
}

static void
borrow(void)
{
  free(kept = malloc(512 << 10));
}

static void
spin(void)
{
  for (volatile int i = 0; i < 1000000; i++)
    continue;
}

int
main(int argc, char **argv)
{
  while (argc > 1 && clock() < CLOCKS_PER_SEC / 5)
    spin();
  for (int i = 0; i < 10; i++) {
    keep();
    borrow();
  }
  return 0;
}
