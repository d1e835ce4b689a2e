/* What lies around one function beyond its direct calls. For a graph, all but the costs by part
 * come from the estimated tree. Each call blocks for one pass over the tree or the parts. */
#pragma once

#include "ember-snapshot.h"

typedef struct {
  guint32 function;
  /* The cost of the stacks that hold both it and the function asked about, in that order. */
  gint64 cost;
  gint64 self;     /* for a callee, the part of that which is its own; else 0 */
  guint32 nearest; /* in calls: 1 is direct */
  guint32 farthest;
  /* Only a graph's calls lead there, and not its estimated tree, so the costs are not known. */
  gboolean lacks_costs;
} EmberIndirectCall;

/* Both return a GArray of EmberIndirectCall, heaviest first, without @function itself. */
GArray *ember_snapshot_list_all_callers(const EmberSnapshot *self, guint32 function);
GArray *ember_snapshot_list_all_callees(const EmberSnapshot *self, guint32 function);

typedef struct {
  guint32 function;
  EmberCosts costs; /* of this frame of the tree */
} EmberChainLink;

/* The stack down to the heaviest frame of @function, and on through the heaviest callees: a GArray
 * of EmberChainLink, outermost first. @position is the index of that frame, or EMBER_NONE. */
GArray *ember_snapshot_find_chain(const EmberSnapshot *self, guint32 function, guint32 *position);

/* What the path of a @chain costs down to each of its links, in another Snapshot of its profile. */
gint64 *ember_snapshot_measure_chain(const EmberSnapshot *self, const GArray *chain);

/* The costs of @function in every part, active or not, by part. Under filters, those of a graph
 * part are estimated, which may be slow the first time; if that is cancelled they stay 0. Free with
 * g_free(). */
EmberCosts *ember_snapshot_measure_parts(const EmberSnapshot *self, guint32 function,
                                         GCancellable *cancellable);
