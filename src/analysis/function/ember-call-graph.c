#include "ember-call-graph.h"

#include "ember-calls.h"
#include "ember-cost-text.h"

#include <glib/gi18n.h>
#include <math.h>

/* Bounds the layout's work where many functions all call each other. */
#define MAX_EXTRA_EDGES 200U

typedef enum {
  CALLEES,
  CALLERS,
} Side;

/* A function that the search has reached. */
typedef struct {
  guint32 function;
  guint depth;
  double flow;       /* the centre's cost that passes through it */
  guint32 best_call; /* the call that brings most of that */
  double best_flow;
  gboolean expanded;
} Candidate;

typedef struct {
  const EmberSnapshot *snapshot;
  const EmberCallCost *calls;
  guint32 n_calls;
  double min_flow;
  guint32 *node_of; /* by function: its node plus one, or 0 */
  double *flow_of;  /* by call: its flow, or infinity if a node depends on it */
  GArray *nodes;
  gboolean is_cut;
} Search;

static void
add_node(Search *search, guint32 function)
{
  const EmberGraphNode node = { .function = function };

  if (search->node_of[function] == 0) {
    g_array_append_val(search->nodes, node);
    search->node_of[function] = search->nodes->len;
  }
}

static guint32
get_near_end(const EmberCallCost *call, Side side)
{
  return side == CALLEES ? call->caller : call->callee;
}

static gboolean
stays_in_cycle(const Search *search, const EmberCallCost *call)
{
  return call->caller != call->callee &&
         ember_snapshot_is_recursive_call(search->snapshot, call->caller, call->callee);
}

static double
measure_calls_in_cycle(const Search *search, Side side, guint32 function)
{
  double cost = 0;

  if (ember_snapshot_get_cycle(search->snapshot, function) == NULL)
    return 0;
  for (guint32 id = 0; id < search->n_calls; id++) {
    if (get_near_end(&search->calls[id], side) == function &&
        stays_in_cycle(search, &search->calls[id]))
      cost += fabs((double) search->calls[id].cost);
  }
  return cost;
}

/* Passes a candidate's flow on to its neighbours, in proportion to the costs of its calls. */
static void
expand(Search *search, Side side, GArray *candidates, guint32 *candidate_of, Candidate from)
{
  const double inclusive = fabs((double) search->snapshot->costs[from.function].inclusive);
  /* Calls within a cycle are no part of the inclusive cost, and can be many times as much. */
  const double in_cycle = measure_calls_in_cycle(search, side, from.function);

  for (guint32 id = 0; id < search->n_calls; id++) {
    const EmberCallCost *call = &search->calls[id];
    const guint32 far = side == CALLEES ? call->callee : call->caller;
    const double cost = fabs((double) call->cost);
    Candidate *next;
    double whole;
    double flow;

    if (get_near_end(call, side) != from.function)
      continue;
    whole = stays_in_cycle(search, call) ? MAX(in_cycle, inclusive) : inclusive;
    flow = whole > 0 ? MIN(from.flow * MIN(cost / whole, 1), cost) : 0;
    search->flow_of[id] = MAX(search->flow_of[id], flow);
    if (candidate_of[far] == 0) {
      g_array_append_vals(candidates, &(Candidate){ far, from.depth + 1, 0, id }, 1);
      candidate_of[far] = candidates->len;
    }
    next = &g_array_index(candidates, Candidate, candidate_of[far] - 1);
    next->depth = MIN(next->depth, from.depth + 1);
    next->flow += flow;
    if (flow > next->best_flow) {
      next->best_flow = flow;
      next->best_call = id;
    }
  }
}

static Candidate *
find_heaviest(const Search *search, GArray *candidates)
{
  Candidate *best = NULL;

  for (guint i = 0; i < candidates->len; i++) {
    Candidate *candidate = &g_array_index(candidates, Candidate, i);

    if (!candidate->expanded && candidate->flow >= search->min_flow &&
        (best == NULL || candidate->flow > best->flow))
      best = candidate;
  }
  return best;
}

