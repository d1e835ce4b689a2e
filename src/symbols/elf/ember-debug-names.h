/* Spells out a C++ function from its DWARF entry. GCC gives no mangled name for an inlined function
 * that no other file can call: a static one, a lambda, or one in an anonymous namespace. */
#pragma once

#include "ember-basics.h"

#include <elfutils/libdw.h>

/* "(anonymous namespace)::Cart::add". The @signature has "(int, char const*)" after that. */
char *ember_debug_get_qualified_name(const Dwarf_Die *function, char **signature);

/* Sets @placed to the nearest class or function around @function that has a file, if any has. */
void ember_debug_find_placed_scope(const Dwarf_Die *function, Dwarf_Die *placed);
