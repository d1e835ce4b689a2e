/* Grows the whole estimated tree, callers first, one function at a time.
 *
 * The amounts of a function's nodes add up to its self cost plus its shares. Large nodes divide
 * theirs in proportion. What would be too small for that is pooled: the smallest nodes take the
 * self cost, and the rest is paired off with what is left of the shares. So every function and
 * every call keeps its whole amount, and only the paths of the smallest pieces are arbitrary.
 * Should even that make too many nodes, all that is left goes with the heaviest node. */
#include "ember-estimate.h"

#include "ember-sort.h"

#define NODES_PER_BUDGET_UNIT 4

typedef struct {
  const EmberEstimate *estimate;
  EmberStacksDraft *draft;
  gint64 smallest; /* piece that is split off in proportion */
  guint32 most_nodes;
  guint32 *first_node; /* by function, or EMBER_ROOT */
  /* By node. */
  GArray *amounts; /* gint64: what it has not yet handed on */
  GArray *next_node;
  /* For the function in hand. */
  GArray *nodes;
  GArray *given; /* gint64, by share */
} Growth;

static gint64 *
get_amount(const Growth *growth, guint32 node)
{
  return &g_array_index(growth->amounts, gint64, node);
}

static guint32
add_node(Growth *growth, guint32 parent, guint32 function, gint64 amount)
{
  const guint32 node = ember_paths_add(&growth->draft->paths, parent, function);

  if (node == growth->amounts->len) {
    g_array_append_val(growth->amounts, amount);
    g_array_append_val(growth->next_node, growth->first_node[function]);
    growth->first_node[function] = node;
  } else {
    *get_amount(growth, node) += amount;
  }
  return node;
}

static void
give_share(Growth *growth, guint32 parent, const EmberCallPortion *share, gint64 *given,
           gint64 amount)
{
  const guint32 node = add_node(growth, parent, share->callee, amount);
  const gint64 calls = ember_share(share->calls, *given + amount, share->amount) -
                       ember_share(share->calls, *given, share->amount);

  *given += amount;
  *get_amount(growth, parent) -= amount;
  ember_stacks_draft_add_costs(growth->draft, node, 0, calls, 0);
}

static void
give_self(Growth *growth, guint32 node, guint32 function, gint64 *left, gint64 amount)
{
  const gboolean is_negative = growth->estimate->graph->costs[function].self < 0;

  *left -= amount;
  *get_amount(growth, node) -= amount;
  ember_stacks_draft_add_costs(growth->draft, node, is_negative ? -amount : amount, 0, 0);
}

/* Lists the function's nodes, heaviest first, and spreads its other calls over them. */
static void
collect_nodes(Growth *growth, guint32 function)
{
  const gint64 whole = growth->estimate->amounts[function];
  const gint64 calls = growth->estimate->other_calls[function];
  gint64 seen = 0;

  g_array_set_size(growth->nodes, 0);
  for (guint32 node = growth->first_node[function]; node != EMBER_ROOT;
       node = g_array_index(growth->next_node, guint32, node)) {
    const gint64 before = seen;

    g_array_append_val(growth->nodes, node);
    seen += *get_amount(growth, node);
    ember_stacks_draft_add_costs(
        growth->draft, node, 0, ember_share(calls, seen, whole) - ember_share(calls, before, whole),
        0);
  }
  ember_sort_ids_by_key(&g_array_index(growth->nodes, guint32, 0), growth->nodes->len,
                        get_amount(growth, 0));
}

