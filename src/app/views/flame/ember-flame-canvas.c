/* The widget itself: its painting, and its place in GTK. */
#include "ember-flame-canvas-private.h"
#include "ember-flame-input.h"
#include "ember-flame-tooltip.h"
#include "ember-marks.h"
#include "ember-painter.h"
#include "ember-texture.h"

#include <math.h>

#define ROW_PADDING 5.0
#define MIN_FLAME_WIDTH 1.0
#define MIN_TILE_SIZE 6.0
#define ZOOM_MILLISECONDS 220
#define CORNER_RADIUS 3.0F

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

void
ember_flame_canvas_repaint(EmberFlameCanvas *self)
{
  g_clear_object(&self->texture);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

EmberLayout *
ember_flame_canvas_get_layout(EmberFlameCanvas *self)
{
  return self->layout;
}

void
ember_flame_canvas_set_style(EmberFlameCanvas *self, const EmberFrameStyle *style, guint32 selected)
{
  self->style = *style;
  self->selected = selected;
  ember_flame_canvas_repaint(self);
}

const EmberFrameStyle *
ember_flame_canvas_get_style(EmberFlameCanvas *self)
{
  return &self->style;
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
  ember_paint_layout(cr, self->layout, &self->style, labels, scale);
  ember_paint_function(cr, self->layout, self->selected,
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
  const EmberRect bounds =
      ember_paint_get_bounds(self->layout, box, gtk_widget_get_scale_factor(GTK_WIDGET(self)));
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
    ember_flame_canvas_fit(self);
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
    ember_flame_fill_tooltip(widget, tooltip, self->layout, &self->style, box);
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
    g_signal_connect_object(*adjustment, "value-changed",
                            G_CALLBACK(ember_flame_canvas_read_adjustment), self,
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
  g_clear_handle_id(&self->configure_source, g_source_remove);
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
      widget, 0, 1, ZOOM_MILLISECONDS,
      adw_callback_animation_target_new(ember_flame_canvas_fly, self, NULL));
  gtk_widget_set_focusable(widget, TRUE);
  gtk_widget_set_has_tooltip(widget, TRUE);
  gtk_widget_set_overflow(widget, GTK_OVERFLOW_HIDDEN);
  g_signal_connect(self, "notify::scale-factor", G_CALLBACK(ember_flame_canvas_repaint), NULL);
  g_signal_connect(self, "state-flags-changed", G_CALLBACK(gtk_widget_queue_draw), NULL);
  ember_flame_connect_input(self);
}
