/* The calls between functions in a Snapshot. With stacks, a pair counts once per stack. Each
 * function takes one pass over the graph or the tree, and returns a GArray of EmberCallCost. */
#pragma once

#include "ember-snapshot.h"

typedef struct {
  guint32 caller;
  guint32 callee;
  gint64 cost; /* inclusive; for a call within a cycle or to itself it counts recursion again */
  gint64 calls;
} EmberCallCost;

/* Heaviest first. */
GArray *ember_snapshot_list_callers(const EmberSnapshot *self, guint32 function);
GArray *ember_snapshot_list_callees(const EmberSnapshot *self, guint32 function);

/* All of them, ordered by caller. */
GArray *ember_snapshot_list_calls(const EmberSnapshot *self);

/* Whether it is a call to the function itself, or within its cycle. */
static inline gboolean
ember_snapshot_is_recursive_call(const EmberSnapshot *self, guint32 caller, guint32 callee)
{
  const EmberCycle *cycle = ember_snapshot_get_cycle(self, caller);

  return caller == callee || (cycle != NULL && cycle == ember_snapshot_get_cycle(self, callee));
}
