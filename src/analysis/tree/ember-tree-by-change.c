#include "ember-tree-by-change.h"

#include "ember-tree-source.h"

/* source[1] is left alone, because a grouped tree keeps the size of a group there. */
static EmberTreeNode
reweigh(const EmberTree *inner, guint32 id)
{
  EmberTreeNode node = *ember_tree_get_node(inner, id);
  const __int128 change = ember_tree_get_shape(inner) == EMBER_TREE_BOTTOM_UP
                              ? (__int128) node.costs.self - node.base.self
                              : (__int128) node.costs.inclusive - node.base.inclusive;

  node.weight = (gint64) MIN(ABS(change), G_MAXINT64);
  node.source[0] = id;
  return node;
}

static void
expand(gpointer inner, const EmberTreeNode *node, GArray *children)
{
  guint32 first;
  const guint32 count = ember_tree_get_children(inner, node->source[0], &first);

  for (guint32 id = first; id < first + count; id++) {
    const EmberTreeNode child = reweigh(inner, id);

    g_array_append_val(children, child);
  }
}

EmberTree *
ember_tree_new_by_change(EmberTree *inner)
{
  static const EmberTreeSource source = { expand, (GDestroyNotify) ember_tree_free };
  const EmberTreeNode root = reweigh(inner, EMBER_ROOT);

  return ember_tree_new_from_source(ember_tree_get_snapshot(inner), ember_tree_get_shape(inner),
                                    &source, inner, &root);
}
