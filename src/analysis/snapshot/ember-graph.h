/* The call graph of a Query: the self costs and calls of its active parts, added up in its metric,
 * and from those each function's inclusive cost by KCachegrind's rule. */
#pragma once

#include "ember-snapshot.h"

/* The profile's edges by caller: those of f are edges[first[f]] up to edges[first[f + 1]]. */
typedef struct {
  guint32 *first;
  guint32 *edges;
} EmberCallIndex;

/* Groups @edges, or all if NULL, keeping their order. */
void ember_call_index_init(EmberCallIndex *self, const EmberProfile *profile, const guint32 *edges,
                           guint32 n_edges);
void ember_call_index_clear(EmberCallIndex *self);
const EmberCallIndex *ember_profile_get_call_index(const EmberProfile *profile);

typedef struct {
  const EmberProfile *profile;
  gint64 total;
  gboolean has_negative;
  EmberCosts *costs; /* by function */
  /* By edge. */
  gint64 *edge_costs;
  gint64 *edge_counts;
  guint8 *edge_used; /* it has a count, or a cost in any event */

  EmberCycle *cycles;
  guint32 n_cycles;
  guint32 *cycle_of;
  guint32 *cycle_members;
} EmberGraph;

/* Fails on overflow. */
EmberGraph *ember_graph_new(const EmberQuery *query, GError **error);
void ember_graph_free(EmberGraph *self);

/* The costs of @function in @part alone, active or not, with the cycles of @snapshot. Calls that
 * overflow count as the part's total. */
EmberCosts ember_graph_measure_part(const EmberSnapshot *snapshot, const EmberPartInfo *part,
                                    guint32 function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberGraph, ember_graph_free)
