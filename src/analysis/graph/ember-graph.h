/* The call graph of a Query: the self costs and calls of its active parts, added up in its metric,
 * and from those each function's inclusive cost by KCachegrind's rule. */
#pragma once

#include "ember-call-index.h"
#include "ember-cycles.h"

typedef struct {
  const EmberProfile *profile;
  gint64 total;
  gboolean has_negative;
  EmberCosts *costs; /* by function */
  /* By edge. */
  gint64 *edge_costs;
  gint64 *edge_counts;
  guint8 *edge_used; /* it has a count, or a cost in any event */

  EmberCycles cycles;
} EmberGraph;

/* Fails on overflow. */
EmberGraph *ember_graph_new(const EmberQuery *query, GError **error);
void ember_graph_free(EmberGraph *self);

/* The costs of @function in @part alone, active or not. @cycle_of is that of an EmberCycles, and
 * may be NULL. Calls that overflow count as the part's total. */
EmberCosts ember_graph_measure_part(const EmberQuery *query, const guint32 *cycle_of,
                                    const EmberPartInfo *part, guint32 function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberGraph, ember_graph_free)
