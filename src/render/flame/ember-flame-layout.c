/* A flame graph: one row for each depth or closed fold, and a frame as wide as its weight. */
#include "ember-flame-chart.h"
#include "ember-folds.h"
#include "ember-layout-private.h"

#include <math.h>

/* Rows beyond the viewport are walked only to learn the graph's height, for which the frames of
 * at least this width will do. */
#define UNSEEN_MIN_WIDTH 6.0
/* What a graph of too many frames multiplies its least width by, and from what at least. */
#define THINNING 4
#define MIN_THINNED_WIDTH 0.1

typedef struct {
  EmberFramePlace place;
  double x;
} Pending;

typedef struct {
  EmberLayout *layout;
  double unit;         /* the width of a weight of 1 */
  guint32 first_depth; /* a depth here counts a closed fold as one frame */
  guint32 end_depth;
  GArray *pending;
} Walk;

static void
add_box(const Walk *walk, EmberBoxKind kind, guint32 node, guint32 depth, double x, double width)
{
  EmberLayout *self = walk->layout;
  const EmberViewport *viewport = &self->viewport;
  const double row = (double) depth - self->top_depth;

  if (depth < self->top_depth)
    return;
  self->n_rows = MAX(self->n_rows, depth - self->top_depth + 1);
  if (depth >= walk->first_depth && depth < walk->end_depth)
    ember_layout_add_box(self, kind, node, depth + (kind == EMBER_BOX_ABSORBED),
                         (EmberRect){ x, row * viewport->row_height - viewport->scroll, width,
                                      viewport->row_height });
}

/* A closed fold has one box, which stands for its first frame. */
static void
add_frame(const Walk *walk, EmberBoxKind kind, const EmberFramePlace *place, double x, double width)
{
  GArray *boxes = walk->layout->boxes;
  const guint before = boxes->len;
  const gboolean is_closed = ember_fold_is_closed(&place->fold);

  add_box(walk, kind, is_closed ? place->fold.first : place->node, place->row, x, width);
  if (boxes->len > before && (is_closed || place->node == place->fold.first))
    g_array_index(boxes, EmberBox, before).fold = place->fold;
}

static gboolean
is_in_view(const Walk *walk, double x, double width)
{
  return x + width > 0 && x < walk->layout->viewport.width;
}

static void
add_rest(const Walk *walk, guint32 parent, guint32 depth, double x, double end)
{
  const EmberViewport *viewport = &walk->layout->viewport;

  if (viewport->gather_rest && end - x >= viewport->min_size && is_in_view(walk, x, end - x))
    add_box(walk, EMBER_BOX_REST, parent, depth, x, end - x);
}

static void
reverse_from(GArray *pending, guint start)
{
  Pending *items = (Pending *) (gpointer) pending->data;

  for (guint low = start, high = pending->len; low + 1 < high; low++, high--) {
    const Pending kept = items[low];

    items[low] = items[high - 1];
    items[high - 1] = kept;
  }
}

/* Queues the children that can be seen, the leftmost on top. */
static void
queue_children(const Walk *walk, Pending parent)
{
  EmberLayout *self = walk->layout;
  const guint32 depth = parent.place.row + 1;
  const EmberChildren children = ember_layout_get_children(self, parent.place.node);
  const double min_width = depth < walk->end_depth ? self->viewport.min_size
                                                   : MAX(self->viewport.min_size, UNSEEN_MIN_WIDTH);
  const guint start = walk->pending->len;
  double rest_x = parent.x;
  gint64 offset = 0;

  for (guint32 i = 0; i < children.count; i++) {
    const guint32 id = ember_children_get(&children, i);
    const EmberTreeNode *child = ember_tree_get_node(self->tree, id);
    const double width = (double) child->weight * walk->unit;
    Pending next = { 0 };

    if (self->order == EMBER_ORDER_TIME)
      offset = ember_flame_chart_get_offset(child);
    next.x = parent.x + (double) offset * walk->unit;
    offset += child->weight;
    if (width < min_width || child->weight == 0) {
      if (self->order == EMBER_ORDER_HEAVIEST)
        break;
      continue;
    }
    add_rest(walk, parent.place.node, depth, rest_x, next.x);
    rest_x = next.x + width;
    if (next.x >= self->viewport.width)
      break;
    if (is_in_view(walk, next.x, width)) {
      next.place = ember_folds_place_child(self, &parent.place, id);
      g_array_append_val(walk->pending, next);
    }
  }
  add_rest(walk, parent.place.node, depth, rest_x,
           parent.x + (double) children.weight * walk->unit);
  reverse_from(walk->pending, start);
}

