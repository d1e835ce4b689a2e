#include "ember-flame-camera.h"

#include "ember-folds.h"
#include "ember-glide.h"

#include <math.h>

#define MIN_FLAME_WIDTH 1.0
#define MIN_TILE_SIZE 6.0
/* The share of the height that a presented frame leaves to its callees. */
#define CALLEES_SHARE 0.35

static const EmberTreeNode *
get_node(const EmberFlameCamera *self, guint32 node)
{
  return ember_tree_get_node(self->layout->tree, node);
}

static gboolean
shows_flames(const EmberFlameCamera *self)
{
  return self->layout->kind == EMBER_LAYOUT_FLAME;
}

static double
get_max_scroll(const EmberFlameCamera *self)
{
  return MAX(0, self->layout->n_rows * self->row_height - self->height);
}

static double
get_row_top(const EmberFlameCamera *self, guint32 node)
{
  return ((double) ember_folds_place(self->layout, node).row - self->layout->top_depth) *
         self->row_height;
}

static guint32
find_common_ancestor(const EmberFlameCamera *self, guint32 first, guint32 second)
{
  while (first != second) {
    if (get_node(self, first)->depth > get_node(self, second)->depth)
      first = get_node(self, first)->parent;
    else
      second = get_node(self, second)->parent;
  }
  return first;
}

EmberViewport
ember_flame_camera_get_viewport(const EmberFlameCamera *self, EmberLayoutKind kind)
{
  return (EmberViewport){
    .width = self->width,
    .height = self->height,
    .row_height = self->row_height,
    .min_size = kind == EMBER_LAYOUT_FLAME ? MIN_FLAME_WIDTH : MIN_TILE_SIZE,
    .gather_rest = TRUE,
    .upward = self->upward,
    .scroll = self->scroll,
  };
}

static void
lay_out(const EmberFlameCamera *self, EmberZoom zoom)
{
  const EmberViewport viewport = ember_flame_camera_get_viewport(self, self->layout->kind);

  ember_layout_update(self->layout, zoom, &viewport);
}

/* How far it can scroll is only known after a layout, so one that went too far takes a second. */
void
ember_flame_camera_update(EmberFlameCamera *self)
{
  g_return_if_fail(self->layout != NULL && self->width > 0 && self->height > 0);

  lay_out(self, self->zoom);
  self->zoom = self->layout->zoom;
  if (self->scroll > get_max_scroll(self)) {
    self->scroll = get_max_scroll(self);
    lay_out(self, self->zoom);
  }
}

/* Takes over a @zoom that is in terms of @other. If its frame is gone, a caller fills the view. */
static void
carry_over(EmberFlameCamera *self, const EmberTree *other, EmberZoom zoom)
{
  const guint32 same = ember_tree_find_same(self->layout->tree, other, zoom.node);

  self->zoom = EMBER_ZOOM_ON(same);
  if (get_node(self, same)->depth == ember_tree_get_node(other, zoom.node)->depth)
    self->zoom = (EmberZoom){ same, zoom.scale, zoom.left, zoom.top };
}

static gboolean
run_the_same_way(const EmberLayout *first, const EmberLayout *second)
{
  const EmberTreeShape a = ember_tree_get_shape(first->tree);
  const EmberTreeShape b = ember_tree_get_shape(second->tree);

  return a == b || MAX(a, b) <= EMBER_TREE_TOP_DOWN_BOUNDED;
}

gboolean
ember_flame_camera_set_layout(EmberFlameCamera *self, EmberLayout *layout, gboolean upward)
{
  const EmberLayout *before = self->layout;
  const gboolean carries_over =
      layout != NULL && before != NULL && run_the_same_way(layout, before);

  if (carries_over)
    ember_folds_copy(layout, before);
  self->layout = layout;
  self->upward = upward;
  if (carries_over) {
    carry_over(self, before->tree, self->zoom);
  } else {
    self->zoom = EMBER_ZOOM_ON(layout != NULL ? layout->top : EMBER_ROOT);
    self->scroll = 0;
  }
  if (layout != NULL)
    ember_flame_camera_update(self);
  return carries_over;
}

void
ember_flame_camera_follow(EmberFlameCamera *self, const EmberFlameCamera *leader)
{
  carry_over(self, leader->layout->tree, leader->zoom);
  self->scroll = leader->scroll;
  ember_flame_camera_update(self);
}

void
ember_flame_camera_place(EmberFlameCamera *self, EmberZoom zoom, double rows)
{
  self->zoom = zoom;
  self->scroll = shows_flames(self) ? MAX(0, rows) * self->row_height : 0;
  ember_flame_camera_update(self);
}

void
ember_flame_camera_zoom_to(EmberFlameCamera *self, guint32 node)
{
  const double top = get_row_top(self, node);

  /* Leave most of the height to the frame's callees. */
  if (shows_flames(self) && (top < self->scroll || top > self->scroll + self->height / 2))
    self->scroll = MAX(0, top - 2 * self->row_height);
  self->zoom = EMBER_ZOOM_ON(node);
  ember_flame_camera_update(self);
}

/* The nearest caller of the zoomed frame that is larger than it, or else the top. */
static guint32
find_larger_ancestor(const EmberFlameCamera *self)
{
  const gint64 weight = get_node(self, self->zoom.node)->weight;
  guint32 node = self->zoom.node;

  while (node != self->layout->top && get_node(self, node)->weight == weight)
    node = get_node(self, node)->parent;
  return node;
}

