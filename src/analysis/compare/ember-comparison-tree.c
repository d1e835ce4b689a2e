/* The trees of both sides of a comparison, walked as one. */
#include "ember-comparison.h"

#include <math.h>

#include "ember-tree-shape.h"
#include "ember-tree-source.h"

/* A node's source is its node in each side's tree, or EMBER_NONE. */
typedef struct {
  EmberTree *trees[2];
  double cost_factors[2];
  double weight_factors[2]; /* at least 1 where not 0, so that no small weight rounds away */
  double calls_factors[2];
  guint32 *child_after; /* scratch space by function, then by part: an index plus one, else 0 */
  guint32 n_functions;
} Pair;

static gint64
scale(gint64 cost, double factor)
{
  return factor == 1 ? cost : (gint64) CLAMP(round((double) cost * factor), -0x1p62, 0x1p62);
}

static void
take_side(const Pair *pair, EmberSideId side, guint32 id, EmberTreeNode *node)
{
  const EmberTreeNode *own = ember_tree_get_node(pair->trees[side], id);
  const double factor = pair->cost_factors[side];
  const EmberCosts costs = { scale(own->costs.self, factor), scale(own->costs.inclusive, factor),
                             scale(own->costs.calls, pair->calls_factors[side]) };

  node->kind = own->kind;
  node->subject = own->subject;
  node->has_children |= own->has_children;
  node->weight += (gint64) MIN((long double) own->weight * pair->weight_factors[side], 0x1p61L);
  node->source[side] = id;
  if (side == EMBER_SIDE_BASE) {
    node->base = costs;
  } else {
    node->costs = costs;
    node->absorbed = scale(own->absorbed, factor);
  }
}

static guint32 *
get_slot(const Pair *pair, const EmberTreeNode *node)
{
  return &pair->child_after[node->kind == EMBER_NODE_PART ? pair->n_functions + node->subject
                                                          : node->subject];
}

static void
expand(gpointer state, const EmberTreeNode *node, GArray *children)
{
  const Pair *pair = state;
  const EmberTreeNode empty = { .source = { EMBER_NONE, EMBER_NONE } };

  for (EmberSideId side = EMBER_SIDE_BASE; side <= EMBER_SIDE_CANDIDATE; side++) {
    guint32 first = 0;
    const guint32 length =
        node->source[side] != EMBER_NONE
            ? ember_tree_get_children(pair->trees[side], node->source[side], &first)
            : 0;

    for (guint32 child = first; child < first + length; child++) {
      guint32 *slot = get_slot(pair, ember_tree_get_node(pair->trees[side], child));

      if (*slot == 0)
        *slot = g_array_append_val(children, empty)->len;
      take_side(pair, side, child, &g_array_index(children, EmberTreeNode, *slot - 1));
    }
  }
  for (guint i = 0; i < children->len; i++)
    *get_slot(pair, &g_array_index(children, EmberTreeNode, i)) = 0;
}

static void
free_pair(gpointer state)
{
  Pair *pair = state;

  ember_tree_free(pair->trees[EMBER_SIDE_BASE]);
  ember_tree_free(pair->trees[EMBER_SIDE_CANDIDATE]);
  g_free(pair->child_after);
  g_free(pair);
}

EmberTree *
ember_comparison_new_tree(const EmberComparison *self, EmberTreeShape shape, guint32 function,
                          EmberWidths widths)
{
  static const EmberTreeSource methods = { expand, free_pair };
  const double least_factor = MIN(fabs(self->sides[0].sum_factor), fabs(self->sides[1].sum_factor));
  Pair *pair = g_new0(Pair, 1);
  EmberTreeNode root = { 0 };

  pair->n_functions = self->profile->n_functions;
  pair->child_after = g_new0(guint32, pair->n_functions + self->profile->n_parts);
  for (EmberSideId id = EMBER_SIDE_BASE; id <= EMBER_SIDE_CANDIDATE; id++) {
    const EmberSide *side = &self->sides[id];

    pair->trees[id] = ember_tree_new(side->sum, shape, function);
    pair->cost_factors[id] = side->sum_factor;
    pair->calls_factors[id] = side->calls_factor;
    if (widths == EMBER_WIDTHS_BOTH)
      pair->weight_factors[id] = fabs(side->sum_factor) / least_factor;
    else
      pair->weight_factors[id] = (widths == EMBER_WIDTHS_BASE) == (id == EMBER_SIDE_BASE);
    take_side(pair, id, EMBER_ROOT, &root);
  }
  return ember_tree_new_from_source(self->sides[EMBER_SIDE_CANDIDATE].sum, shape, &methods, pair,
                                    &root);
}

EmberChange
ember_comparison_test_node(const EmberComparison *self, const EmberTree *tree,
                           const EmberTreeNode *node, EmberMeasure measure)
{
  const gboolean is_self = measure == EMBER_MEASURE_SELF;
  /* In a tree of callers, a node holds a share of the cost of the function at the top, which may be
   * many levels away. */
  const gboolean is_own =
      node->kind == EMBER_NODE_FUNCTION && !(ember_tree_looks_up(tree) && node->depth > 1);

  return ember_comparison_test_share(self, is_own ? node->subject : EMBER_NONE, measure,
                                     (double) (is_self ? node->base.self : node->base.inclusive),
                                     (double) (is_self ? node->costs.self : node->costs.inclusive));
}
