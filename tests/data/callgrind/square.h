static inline __attribute__((always_inline)) long
square(long n)
{
  return n * n;
}
