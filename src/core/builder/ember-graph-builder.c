#include "ember-graph-builder.h"

#include "ember-builder-private.h"

#define LONGEST_EDGE_RUN 32

static gboolean
is_edge(guint32 id, gconstpointer key, gconstpointer records)
{
  const EmberEdge *a = key;
  const EmberEdge *b = (const EmberEdge *) records + id;

  return a->caller == b->caller && a->callee == b->callee;
}

static EmberEdgeRun *
get_edge_run(EmberBuilder *self, guint32 caller)
{
  if (G_UNLIKELY(caller >= self->n_edge_runs)) {
    self->edge_runs = g_renew(EmberEdgeRun, self->edge_runs, self->functions_capacity);
    while (self->n_edge_runs < self->functions_capacity)
      self->edge_runs[self->n_edge_runs++] = (EmberEdgeRun){ 0 };
  }
  return &self->edge_runs[caller];
}

guint32
ember_builder_add_edge(EmberBuilder *self, EmberEdge edge)
{
  EmberProfile *profile = self->profile;
  EmberEdgeRun *run = get_edge_run(self, edge.caller);
  const guint32 hash = ember_hash_pair(edge.caller, edge.callee);

  for (guint32 id = run->start; id < run->start + run->length; id++) {
    if (profile->edges[id].callee == edge.callee)
      return id;
  }
  if (run->length == 0)
    run->start = profile->n_edges;

  /* While the caller's run of edges can grow, it has no edges outside that run. */
  const gboolean joins_run =
      run->start + run->length == profile->n_edges && run->length < LONGEST_EDGE_RUN;
  const guint32 id =
      joins_run ? EMBER_NONE
                : ember_id_table_find(&self->edge_index, hash, is_edge, &edge, profile->edges);

  if (id != EMBER_NONE)
    return id;
  if (!ember_builder_has_room(self, profile->n_edges, &ember_limit_edges))
    return 0;
  EMBER_RESERVE(profile->edges, profile->n_edges, self->edges_capacity);
  profile->edges[profile->n_edges] = edge;
  if (joins_run)
    run->length++;
  else
    ember_id_table_insert(&self->edge_index, hash, profile->n_edges);
  return profile->n_edges++;
}

void
ember_builder_add_self_cost(EmberBuilder *self, guint32 part, guint32 function, const gint64 *costs,
                            guint32 n_costs)
{
  ember_builder_add_to_row(self, &self->profile->parts[part].self_costs, &self->self_rows, function,
                           0, costs, n_costs);
}

void
ember_builder_add_call(EmberBuilder *self, guint32 part, EmberEdge edge, gint64 count,
                       const gint64 *costs, guint32 n_costs)
{
  ember_builder_add_to_row(self, &self->profile->parts[part].call_costs, &self->call_rows,
                           ember_builder_add_edge(self, edge), count, costs, n_costs);
}

void
ember_builder_add_stated_cost(EmberBuilder *self, guint32 part, guint32 function, gint64 calls,
                              const gint64 *costs, guint32 n_costs)
{
  ember_builder_add_to_row(self, &self->profile->parts[part].stated_costs, NULL, function, calls,
                           costs, n_costs);
}
