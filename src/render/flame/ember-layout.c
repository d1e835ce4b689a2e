#include "ember-flame-chart.h"
#include "ember-folds.h"
#include "ember-layout-private.h"

/* Up to this many children, summing them again is cheaper than remembering the sum. */
#define SMALL_FAMILY 32

G_DEFINE_ENUM_TYPE(EmberOrder, ember_order, G_DEFINE_ENUM_VALUE(EMBER_ORDER_HEAVIEST, "heaviest"),
                   G_DEFINE_ENUM_VALUE(EMBER_ORDER_NAME, "name"))

static void
free_children(gpointer data)
{
  EmberChildren *children = data;

  g_free(children->sorted);
  g_free(children);
}

EmberLayout *
ember_layout_new(EmberTree *tree, EmberLayoutKind kind, EmberOrder order)
{
  EmberLayout *self = g_new0(EmberLayout, 1);
  const EmberTreeShape shape = ember_tree_get_shape(tree);
  guint32 first;

  self->tree = tree;
  self->kind = kind;
  self->order = order;
  self->boxes = g_array_new(FALSE, FALSE, sizeof(EmberBox));
  self->featured = EMBER_NONE;
  self->opened = g_hash_table_new(NULL, NULL);
  self->families = g_hash_table_new_full(NULL, NULL, NULL, free_children);
  if ((shape == EMBER_TREE_CALLERS || shape == EMBER_TREE_CALLEES) &&
      ember_tree_get_children(tree, EMBER_ROOT, &first) > 0) {
    self->top = first;
    /* The graph of the callees already shows the function, so that of the callers leaves it out. */
    self->top_depth = shape == EMBER_TREE_CALLERS ? 2 : 1;
  }
  self->zoom = EMBER_ZOOM_ON(self->top);
  return self;
}

void
ember_layout_free(EmberLayout *self)
{
  g_hash_table_unref(self->families);
  g_hash_table_unref(self->opened);
  g_array_unref(self->boxes);
  ember_tree_free(self->tree);
  g_free(self);
}

void
ember_layout_enable_folds(EmberLayout *self)
{
  if (self->kind == EMBER_LAYOUT_FLAME)
    self->classes = ember_profile_classify_functions(ember_tree_get_snapshot(self->tree)->profile);
}

guint32 *
ember_layout_list_path(const EmberLayout *self, guint32 node)
{
  const guint32 depth = ember_tree_get_node(self->tree, node)->depth;
  guint32 *path = g_new0(guint32, depth + 1);

  path[depth] = node;
  for (guint32 at = depth; at > 0; at--)
    path[at - 1] = ember_tree_get_node(self->tree, path[at])->parent;
  return path;
}

static int
compare_siblings(gconstpointer first, gconstpointer second, gpointer data)
{
  const EmberLayout *self = data;
  const guint32 a = *(const guint32 *) first;
  const guint32 b = *(const guint32 *) second;
  const EmberTreeNode *node_a = ember_tree_get_node(self->tree, a);
  const EmberTreeNode *node_b = ember_tree_get_node(self->tree, b);

  if (self->order == EMBER_ORDER_TIME)
    return EMBER_COMPARE(ember_flame_chart_get_offset(node_a),
                         ember_flame_chart_get_offset(node_b));
  /* By number, so that thread 10 follows thread 9. */
  if (node_a->kind == EMBER_NODE_PART && node_b->kind == EMBER_NODE_PART)
    return EMBER_COMPARE(node_a->subject, node_b->subject);
  return strcmp(ember_tree_get_name(self->tree, a), ember_tree_get_name(self->tree, b));
}

EmberChildren
ember_layout_get_children(EmberLayout *self, guint32 node)
{
  EmberChildren children = { 0 };
  const EmberChildren *known;
  gboolean sorts;
  gboolean remembers;

  children.count = ember_tree_get_children(self->tree, node, &children.first);
  sorts = self->order != EMBER_ORDER_HEAVIEST && children.count > 1;
  remembers = sorts || children.count > SMALL_FAMILY;
  known = remembers ? g_hash_table_lookup(self->families, GUINT_TO_POINTER(node)) : NULL;
  if (known != NULL)
    return *known;

  for (guint32 i = 0; i < children.count; i++)
    children.weight += ember_tree_get_node(self->tree, children.first + i)->weight;
  if (sorts) {
    children.sorted = g_new(guint32, children.count);
    for (guint32 i = 0; i < children.count; i++)
      children.sorted[i] = children.first + i;
    g_qsort_with_data(children.sorted, (int) children.count, sizeof(guint32), compare_siblings,
                      self);
  }
  if (remembers)
    g_hash_table_insert(self->families, GUINT_TO_POINTER(node),
                        g_memdup2(&children, sizeof children));
  return children;
}

