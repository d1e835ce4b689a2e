/* Unwinds the samples that perf record --call-graph dwarf makes, on all cores. */
#pragma once

#include "ember-perf-tasks.h"

typedef struct _EmberPerfDumps EmberPerfDumps;

EmberPerfDumps *ember_perf_dumps_new(const EmberPerfSetup *setup, EmberPerfTasks *tasks);
void ember_perf_dumps_free(EmberPerfDumps *self);

/* Fills in the unwound addresses of those of @entries that have a stack dump. None of them may
 * change the mappings. Returns FALSE if there were dumps of a kind of machine that it cannot
 * unwind. */
gboolean ember_perf_dumps_unwind(EmberPerfDumps *self, EmberPerfEntry *const *entries,
                                 guint n_entries);

/* On AArch64 a function that calls nothing keeps its return address in the link register, where
 * the chain of frame pointers misses it, so perf records that register. Returns that address less
 * 1 if the function at @pc is such a one, else 0. */
guint64 ember_perf_dumps_find_leaf_caller(EmberPerfDumps *self, const EmberPerfEntry *entry,
                                          const EmberPerfSample *sample, guint64 pc);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPerfDumps, ember_perf_dumps_free)
