/* Chooses the functions that matter in a run, and gathers their source and machine code for a
 * .ember file. Only ember-saving.c needs it. */
#pragma once

#include "ember-snapshot.h"
#include "ember-symbol-options.h"

/* What was found, over all runs. */
typedef struct {
  guint n_functions;
  guint n_with_source;
  guint n_with_machine_code;
  guint n_files;
} EmberCodeTally;

/* Blocks. Returns embedded sources, as ember-embedded-sources.h has them, for @run of the profile
 * of @query, or for all of it with EMBER_NONE. @notes are the user's. */
GHashTable *ember_gather_code(const EmberQuery *query, guint32 run, const GArray *notes,
                              const EmberSymbolOptions *options, EmberCodeTally *tally,
                              GCancellable *cancellable, GError **error);

/* A translated sentence. */
char *ember_code_tally_describe(const EmberCodeTally *self);
