/* Branches whose counts can be worked out. It runs walk(100), and again for each byte of its input.
 * The tests know the numbers of these lines. */
#include <unistd.h>

static int
twice(int i)
{
  return 2 * i;
}

static int
walk(int n)
{
  int sum = 0;

  for (int i = 0; i < n; i++) {
    if (i % 4 == 0)
      sum += twice(i);
    else
      sum -= 1;
    if (i % 10 != 0)
      sum ^= 5;
    if (i > 5000)
      return -1;
  }
  return sum;
}

int
main(void)
{
  char byte = '.';

  do
    walk(100);
  while (write(1, &byte, 1) == 1 && read(0, &byte, 1) == 1);
  return 0;
}
