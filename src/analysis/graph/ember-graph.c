#include "ember-graph.h"

#include <glib/gi18n.h>
#include <stdbool.h>

/* Nearly every function is called in each part that it runs in, and then costs its incoming calls.
 * These are the rows of one part that this leaves out, found once so that a Query need not look at
 * parts one by one. */
typedef struct {
  GArray *uncalled_self; /* rows of self_costs */
  GArray *unusual_calls; /* UnusualCall */
} Exceptions;

typedef struct {
  guint32 row;
  bool from_uncalled;
  bool to_uncalled;
  bool has_only_cost;
} UnusualCall;

typedef struct {
  Exceptions *exceptions; /* by part */
  guint32 n_parts;
} GraphIndex;

static gboolean
has_any_cost(const EmberRows *rows, guint32 row)
{
  for (guint32 event = 0; event < rows->n_costs; event++) {
    if (rows->costs[event] != NULL && rows->costs[event][row] != 0)
      return TRUE;
  }
  return FALSE;
}

/* @called_in is scratch space by function, and never holds this @mark yet. */
static Exceptions
find_exceptions(const EmberProfile *profile, const EmberPartInfo *part, guint32 *called_in,
                guint32 mark)
{
  const EmberRows *calls = &part->call_costs;
  const Exceptions found = { g_array_new(FALSE, FALSE, sizeof(guint32)),
                             g_array_new(FALSE, FALSE, sizeof(UnusualCall)) };

  for (guint32 row = 0; calls->counts != NULL && row < calls->length; row++) {
    const EmberEdge edge = profile->edges[calls->ids[row]];

    if (calls->counts[row] > 0 && edge.caller != edge.callee)
      called_in[edge.callee] = mark;
  }
  for (guint32 row = 0; row < part->self_costs.length; row++) {
    if (called_in[part->self_costs.ids[row]] != mark)
      g_array_append_val(found.uncalled_self, row);
  }
  for (guint32 row = 0; row < calls->length; row++) {
    const EmberEdge edge = profile->edges[calls->ids[row]];
    const UnusualCall call = {
      .row = row,
      .from_uncalled = edge.caller != edge.callee && called_in[edge.caller] != mark,
      .to_uncalled = edge.caller != edge.callee && called_in[edge.callee] != mark,
      .has_only_cost =
          (calls->counts == NULL || calls->counts[row] == 0) && has_any_cost(calls, row),
    };

    if (call.from_uncalled || call.to_uncalled || call.has_only_cost)
      g_array_append_val(found.unusual_calls, call);
  }
  return found;
}

static gpointer
build_index(const EmberProfile *profile)
{
  GraphIndex *index = g_new(GraphIndex, 1);
  g_autofree guint32 *called_in = g_new0(guint32, profile->n_functions);

  index->n_parts = profile->n_parts;
  index->exceptions = g_new(Exceptions, profile->n_parts);
  for (guint32 part = 0; part < profile->n_parts; part++)
    index->exceptions[part] = find_exceptions(profile, &profile->parts[part], called_in, part + 1);
  return index;
}

static void
free_index(gpointer data)
{
  GraphIndex *index = data;

  for (guint32 part = 0; part < index->n_parts; part++) {
    g_array_unref(index->exceptions[part].uncalled_self);
    g_array_unref(index->exceptions[part].unusual_calls);
  }
  g_free(index->exceptions);
  g_free(index);
}

static const GraphIndex *
get_index(const EmberProfile *profile)
{
  return ember_profile_get_index(profile, "graph", build_index, free_index);
}

/* Self costs and counts are known to fit. Call costs nest, so their sums are checked. */
typedef struct {
  EmberGraph *graph;
  const EmberQuery *query;
  gboolean overflow;
} Summing;

static inline void
add(Summing *summing, gint64 *sum, gint64 value)
{
  summing->overflow |= __builtin_add_overflow(*sum, value, sum);
}

