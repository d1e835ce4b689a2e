/* Where an EmberFlameCanvas looks: its zoom, its scrolling and its focused frame. */
#include "ember-flame-canvas-private.h"
#include "ember-flame-tooltip.h"

#include <math.h>

static const EmberTreeNode *
get_node(EmberFlameCanvas *self, guint32 node)
{
  return ember_tree_get_node(self->layout->tree, node);
}

static gboolean
shows_flames(EmberFlameCanvas *self)
{
  return self->layout->kind == EMBER_LAYOUT_FLAME;
}

static double
get_max_scroll(EmberFlameCanvas *self)
{
  const EmberViewport *viewport = &self->layout->viewport;

  return MAX(0, self->layout->n_rows * viewport->row_height - viewport->height);
}

static void
configure_adjustment(EmberFlameCanvas *self, GtkOrientation orientation, double value, double size,
                     double page)
{
  self->configuring = TRUE;
  if (self->adjustments[orientation] != NULL)
    gtk_adjustment_configure(self->adjustments[orientation], value, 0, size, page / 10, page * 0.9,
                             page);
  self->configuring = FALSE;
}

static void
configure_adjustments(EmberFlameCanvas *self)
{
  const EmberViewport *viewport = &self->layout->viewport;
  const double width = viewport->width * self->zoom.scale;
  const double height = viewport->height * self->zoom.scale;
  const double max_scroll = get_max_scroll(self);

  configure_adjustment(self, GTK_ORIENTATION_HORIZONTAL, self->zoom.left * width, width,
                       viewport->width);
  if (shows_flames(self))
    configure_adjustment(self, GTK_ORIENTATION_VERTICAL,
                         self->upward ? max_scroll - self->scroll : self->scroll,
                         max_scroll + viewport->height, viewport->height);
  else
    configure_adjustment(self, GTK_ORIENTATION_VERTICAL, self->zoom.top * height, height,
                         viewport->height);
}

static void
lay_out(EmberFlameCanvas *self, EmberZoom zoom)
{
  const EmberViewport viewport = ember_flame_canvas_get_viewport(self, self->layout->kind);

  ember_layout_update(self->layout, zoom, &viewport);
  ember_flame_canvas_repaint(self);
}

static void
show_zoom(EmberFlameCanvas *self)
{
  if (adw_animation_get_state(self->animation) == ADW_ANIMATION_PLAYING)
    adw_animation_pause(self->animation);
  if (self->layout == NULL)
    return;
  lay_out(self, self->zoom);
  self->zoom = self->layout->zoom;
  if (self->scroll > get_max_scroll(self)) {
    self->scroll = get_max_scroll(self);
    lay_out(self, self->zoom);
  }
}

void
ember_flame_canvas_settle(EmberFlameCanvas *self)
{
  show_zoom(self);
  if (self->layout != NULL)
    configure_adjustments(self);
}

static void
configure_after_layout(gpointer data)
{
  EmberFlameCanvas *self = data;

  self->configure_source = 0;
  if (self->layout != NULL)
    configure_adjustments(self);
}

/* A scroll bar that appeared during layout would leave the window without an allocation. */
void
ember_flame_canvas_fit(EmberFlameCanvas *self)
{
  show_zoom(self);
  if (self->configure_source == 0)
    self->configure_source = g_idle_add_once(configure_after_layout, self);
}

static void
move(EmberFlameCanvas *self)
{
  ember_flame_canvas_settle(self);
  g_signal_emit_by_name(self, "moved");
}

/* The width in view changes by the same factor in equal times. */
void
ember_flame_canvas_fly(double progress, gpointer data)
{
  EmberFlameCanvas *self = data;
  const EmberZoom *ends = self->flight;
  const double from = 1 / ends[0].scale;
  const double to = 1 / ends[1].scale;
  const double width = from * pow(to / from, progress);
  const double way = fabs(to / from - 1) > 1e-3 ? (width - from) / (to - from) : progress;

  if (self->layout == NULL)
    return;
  if (progress >= 1)
    lay_out(self, self->zoom);
  else
    lay_out(self, (EmberZoom){ ends[0].node, 1 / width,
                               ends[0].left + way * (ends[1].left - ends[0].left) });
}

static guint32
find_common_ancestor(EmberFlameCanvas *self, guint32 first, guint32 second)
{
  while (first != second) {
    if (get_node(self, first)->depth > get_node(self, second)->depth)
      first = get_node(self, first)->parent;
    else
      second = get_node(self, second)->parent;
  }
  return first;
}

