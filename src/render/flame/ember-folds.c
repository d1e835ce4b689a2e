#include "ember-folds.h"

#include "ember-function-kind.h"
#include "ember-tree-shape.h"

#define LEAST_FRAMES 3
/* Shares of a frame's cost: what one callee must get, and what the frame may keep. */
#define LEAST_PASSED 0.95
#define MOST_KEPT 0.02
/* What must be left at the end of a fold, whose box is as wide as its first frame. */
#define LEAST_LEFT 0.9

/* A fold has one colour. Libraries and runtimes call each other all the time, and count as one. */
static EmberFunctionKind
get_kind(const EmberLayout *layout, const EmberTreeNode *node)
{
  const EmberFunctionKind kind =
      node->kind == EMBER_NODE_FUNCTION ? layout->classes[node->subject].kind : EMBER_KIND_LIBRARY;

  return kind == EMBER_KIND_RUNTIME || kind == EMBER_KIND_UNKNOWN ? EMBER_KIND_LIBRARY : kind;
}

static gboolean
gets_nearly_all(gint64 part, gint64 whole)
{
  return ABS((double) whole - (double) part) <= (1 - LEAST_PASSED) * ABS((double) whole);
}

/* The child that @id passes its cost on to, or EMBER_NONE if it deserves a row. */
static guint32
find_heir(EmberLayout *layout, guint32 id)
{
  const EmberTreeNode *node = ember_tree_get_node(layout->tree, id);
  const gboolean looks_up = ember_tree_looks_up(layout->tree);
  guint32 first;

  if (node->kind != EMBER_NODE_FUNCTION || id == layout->top || (looks_up && node->depth == 1) ||
      ember_tree_get_children(layout->tree, id, &first) == 0)
    return EMBER_NONE;

  const EmberTreeNode *heir = ember_tree_get_node(layout->tree, first);
  const EmberTreeNode *callee = looks_up ? ember_tree_get_node(layout->tree, node->parent) : heir;

  /* Where the user's code hands over to a library is where that cost can be cut. */
  if (get_kind(layout, node) == EMBER_KIND_OWN && get_kind(layout, callee) != EMBER_KIND_OWN)
    return EMBER_NONE;
  /* In a comparison, neither side may hide anything. */
  if (!gets_nearly_all(heir->weight, node->weight) ||
      (!looks_up && (!gets_nearly_all(heir->costs.inclusive, node->costs.inclusive) ||
                     !gets_nearly_all(heir->base.inclusive, node->base.inclusive))))
    return EMBER_NONE;
  return (double) (node->weight - ember_layout_get_children(layout, id).weight) <=
                 MOST_KEPT * (double) node->weight
             ? first
             : EMBER_NONE;
}

static EmberFold
find_fold(EmberLayout *layout, guint32 first)
{
  const EmberTreeNode *start = ember_tree_get_node(layout->tree, first);
  EmberFold fold = { first, first };

  for (guint32 id = first, heir; (heir = find_heir(layout, id)) != EMBER_NONE; id = heir) {
    if (get_kind(layout, ember_tree_get_node(layout->tree, id)) != get_kind(layout, start) ||
        (double) ember_tree_get_node(layout->tree, heir)->weight <
            LEAST_LEFT * (double) start->weight)
      break;
    fold.last = id;
    fold.length++;
  }
  if (fold.length < LEAST_FRAMES)
    return (EmberFold){ 0 };
  fold.is_open = g_hash_table_contains(layout->opened, GUINT_TO_POINTER(start->subject));
  return fold;
}

EmberFramePlace
ember_folds_place_child(EmberLayout *layout, const EmberFramePlace *parent, guint32 child)
{
  guint32 heir = EMBER_NONE;

  if (layout->classes == NULL)
    return (EmberFramePlace){ child, parent->row + 1 };
  if (parent->fold.length > 0 && parent->node != parent->fold.last)
    ember_tree_get_children(layout->tree, parent->node, &heir);
  if (child == heir)
    return (EmberFramePlace){ child, parent->row + parent->fold.is_open, parent->fold };
  return (EmberFramePlace){ child, parent->row + 1, find_fold(layout, child) };
}

EmberFramePlace
ember_folds_place(EmberLayout *layout, guint32 node)
{
  const guint32 depth = ember_tree_get_node(layout->tree, node)->depth;
  g_autofree guint32 *path = ember_layout_list_path(layout, node);
  EmberFramePlace place = { EMBER_ROOT };

  for (guint32 at = 1; at <= depth; at++)
    place = ember_folds_place_child(layout, &place, path[at]);
  return place;
}

gboolean
ember_folds_toggle(EmberLayout *layout, guint32 node)
{
  const EmberFold fold = ember_folds_place(layout, node).fold;
  gpointer function = GUINT_TO_POINTER(ember_tree_get_node(layout->tree, fold.first)->subject);

  if (fold.length > 0 && !g_hash_table_remove(layout->opened, function))
    g_hash_table_add(layout->opened, function);
  return fold.length > 0;
}

void
ember_folds_copy(EmberLayout *layout, const EmberLayout *other)
{
  GHashTableIter iter;
  gpointer function;

  if (ember_tree_get_snapshot(layout->tree)->profile !=
      ember_tree_get_snapshot(other->tree)->profile)
    return;
  g_hash_table_remove_all(layout->opened);
  for (g_hash_table_iter_init(&iter, other->opened);
       g_hash_table_iter_next(&iter, &function, NULL);)
    g_hash_table_add(layout->opened, function);
}

gboolean
ember_fold_contains(const EmberFold *self, const EmberTree *tree, guint32 node)
{
  guint32 id = self->last;

  /* A child's id is always above its parent's. */
  if (self->length == 0 || node < self->first)
    return FALSE;
  while (id > node)
    id = ember_tree_get_node(tree, id)->parent;
  return id == node;
}

static guint32
find_outermost(const EmberFold *self, const EmberTree *tree, guint32 function,
               const guint8 *matches)
{
  guint32 found = EMBER_NONE;
  guint32 id = self->last;

  for (guint32 i = 0; i < self->length; i++) {
    const EmberTreeNode *node = ember_tree_get_node(tree, id);

    if (matches != NULL ? matches[node->subject] : node->subject == function)
      found = id;
    id = node->parent;
  }
  return found;
}

guint32
ember_fold_find_function(const EmberFold *self, const EmberTree *tree, guint32 function)
{
  return find_outermost(self, tree, function, NULL);
}

guint32
ember_fold_find_match(const EmberFold *self, const EmberTree *tree, const guint8 *matches)
{
  return find_outermost(self, tree, EMBER_NONE, matches);
}

EmberTreeNode
ember_fold_sum(const EmberFold *self, const EmberTree *tree)
{
  EmberTreeNode sum = *ember_tree_get_node(tree, self->first);

  sum.costs.calls = 0;
  /* Looking up, a frame's self cost is that of the function at the root. */
  for (guint32 id = self->last; id != self->first && !ember_tree_looks_up(tree);) {
    const EmberTreeNode *node = ember_tree_get_node(tree, id);

    sum.costs.self += node->costs.self;
    sum.base.self += node->base.self;
    sum.absorbed += node->absorbed;
    id = node->parent;
  }
  return sum;
}
