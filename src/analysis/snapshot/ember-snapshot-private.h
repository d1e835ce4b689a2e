/* What a Snapshot was computed from, for the rest of the analysis. */
#pragma once

#include "ember-estimate.h"
#include "ember-snapshot.h"

/* The graph that the costs come from, or NULL if they come from the stacks. */
const EmberGraph *ember_snapshot_get_graph(const EmberSnapshot *self);
/* Made at the first call. Only for a Snapshot with a graph. */
const EmberEstimate *ember_snapshot_get_estimate(const EmberSnapshot *self);

/* The stacks of each active part, under a root of its own. */
EmberStacks *ember_snapshot_split_stacks(const EmberSnapshot *self);
/* The estimated and filtered tree of each graph part, active or not, under a root of its own. Made
 * at the first call. NULL if cancelled. */
const EmberStacks *ember_snapshot_get_graph_part_stacks(const EmberSnapshot *self,
                                                        GCancellable *cancellable);
