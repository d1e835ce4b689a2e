// Overloads, and a static function that has the same name in both units. Build it twice, once with
// -DSECOND.
#include "work.h"

#include <thread>

#define KEPT __attribute__((noipa))

#ifdef SECOND
#line 1 "second.cpp"
KEPT static void helper() { WORK(30, sink += 3); }
void second() { helper(); sink++; }
#else
void second();
KEPT static void helper() { WORK(20, sink += 5); }

namespace shop {
KEPT void price(int) { WORK(20, sink += 7); }
KEPT void price(double) { WORK(40, sink += 9); }
template <typename T> KEPT void tax(T) { WORK(20, sink += 11); }
}

int main()
{
  std::thread other([] { shop::price(1.0); second(); });

  shop::price(1);
  shop::tax(1L);
  helper();
  other.join();
}
#endif