guint32
ember_flame_camera_find_outer(const EmberFlameCamera *self)
{
  return self->zoom.scale > 1 ? self->zoom.node : find_larger_ancestor(self);
}

void
ember_flame_camera_zoom_by(EmberFlameCamera *self, double factor, double x, double y)
{
  /* A treemap's tiles move when another node fills it, so no point can stay where it is. */
  if (factor < 1 && self->zoom.scale <= 1 && !shows_flames(self)) {
    ember_flame_camera_zoom_to(self, find_larger_ancestor(self));
    return;
  }
  while (shows_flames(self) && self->zoom.scale * factor < 1 &&
         self->zoom.node != self->layout->top)
    self->zoom = ember_layout_widen_zoom(self->layout, self->zoom, find_larger_ancestor(self));

  const double before = self->zoom.scale;

  self->zoom.scale *= factor;
  ember_layout_set_zoom(self->layout, self->zoom);
  self->zoom.scale = self->layout->zoom.scale;
  self->zoom.left += x / self->width * (1 / before - 1 / self->zoom.scale);
  self->zoom.top += y / self->height * (1 / before - 1 / self->zoom.scale);
  ember_flame_camera_update(self);
}

void
ember_flame_camera_pan(EmberFlameCamera *self, double dx, double dy)
{
  self->zoom.left += dx / (self->width * self->zoom.scale);
  if (shows_flames(self))
    self->scroll = CLAMP(self->scroll + (self->upward ? -dy : dy), 0, get_max_scroll(self));
  else
    self->zoom.top += dy / (self->height * self->zoom.scale);
  ember_flame_camera_update(self);
}

static void
show_row(EmberFlameCamera *self, guint32 node)
{
  const double top = get_row_top(self, node);

  if (shows_flames(self))
    self->scroll = MAX(0, MIN(top, MAX(self->scroll, top + self->row_height - self->height)));
  ember_flame_camera_update(self);
}

gboolean
ember_flame_camera_reveal(EmberFlameCamera *self, guint32 node)
{
  const guint32 closer[] = { get_node(self, node)->parent, node };
  gboolean moved = shows_flames(self);

  if (shows_flames(self))
    show_row(self, node);
  for (guint i = node == self->layout->top;
       i < G_N_ELEMENTS(closer) && ember_layout_find(self->layout, node) == NULL; i++) {
    self->zoom = EMBER_ZOOM_ON(closer[i]);
    show_row(self, node);
    moved = TRUE;
  }
  return moved;
}

gboolean
ember_flame_camera_scroll_to(EmberFlameCamera *self, guint32 node)
{
  if (!shows_flames(self) || find_common_ancestor(self, node, self->zoom.node) != self->zoom.node ||
      (double) get_node(self, node)->weight * self->width * self->zoom.scale <
          (double) get_node(self, self->zoom.node)->weight)
    return FALSE;
  show_row(self, node);
  return TRUE;
}

void
ember_flame_camera_present(EmberFlameCamera *self, guint32 node)
{
  const double bottom = get_row_top(self, node) + self->row_height;

  if (shows_flames(self))
    self->scroll = self->row_height *
                   ceil(MAX(0, bottom - MAX((1 - CALLEES_SHARE) * self->height, self->row_height)) /
                        self->row_height);
  ember_flame_camera_update(self);
}

EmberScrollRange
ember_flame_camera_get_range(const EmberFlameCamera *self, EmberAxis axis)
{
  const double page = axis == EMBER_AXIS_X ? self->width : self->height;
  const double size = page * self->zoom.scale;
  const double max_scroll = get_max_scroll(self);

  if (axis == EMBER_AXIS_Y && shows_flames(self))
    return (EmberScrollRange){ self->upward ? max_scroll - self->scroll : self->scroll, page,
                               max_scroll + page };
  return (EmberScrollRange){ (axis == EMBER_AXIS_X ? self->zoom.left : self->zoom.top) * size, page,
                             size };
}

void
ember_flame_camera_set_position(EmberFlameCamera *self, EmberAxis axis, double position)
{
  const double size = ember_flame_camera_get_range(self, axis).size;

  if (axis == EMBER_AXIS_X)
    self->zoom.left = position / size;
  else if (shows_flames(self))
    self->scroll = MAX(0, self->upward ? get_max_scroll(self) - position : position);
  else
    self->zoom.top = position / size;
  ember_flame_camera_update(self);
}

EmberFlameGlide
ember_flame_camera_plan_glide(const EmberFlameCamera *self, EmberZoom from)
{
  const guint32 ancestor = find_common_ancestor(self, from.node, self->zoom.node);

  return (EmberFlameGlide){ ember_layout_widen_zoom(self->layout, from, ancestor),
                            ember_layout_widen_zoom(self->layout, self->zoom, ancestor) };
}

void
ember_flame_camera_show_glide(const EmberFlameCamera *self, const EmberFlameGlide *glide,
                              double progress)
{
  const EmberExtent now =
      ember_glide((EmberExtent){ glide->from.left, 1 / glide->from.scale },
                  (EmberExtent){ glide->to.left, 1 / glide->to.scale }, progress);

  lay_out(self,
          progress < 1 ? (EmberZoom){ glide->from.node, 1 / now.length, now.start } : self->zoom);
}
