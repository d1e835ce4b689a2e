#include "ember-flame-canvas.h"

#include "ember-flame-input.h"
#include "ember-flame-tooltip.h"
#include "ember-painter.h"
#include "ember-texture.h"

#include <math.h>

#define ROW_PADDING 5.0
#define MIN_FLAME_WIDTH 1.0
#define MIN_TILE_SIZE 6.0
#define ZOOM_MILLISECONDS 220
#define CORNER_RADIUS 3.0F

struct _EmberFlameCanvas {
  GtkWidget parent_instance;

  EmberLayout *layout;
  gboolean upward;
  EmberLook look;
  guint32 selected;
  guint32 focused;
  EmberZoom zoom;
  double scroll;
  graphene_point_t pointer;

  /* A zoom under way, with both ends in terms of one node. */
  AdwAnimation *animation;
  EmberZoom flight[2];

  GtkAdjustment *adjustments[2]; /* by GtkOrientation */
  gboolean configuring;
  EmberLabels *labels;
  guint font_serial;
  GdkTexture *texture; /* NULL when it has to be painted again */
};

enum {
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

static guint moved_signal;

G_DEFINE_FINAL_TYPE_WITH_CODE(EmberFlameCanvas, ember_flame_canvas, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, NULL))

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

static EmberLabels *
get_labels(EmberFlameCanvas *self)
{
  PangoContext *context = gtk_widget_get_pango_context(GTK_WIDGET(self));

  if (self->labels == NULL || self->font_serial != pango_context_get_serial(context)) {
    g_clear_pointer(&self->labels, ember_labels_free);
    g_clear_object(&self->texture);
    self->labels = ember_labels_new(context);
    self->font_serial = pango_context_get_serial(context);
  }
  return self->labels;
}

EmberViewport
ember_flame_canvas_get_viewport(EmberFlameCanvas *self, EmberLayoutKind kind)
{
  return (EmberViewport){
    .width = MAX(gtk_widget_get_width(GTK_WIDGET(self)), 1),
    .height = MAX(gtk_widget_get_height(GTK_WIDGET(self)), 1),
    .row_height = round(ember_labels_get_height(get_labels(self)) + ROW_PADDING),
    .min_size = kind == EMBER_LAYOUT_FLAME ? MIN_FLAME_WIDTH : MIN_TILE_SIZE,
    .gather_rest = TRUE,
    .upward = self->upward,
    .scroll = self->scroll,
  };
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
repaint(EmberFlameCanvas *self)
{
  g_clear_object(&self->texture);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
lay_out(EmberFlameCanvas *self, EmberZoom zoom)
{
  const EmberViewport viewport = ember_flame_canvas_get_viewport(self, self->layout->kind);

  ember_layout_update(self->layout, zoom, &viewport);
  repaint(self);
}

/* Shows the zoom as it is, at once. */
static void
settle(EmberFlameCanvas *self)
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
  configure_adjustments(self);
}

static void
move(EmberFlameCanvas *self)
{
  settle(self);
  g_signal_emit(self, moved_signal, 0);
}

/* The width in view changes by the same factor in equal times. */
static void
on_flight(double progress, gpointer data)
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

static void
on_value_changed(EmberFlameCanvas *self, GtkAdjustment *adjustment)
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
  ember_flame_announce(GTK_WIDGET(self), self->layout, &self->look, node);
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
  settle(self);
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
  settle(self);
  repaint(self);
}

EmberLayout *
ember_flame_canvas_get_layout(EmberFlameCanvas *self)
{
  return self->layout;
}

void
ember_flame_canvas_set_look(EmberFlameCanvas *self, const EmberLook *look, guint32 selected)
{
  self->look = *look;
  self->selected = selected;
  repaint(self);
}

const EmberLook *
ember_flame_canvas_get_look(EmberFlameCanvas *self)
{
  return &self->look;
}

