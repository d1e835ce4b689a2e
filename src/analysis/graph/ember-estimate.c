#include "ember-estimate.h"

#include "ember-sort.h"

/* Under recursion, Python's profilers let a function cost a few times more than the calls to it.
 * One that is a root as well costs at least this many times more. */
#define ROOT_EXCESS 10

typedef enum {
  UNSEEN,
  OPEN,
  DONE,
} State;

/* The calls that still lead to a function. */
typedef struct {
  double weight;
  double weight_given;
  gint64 amount_given;
  guint32 n_calls;
  guint32 n_given;
} Incoming;

typedef struct {
  EmberEstimate *estimate;
  const EmberProfile *profile;
  EmberCallIndex calls; /* heaviest first; a back edge is replaced by EMBER_NONE */
  guint8 *states;
  Incoming *incoming;
  guint32 *open;
  guint32 *next_call; /* by function */
} Search;

static double
get_weight(const Search *search, guint32 edge)
{
  return (double) MAX(search->estimate->graph->edge_costs[edge], 0);
}

static void
search_from(Search *search, guint32 root)
{
  EmberEstimate *estimate = search->estimate;
  guint32 n_open = 0;

  if (search->states[root] != UNSEEN)
    return;
  search->states[root] = OPEN;
  search->open[n_open++] = root;
  while (n_open > 0) {
    const guint32 function = search->open[n_open - 1];

    if (search->next_call[function] == search->calls.first[function + 1]) {
      search->states[function] = DONE;
      estimate->leaves_first[estimate->n_functions++] = function;
      n_open--;
      continue;
    }

    guint32 *edge = &search->calls.edges[search->next_call[function]++];
    const guint32 callee = search->profile->edges[*edge].callee;

    if (search->states[callee] == OPEN) {
      *edge = EMBER_NONE;
      continue;
    }
    search->incoming[callee].weight += get_weight(search, *edge);
    search->incoming[callee].n_calls++;
    if (search->states[callee] == UNSEEN) {
      search->states[callee] = OPEN;
      search->open[n_open++] = callee;
    }
  }
}

/* Searches from the heaviest first, of the unseen functions that are marked in @is_called or not.
 */
static void
search_from_each(Search *search, const guint8 *is_called, gboolean called)
{
  const EmberGraph *graph = search->estimate->graph;
  g_autofree guint32 *starts = g_new(guint32, search->profile->n_functions);
  g_autofree gint64 *keys = g_new(gint64, search->profile->n_functions);
  guint32 n_starts = 0;

  for (guint32 function = 0; function < search->profile->n_functions; function++) {
    const gboolean in_use = graph->costs[function].self != 0 ||
                            search->calls.first[function] < search->calls.first[function + 1];

    if (in_use && search->states[function] == UNSEEN && is_called[function] == called) {
      keys[function] = graph->costs[function].inclusive;
      starts[n_starts++] = function;
    }
  }
  ember_sort_ids_by_key(starts, n_starts, keys);
  for (guint32 i = 0; i < n_starts; i++)
    search_from(search, starts[i]);
}

/* Gives each function that is partly a root one more caller, which never takes its share. */
static void
find_partial_roots(Search *search, const guint32 *edges, guint32 n_edges, guint8 *is_called)
{
  const EmberProfile *profile = search->profile;
  g_autofree double *entering = g_new0(double, profile->n_functions);
  g_autofree double *leaving = g_new0(double, profile->n_functions);

  for (guint32 i = 0; i < n_edges; i++) {
    entering[profile->edges[edges[i]].callee] += get_weight(search, edges[i]);
    leaving[profile->edges[edges[i]].caller] += get_weight(search, edges[i]);
  }
  for (guint32 function = 0; function < profile->n_functions; function++) {
    const double excess = (double) search->estimate->graph->costs[function].self +
                          leaving[function] - entering[function];

    if (entering[function] > 0 && excess > ROOT_EXCESS * entering[function]) {
      search->incoming[function] = (Incoming){ .weight = excess, .n_calls = 1 };
      is_called[function] = FALSE;
    }
  }
}