static gint64
measure_row(Summing *summing, const EmberRows *rows, guint32 row)
{
  const EmberMetric *metric = summing->query->metric;
  gint64 sum = 0;

  for (guint i = 0; i < metric->n_terms; i++) {
    const gint64 *column = ember_rows_get_costs(rows, metric->terms[i].event);
    gint64 product = 0;

    summing->overflow |=
        column != NULL && __builtin_mul_overflow(column[row], metric->terms[i].factor, &product);
    add(summing, &sum, product);
  }
  return sum;
}

static void
gather(Summing *summing, const EmberRows *rows, const gint64 *column, gint64 factor, gint64 *sums)
{
  const guint32 *ids = rows->ids;
  const guint32 length = column != NULL ? rows->length : 0;
  gboolean overflow = FALSE;

  for (guint32 row = 0; row < length; row++) {
    gint64 product;

    if (G_UNLIKELY(__builtin_mul_overflow(column[row], factor, &product) ||
                   __builtin_add_overflow(sums[ids[row]], product, &sums[ids[row]])))
      overflow = TRUE;
  }
  summing->overflow |= overflow;
}

static gboolean
is_counted(const EmberQuery *query, guint32 part, gboolean stated)
{
  return query->active_parts[part] && !ember_query_has_time_range(query) &&
         (query->profile->parts[part].stated_costs.length > 0) == stated;
}

/* Adds the self costs and the edges of the parts that state their inclusive costs, or the rest. */
static void
gather_parts(Summing *summing, gboolean stated)
{
  EmberGraph *graph = summing->graph;
  const EmberProfile *profile = graph->profile;
  const EmberMetric *metric = summing->query->metric;
  g_autofree gint64 *self_costs = NULL;

  for (guint32 index = 0; index < profile->n_parts; index++) {
    const EmberPartInfo *part = &profile->parts[index];

    if (!is_counted(summing->query, index, stated))
      continue;
    if (self_costs == NULL)
      self_costs = g_new0(gint64, profile->n_functions);
    for (const EmberTerm *term = metric->terms; term < metric->terms + metric->n_terms; term++) {
      gather(summing, &part->self_costs, ember_rows_get_costs(&part->self_costs, term->event),
             term->factor, self_costs);
      gather(summing, &part->call_costs, ember_rows_get_costs(&part->call_costs, term->event),
             term->factor, graph->edge_costs);
    }
    gather(summing, &part->call_costs, part->call_costs.counts, 1, graph->edge_counts);
  }
  for (guint32 function = 0; self_costs != NULL && function < profile->n_functions; function++) {
    graph->costs[function].self += self_costs[function];
    graph->total += self_costs[function];
    graph->has_negative |= self_costs[function] < 0;
  }
  for (guint32 edge = 0; self_costs != NULL && edge < profile->n_edges; edge++) {
    graph->edge_used[edge] |= graph->edge_counts[edge] != 0 || graph->edge_costs[edge] != 0;
    graph->has_negative |= graph->edge_costs[edge] < 0;
  }
}

static void
apply_exceptions(Summing *summing, const EmberPartInfo *part, const Exceptions *exceptions)
{
  EmberGraph *graph = summing->graph;

  for (guint i = 0; i < exceptions->uncalled_self->len; i++) {
    const guint32 row = g_array_index(exceptions->uncalled_self, guint32, i);

    add(summing, &graph->costs[part->self_costs.ids[row]].inclusive,
        measure_row(summing, &part->self_costs, row));
  }
  for (guint i = 0; i < exceptions->unusual_calls->len; i++) {
    const UnusualCall *call = &g_array_index(exceptions->unusual_calls, UnusualCall, i);
    const guint32 id = part->call_costs.ids[call->row];
    const gint64 cost = measure_row(summing, &part->call_costs, call->row);
    gint64 *callee = &graph->costs[graph->profile->edges[id].callee].inclusive;

    graph->edge_used[id] |= call->has_only_cost;
    if (call->from_uncalled)
      add(summing, &graph->costs[graph->profile->edges[id].caller].inclusive, cost);
    if (call->to_uncalled)
      summing->overflow |= __builtin_sub_overflow(*callee, cost, callee);
  }
}