static const EmberBox *
get_hovered(EmberFlameCanvas *self)
{
  if (self->layout == NULL || self->pointer.x < 0)
    return NULL;
  return ember_layout_pick(self->layout, self->pointer.x, self->pointer.y);
}

void
ember_flame_canvas_hover(EmberFlameCanvas *self, double x, double y)
{
  const EmberBox *before = get_hovered(self);

  self->pointer = GRAPHENE_POINT_INIT((float) x, (float) y);
  if (get_hovered(self) != before)
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static GdkTexture *
paint(EmberFlameCanvas *self, EmberLabels *labels)
{
  const int scale = gtk_widget_get_scale_factor(GTK_WIDGET(self));
  cairo_surface_t *surface =
      cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int) self->layout->viewport.width * scale,
                                 (int) self->layout->viewport.height * scale);
  GdkTexture *texture;
  cairo_t *cr;

  cairo_surface_set_device_scale(surface, scale, scale);
  cr = cairo_create(surface);
  ember_paint_layout(cr, self->layout, &self->look, labels, scale);
  ember_paint_function(cr, self->layout, self->selected,
                       ember_theme_get(self->look.palette.dark)->text, scale);
  cairo_destroy(cr);
  texture = ember_texture_new(surface);
  cairo_surface_destroy(surface);
  return texture;
}

static void
append_ring(EmberFlameCanvas *self, GtkSnapshot *snapshot, const EmberBox *box, EmberColor color,
            float alpha, float width)
{
  const EmberRect bounds =
      ember_paint_get_bounds(self->layout, box, gtk_widget_get_scale_factor(GTK_WIDGET(self)));
  const GdkRGBA rgba = { (float) (color >> 16) / 255, (float) ((color >> 8) & 0xff) / 255,
                         (float) (color & 0xff) / 255, alpha };
  GskRoundedRect outline;

  gsk_rounded_rect_init_from_rect(
      &outline,
      &GRAPHENE_RECT_INIT(bounds.x - 1, bounds.y - 1, bounds.width + 2, bounds.height + 2),
      (float) MIN(CORNER_RADIUS + 1, MIN(bounds.width, bounds.height) / 2));
  gtk_snapshot_append_border(snapshot, &outline, (float[]){ width, width, width, width },
                             (GdkRGBA[]){ rgba, rgba, rgba, rgba });
}

/* The pointer and the focus are drawn over a kept texture, so they cost no painting. */
static void
ember_flame_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberFlameCanvas *self = EMBER_FLAME_CANVAS(widget);
  const EmberTheme *theme = ember_theme_get(self->look.palette.dark);
  EmberLabels *labels = get_labels(self);
  const EmberBox *hovered = get_hovered(self);
  const EmberBox *focused;

  if (self->layout == NULL)
    return;
  if (self->texture == NULL)
    self->texture = paint(self, labels);
  if (self->texture == NULL)
    return;
  gtk_snapshot_append_texture(
      snapshot, self->texture,
      &GRAPHENE_RECT_INIT(0, 0, self->layout->viewport.width, self->layout->viewport.height));
  if (hovered != NULL)
    append_ring(self, snapshot, hovered, theme->text, 0.5F, 2);
  focused = ember_layout_find(self->layout, self->focused);
  if (focused != NULL)
    append_ring(self, snapshot, focused,
                gtk_widget_has_visible_focus(widget) ? theme->accent : theme->text, 1, 2);
}

static void
ember_flame_canvas_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  EmberFlameCanvas *self = EMBER_FLAME_CANVAS(widget);
  const EmberViewport viewport = ember_flame_canvas_get_viewport(self, EMBER_LAYOUT_FLAME);

  if (self->layout != NULL && (viewport.width != self->layout->viewport.width ||
                               viewport.height != self->layout->viewport.height ||
                               viewport.row_height != self->layout->viewport.row_height))
    settle(self);
}

