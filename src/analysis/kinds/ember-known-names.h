/* The functions of well-known runtimes, by name. Private to ember-function-kind.c. */
#pragma once

#include "ember-function-kind.h"

/* Where a name must occur to mean what the table says. Anyone may call a function "free". */
typedef enum {
  EMBER_SCOPE_ANYWHERE = 1 << 0,
  EMBER_SCOPE_SYSTEM = 1 << 1, /* native code that is not known to be the user's */
  EMBER_SCOPE_KERNEL = 1 << 2,
  EMBER_SCOPE_JVM = 1 << 3,
} EmberNameScopes;

/* Sets @found from the longest entry in one of @scopes that matches @name, if there is one. */
gboolean ember_known_names_find(const char *name, EmberNameScopes scopes,
                                EmberClassification *found);