static void
break_cycles(Search *search)
{
  const EmberProfile *profile = search->profile;
  const EmberGraph *graph = search->estimate->graph;
  g_autofree guint32 *edges = g_new(guint32, profile->n_edges + 1);
  g_autofree guint8 *is_called = g_new0(guint8, profile->n_functions);
  guint32 n_edges = 0;

  for (guint32 edge = 0; edge < profile->n_edges; edge++) {
    if (graph->edge_used[edge] && profile->edges[edge].caller != profile->edges[edge].callee) {
      edges[n_edges++] = edge;
      is_called[profile->edges[edge].callee] = TRUE;
    }
  }
  find_partial_roots(search, edges, n_edges, is_called);
  ember_sort_ids_by_key(edges, n_edges, graph->edge_costs);
  ember_call_index_init(&search->calls, profile, edges, n_edges);
  memcpy(search->next_call, search->calls.first, profile->n_functions * sizeof *search->next_call);
  search->estimate->shares = g_new(EmberCallPortion, n_edges + 1);

  search_from_each(search, is_called, FALSE);
  /* What is left hangs from cycles that nothing calls. */
  search_from_each(search, is_called, TRUE);
}

/* The next caller's share of a function's @amount. Rounding the running sum keeps the whole exact.
 * Calls that all cost nothing share evenly. */
static gint64
take_share(Incoming *incoming, double weight, gint64 amount)
{
  const gint64 before = incoming->amount_given;

  incoming->weight_given += weight;
  incoming->n_given++;

  const long double fraction = incoming->weight > 0
                                   ? (long double) incoming->weight_given / incoming->weight
                                   : (long double) incoming->n_given / incoming->n_calls;

  if (incoming->n_given == incoming->n_calls || fraction >= 1)
    incoming->amount_given = amount;
  else
    incoming->amount_given = MAX(before, (gint64) (fraction * amount + 0.5L));
  return incoming->amount_given - before;
}

static void
hand_amounts_up(Search *search)
{
  EmberEstimate *self = search->estimate;
  const EmberGraph *graph = self->graph;
  guint32 n_shares = 0;

  for (guint32 i = 0; i < self->n_functions; i++) {
    const guint32 function = self->leaves_first[i];

    self->amounts[function] = ABS(graph->costs[function].self);
    self->other_calls[function] = graph->costs[function].calls;
    self->first_share[function] = n_shares;

    for (guint32 at = search->calls.first[function]; at < search->calls.first[function + 1]; at++) {
      const guint32 edge = search->calls.edges[at];

      if (edge == EMBER_NONE)
        continue;

      const guint32 callee = search->profile->edges[edge].callee;
      const gint64 offset = search->incoming[callee].amount_given;
      const gint64 amount =
          take_share(&search->incoming[callee], get_weight(search, edge), self->amounts[callee]);
      const gint64 calls = MIN(graph->edge_counts[edge], self->other_calls[callee]);

      if (amount == 0)
        continue;
      self->shares[n_shares++] = (EmberCallPortion){ callee, amount, offset, calls };
      self->amounts[function] += amount;
      self->other_calls[callee] -= calls;
    }
    self->n_shares[function] = n_shares - self->first_share[function];
  }
  for (guint32 function = 0; function < search->profile->n_functions; function++)
    self->root_amounts[function] =
        self->amounts[function] - search->incoming[function].amount_given;
}

EmberEstimate *
ember_estimate_new(const EmberGraph *graph)
{
  const guint32 n_functions = graph->profile->n_functions;
  EmberEstimate *self = g_new(EmberEstimate, 1);
  g_autofree guint8 *states = g_new0(guint8, n_functions);
  g_autofree Incoming *incoming = g_new0(Incoming, n_functions);
  g_autofree guint32 *open = g_new(guint32, n_functions);
  g_autofree guint32 *next_call = g_new(guint32, n_functions);
  Search search = { self, graph->profile, { 0 }, states, incoming, open, next_call };

  *self = (EmberEstimate){
    .graph = graph,
    .leaves_first = g_new(guint32, n_functions),
    .amounts = g_new0(gint64, n_functions),
    .other_calls = g_new0(gint64, n_functions),
    .root_amounts = g_new0(gint64, n_functions),
    .first_share = g_new0(guint32, n_functions),
    .n_shares = g_new0(guint32, n_functions),
  };
  break_cycles(&search);
  hand_amounts_up(&search);
  ember_call_index_clear(&search.calls);
  return self;
}

void
ember_estimate_free(EmberEstimate *self)
{
  g_free(self->leaves_first);
  g_free(self->amounts);
  g_free(self->other_calls);
  g_free(self->root_amounts);
  g_free(self->first_share);
  g_free(self->n_shares);
  g_free(self->shares);
  g_free(self);
}
