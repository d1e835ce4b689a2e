/* The names of a C++ or Rust symbol: as perf prints it, and in a form that tells overloads apart.
 */
#pragma once

#include "ember-basics.h"

gboolean ember_symbol_is_mangled(const char *symbol);

/* Without arguments, return type or hash: "Cart::add". Any other symbol is copied. */
char *ember_symbol_get_name(const char *symbol);

/* "Cart::add(int) const", or a Rust closure with its hash; NULL if the name says all. A compiler's
 * clones of a function all have its signature. */
char *ember_symbol_get_signature(const char *symbol);
