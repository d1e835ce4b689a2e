/* The spelling of function names in C++, Rust, Go, Python, PHP, Ruby, Java and JavaScript. A string
 * that is returned is new. */
#pragma once

#include "ember-profile.h"

/* Without template arguments, argument lists and return type: "std::vector<…>::push_back(…)". */
char *ember_name_shorten(const char *name);
/* The same, but an overload keeps the arguments that it has only to be told from the others. */
char *ember_function_shorten_name(const EmberFunctionInfo *function);

/* The class or namespace that the function is in, or "". A lambda is in its function's class. */
char *ember_name_find_class(const char *name);
/* Where that ends in @name, which is at a separator such as "::"; or 0. */
gsize ember_name_find_class_end(const char *name);

/* The part of @name that perf would print: without return type and final argument list. */
EmberText ember_name_find_bare(const char *name);

/* Whether it starts as a mangled name does. */
gboolean ember_name_looks_mangled(const char *name);

/* These return NULL if they would change nothing. */

/* A mangled C++ or Rust name as it is written in the source. */
char *ember_name_demangle(const char *name);
/* Without Callgrind's recursion level and callers: "f" for "f'2'main". */
char *ember_name_strip_context(const char *name);
/* As strstr(), which is slow to find a short mark in a long name. @start is not empty. */
const char *ember_name_find_mark(const char *text, const char *start);
/* Without the mark of a JIT's tier: "JS:f" for "JS:~f" and "JS:*f". */
char *ember_name_strip_tier(const char *name);
/* Without what changes from one build to the next: ".isra.0" and its kin, Rust's hash, the tier. */
char *ember_name_strip_build_marks(const char *name);