static void
place_frame(const Walk *walk, Pending frame)
{
  const EmberTreeNode *node = ember_tree_get_node(walk->layout->tree, frame.place.node);
  const double width = (double) node->weight * walk->unit;
  const double absorbed = (double) ember_layout_get_absorbed(walk->layout, node) * walk->unit;
  const gboolean is_folded = ember_fold_is_closed(&frame.place.fold);

  if (!is_folded || frame.place.node == frame.place.fold.first ||
      frame.place.node == walk->layout->zoom.node)
    add_frame(walk, EMBER_BOX_FRAME, &frame.place, frame.x, width);
  if (absorbed >= 1 && !is_folded && is_in_view(walk, frame.x + width - absorbed, absorbed))
    add_box(walk, EMBER_BOX_ABSORBED, frame.place.node, frame.place.row, frame.x + width - absorbed,
            absorbed);
  if (node->has_children)
    queue_children(walk, frame);
}

/* Returns the place of the zoomed frame. */
static EmberFramePlace
place_ancestors(const Walk *walk)
{
  EmberLayout *self = walk->layout;
  const guint32 depth = ember_tree_get_node(self->tree, self->zoom.node)->depth;
  g_autofree guint32 *path = ember_layout_list_path(self, self->zoom.node);
  EmberFramePlace place = { EMBER_ROOT };

  for (guint32 at = 1; at <= depth; at++) {
    const EmberFramePlace next = ember_folds_place_child(self, &place, path[at]);

    if (next.row > place.row)
      add_frame(walk, EMBER_BOX_ANCESTOR, &place, 0, self->viewport.width);
    place = next;
  }
  return place;
}

/* Returns FALSE if the budget ended first. */
static gboolean
place_frames(EmberLayout *self)
{
  const EmberViewport *viewport = &self->viewport;
  const gint64 weight = ember_tree_get_node(self->tree, self->zoom.node)->weight;
  const double width = viewport->width * self->zoom.scale;
  Pending first = { .x = -self->zoom.left * width };
  g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Pending));
  Walk walk = {
    .layout = self,
    .unit = weight > 0 ? width / (double) weight : 0,
    .first_depth = self->top_depth + (guint32) (viewport->scroll / viewport->row_height),
    .end_depth = G_MAXUINT32,
    .pending = pending,
  };

  if (viewport->height > 0)
    walk.end_depth = self->top_depth +
                     (guint32) ceil((viewport->scroll + viewport->height) / viewport->row_height);
  self->n_rows = 0;
  g_array_set_size(self->boxes, 0);
  first.place = place_ancestors(&walk);
  if (weight > 0)
    g_array_append_val(pending, first);
  for (guint32 left = ember_layout_get_budget(self); left > 0 && pending->len > 0; left--) {
    const Pending frame = g_array_index(pending, Pending, pending->len - 1);

    g_array_set_size(pending, pending->len - 1);
    place_frame(&walk, frame);
  }
  return pending->len == 0;
}

void
ember_layout_place_flames(EmberLayout *self)
{
  EmberViewport *viewport = &self->viewport;

  while (!place_frames(self) && THINNING * viewport->min_size < viewport->width)
    viewport->min_size = THINNING * MAX(viewport->min_size, MIN_THINNED_WIDTH);
  if (viewport->height <= 0)
    viewport->height = MAX(self->n_rows, 1) * viewport->row_height;
  for (guint i = 0; viewport->upward && i < self->boxes->len; i++) {
    EmberRect *bounds = &g_array_index(self->boxes, EmberBox, i).bounds;

    bounds->y = viewport->height - bounds->y - bounds->height;
  }
}