static double
get_row_top(EmberFlameCanvas *self, guint32 node)
{
  return ((double) get_node(self, node)->depth - self->layout->top_depth) *
         self->layout->viewport.row_height;
}

void
ember_flame_canvas_zoom_to(EmberFlameCanvas *self, guint32 node)
{
  const EmberViewport *viewport = &self->layout->viewport;
  const EmberZoom from = self->layout->zoom;
  const double top = get_row_top(self, node);
  guint32 ancestor;

  /* What lies beyond the frame is what the user came to see. */
  if (shows_flames(self) && (top < self->scroll || top > self->scroll + viewport->height / 2))
    self->scroll = MAX(0, top - 2 * viewport->row_height);
  self->zoom = EMBER_ZOOM_ON(node);
  move(self);
  if (!shows_flames(self))
    return;
  ancestor = find_common_ancestor(self, from.node, self->zoom.node);
  self->flight[0] = ember_layout_widen_zoom(self->layout, from, ancestor);
  self->flight[1] = ember_layout_widen_zoom(self->layout, self->zoom, ancestor);
  adw_animation_play(self->animation);
}

/* The nearest caller of the zoomed frame that is larger than it, or else the top. */
static guint32
find_larger_ancestor(EmberFlameCanvas *self)
{
  const gint64 weight = get_node(self, self->zoom.node)->weight;
  guint32 node = self->zoom.node;

  while (node != self->layout->top && get_node(self, node)->weight == weight)
    node = get_node(self, node)->parent;
  return node;
}

void
ember_flame_canvas_zoom_out(EmberFlameCanvas *self)
{
  ember_flame_canvas_zoom_to(self,
                             self->zoom.scale > 1 ? self->zoom.node : find_larger_ancestor(self));
}

void
ember_flame_canvas_zoom_by(EmberFlameCanvas *self, double factor, double x, double y)
{
  const double across = x / self->layout->viewport.width;
  const double down = y / self->layout->viewport.height;
  EmberZoom before;

  if (factor < 1 && self->zoom.scale <= 1 && !shows_flames(self)) {
    ember_flame_canvas_zoom_out(self);
    return;
  }
  while (shows_flames(self) && self->zoom.scale * factor < 1 &&
         self->zoom.node != self->layout->top)
    self->zoom = ember_layout_widen_zoom(self->layout, self->zoom, find_larger_ancestor(self));

  before = self->zoom;
  self->zoom.scale *= factor;
  ember_layout_set_zoom(self->layout, self->zoom);
  self->zoom.scale = self->layout->zoom.scale;
  self->zoom.left += across * (1 / before.scale - 1 / self->zoom.scale);
  self->zoom.top += down * (1 / before.scale - 1 / self->zoom.scale);
  move(self);
}

void
ember_flame_canvas_pan(EmberFlameCanvas *self, double dx, double dy)
{
  const EmberViewport *viewport = &self->layout->viewport;

  self->zoom.left += dx / (viewport->width * self->zoom.scale);
  if (shows_flames(self))
    self->scroll = CLAMP(self->scroll + (self->upward ? -dy : dy), 0, get_max_scroll(self));
  else
    self->zoom.top += dy / (viewport->height * self->zoom.scale);
  move(self);
}

void
ember_flame_canvas_read_adjustment(EmberFlameCanvas *self, GtkAdjustment *adjustment)
{
  const double value = gtk_adjustment_get_value(adjustment);

  if (self->configuring || self->layout == NULL)
    return;
  if (adjustment == self->adjustments[GTK_ORIENTATION_HORIZONTAL])
    self->zoom.left = value / gtk_adjustment_get_upper(adjustment);
  else if (shows_flames(self))
    self->scroll = MAX(0, self->upward ? get_max_scroll(self) - value : value);
  else
    self->zoom.top = value / gtk_adjustment_get_upper(adjustment);
  move(self);
}

EmberZoom
ember_flame_canvas_get_zoom(EmberFlameCanvas *self)
{
  return self->zoom;
}

guint32
ember_flame_canvas_get_focused(EmberFlameCanvas *self)
{
  return self->focused;
}

