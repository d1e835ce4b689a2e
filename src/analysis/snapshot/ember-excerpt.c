#include "ember-excerpt.h"

#include "ember-graph-builder.h"
#include "ember-merge.h"
#include "ember-stack-builder.h"

/* Copying a row takes about as long as a Snapshot spends on this many functions or nodes. */
#define COST_OF_COPYING 32

typedef struct {
  const EmberProfile *source;
  EmberBuilder *builder;
  GArray *functions;
  GHashTable *nodes; /* the copy's id by the source's */
  GArray *missing;   /* scratch space for nodes */
  gint64 *costs;     /* scratch space by event */
} Copy;

gboolean
ember_excerpt_pays(const EmberQuery *query)
{
  const EmberProfile *profile = query->profile;
  guint64 n_rows = 0;

  for (guint32 index = 0; index < profile->n_parts; index++) {
    const EmberPartInfo *part = &profile->parts[index];

    if (query->active_parts[index])
      n_rows += (guint64) part->samples.length + part->self_costs.length + part->call_costs.length;
  }
  return n_rows * COST_OF_COPYING <
         (guint64) profile->n_functions + profile->nodes.length + profile->n_edges;
}

static guint32
copy_function(Copy *copy, guint32 id)
{
  const EmberFunctionInfo function =
      ember_builder_import_function(copy->builder, &copy->source->functions[id]);
  const guint32 own = ember_builder_add_interned_function(copy->builder, &function);

  if (own == copy->functions->len)
    g_array_append_val(copy->functions, id);
  return own;
}

static guint32
copy_node(Copy *copy, guint32 node)
{
  guint32 own = EMBER_ROOT;

  g_array_set_size(copy->missing, 0);
  for (; node != EMBER_ROOT; node = copy->source->nodes.nodes[node].parent) {
    own = GPOINTER_TO_UINT(g_hash_table_lookup(copy->nodes, GUINT_TO_POINTER(node)));
    if (own != EMBER_ROOT)
      break;
    g_array_append_val(copy->missing, node);
  }
  for (guint i = copy->missing->len; i > 0; i--) {
    node = g_array_index(copy->missing, guint32, i - 1);

    const guint32 function =
        copy_function(copy, ember_profile_get_node_function(copy->source, node));

    own = ember_builder_add_node(copy->builder, own,
                                 ember_builder_add_location(copy->builder, function));
    g_hash_table_insert(copy->nodes, GUINT_TO_POINTER(node), GUINT_TO_POINTER(own));
  }
  return own;
}

static const gint64 *
read_costs(const Copy *copy, const EmberRows *rows, guint32 row)
{
  for (guint32 event = 0; event < copy->source->n_events; event++) {
    const gint64 *column = ember_rows_get_costs(rows, event);

    copy->costs[event] = column != NULL ? column[row] : 0;
  }
  return copy->costs;
}

static gint64
read_count(const EmberRows *rows, guint32 row)
{
  return rows->counts != NULL ? rows->counts[row] : 0;
}

static void
copy_samples(Copy *copy, guint32 part, const EmberRows *rows)
{
  const gint64 *ends = rows->ends != NULL ? rows->ends : rows->starts;

  for (guint32 row = 0; row < rows->length; row++) {
    const EmberSample sample = {
      .part = part,
      .node = copy_node(copy, rows->ids[row]),
      .costs = read_costs(copy, rows, row),
      .n_costs = copy->source->n_events,
      .calls = read_count(rows, row),
      .timed = rows->starts != NULL,
      .start = rows->starts != NULL ? rows->starts[row] : 0,
      .end = ends != NULL ? ends[row] : 0,
    };

    ember_builder_add_sample(copy->builder, &sample);
  }
}