static void
search_side(Search *search, Side side, guint32 centre, guint max_depth)
{
  const double flow = fabs((double) search->snapshot->costs[centre].inclusive);
  g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
  g_autofree guint32 *candidate_of = g_new0(guint32, search->snapshot->profile->n_functions);
  Candidate *next;

  g_array_append_vals(candidates, &(Candidate){ centre, 0, flow, EMBER_NONE }, 1);
  candidate_of[centre] = 1;
  next = &g_array_index(candidates, Candidate, 0);
  for (guint taken = 0; next != NULL && taken <= EMBER_MAX_GRAPH_NODES; taken++) {
    next->expanded = TRUE;
    add_node(search, next->function);
    if (next->best_call != EMBER_NONE)
      search->flow_of[next->best_call] = INFINITY;
    if (next->depth < max_depth)
      expand(search, side, candidates, candidate_of, *next);
    next = find_heaviest(search, candidates);
  }
  search->is_cut |= next != NULL;
}

static int
compare_flows(gconstpointer first, gconstpointer second, gpointer flow_of)
{
  return EMBER_COMPARE(((const double *) flow_of)[*(const guint32 *) second],
                       ((const double *) flow_of)[*(const guint32 *) first]);
}

/* Counts every call of a node as hidden, and lists those between two nodes that may be shown. */
static GArray *
list_inner_calls(Search *search)
{
  GArray *inner = g_array_new(FALSE, FALSE, sizeof(guint32));

  for (guint32 id = 0; id < search->n_calls; id++) {
    const EmberCallCost *call = &search->calls[id];
    const guint32 from = search->node_of[call->caller];
    const guint32 to = search->node_of[call->callee];

    if (from != 0)
      g_array_index(search->nodes, EmberGraphNode, from - 1).hidden_callees++;
    if (to != 0)
      g_array_index(search->nodes, EmberGraphNode, to - 1).hidden_callers++;
    if (from != 0 && to != 0 && (from == to || search->flow_of[id] >= search->min_flow))
      g_array_append_val(inner, id);
  }
  g_array_sort_with_data(inner, compare_flows, search->flow_of);
  return inner;
}

static void
add_edges(EmberCallGraph *self, Search *search)
{
  g_autoptr(GArray) inner = list_inner_calls(search);

  self->n_nodes = search->nodes->len;
  self->nodes = g_array_steal(search->nodes, NULL);
  self->n_edges = MIN(inner->len, 2 * EMBER_MAX_GRAPH_NODES + MAX_EXTRA_EDGES);
  self->edges = g_new(EmberGraphEdge, self->n_edges);
  for (guint32 i = 0; i < self->n_edges; i++) {
    const EmberCallCost *call = &search->calls[g_array_index(inner, guint32, i)];
    EmberGraphEdge *edge = &self->edges[i];

    *edge = (EmberGraphEdge){
      search->node_of[call->caller] - 1, search->node_of[call->callee] - 1, call->cost, call->calls,
      self->snapshot->tree_is_estimated &&
          ember_snapshot_is_recursive_call(self->snapshot, call->caller, call->callee)
    };
    self->nodes[edge->from].hidden_callees--;
    self->nodes[edge->to].hidden_callers--;
  }
}

EmberCallGraph *
ember_call_graph_new(const EmberSnapshot *snapshot, guint32 function,
                     const EmberCallGraphOptions *options)
{
  EmberCallGraph *self = g_atomic_rc_box_new0(EmberCallGraph);
  g_autoptr(GArray) calls = ember_snapshot_list_calls(snapshot);
  g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(EmberGraphNode));
  g_autofree guint32 *node_of = g_new0(guint32, snapshot->profile->n_functions);
  g_autofree double *flow_of = g_new0(double, calls->len);
  Search search = {
    .snapshot = snapshot,
    .calls = (const EmberCallCost *) calls->data,
    .n_calls = calls->len,
    .min_flow = options->min_share * fabs((double) snapshot->costs[function].inclusive),
    .node_of = node_of,
    .flow_of = flow_of,
    .nodes = nodes,
  };

  self->snapshot = ember_snapshot_ref(snapshot);
  if (options->comparison != NULL)
    self->comparison = ember_comparison_ref(options->comparison);
  search_side(&search, CALLEES, function, options->callee_depth);
  search_side(&search, CALLERS, function, options->caller_depth);
  add_edges(self, &search);
  self->is_cut = search.is_cut;
  return self;
}