static void
grow_function(Growth *growth, guint32 function)
{
  const EmberEstimate *estimate = growth->estimate;
  const EmberCallPortion *shares = estimate->shares + estimate->first_share[function];
  const guint32 n_shares = estimate->n_shares[function];
  const gint64 whole = estimate->amounts[function];
  const gint64 self_cost = ABS(estimate->graph->costs[function].self);
  gint64 self_left = self_cost;

  collect_nodes(growth, function);
  g_array_set_size(growth->given, 0);
  g_array_set_size(growth->given, n_shares + 1);

  const guint32 *nodes = &g_array_index(growth->nodes, guint32, 0);
  const guint32 n_nodes = growth->nodes->len;
  gint64 *given = &g_array_index(growth->given, gint64, 0);

  for (guint32 i = 0; i < n_nodes && *get_amount(growth, nodes[i]) >= growth->smallest; i++) {
    const gint64 amount = *get_amount(growth, nodes[i]);

    give_self(growth, nodes[i], function, &self_left, ember_share(amount, self_cost, whole));
    for (guint32 share = 0; share < n_shares; share++) {
      const gint64 piece = ember_share(amount, shares[share].amount, whole);

      if (piece >= growth->smallest)
        give_share(growth, nodes[i], &shares[share], &given[share], piece);
    }
  }

  for (guint32 i = n_nodes; i > 0 && self_left > 0; i--)
    give_self(growth, nodes[i - 1], function, &self_left,
              MIN(self_left, *get_amount(growth, nodes[i - 1])));

  const gboolean is_full = growth->amounts->len > growth->most_nodes;

  for (guint32 share = 0, i = 0; share < n_shares && i < n_nodes;) {
    const gint64 left = shares[share].amount - given[share];
    const gint64 piece = is_full ? left : MIN(left, *get_amount(growth, nodes[i]));

    if (piece > 0)
      give_share(growth, nodes[i], &shares[share], &given[share], piece);
    if (piece == left)
      share++;
    else
      i++;
  }
}

/* The smallest amount that is split off in proportion. It is 1 if all paths fit in @budget, and
 * else so large that at most @budget pieces can have it. */
static gint64
choose_smallest_piece(const EmberEstimate *self, guint32 budget)
{
  g_autofree double *n_paths = g_new0(double, self->graph->profile->n_functions);
  double all_paths = 0;
  double all_amounts = 0;

  for (guint32 i = 0; i < self->n_functions; i++) {
    const guint32 function = self->leaves_first[i];

    n_paths[function] = 1;
    for (guint32 share = 0; share < self->n_shares[function]; share++)
      n_paths[function] += n_paths[self->shares[self->first_share[function] + share].callee];
    all_paths += self->root_amounts[function] > 0 ? n_paths[function] : 0;
    all_amounts += (double) self->amounts[function];
  }
  return all_paths <= budget ? 1 : (gint64) CLAMP(all_amounts / budget, 1, 0x1p62);
}

void
ember_estimate_grow(const EmberEstimate *self, EmberStacksDraft *draft, guint32 budget)
{
  g_autofree guint32 *first_node = g_new0(guint32, self->graph->profile->n_functions);
  g_autoptr(GArray) amounts = g_array_new(FALSE, TRUE, sizeof(gint64));
  g_autoptr(GArray) next_node = g_array_new(FALSE, TRUE, sizeof(guint32));
  g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_autoptr(GArray) given = g_array_new(FALSE, TRUE, sizeof(gint64));
  Growth growth = {
    .estimate = self,
    .draft = draft,
    .smallest = choose_smallest_piece(self, budget),
    .most_nodes = NODES_PER_BUDGET_UNIT * budget + self->n_functions,
    .first_node = first_node,
    .amounts = g_array_set_size(amounts, 1),
    .next_node = g_array_set_size(next_node, 1),
    .nodes = nodes,
    .given = given,
  };

  g_return_if_fail(draft->paths.length == 1);

  for (guint32 i = self->n_functions; i > 0; i--) {
    const guint32 function = self->leaves_first[i - 1];

    if (self->amounts[function] == 0)
      continue;
    if (self->root_amounts[function] > 0)
      add_node(&growth, EMBER_ROOT, function, self->root_amounts[function]);
    grow_function(&growth, function);
  }
}
