/* Finds the same function in runs of different builds.
 *
 * Within a run, a function's clones and JIT tiers are one. Across runs, functions of one name are
 * paired by ever less of their place: the whole path, its last folders, the file's name; with the
 * object (less its folder and version), then without. Functions that are known by position are
 * paired by line and column, then by column, then in order. A pair is made only where it is
 * unambiguous, and never between files of different names. */
#pragma once

#include "ember-profile.h"

typedef struct _EmberMatching EmberMatching;

/* Borrows the strings of @runs. */
EmberMatching *ember_matching_new(const EmberProfile *const *runs, guint n_runs);
void ember_matching_free(EmberMatching *self);

/* What @function of @run goes by: equal for functions that match. */
const EmberFunctionInfo *ember_matching_get_function(const EmberMatching *self, guint run,
                                                     guint32 function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberMatching, ember_matching_free)
