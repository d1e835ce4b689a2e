/* The text of a derived event: a sum of named events with whole factors, "Ir + 10 L1m - 2 * Bm". */
#pragma once

#include "ember-basics.h"

typedef struct {
  char *name;
  gint64 factor;
} EmberFormulaTerm;

/* Returns a GArray of EmberFormulaTerm, or NULL with an EMBER_ERROR_USAGE. */
GArray *ember_formula_parse(const char *formula, GError **error);

/* Splits "Name = formula" or "Name = formula : Title" into three new strings. */
gboolean ember_formula_split_definition(const char *definition, char **name, char **formula,
                                        char **title, GError **error);