gint64
ember_layout_get_absorbed(const EmberLayout *self, const EmberTreeNode *node)
{
  if (ember_tree_looks_up(self->tree) && node->depth != 1)
    return 0;
  return CLAMP(node->absorbed, 0, node->weight);
}

static EmberZoom
limit_zoom(const EmberLayout *self, EmberZoom zoom)
{
  const guint32 top_depth = ember_tree_get_node(self->tree, self->top)->depth;
  const EmberTreeNode *node = ember_tree_get_node(self->tree, zoom.node);
  double max_scale;

  while (node->depth > top_depth && node->weight == 0) {
    zoom = EMBER_ZOOM_ON(node->parent);
    node = ember_tree_get_node(self->tree, zoom.node);
  }
  if (node->depth < top_depth) {
    zoom = EMBER_ZOOM_ON(self->top);
    node = ember_tree_get_node(self->tree, zoom.node);
  }

  /* Zooming stops when one unit of cost fills the view, or when doubles would get too coarse. */
  max_scale = CLAMP((double) node->weight, 1, self->kind == EMBER_LAYOUT_FLAME ? 1e11 : 1e5);
  zoom.scale = CLAMP(zoom.scale, 1, max_scale);
  zoom.left = CLAMP(zoom.left, 0, 1 - 1 / zoom.scale);
  zoom.top = CLAMP(zoom.top, 0, 1 - 1 / zoom.scale);
  return zoom;
}

void
ember_layout_set_zoom(EmberLayout *self, EmberZoom zoom)
{
  self->zoom = limit_zoom(self, zoom);
}

void
ember_layout_update(EmberLayout *self, EmberZoom zoom, const EmberViewport *viewport)
{
  ember_layout_set_zoom(self, zoom);
  self->viewport = *viewport;
  self->n_rows = 0;
  g_array_set_size(self->boxes, 0);
  if (self->kind == EMBER_LAYOUT_FLAME)
    ember_layout_place_flames(self);
  else
    ember_layout_place_treemap(self);
}

const EmberBox *
ember_layout_pick(const EmberLayout *self, double x, double y)
{
  for (guint i = self->boxes->len; i-- > 0;) {
    const EmberBox *box = &g_array_index(self->boxes, EmberBox, i);
    const EmberRect *bounds = &box->bounds;

    if (y >= bounds->y && y < bounds->y + bounds->height && x >= bounds->x &&
        x < bounds->x + bounds->width && box->kind != EMBER_BOX_ABSORBED)
      return box;
  }
  return NULL;
}

const EmberBox *
ember_layout_find(const EmberLayout *self, guint32 node)
{
  for (guint i = 0; i < self->boxes->len; i++) {
    const EmberBox *box = &g_array_index(self->boxes, EmberBox, i);

    if ((box->node == node && ember_box_is_frame(box)) ||
        (ember_fold_is_closed(&box->fold) && ember_fold_contains(&box->fold, self->tree, node)))
      return box;
  }
  return NULL;
}

/* The weight that lies to the left of @node within its parent. */
static gint64
measure_offset(EmberLayout *self, guint32 node)
{
  const EmberTreeNode *child = ember_tree_get_node(self->tree, node);
  const EmberChildren siblings = ember_layout_get_children(self, child->parent);
  gint64 offset = 0;

  if (self->order == EMBER_ORDER_TIME)
    return ember_flame_chart_get_offset(child);
  for (guint32 i = 0; ember_children_get(&siblings, i) != node; i++)
    offset += ember_tree_get_node(self->tree, ember_children_get(&siblings, i))->weight;
  return offset;
}

EmberZoom
ember_layout_widen_zoom(EmberLayout *self, EmberZoom zoom, guint32 ancestor)
{
  const double weight = (double) ember_tree_get_node(self->tree, zoom.node)->weight;
  const double whole = (double) ember_tree_get_node(self->tree, ancestor)->weight;
  gint64 offset = 0;

  if (weight == 0)
    return EMBER_ZOOM_ON(ancestor);
  for (guint32 node = zoom.node; node != ancestor;
       node = ember_tree_get_node(self->tree, node)->parent)
    offset += measure_offset(self, node);
  return (EmberZoom){
    .node = ancestor,
    .scale = zoom.scale * whole / weight,
    .left = ((double) offset + zoom.left * weight) / whole,
  };
}