static void
copy_graph(Copy *copy, guint32 part, const EmberPartInfo *from)
{
  const guint32 n_events = copy->source->n_events;
  const EmberRows *rows = &from->self_costs;

  for (guint32 row = 0; row < rows->length; row++)
    ember_builder_add_self_cost(copy->builder, part, copy_function(copy, rows->ids[row]),
                                read_costs(copy, rows, row), n_events);

  rows = &from->call_costs;
  for (guint32 row = 0; row < rows->length; row++) {
    EmberEdge edge = copy->source->edges[rows->ids[row]];

    edge.caller = copy_function(copy, edge.caller);
    edge.callee = copy_function(copy, edge.callee);
    ember_builder_add_call(copy->builder, part, edge, read_count(rows, row),
                           read_costs(copy, rows, row), n_events);
  }

  rows = &from->stated_costs;
  for (guint32 row = 0; row < rows->length; row++)
    ember_builder_add_stated_cost(copy->builder, part, copy_function(copy, rows->ids[row]),
                                  read_count(rows, row), read_costs(copy, rows, row), n_events);
}

static void
copy_part(Copy *copy, const EmberPartInfo *from)
{
  const guint32 part = ember_builder_add_part(copy->builder, EMBER_TEXT(""));
  EmberPartInfo *own = ember_builder_get_part(copy->builder, part);

  /* These say which parts hold memory at the same moment. */
  own->path = ember_builder_intern(copy->builder, ember_text(from->path));
  own->dump = from->dump;
  own->run = from->run;
  copy_samples(copy, part, &from->samples);
  copy_graph(copy, part, from);
  /* A heap from which nothing leaked still has that event in a time range. */
  for (guint32 event = 0; event < from->samples.n_costs; event++) {
    if (from->samples.costs[event] != NULL)
      ember_rows_ensure_costs(&own->samples, event);
  }
}

/* Copies @only_part, or the active parts if that is EMBER_NONE. */
static gboolean
init(EmberExcerpt *self, const EmberQuery *query, guint32 only_part, GError **error)
{
  const EmberProfile *source = query->profile;
  EmberBuilder *builder =
      ember_builder_new(ember_query_has_time_range(query) ? EMBER_KEEP_TIMES : 0);
  g_autoptr(GHashTable) nodes = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_autofree gint64 *costs = g_new(gint64, source->n_events);
  Copy copy = {
    source, builder, g_array_new(FALSE, FALSE, sizeof(guint32)), nodes, missing, costs
  };

  *self = (EmberExcerpt){ .functions = copy.functions };
  /* The events keep their ids, so the query's metric fits the copy. */
  for (guint32 id = 0; id < source->n_events; id++) {
    ember_builder_add_event(builder, ember_text(source->events[id].name), source->events[id].unit);
    ember_builder_get_profile(builder)->events[id].elapses = source->events[id].elapses;
    ember_builder_get_profile(builder)->events[id].kind = source->events[id].kind;
  }
  copy_function(&copy, source->unknown_function);
  if (only_part != EMBER_NONE)
    copy_part(&copy, &source->parts[only_part]);
  for (guint32 index = 0; only_part == EMBER_NONE && index < source->n_parts; index++) {
    if (query->active_parts[index])
      copy_part(&copy, &source->parts[index]);
  }

  g_autoptr(EmberProfile) profile = ember_builder_finish(builder, error);

  if (profile == NULL)
    return FALSE;

  g_autofree guint8 *active_parts =
      memset(g_malloc(profile->n_parts + 1), TRUE, profile->n_parts + 1);
  EmberQuery model = *query;

  model.profile = profile;
  model.active_parts = active_parts;
  self->query = ember_query_copy(&model);
  return TRUE;
}

gboolean
ember_excerpt_init(EmberExcerpt *self, const EmberQuery *query, GError **error)
{
  return init(self, query, EMBER_NONE, error);
}

gboolean
ember_excerpt_init_part(EmberExcerpt *self, const EmberQuery *query, guint32 part, GError **error)
{
  return init(self, query, part, error);
}

void
ember_excerpt_clear(EmberExcerpt *self)
{
  g_clear_pointer(&self->query, ember_query_free);
  g_clear_pointer(&self->functions, g_array_unref);
}
