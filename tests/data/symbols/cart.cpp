// Overloads, templates, lambdas, and inlined functions that have no mangled name.
#include <cstdio>

namespace shop {
struct Cart {
  long sum = 0;

  __attribute__((noinline)) void add(int price)
  {
    sum += price;
  }

  __attribute__((noinline)) void add(const char *code)
  {
    sum += code[0] * 3;
  }

  __attribute__((noinline)) long total() const
  {
    return sum * 7;
  }
};
} // namespace shop

namespace {
inline __attribute__((always_inline)) long
round_up(long price)
{
  return price / 100 * 100 + 100;
}

inline __attribute__((always_inline)) long
round_up(const char *code)
{
  return code[1] * 19 / 7;
}
} // namespace

template <typename T>
__attribute__((noinline)) T
twice(T value)
{
  return value + value;
}

int
main(int argc, char **argv)
{
  volatile long kept = argc;
  auto tax = [&](long price) __attribute__((always_inline)) { kept = kept * price / 13; };
  auto tip = [&](long price) __attribute__((always_inline)) { kept = kept + price % 17; };
  shop::Cart cart;

  cart.add(argc);
  cart.add(argv[0]);
  tax(round_up(cart.total()));
  tip(round_up(argv[0]));
  std::printf("%ld\n", twice<long>(kept));
}
