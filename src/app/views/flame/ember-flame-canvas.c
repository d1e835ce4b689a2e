#include "ember-flame-canvas.h"

#include "ember-flame-camera.h"
#include "ember-flame-focus.h"
#include "ember-flame-tooltip.h"
#include "ember-folds.h"
#include "ember-marks.h"
#include "ember-painter.h"
#include "ember-texture.h"
#include "ember-tree-paths.h"

#include <math.h>

#define ROW_PADDING 5.0
#define ZOOM_MILLISECONDS 220
#define CORNER_RADIUS 3.0F

struct _EmberFlameCanvas {
  GtkWidget parent_instance;

  EmberFlameCamera camera;
  EmberFrameStyle style;
  guint32 selected;  /* a function */
  guint32 focused;   /* a node */
  gboolean presents; /* the focused node stays in view when the size changes */
  graphene_point_t pointer;

  AdwAnimation *animation;
  EmberFlameGlide glide;

  GtkAdjustment *adjustments[2]; /* by EmberAxis */
  gboolean configuring;
  guint configure_source;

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

G_DEFINE_FINAL_TYPE_WITH_CODE(EmberFlameCanvas, ember_flame_canvas, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, NULL))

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

/* The camera, with the size that the widget has now. */
static EmberFlameCamera *
get_camera(EmberFlameCanvas *self)
{
  self->camera.width = MAX(gtk_widget_get_width(GTK_WIDGET(self)), 1);
  self->camera.height = MAX(gtk_widget_get_height(GTK_WIDGET(self)), 1);
  self->camera.row_height = round(ember_labels_get_height(get_labels(self)) + ROW_PADDING);
  return &self->camera;
}

EmberViewport
ember_flame_canvas_get_viewport(EmberFlameCanvas *self, EmberLayoutKind kind)
{
  g_return_val_if_fail(EMBER_IS_FLAME_CANVAS(self), (EmberViewport){ 0 });

  return ember_flame_camera_get_viewport(get_camera(self), kind);
}