static gboolean
ember_flame_canvas_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                 GtkTooltip *tooltip)
{
  EmberFlameCanvas *self = EMBER_FLAME_CANVAS(widget);
  const EmberBox *box;

  if (self->layout == NULL)
    return FALSE;
  box = by_keyboard ? ember_layout_find(self->layout, self->focused)
                    : ember_layout_pick(self->layout, x, y);
  if (box != NULL)
    ember_flame_fill_tooltip(widget, tooltip, self->layout, &self->look, box);
  return box != NULL;
}

static void
ember_flame_canvas_set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  EmberFlameCanvas *self = EMBER_FLAME_CANVAS(object);
  GtkAdjustment **adjustment = &self->adjustments[id == PROP_VADJUSTMENT];

  if (id != PROP_HADJUSTMENT && id != PROP_VADJUSTMENT)
    return;
  if (*adjustment != NULL)
    g_signal_handlers_disconnect_by_data(*adjustment, self);
  g_set_object(adjustment, g_value_get_object(value));
  if (*adjustment != NULL)
    g_signal_connect_object(*adjustment, "value-changed", G_CALLBACK(on_value_changed), self,
                            G_CONNECT_SWAPPED);
}

static void
ember_flame_canvas_get_property(GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object(value, EMBER_FLAME_CANVAS(object)->adjustments[id == PROP_VADJUSTMENT]);
  else
    g_value_set_enum(value, GTK_SCROLL_MINIMUM);
}

static void
ember_flame_canvas_dispose(GObject *object)
{
  EmberFlameCanvas *self = EMBER_FLAME_CANVAS(object);

  self->layout = NULL;
  g_clear_object(&self->animation);
  g_clear_object(&self->adjustments[GTK_ORIENTATION_HORIZONTAL]);
  g_clear_object(&self->adjustments[GTK_ORIENTATION_VERTICAL]);
  g_clear_object(&self->texture);
  g_clear_pointer(&self->labels, ember_labels_free);
  G_OBJECT_CLASS(ember_flame_canvas_parent_class)->dispose(object);
}

static void
ember_flame_canvas_class_init(EmberFlameCanvasClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  const GType type = G_TYPE_FROM_CLASS(klass);

  object_class->set_property = ember_flame_canvas_set_property;
  object_class->get_property = ember_flame_canvas_get_property;
  object_class->dispose = ember_flame_canvas_dispose;
  widget_class->snapshot = ember_flame_canvas_snapshot;
  widget_class->size_allocate = ember_flame_canvas_size_allocate;
  widget_class->query_tooltip = ember_flame_canvas_query_tooltip;
  gtk_widget_class_set_css_name(widget_class, "flamecanvas");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);

  g_object_class_override_property(object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property(object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property(object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property(object_class, PROP_VSCROLL_POLICY, "vscroll-policy");

  moved_signal =
      g_signal_new("moved", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("frame-chosen", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_UINT);
  g_signal_new("frame-activated", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_UINT);
  g_signal_new("menu-wanted", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 3,
               G_TYPE_UINT, G_TYPE_DOUBLE, G_TYPE_DOUBLE);
}

static void
ember_flame_canvas_init(EmberFlameCanvas *self)
{
  GtkWidget *widget = GTK_WIDGET(self);

  self->selected = EMBER_NONE;
  self->focused = EMBER_NONE;
  self->pointer.x = -1;
  self->animation = adw_timed_animation_new(
      widget, 0, 1, ZOOM_MILLISECONDS, adw_callback_animation_target_new(on_flight, self, NULL));
  gtk_widget_set_focusable(widget, TRUE);
  gtk_widget_set_has_tooltip(widget, TRUE);
  gtk_widget_set_overflow(widget, GTK_OVERFLOW_HIDDEN);
  g_signal_connect(self, "notify::scale-factor", G_CALLBACK(repaint), NULL);
  g_signal_connect(self, "state-flags-changed", G_CALLBACK(gtk_widget_queue_draw), NULL);
  ember_flame_connect_input(self);
}