EmberCallGraph *
ember_call_graph_ref(const EmberCallGraph *self)
{
  return g_atomic_rc_box_acquire((gpointer) self);
}

static void
clear_graph(gpointer data)
{
  EmberCallGraph *self = data;

  ember_snapshot_unref((EmberSnapshot *) self->snapshot);
  g_clear_pointer(&self->comparison, ember_comparison_unref);
  g_free(self->nodes);
  g_free(self->edges);
}

void
ember_call_graph_unref(EmberCallGraph *self)
{
  g_atomic_rc_box_release_full(self, clear_graph);
}

double
ember_call_graph_get_change(const EmberCallGraph *self, guint32 node)
{
  const EmberFunctionChange change =
      ember_comparison_get_change(self->comparison, self->nodes[node].function);

  return ember_change_get_relative(&change.inclusive);
}

static const char *
get_name(const EmberCallGraph *self, guint32 node)
{
  return self->snapshot->profile->functions[self->nodes[node].function].name;
}

/* @format takes a cost and its share of the total. */
static void
append_cost(GString *text, const char *format, const EmberSnapshot *snapshot, gint64 cost)
{
  char buffer[EMBER_COST_TEXT_SIZE];
  char share[EMBER_COST_TEXT_SIZE];

  g_string_append_c(text, '\n');
  g_string_append_printf(text, format,
                         ember_cost_text(buffer, cost, snapshot->event, EMBER_COST_NAMED),
                         ember_percent_text(share, cost, snapshot->total, EMBER_COST_EXACT));
}

/* @format takes the count, and is left out if that is 0. */
static void
append_count(GString *text, const char *format, gint64 count)
{
  char buffer[EMBER_COST_TEXT_SIZE];

  if (count > 0) {
    g_string_append_c(text, '\n');
    g_string_append_printf(text, format, ember_cost_text(buffer, count, NULL, EMBER_COST_EXACT));
  }
}

char *
ember_call_graph_describe_node(const EmberCallGraph *self, guint32 node)
{
  const guint32 callers = self->nodes[node].hidden_callers;
  const guint32 callees = self->nodes[node].hidden_callees;
  const EmberCosts *costs = &self->snapshot->costs[self->nodes[node].function];
  GString *text = g_string_new(get_name(self, node));

  append_cost(text, _("Inclusive %s (%s)"), self->snapshot, costs->inclusive);
  append_cost(text, _("Self %s (%s)"), self->snapshot, costs->self);
  append_count(text, ngettext("%s call", "%s calls", costs->calls), costs->calls);
  append_count(text, ngettext("%s caller is not shown", "%s callers are not shown", callers),
               callers);
  append_count(text, ngettext("%s callee is not shown", "%s callees are not shown", callees),
               callees);
  return g_string_free(text, FALSE);
}

char *
ember_call_graph_describe_edge(const EmberCallGraph *self, guint32 edge)
{
  const EmberGraphEdge *call = &self->edges[edge];
  GString *text = g_string_new(NULL);

  g_string_append_printf(text, "%s\n→ %s", get_name(self, call->from), get_name(self, call->to));
  if (call->recursive) {
    append_count(text, ngettext("%s recursive call", "%s recursive calls", call->calls),
                 call->calls);
  } else {
    append_cost(text, _("Inclusive %s (%s)"), self->snapshot, call->cost);
    append_count(text, ngettext("%s call", "%s calls", call->calls), call->calls);
  }
  return g_string_free(text, FALSE);
}
