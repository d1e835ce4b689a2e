#include "ember-flame-focus.h"

#include "ember-folds.h"

/* The outermost node that has a box. A graph of callers leaves out its own top. */
static guint32
find_start(EmberLayout *layout)
{
  guint32 first;

  if (layout->kind == EMBER_LAYOUT_FLAME &&
      ember_tree_get_node(layout->tree, layout->zoom.node)->depth < layout->top_depth)
    return ember_tree_get_children(layout->tree, layout->top, &first) > 0 ? first : EMBER_NONE;
  return layout->zoom.node;
}

static guint32
find_caller(EmberLayout *layout, guint32 node)
{
  const EmberTreeNode *frame = ember_tree_get_node(layout->tree, node);

  if (node == layout->top ||
      (layout->kind == EMBER_LAYOUT_FLAME && frame->depth <= layout->top_depth))
    return EMBER_NONE;
  return frame->parent;
}

/* Towards the zoomed frame from its ancestors, and else to the heaviest child. */
static guint32
find_callee(EmberLayout *layout, guint32 node)
{
  guint32 first;

  for (guint32 at = layout->zoom.node; at != layout->top;) {
    const guint32 parent = ember_tree_get_node(layout->tree, at)->parent;

    if (parent == node)
      return at;
    at = parent;
  }
  if (ember_tree_get_children(layout->tree, node, &first) == 0 ||
      ember_tree_get_node(layout->tree, first)->weight == 0)
    return EMBER_NONE;
  return first;
}

static guint32
find_sibling(EmberLayout *layout, guint32 node, int step)
{
  EmberChildren siblings;
  gint64 index = 0;

  if (node == layout->top)
    return EMBER_NONE;
  siblings = ember_layout_get_children(layout, ember_tree_get_node(layout->tree, node)->parent);
  while (ember_children_get(&siblings, index) != node)
    index++;
  for (index += step; index >= 0 && index < siblings.count; index += step) {
    if (ember_tree_get_node(layout->tree, ember_children_get(&siblings, index))->weight > 0)
      return ember_children_get(&siblings, index);
  }
  return EMBER_NONE;
}

/* A sibling, or past the last one the next frame in the same row of a flame graph. */
static guint32
find_neighbor(EmberLayout *layout, guint32 node, int step)
{
  const guint32 sibling = find_sibling(layout, node, step);
  const EmberBox *boxes = &g_array_index(layout->boxes, EmberBox, 0);
  const EmberBox *from = ember_layout_find(layout, node);

  if (sibling != EMBER_NONE || from == NULL || layout->kind != EMBER_LAYOUT_FLAME)
    return sibling;
  for (gint64 i = from - boxes + step; i >= 0 && i < layout->boxes->len; i += step) {
    if (boxes[i].kind == EMBER_BOX_FRAME && boxes[i].level == from->level)
      return boxes[i].node;
  }
  return EMBER_NONE;
}

/* The node itself, or the closed fold that holds it. */
static EmberFold
find_row_of(EmberLayout *layout, guint32 node)
{
  if (node != EMBER_NONE) {
    const EmberFold fold = ember_folds_place(layout, node).fold;

    if (ember_fold_is_closed(&fold))
      return fold;
  }
  return (EmberFold){ node, node };
}

guint32
ember_flame_focus_step(EmberLayout *layout, guint32 node, EmberFocusStep step)
{
  const gboolean upward = layout->kind == EMBER_LAYOUT_FLAME && layout->viewport.upward;

  if (node == EMBER_NONE)
    return find_start(layout);

  const EmberFold row = find_row_of(layout, node);

  if (step == EMBER_STEP_LEFT || step == EMBER_STEP_RIGHT)
    return find_neighbor(layout, row.first, step == EMBER_STEP_LEFT ? -1 : 1);
  if ((step == EMBER_STEP_UP) == upward)
    return find_callee(layout, row.last);
  return find_row_of(layout, find_caller(layout, row.first)).first;
}

guint32
ember_flame_focus_find_function(const EmberLayout *layout, guint32 function)
{
  guint32 largest = EMBER_NONE;
  gint64 weight = -1;

  for (guint i = 0; i < layout->boxes->len; i++) {
    const EmberBox *box = &g_array_index(layout->boxes, EmberBox, i);
    const guint32 folded = ember_fold_is_closed(&box->fold)
                               ? ember_fold_find_function(&box->fold, layout->tree, function)
                               : EMBER_NONE;
    const guint32 id = folded != EMBER_NONE ? folded : box->node;
    const EmberTreeNode *node = ember_tree_get_node(layout->tree, id);

    if (node->kind == EMBER_NODE_FUNCTION && node->subject == function && node->weight > weight) {
      largest = id;
      weight = node->weight;
    }
  }
  return largest;
}

guint32
ember_flame_focus_find_place(EmberLayout *layout, guint32 function)
{
  if (function == EMBER_NONE)
    return EMBER_NONE;

  const guint32 seen = ember_flame_focus_find_function(layout, function);
  const EmberSnapshot *snapshot = ember_tree_get_snapshot(layout->tree);

  /* To search the whole of an estimated tree would hold up the first picture. */
  if (seen != EMBER_NONE &&
      (snapshot->tree_is_estimated ||
       ember_tree_get_node(layout->tree, seen)->weight >= snapshot->costs[function].inclusive / 2))
    return seen;
  return ember_tree_find_function(layout->tree, function);
}

guint32
ember_flame_focus_find_same(EmberLayout *layout, const EmberLayout *other, guint32 node)
{
  if (node == EMBER_NONE)
    return EMBER_NONE;

  const guint32 nearest = ember_tree_find_same(layout->tree, other->tree, node);

  return ember_tree_get_node(layout->tree, nearest)->depth ==
                 ember_tree_get_node(other->tree, node)->depth
             ? nearest
             : EMBER_NONE;
}