void
ember_flame_canvas_set_focused(EmberFlameCanvas *self, guint32 node)
{
  self->focused = node;
  ember_flame_announce(GTK_WIDGET(self), self->layout, &self->style, node);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
scroll_to_row(EmberFlameCanvas *self, guint32 node)
{
  const EmberViewport *viewport = &self->layout->viewport;
  const double top = get_row_top(self, node);

  self->scroll = MAX(0, MIN(top, MAX(self->scroll, top + viewport->row_height - viewport->height)));
  move(self);
}

void
ember_flame_canvas_reveal(EmberFlameCanvas *self, guint32 node)
{
  const guint32 closer[] = { get_node(self, node)->parent, node };

  if (shows_flames(self))
    scroll_to_row(self, node);
  for (guint i = node == self->layout->top; i < G_N_ELEMENTS(closer); i++) {
    if (ember_layout_find(self->layout, node) != NULL)
      return;
    self->zoom = EMBER_ZOOM_ON(closer[i]);
    if (shows_flames(self))
      scroll_to_row(self, node);
    else
      move(self);
  }
}

static guint32
find_largest_box(EmberFlameCanvas *self, guint32 function)
{
  guint32 largest = EMBER_NONE;
  gint64 weight = -1;

  for (guint i = 0; i < self->layout->boxes->len; i++) {
    const EmberBox *box = &g_array_index(self->layout->boxes, EmberBox, i);
    const EmberTreeNode *node = get_node(self, box->node);

    if (node->kind == EMBER_NODE_FUNCTION && node->subject == function && node->weight > weight) {
      largest = box->node;
      weight = node->weight;
    }
  }
  return largest;
}

void
ember_flame_canvas_focus_function(EmberFlameCanvas *self, guint32 function, gboolean scroll)
{
  guint32 node = self->focused;

  if (node != EMBER_NONE && get_node(self, node)->kind != EMBER_NODE_PART &&
      get_node(self, node)->subject == function)
    return;
  node = find_largest_box(self, function);
  if (node == EMBER_NONE && scroll && function != EMBER_NONE)
    node = ember_tree_find_function(self->layout->tree, function);
  if (node != EMBER_NONE && scroll && shows_flames(self) &&
      find_common_ancestor(self, node, self->zoom.node) == self->zoom.node &&
      (double) get_node(self, node)->weight * self->layout->viewport.width * self->zoom.scale >=
          (double) get_node(self, self->zoom.node)->weight)
    scroll_to_row(self, node);
  ember_flame_canvas_set_focused(self, node);
}

/* Takes over a zoom and a focus that are in terms of @other. */
static void
carry_over(EmberFlameCanvas *self, const EmberTree *other, EmberZoom zoom, guint32 focused)
{
  EmberTree *tree = self->layout->tree;
  const guint32 same_zoom = ember_tree_find_same(tree, other, zoom.node);
  guint32 same_focus = focused != EMBER_NONE ? ember_tree_find_same(tree, other, focused) : focused;

  self->zoom = EMBER_ZOOM_ON(same_zoom);
  if (get_node(self, same_zoom)->depth == ember_tree_get_node(other, zoom.node)->depth)
    self->zoom = (EmberZoom){ same_zoom, zoom.scale, zoom.left, zoom.top };
  if (focused != EMBER_NONE &&
      get_node(self, same_focus)->depth != ember_tree_get_node(other, focused)->depth)
    same_focus = EMBER_NONE;
  ember_flame_canvas_set_focused(self, same_focus);
}

void
ember_flame_canvas_follow(EmberFlameCanvas *self, EmberFlameCanvas *leader)
{
  carry_over(self, leader->layout->tree, leader->zoom, leader->focused);
  self->scroll = leader->scroll;
  ember_flame_canvas_settle(self);
}

static gboolean
looks_the_same_way(const EmberLayout *first, const EmberLayout *second)
{
  const EmberTreeShape a = ember_tree_get_shape(first->tree);
  const EmberTreeShape b = ember_tree_get_shape(second->tree);

  return a == b || MAX(a, b) <= EMBER_TREE_TOP_DOWN_BOUNDED;
}

void
ember_flame_canvas_set_layout(EmberFlameCanvas *self, EmberLayout *layout, gboolean upward)
{
  const EmberLayout *before = self->layout;

  self->layout = layout;
  self->upward = upward;
  if (layout != NULL && before != NULL && looks_the_same_way(layout, before)) {
    carry_over(self, before->tree, self->zoom, self->focused);
  } else {
    self->zoom = EMBER_ZOOM_ON(layout != NULL ? layout->top : EMBER_ROOT);
    self->scroll = 0;
    ember_flame_canvas_set_focused(self, EMBER_NONE);
  }
  ember_flame_canvas_settle(self);
  ember_flame_canvas_repaint(self);
}
