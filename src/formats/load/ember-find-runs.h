/* Sorts the paths on one side of a comparison into runs. */
#pragma once

#include "ember-basics.h"

/* A folder that holds a file of this name is one run, whatever else is in it. */
#define EMBER_ONE_RUN_MARK ".one-run"

/* Returns a GStrv of paths for each run, to be given to ember_load_runs() or ember_load().
 *
 * A file is a run, and takes with it the members of its Callgrind family, named or not. A folder is
 * one run if its files show that they belong together: ranks of a job, threads of a process, one
 * family, or different programs. Otherwise each of its files or families is a run, and so is each
 * subfolder that has the mark. An archive of several runs is a usage error.
 *
 * @named_elsewhere is as in EmberLoadOptions; @paths themselves may be among them. */
GPtrArray *ember_find_runs(const char *const *paths, const char *const *named_elsewhere,
                           GError **error);