static void
repaint(EmberFlameCanvas *self)
{
  g_clear_object(&self->texture);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

EmberLayout *
ember_flame_canvas_get_layout(EmberFlameCanvas *self)
{
  g_return_val_if_fail(EMBER_IS_FLAME_CANVAS(self), NULL);

  return self->camera.layout;
}

void
ember_flame_canvas_set_style(EmberFlameCanvas *self, const EmberFrameStyle *style, guint32 selected)
{
  g_return_if_fail(EMBER_IS_FLAME_CANVAS(self));

  self->style = *style;
  self->selected = selected;
  repaint(self);
}

const EmberFrameStyle *
ember_flame_canvas_get_style(EmberFlameCanvas *self)
{
  g_return_val_if_fail(EMBER_IS_FLAME_CANVAS(self), NULL);

  return &self->style;
}

/* Moving about. */

static void
configure_adjustments(EmberFlameCanvas *self)
{
  self->configuring = TRUE;
  for (EmberAxis axis = EMBER_AXIS_X; axis <= EMBER_AXIS_Y && self->camera.layout != NULL; axis++) {
    const EmberScrollRange range = ember_flame_camera_get_range(&self->camera, axis);

    if (self->adjustments[axis] != NULL)
      gtk_adjustment_configure(self->adjustments[axis], range.position, 0, range.size,
                               range.page / 10, range.page * 0.9, range.page);
  }
  self->configuring = FALSE;
}

/* Shows what the camera has laid out, in place of any zoom under way. */
static void
show_camera(EmberFlameCanvas *self)
{
  if (adw_animation_get_state(self->animation) == ADW_ANIMATION_PLAYING)
    adw_animation_pause(self->animation);
  repaint(self);
}

static void
finish_move(EmberFlameCanvas *self)
{
  self->presents = FALSE;
  show_camera(self);
  configure_adjustments(self);
  g_signal_emit_by_name(self, "moved");
}

static void
on_glide(double progress, gpointer data)
{
  EmberFlameCanvas *self = data;

  if (self->camera.layout == NULL)
    return;
  ember_flame_camera_show_glide(get_camera(self), &self->glide, progress);
  repaint(self);
}

static void
on_scrolled(EmberFlameCanvas *self, GtkAdjustment *adjustment)
{
  if (self->configuring || self->camera.layout == NULL)
    return;
  ember_flame_camera_set_position(
      get_camera(self), adjustment == self->adjustments[EMBER_AXIS_X] ? EMBER_AXIS_X : EMBER_AXIS_Y,
      gtk_adjustment_get_value(adjustment));
  finish_move(self);
}

void
ember_flame_canvas_set_layout(EmberFlameCanvas *self, EmberLayout *layout, gboolean upward)
{
  g_return_if_fail(EMBER_IS_FLAME_CANVAS(self));

  const EmberLayout *before = self->camera.layout;
  const gboolean carried_over = ember_flame_camera_set_layout(get_camera(self), layout, upward);

  ember_flame_canvas_set_focused(
      self, carried_over ? ember_flame_focus_find_same(layout, before, self->focused) : EMBER_NONE);
  show_camera(self);
  configure_adjustments(self);
}

void
ember_flame_canvas_follow(EmberFlameCanvas *self, EmberFlameCanvas *leader)
{
  g_return_if_fail(EMBER_IS_FLAME_CANVAS(self) && self->camera.layout != NULL);

  ember_folds_copy(self->camera.layout, leader->camera.layout);
  ember_flame_camera_follow(get_camera(self), &leader->camera);
  ember_flame_canvas_set_focused(
      self,
      ember_flame_focus_find_same(self->camera.layout, leader->camera.layout, leader->focused));
  show_camera(self);
  configure_adjustments(self);
}

EmberZoom
ember_flame_canvas_get_zoom(EmberFlameCanvas *self)
{
  g_return_val_if_fail(EMBER_IS_FLAME_CANVAS(self), EMBER_ZOOM_ON(EMBER_ROOT));

  return self->camera.zoom;
}

void
ember_flame_canvas_zoom_to(EmberFlameCanvas *self, guint32 node)
{
  g_return_if_fail(EMBER_IS_FLAME_CANVAS(self) && self->camera.layout != NULL);

  const EmberZoom on_screen = self->camera.layout->zoom;

  ember_flame_camera_zoom_to(get_camera(self), node);
  finish_move(self);
  if (self->camera.layout->kind != EMBER_LAYOUT_FLAME)
    return;
  self->glide = ember_flame_camera_plan_glide(&self->camera, on_screen);
  adw_animation_play(self->animation);
}

void
ember_flame_canvas_zoom_out(EmberFlameCanvas *self)
{
  g_return_if_fail(EMBER_IS_FLAME_CANVAS(self) && self->camera.layout != NULL);

  ember_flame_canvas_zoom_to(self, ember_flame_camera_find_outer(&self->camera));
}

void
ember_flame_canvas_zoom_by(EmberFlameCanvas *self, double factor, double x, double y)
{
  g_return_if_fail(EMBER_IS_FLAME_CANVAS(self) && self->camera.layout != NULL);

  ember_flame_camera_zoom_by(get_camera(self), factor, x, y);
  finish_move(self);
}

void
ember_flame_canvas_pan(EmberFlameCanvas *self, double dx, double dy)
{
  g_return_if_fail(EMBER_IS_FLAME_CANVAS(self) && self->camera.layout != NULL);

  ember_flame_camera_pan(get_camera(self), dx, dy);
  finish_move(self);
}

void
ember_flame_canvas_reveal(EmberFlameCanvas *self, guint32 node)
{
  g_return_if_fail(EMBER_IS_FLAME_CANVAS(self) && self->camera.layout != NULL);

  if (ember_flame_camera_reveal(get_camera(self), node))
    finish_move(self);
}

GVariant *
ember_flame_canvas_save(EmberFlameCanvas *self)
{
  g_return_val_if_fail(EMBER_IS_FLAME_CANVAS(self) && self->camera.layout != NULL, NULL);

  const EmberFlameCamera *camera = &self->camera;
  const EmberTree *tree = camera->layout->tree;
  GVariantDict state;

  g_variant_dict_init(&state, NULL);
  g_variant_dict_insert_value(&state, "zoomed",
                              ember_tree_path_to_variant(tree, camera->zoom.node));
  g_variant_dict_insert(&state, "camera", "(dddd)", camera->zoom.scale, camera->zoom.left,
                        camera->zoom.top, camera->scroll / camera->row_height);
  if (self->focused != EMBER_NONE)
    g_variant_dict_insert_value(&state, "focused", ember_tree_path_to_variant(tree, self->focused));
  return g_variant_dict_end(&state);
}

void
ember_flame_canvas_restore(EmberFlameCanvas *self, GVariant *state)
{
  g_return_if_fail(EMBER_IS_FLAME_CANVAS(self) && self->camera.layout != NULL);

  const EmberLayout *layout = self->camera.layout;
  const guint32 focused = ember_lookup_tree_path(state, "focused", layout->tree);
  EmberZoom zoom = EMBER_ZOOM_ON(ember_lookup_tree_path(state, "zoomed", layout->tree));
  double rows;

  if (zoom.node == EMBER_NONE ||
      !g_variant_lookup(state, "camera", "(dddd)", &zoom.scale, &zoom.left, &zoom.top, &rows) ||
      !isfinite(zoom.scale + zoom.left + zoom.top) || !(rows < G_MAXINT))
    return;
  ember_flame_camera_place(get_camera(self), zoom, rows);
  ember_flame_canvas_set_focused(self, focused != EMBER_ROOT ? focused : EMBER_NONE);
  finish_move(self);
}

/* The focus and the pointer. */

guint32
ember_flame_canvas_get_focused(EmberFlameCanvas *self)
{
  g_return_val_if_fail(EMBER_IS_FLAME_CANVAS(self), EMBER_NONE);

  return self->focused;
}

void
ember_flame_canvas_set_focused(EmberFlameCanvas *self, guint32 node)
{
  g_return_if_fail(EMBER_IS_FLAME_CANVAS(self));

  self->presents &= node == self->focused;
  self->focused = node;
  ember_flame_announce(GTK_WIDGET(self), self->camera.layout, &self->style, node);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void
ember_flame_canvas_focus_function(EmberFlameCanvas *self, guint32 function, gboolean scroll)
{
  g_return_if_fail(EMBER_IS_FLAME_CANVAS(self) && self->camera.layout != NULL);

  EmberTree *tree = self->camera.layout->tree;
  guint32 node = self->focused;

  if (node != EMBER_NONE && ember_tree_get_node(tree, node)->kind != EMBER_NODE_PART &&
      ember_tree_get_node(tree, node)->subject == function)
    return;
  node = ember_flame_focus_find_function(self->camera.layout, function);
  if (node == EMBER_NONE && scroll && function != EMBER_NONE)
    node = ember_tree_find_function(tree, function);
  if (node != EMBER_NONE && scroll && ember_flame_camera_scroll_to(get_camera(self), node))
    finish_move(self);
  ember_flame_canvas_set_focused(self, node);
}

void
ember_flame_canvas_present(EmberFlameCanvas *self, guint32 node)
{
  g_return_if_fail(EMBER_IS_FLAME_CANVAS(self) && self->camera.layout != NULL);

  ember_flame_canvas_set_focused(self, node);
  ember_flame_camera_present(get_camera(self), node);
  finish_move(self);
  self->presents = TRUE;
}

gboolean
ember_flame_canvas_toggle_fold(EmberFlameCanvas *self, guint32 node)
{
  g_return_val_if_fail(EMBER_IS_FLAME_CANVAS(self) && self->camera.layout != NULL, FALSE);

  if (node == EMBER_NONE || !ember_folds_toggle(self->camera.layout, node))
    return FALSE;
  ember_flame_camera_update(get_camera(self));
  /* Other folds may have opened above it, or its own has closed out of sight. */
  ember_flame_camera_scroll_to(&self->camera, node);
  ember_flame_canvas_set_focused(self, node);
  finish_move(self);
  return TRUE;
}

static const EmberBox *
get_hovered(EmberFlameCanvas *self)
{
  if (self->camera.layout == NULL || self->pointer.x < 0)
    return NULL;
  return ember_layout_pick(self->camera.layout, self->pointer.x, self->pointer.y);
}

void
ember_flame_canvas_hover(EmberFlameCanvas *self, double x, double y)
{
  g_return_if_fail(EMBER_IS_FLAME_CANVAS(self));

  const EmberBox *before = get_hovered(self);

  self->pointer = GRAPHENE_POINT_INIT((float) x, (float) y);
  if (get_hovered(self) != before)
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* The widget. */

static GdkTexture *
paint(EmberFlameCanvas *self, EmberLabels *labels)
{
  const int scale = gtk_widget_get_scale_factor(GTK_WIDGET(self));
  cairo_surface_t *surface = cairo_image_surface_create(
      CAIRO_FORMAT_ARGB32, (int) self->camera.layout->viewport.width * scale,
      (int) self->camera.layout->viewport.height * scale);
  GdkTexture *texture;
  cairo_t *cr;

  cairo_surface_set_device_scale(surface, scale, scale);
  cr = cairo_create(surface);
  self->camera.layout->featured = self->selected;
  ember_paint_layout(cr, self->camera.layout, &self->style, labels, scale);
  ember_paint_function(cr, self->camera.layout, self->selected,
                       ember_theme_get(self->style.palette.dark)->text, scale);
  cairo_destroy(cr);
  texture = ember_texture_new(surface);
  cairo_surface_destroy(surface);
  return texture;
}

static void
append_ring(EmberFlameCanvas *self, GtkSnapshot *snapshot, const EmberBox *box, EmberColor color,
            float alpha, float width)
{
  const EmberRect bounds = ember_paint_get_bounds(self->camera.layout, box,
                                                  gtk_widget_get_scale_factor(GTK_WIDGET(self)));
  const GdkRGBA rgba = ember_mark_color(color, alpha);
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
  const EmberTheme *theme = ember_theme_get(self->style.palette.dark);
  EmberLabels *labels = get_labels(self);
  const EmberBox *hovered = get_hovered(self);
  const EmberBox *focused;

  if (self->camera.layout == NULL)
    return;
  if (self->texture == NULL)
    self->texture = paint(self, labels);
  if (self->texture == NULL)
    return;
  gtk_snapshot_append_texture(snapshot, self->texture,
                              &GRAPHENE_RECT_INIT(0, 0, self->camera.layout->viewport.width,
                                                  self->camera.layout->viewport.height));
  if (hovered != NULL)
    append_ring(self, snapshot, hovered, theme->text, 0.5F, 2);
  focused = ember_layout_find(self->camera.layout, self->focused);
  if (focused != NULL)
    append_ring(self, snapshot, focused,
                gtk_widget_has_visible_focus(widget) ? theme->accent : theme->text, 1, 2);
}

static void
configure_after_layout(gpointer data)
{
  EmberFlameCanvas *self = data;

  self->configure_source = 0;
  configure_adjustments(self);
}

static void
ember_flame_canvas_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  EmberFlameCanvas *self = EMBER_FLAME_CANVAS(widget);
  EmberFlameCamera *camera = get_camera(self);
  const EmberViewport *shown = camera->layout != NULL ? &camera->layout->viewport : NULL;

  if (shown == NULL || (camera->width == shown->width && camera->height == shown->height &&
                        camera->row_height == shown->row_height))
    return;
  if (self->presents && self->focused != EMBER_NONE)
    ember_flame_camera_present(camera, self->focused);
  else
    ember_flame_camera_update(camera);
  show_camera(self);
  /* A scroll bar that appeared during layout would leave the window without an allocation. */
  if (self->configure_source == 0)
    self->configure_source = g_idle_add_once(configure_after_layout, self);
}

static gboolean
ember_flame_canvas_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                 GtkTooltip *tooltip)
{
  EmberFlameCanvas *self = EMBER_FLAME_CANVAS(widget);
  const EmberBox *box;

  if (self->camera.layout == NULL)
    return FALSE;
  box = by_keyboard ? ember_layout_find(self->camera.layout, self->focused)
                    : ember_layout_pick(self->camera.layout, x, y);
  if (box != NULL)
    ember_flame_fill_tooltip(widget, tooltip, self->camera.layout, &self->style, box);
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
    g_signal_connect_object(*adjustment, "value-changed", G_CALLBACK(on_scrolled), self,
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

  self->camera.layout = NULL;
  g_clear_handle_id(&self->configure_source, g_source_remove);
  g_clear_object(&self->animation);
  g_clear_object(&self->adjustments[EMBER_AXIS_X]);
  g_clear_object(&self->adjustments[EMBER_AXIS_Y]);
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
      widget, 0, 1, ZOOM_MILLISECONDS, adw_callback_animation_target_new(on_glide, self, NULL));
  gtk_widget_set_focusable(widget, TRUE);
  gtk_widget_set_has_tooltip(widget, TRUE);
  gtk_widget_set_overflow(widget, GTK_OVERFLOW_HIDDEN);
  g_signal_connect(self, "notify::scale-factor", G_CALLBACK(repaint), NULL);
  g_signal_connect(self, "state-flags-changed", G_CALLBACK(gtk_widget_queue_draw), NULL);
}