static void
sum_inclusive(Summing *summing)
{
  EmberGraph *graph = summing->graph;
  const EmberProfile *profile = graph->profile;
  const GraphIndex *index = get_index(profile);

  for (guint32 id = 0; id < profile->n_edges; id++) {
    const EmberEdge edge = profile->edges[id];

    graph->costs[edge.callee].calls += graph->edge_counts[id];
    if (edge.caller != edge.callee)
      add(summing, &graph->costs[edge.callee].inclusive, graph->edge_costs[id]);
  }
  for (guint32 part = 0; part < profile->n_parts; part++) {
    if (is_counted(summing->query, part, FALSE))
      apply_exceptions(summing, &profile->parts[part], &index->exceptions[part]);
  }
}

/* The edges that the search for cycles follows. */
static guint8 *
cut_small_calls(Summing *summing)
{
  const EmberProfile *profile = summing->graph->profile;
  guint8 *followed = g_memdup2(summing->graph->edge_used, profile->n_edges + 1);

  if (summing->query->cycle_cut <= 0)
    return followed;

  g_autofree gint64 *costs = g_new0(gint64, profile->n_edges + 1);
  g_autofree gint64 *largest = g_new0(gint64, profile->n_functions);

  for (guint32 part = 0; part < profile->n_parts; part++) {
    const EmberRows *calls = &profile->parts[part].call_costs;

    if (is_counted(summing->query, part, FALSE))
      gather(summing, calls, ember_rows_get_costs(calls, 0), 1, costs);
  }
  for (guint32 id = 0; id < profile->n_edges; id++) {
    const EmberEdge edge = profile->edges[id];

    if (edge.caller != edge.callee)
      largest[edge.callee] = MAX(largest[edge.callee], costs[id]);
  }
  for (guint32 id = 0; id < profile->n_edges; id++) {
    if ((double) costs[id] <
        summing->query->cycle_cut * (double) largest[profile->edges[id].caller])
      followed[id] = FALSE;
  }
  return followed;
}

static void
sum_cycles(Summing *summing)
{
  EmberGraph *graph = summing->graph;
  const guint32 *cycle_of = graph->cycles.cycle_of;

  for (guint32 function = 0; function < graph->profile->n_functions; function++) {
    if (cycle_of[function] != EMBER_NONE)
      graph->costs[function].inclusive = graph->costs[function].self;
  }
  for (guint32 id = 0; id < graph->profile->n_edges; id++) {
    const EmberEdge edge = graph->profile->edges[id];

    if (cycle_of[edge.caller] == cycle_of[edge.callee])
      continue;
    if (cycle_of[edge.caller] != EMBER_NONE)
      add(summing, &graph->costs[edge.caller].inclusive, graph->edge_costs[id]);
    if (cycle_of[edge.callee] != EMBER_NONE)
      graph->cycles.items[cycle_of[edge.callee]].costs.calls += graph->edge_counts[id];
  }
}

static void
add_stated_costs(Summing *summing)
{
  EmberGraph *graph = summing->graph;

  gather_parts(summing, TRUE);
  for (guint32 part = 0; part < graph->profile->n_parts; part++) {
    const EmberRows *rows = &graph->profile->parts[part].stated_costs;

    for (guint32 row = 0; row < rows->length && is_counted(summing->query, part, TRUE); row++) {
      add(summing, &graph->costs[rows->ids[row]].inclusive, measure_row(summing, rows, row));
      graph->costs[rows->ids[row]].calls += rows->counts != NULL ? rows->counts[row] : 0;
    }
  }
}

static void
bound_inclusive(const EmberGraph *graph, EmberCosts *costs)
{
  if (!graph->has_negative)
    costs->inclusive = CLAMP(costs->inclusive, costs->self, graph->total);
}

static void
settle_costs(Summing *summing)
{
  EmberGraph *graph = summing->graph;

  for (guint32 function = 0; function < graph->profile->n_functions; function++)
    bound_inclusive(graph, &graph->costs[function]);
  for (guint32 i = 0; i < graph->cycles.length; i++) {
    EmberCycle *cycle = &graph->cycles.items[i];

    for (guint32 member = 0; member < cycle->n_members; member++) {
      cycle->costs.self += graph->costs[cycle->members[member]].self;
      add(summing, &cycle->costs.inclusive, graph->costs[cycle->members[member]].inclusive);
    }
    bound_inclusive(graph, &cycle->costs);
  }
}

