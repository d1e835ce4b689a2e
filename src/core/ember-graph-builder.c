#include "ember-graph-builder.h"

#include <glib/gi18n.h>

#include "ember-builder-private.h"

static gboolean
is_edge(guint32 id, gconstpointer key, gconstpointer records)
{
  const EmberEdge *a = key;
  const EmberEdge *b = (const EmberEdge *) records + id;

  return a->caller == b->caller && a->callee == b->callee;
}

guint32
ember_builder_add_edge(EmberBuilder *self, EmberEdge edge)
{
  EmberProfile *profile = self->profile;
  const guint32 hash = ember_hash_pair(edge.caller, edge.callee);
  const guint32 id = ember_id_table_find(&self->edge_index, hash, is_edge, &edge, profile->edges);

  if (id != EMBER_NONE)
    return id;
  if (!ember_builder_has_room(self, profile->n_edges, EMBER_MAX_NODES,
                              N_("the call graph has more than %u edges, which is the limit")))
    return 0;
  EMBER_RESERVE(profile->edges, profile->n_edges, self->edges_capacity);
  profile->edges[profile->n_edges] = edge;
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
