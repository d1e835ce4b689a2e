/* A Snapshot is the answer to one Query: every function's cost in one metric. It never changes,
 * so any thread may read it. A second event, or another run, is a second Snapshot. */
#pragma once

#include "ember-cycles.h"
#include "ember-query.h"
#include "ember-stacks.h"

typedef struct _EmberSnapshotPrivate EmberSnapshotPrivate;

/* The fields are public and read-only. */
typedef struct {
  const EmberProfile *profile;
  const EmberQuery *query;
  const EmberEvent *event; /* the metric's name, unit and scale */
  gint64 total;            /* the sum of all self costs */
  /* Of the active parts, before the filters. Also before the time range, unless that picks blocks
   * of memory, which are no share of those at another time. */
  gint64 unfiltered_total;
  /* Active parts that hold memory at another moment. They are inactive in the query above. */
  guint32 n_parts_left_out;
  gboolean has_calls;
  gboolean has_uncounted_parts; /* some active parts hold samples, which count no calls */
  gboolean tree_is_estimated;   /* its trees are made from a graph */
  gboolean costs_are_estimated; /* and so are its costs, as a graph was filtered */

  EmberCosts *costs; /* by function */
  guint32 *listed;   /* the functions that have a cost or a call, in the order of their ids */
  guint32 n_listed;
  EmberCycle *cycles; /* by number */
  guint32 n_cycles;
  guint32 *cycle_of; /* by function: an index into cycles, or EMBER_NONE; NULL without cycles */

  EmberSnapshotPrivate *priv;
} EmberSnapshot;

/* Blocks. Fails if cancelled, on overflow, or if a filter's expression takes too long. */
EmberSnapshot *ember_snapshot_new(const EmberQuery *query, GCancellable *cancellable,
                                  GError **error);
EmberSnapshot *ember_snapshot_ref(const EmberSnapshot *self);
void ember_snapshot_unref(EmberSnapshot *self);

/* The cycle that @function is a member of, or NULL. */
const EmberCycle *ember_snapshot_get_cycle(const EmberSnapshot *self, guint32 function);

/* The whole tree, filtered. For a graph it is estimated at the first call, which may be slow: it
 * keeps the total and each function's self cost, and has a bounded size. */
const EmberStacks *ember_snapshot_get_stacks(const EmberSnapshot *self);

/* Whether @calls, a count from this snapshot, means anything. Beside parts that do count calls, 0
 * is what a function has that was only sampled. */
static inline gboolean
ember_snapshot_knows_calls(const EmberSnapshot *self, gint64 calls)
{
  return self->has_calls && (calls != 0 || !self->has_uncounted_parts);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSnapshot, ember_snapshot_unref)