EmberGraph *
ember_graph_new(const EmberQuery *query, GError **error)
{
  const EmberProfile *profile = query->profile;
  g_autoptr(EmberGraph) self = g_new0(EmberGraph, 1);
  Summing summing = { self, query };

  self->profile = profile;
  self->costs = g_new0(EmberCosts, profile->n_functions);
  self->edge_costs = g_new0(gint64, profile->n_edges + 1);
  self->edge_counts = g_new0(gint64, profile->n_edges + 1);
  self->edge_used = g_new0(guint8, profile->n_edges + 1);

  gather_parts(&summing, FALSE);
  sum_inclusive(&summing);
  if (query->find_cycles) {
    g_autofree guint8 *followed = cut_small_calls(&summing);

    self->cycles = ember_cycles_find(profile, followed);
  }
  if (self->cycles.length > 0)
    sum_cycles(&summing);
  add_stated_costs(&summing);
  settle_costs(&summing);

  if (summing.overflow) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_OVERFLOW,
                _("The calls in “%s” add up to more than 64 bits can hold"),
                query->metric->event.name);
    return NULL;
  }
  return g_steal_pointer(&self);
}

void
ember_graph_free(EmberGraph *self)
{
  g_free(self->costs);
  g_free(self->edge_costs);
  g_free(self->edge_counts);
  g_free(self->edge_used);
  ember_cycles_clear(&self->cycles);
  g_free(self);
}

static gint64
measure_function_rows(Summing *summing, const EmberRows *rows, guint32 function, gint64 *calls)
{
  gint64 sum = 0;

  for (guint32 row = 0; row < rows->length; row++) {
    if (rows->ids[row] == function) {
      add(summing, &sum, measure_row(summing, rows, row));
      *calls += rows->counts != NULL ? rows->counts[row] : 0;
    }
  }
  return sum;
}

/* The rule of sum_inclusive() and sum_cycles(), for one function in one part. */
static void
measure_calls(Summing *summing, const guint32 *cycle_of, const EmberRows *calls, guint32 function,
              EmberCosts *costs)
{
  const guint32 cycle = cycle_of != NULL ? cycle_of[function] : EMBER_NONE;
  gint64 incoming = 0;
  gint64 with_callees = costs->self;
  gboolean is_called = FALSE;

  for (guint32 row = 0; row < calls->length; row++) {
    const EmberEdge edge = summing->query->profile->edges[calls->ids[row]];
    const gint64 count = edge.callee == function && calls->counts != NULL ? calls->counts[row] : 0;

    costs->calls += count;
    if (edge.callee == function && edge.caller != function) {
      add(summing, &incoming, measure_row(summing, calls, row));
      is_called |= count > 0;
    } else if (edge.caller == function && edge.callee != function &&
               (cycle == EMBER_NONE || cycle_of[edge.callee] != cycle)) {
      add(summing, &with_callees, measure_row(summing, calls, row));
    }
  }
  costs->inclusive = is_called && cycle == EMBER_NONE ? incoming : with_callees;
}

EmberCosts
ember_graph_measure_part(const EmberQuery *query, const guint32 *cycle_of,
                         const EmberPartInfo *part, guint32 function)
{
  const gint64 total = ember_metric_evaluate(query->metric, part->totals, query->profile->n_events);
  Summing summing = { .query = query };
  EmberCosts costs = { 0 };

  costs.self = measure_function_rows(&summing, &part->self_costs, function, &costs.calls);
  if (part->stated_costs.length > 0)
    costs.inclusive = measure_function_rows(&summing, &part->stated_costs, function, &costs.calls);
  else
    measure_calls(&summing, cycle_of, &part->call_costs, function, &costs);
  if (summing.overflow)
    costs.inclusive = total;
  if (costs.self >= 0 && costs.self <= total)
    costs.inclusive = CLAMP(costs.inclusive, costs.self, total);
  return costs;
}
