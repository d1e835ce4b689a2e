#include "ember-tree-cut.h"

typedef struct {
  EmberTree *tree;
  guint levels;
  GArray *chosen; /* one byte a node, as far as it reaches; NULL if all are */
} Cut;

static guint32
get_first_child(const Cut *cut, guint32 node)
{
  guint32 first;

  if (ember_tree_get_node(cut->tree, node)->depth >= cut->levels)
    return EMBER_NONE;
  return ember_tree_get_children(cut->tree, node, &first) > 0 ? first : EMBER_NONE;
}

static guint32
get_next_sibling(const Cut *cut, guint32 node)
{
  guint32 first;
  const guint32 count =
      ember_tree_get_children(cut->tree, ember_tree_get_node(cut->tree, node)->parent, &first);

  return node + 1 < first + count ? node + 1 : EMBER_NONE;
}

static int
compare_weights(gconstpointer a, gconstpointer b, gpointer tree)
{
  const EmberTreeNode *left = ember_tree_get_node(tree, GPOINTER_TO_UINT(a));
  const EmberTreeNode *right = ember_tree_get_node(tree, GPOINTER_TO_UINT(b));

  if (left->weight != right->weight)
    return EMBER_COMPARE(right->weight, left->weight);
  return EMBER_COMPARE(GPOINTER_TO_UINT(a), GPOINTER_TO_UINT(b));
}

static void
offer(const Cut *cut, GSequence *candidates, guint32 node)
{
  if (node != EMBER_NONE)
    g_sequence_insert_sorted(candidates, GUINT_TO_POINTER(node), compare_weights, cut->tree);
}

/* Children are in order of weight, so the next heaviest node is always the first child or the next
 * sibling of one that was chosen. Returns whether all were. */
static gboolean
choose_heaviest(Cut *cut, guint limit)
{
  g_autoptr(GSequence) candidates = g_sequence_new(NULL);

  offer(cut, candidates, get_first_child(cut, EMBER_ROOT));
  for (; limit > 0 && !g_sequence_is_empty(candidates); limit--) {
    GSequenceIter *heaviest = g_sequence_get_begin_iter(candidates);
    const guint32 node = GPOINTER_TO_UINT(g_sequence_get(heaviest));

    g_sequence_remove(heaviest);
    if (node >= cut->chosen->len)
      g_array_set_size(cut->chosen, node + 1);
    g_array_index(cut->chosen, guint8, node) = TRUE;
    offer(cut, candidates, get_first_child(cut, node));
    offer(cut, candidates, get_next_sibling(cut, node));
  }
  return g_sequence_is_empty(candidates);
}

static gboolean
is_chosen(const Cut *cut, guint32 node)
{
  if (cut->chosen == NULL)
    return node != EMBER_NONE;
  return node < cut->chosen->len && g_array_index(cut->chosen, guint8, node);
}

static guint32
get_next_in_preorder(const Cut *cut, guint32 node)
{
  guint32 next = get_first_child(cut, node);

  for (; !is_chosen(cut, next); node = ember_tree_get_node(cut->tree, node)->parent) {
    if (node == EMBER_ROOT)
      return EMBER_NONE;
    next = get_next_sibling(cut, node);
  }
  return next;
}

GArray *
ember_tree_cut(EmberTree *tree, guint levels, guint limit, gboolean *complete)
{
  g_autoptr(GArray) chosen = limit != G_MAXUINT ? g_array_new(FALSE, TRUE, 1) : NULL;
  GArray *nodes = g_array_new(FALSE, FALSE, sizeof(guint32));
  Cut cut = { tree, levels, chosen };

  *complete = chosen == NULL || choose_heaviest(&cut, limit);
  for (guint32 node = get_next_in_preorder(&cut, EMBER_ROOT); node != EMBER_NONE;
       node = get_next_in_preorder(&cut, node))
    g_array_append_val(nodes, node);
  return nodes;
}
