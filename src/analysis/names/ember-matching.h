/* Finds the same function in runs of different builds.
 *
 * Within a run, a function's clones and JIT tiers are one, and so are names that differ only as
 * ember-run-marks.h says. Across runs, functions of one name are
 * paired by ever less of where they are: the whole path, its last folders, the file's name; with
 * the object (less its folder and version), then without. Functions that are known by position are
 * paired by line and column, then by column, then in order. A pair is made only where it is
 * unambiguous, and never between files of different names. For functions that are named by an
 * address, see ember-load-shifts.h. */
#pragma once

#include "ember-builder.h"

/* Adds the functions of all @runs to @builder, those that match as one, under the file and object
 * that it has in the last run. Returns an array for each run: the builder's id of each of its
 * functions. */
GPtrArray *ember_match_functions(EmberBuilder *builder, const EmberProfile *const *runs,
                                 guint n_runs);
