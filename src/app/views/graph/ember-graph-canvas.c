#include "ember-graph-canvas.h"

#include "ember-tooltip-text.h"

#include <adwaita.h>
#include <math.h>

#define MIN_ZOOM 0.05
#define MAX_ZOOM 4.0
/* A graph opens whole if its text can still be read. */
#define READABLE_ZOOM 0.72
#define TEXT_ZOOM 0.3 /* below this, text is left out */
#define WHEEL_PIXELS 48.0
#define DRAG_THRESHOLD 4.0
#define OVERVIEW_SIZE 150.0
#define OVERVIEW_MARGIN 10.0

struct _EmberGraphCanvas {
  GtkWidget parent_instance;

  EmberGraphLayout *layout;
  EmberColorBy color_by;
  GBytes *matches;
  gboolean show_overview;
  guint32 marked;

  double zoom;
  EmberGraphPoint centre; /* the point of the layout in the middle of the widget */
  gboolean is_moved;      /* by the user, so a new size does not place it afresh */
  EmberGraphPoint pointer;
  EmberGraphPoint drag_start;  /* on the widget */
  EmberGraphPoint drag_centre; /* the centre at that moment */
  gboolean is_dragging;
  gboolean drags_overview;
  double pinch_zoom;
};

enum {
  PROP_SHOW_OVERVIEW = 1
};
enum {
  NODE_ACTIVATED,
  NODE_MENU,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE(EmberGraphCanvas, ember_graph_canvas, GTK_TYPE_WIDGET)

static EmberGraphPoint
get_size(EmberGraphCanvas *self)
{
  return (EmberGraphPoint){ MAX(gtk_widget_get_width(GTK_WIDGET(self)), 1),
                            MAX(gtk_widget_get_height(GTK_WIDGET(self)), 1) };
}

EmberGraphPoint
ember_graph_canvas_to_widget(EmberGraphCanvas *self, EmberGraphPoint point)
{
  g_return_val_if_fail(EMBER_IS_GRAPH_CANVAS(self), (EmberGraphPoint){ 0 });

  return (EmberGraphPoint){ (point.x - self->centre.x) * self->zoom + get_size(self).x / 2,
                            (point.y - self->centre.y) * self->zoom + get_size(self).y / 2 };
}

static EmberGraphPoint
to_layout(EmberGraphCanvas *self, EmberGraphPoint point)
{
  return (EmberGraphPoint){ (point.x - get_size(self).x / 2) / self->zoom + self->centre.x,
                            (point.y - get_size(self).y / 2) / self->zoom + self->centre.y };
}

static double
get_fitting_zoom(EmberGraphCanvas *self)
{
  return MIN(get_size(self).x / self->layout->width, get_size(self).y / self->layout->height);
}

/* The zoom at which the graph's text is as large as the interface's. */
static double
get_natural_zoom(EmberGraphCanvas *self)
{
  const PangoFontDescription *font =
      pango_context_get_font_description(gtk_widget_get_pango_context(GTK_WIDGET(self)));
  const double size = pango_units_to_double(pango_font_description_get_size(font));

  return MAX(1, (pango_font_description_get_size_is_absolute(font) ? size : size * 96 / 72) /
                    (EMBER_GRAPH_FONT_SIZE + 1.5));
}

static double
keep_within(double centre, double half_view, double length)
{
  return 2 * half_view >= length ? length / 2 : CLAMP(centre, half_view, length - half_view);
}

static void
move_to(EmberGraphCanvas *self, EmberGraphPoint centre)
{
  self->centre.x = keep_within(centre.x, get_size(self).x / 2 / self->zoom, self->layout->width);
  self->centre.y = keep_within(centre.y, get_size(self).y / 2 / self->zoom, self->layout->height);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
place(EmberGraphCanvas *self)
{
  if (self->layout == NULL)
    return;
  if (!self->is_moved) {
    const double natural = get_natural_zoom(self);
    const double fitting = get_fitting_zoom(self);

    self->zoom = fitting >= READABLE_ZOOM * natural ? MIN(fitting, natural) : 0.85 * natural;
    self->centre = self->layout->boxes[self->layout->subject->focus].centre;
  }
  move_to(self, self->centre);
}

/* Keeps the point under @anchor where it is. */
static void
zoom_around(EmberGraphCanvas *self, double zoom, EmberGraphPoint anchor)
{
  EmberGraphPoint before;
  EmberGraphPoint after;

  if (self->layout == NULL)
    return;
  before = to_layout(self, anchor);
  self->zoom = CLAMP(zoom, MIN_ZOOM, MAX_ZOOM);
  self->is_moved = TRUE;
  after = to_layout(self, anchor);
  move_to(self, (EmberGraphPoint){ self->centre.x + before.x - after.x,
                                   self->centre.y + before.y - after.y });
}

void
ember_graph_canvas_zoom_by(EmberGraphCanvas *self, double factor)
{
  g_return_if_fail(EMBER_IS_GRAPH_CANVAS(self));

  zoom_around(self, self->zoom * factor,
              (EmberGraphPoint){ get_size(self).x / 2, get_size(self).y / 2 });
}

void
ember_graph_canvas_zoom_to_fit(EmberGraphCanvas *self)
{
  g_return_if_fail(EMBER_IS_GRAPH_CANVAS(self));

  if (self->layout != NULL)
    ember_graph_canvas_zoom_by(self,
                               MIN(get_fitting_zoom(self), get_natural_zoom(self)) / self->zoom);
}

/* Returns the overview's scale, or 0 if there is none as all of the graph is in sight. */
static double
get_overview(EmberGraphCanvas *self, graphene_rect_t *bounds)
{
  const EmberGraphPoint size = get_size(self);
  double scale;

  if (self->layout == NULL || !self->show_overview || self->zoom <= get_fitting_zoom(self) * 1.02)
    return 0;
  scale = MIN(MIN(OVERVIEW_SIZE, size.x / 4) / self->layout->width,
              MIN(OVERVIEW_SIZE, size.y / 2.5) / self->layout->height);
  graphene_rect_init(bounds, 0, 0, ceil(self->layout->width * scale),
                     ceil(self->layout->height * scale));
  graphene_rect_offset(bounds, size.x - OVERVIEW_MARGIN - bounds->size.width,
                       size.y - OVERVIEW_MARGIN - bounds->size.height);
  return scale;
}

static gboolean
is_over_overview(EmberGraphCanvas *self, double x, double y)
{
  graphene_rect_t bounds;

  return get_overview(self, &bounds) > 0 &&
         graphene_rect_contains_point(&bounds, &GRAPHENE_POINT_INIT(x, y));
}

static guint32
pick_node(EmberGraphCanvas *self, double x, double y)
{
  if (self->layout == NULL || is_over_overview(self, x, y))
    return EMBER_NONE;
  return ember_graph_layout_pick_node(self->layout, to_layout(self, (EmberGraphPoint){ x, y }));
}

static void
draw_overview(EmberGraphCanvas *self, EmberGraphStyle style, cairo_t *cr)
{
  const EmberTheme *theme = ember_theme_get(style.palette.dark);
  const EmberGraphPoint corner = to_layout(self, (EmberGraphPoint){ 0, 0 });
  const EmberGraphPoint size = get_size(self);
  graphene_rect_t bounds;
  const double scale = get_overview(self, &bounds);

  if (scale == 0)
    return;
  cairo_translate(cr, bounds.origin.x, bounds.origin.y);
  cairo_rectangle(cr, -2.5, -2.5, bounds.size.width + 5, bounds.size.height + 5);
  ember_color_set_source(cr, ember_color_mix(theme->background, theme->text, 0.04));
  cairo_fill_preserve(cr);
  ember_color_set_source(cr, theme->rule);
  cairo_set_line_width(cr, 1);
  cairo_stroke(cr);

  style.font = NULL;
  cairo_scale(cr, scale, scale);
  ember_graph_paint(self->layout, &style, cr);
  cairo_rectangle(cr, MAX(corner.x, 0), MAX(corner.y, 0),
                  MIN(size.x / self->zoom, self->layout->width),
                  MIN(size.y / self->zoom, self->layout->height));
  ember_color_set_source(cr, theme->accent);
  cairo_set_line_width(cr, 1.5 / scale);
  cairo_stroke(cr);
}

static void
ember_graph_canvas_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberGraphCanvas *self = EMBER_GRAPH_CANVAS(widget);
  const EmberGraphPoint origin = ember_graph_canvas_to_widget(self, (EmberGraphPoint){ 0, 0 });
  const EmberGraphStyle style = {
    .palette = { self->color_by, adw_style_manager_get_dark(adw_style_manager_get_default()) },
    .font = self->zoom >= TEXT_ZOOM
                ? pango_context_get_font_description(gtk_widget_get_pango_context(widget))
                : NULL,
    .matches = self->matches != NULL ? g_bytes_get_data(self->matches, NULL) : NULL,
    .marked_node = self->marked,
  };
  cairo_t *cr;

  if (self->layout == NULL)
    return;
  cr = gtk_snapshot_append_cairo(snapshot,
                                 &GRAPHENE_RECT_INIT(0, 0, get_size(self).x, get_size(self).y));
  cairo_rectangle(cr, 0, 0, get_size(self).x, get_size(self).y);
  cairo_clip(cr);
  cairo_save(cr);
  cairo_translate(cr, round(origin.x), round(origin.y));
  cairo_scale(cr, self->zoom, self->zoom);
  ember_graph_paint(self->layout, &style, cr);
  cairo_restore(cr);
  draw_overview(self, style, cr);
  cairo_destroy(cr);
}

static void
ember_graph_canvas_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  place(EMBER_GRAPH_CANVAS(widget));
}

static void
mark(EmberGraphCanvas *self, guint32 node)
{
  g_autofree char *description = NULL;

  if (node == self->marked)
    return;
  self->marked = node;
  description =
      node != EMBER_NONE ? self->layout->subject->kind->explain_box(self->layout, node) : NULL;
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 description != NULL ? description : "", -1);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

guint32
ember_graph_canvas_get_marked(EmberGraphCanvas *self)
{
  g_return_val_if_fail(EMBER_IS_GRAPH_CANVAS(self), EMBER_NONE);

  if (self->layout == NULL)
    return EMBER_NONE;
  return self->marked != EMBER_NONE ? self->marked : self->layout->subject->focus;
}

static gboolean
ember_graph_canvas_query_tooltip(GtkWidget *widget, int x, int y, gboolean from_keyboard,
                                 GtkTooltip *tooltip)
{
  EmberGraphCanvas *self = EMBER_GRAPH_CANVAS(widget);
  const guint32 node = from_keyboard ? self->marked : pick_node(self, x, y);
  g_autofree char *text = NULL;
  guint32 edge;

  if (self->layout == NULL || self->is_dragging || is_over_overview(self, x, y))
    return FALSE;
  edge = ember_graph_layout_pick_edge(self->layout, to_layout(self, (EmberGraphPoint){ x, y }));
  if (node != EMBER_NONE)
    text = self->layout->subject->kind->explain_box(self->layout, node);
  else if (edge != EMBER_NONE)
    text = self->layout->subject->kind->explain_arrow(self->layout, edge);
  return ember_answer_tooltip(tooltip, text);
}

static void
on_motion(EmberGraphCanvas *self, double x, double y)
{
  /* GTK repeats the last motion after a redraw, which must not take the keyboard's mark away. */
  if (self->is_dragging || (x == self->pointer.x && y == self->pointer.y))
    return;
  self->pointer = (EmberGraphPoint){ x, y };
  mark(self, pick_node(self, x, y));
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self), self->marked != EMBER_NONE ? "pointer" : NULL);
}

static void
on_leave(EmberGraphCanvas *self)
{
  mark(self, EMBER_NONE);
}

static void
on_drag_update(EmberGraphCanvas *self, double dx, double dy)
{
  graphene_rect_t bounds;
  const double scale = get_overview(self, &bounds);
  const double x = self->drag_start.x;
  const double y = self->drag_start.y;

  self->is_dragging |= hypot(dx, dy) > DRAG_THRESHOLD;
  if (self->layout == NULL || !self->is_dragging)
    return;
  self->is_moved = TRUE;
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "grabbing");
  if (self->drags_overview && scale > 0)
    move_to(self, (EmberGraphPoint){ (x + dx - bounds.origin.x) / scale,
                                     (y + dy - bounds.origin.y) / scale });
  else
    move_to(self, (EmberGraphPoint){ self->drag_centre.x - dx / self->zoom,
                                     self->drag_centre.y - dy / self->zoom });
}

static void
on_drag_begin(EmberGraphCanvas *self, double x, double y)
{
  gtk_widget_grab_focus(GTK_WIDGET(self));
  self->drag_start = (EmberGraphPoint){ x, y };
  self->drag_centre = self->centre;
  self->is_dragging = self->drags_overview = is_over_overview(self, x, y);
  on_drag_update(self, 0, 0);
}

/* A drag that went nowhere is a click. */
static void
on_drag_end(EmberGraphCanvas *self, double dx, double dy)
{
  const gboolean is_click = !self->is_dragging;
  guint32 node;

  self->is_dragging = FALSE;
  gtk_widget_set_cursor(GTK_WIDGET(self), NULL);
  node = is_click ? pick_node(self, self->drag_start.x, self->drag_start.y) : EMBER_NONE;
  if (node != EMBER_NONE)
    g_signal_emit(self, signals[NODE_ACTIVATED], 0, node);
}

static void
on_secondary_click(EmberGraphCanvas *self, int n_presses, double x, double y)
{
  const guint32 node = pick_node(self, x, y);

  if (node != EMBER_NONE)
    g_signal_emit(self, signals[NODE_MENU], 0, node, x, y);
}

static gboolean
on_scroll(EmberGraphCanvas *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  const GdkModifierType state =
      gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(controller));
  const double step =
      gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL ? WHEEL_PIXELS : 1;
  const gboolean turned = (state & GDK_SHIFT_MASK) != 0;

  if (self->layout == NULL)
    return FALSE;
  self->is_moved = TRUE;
  if (state & GDK_CONTROL_MASK) {
    zoom_around(self, self->zoom * pow(1.2, -dy * step / WHEEL_PIXELS), self->pointer);
  } else {
    move_to(self, (EmberGraphPoint){ self->centre.x + (turned ? dy : dx) * step / self->zoom,
                                     self->centre.y + (turned ? dx : dy) * step / self->zoom });
  }
  return TRUE;
}

static void
on_pinch_begin(EmberGraphCanvas *self)
{
  self->pinch_zoom = self->zoom;
}

static void
on_pinch(EmberGraphCanvas *self, double scale)
{
  zoom_around(self, self->pinch_zoom * scale, self->pointer);
}

void
ember_graph_canvas_reveal(EmberGraphCanvas *self, guint32 node)
{
  g_return_if_fail(EMBER_IS_GRAPH_CANVAS(self) && self->layout != NULL);

  const EmberGraphBox *box = &self->layout->boxes[node];
  const EmberGraphPoint slack = { MAX(get_size(self).x / 2 / self->zoom - box->width, 0),
                                  MAX(get_size(self).y / 2 / self->zoom - box->height, 0) };

  mark(self, node);
  self->is_moved = TRUE;
  move_to(self, (EmberGraphPoint){
                    CLAMP(self->centre.x, box->centre.x - slack.x, box->centre.x + slack.x),
                    CLAMP(self->centre.y, box->centre.y - slack.y, box->centre.y + slack.y) });
}

static gboolean
step(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  EmberGraphCanvas *self = EMBER_GRAPH_CANVAS(widget);
  EmberGraphPoint direction;

  if (self->layout == NULL)
    return FALSE;
  g_variant_get(arguments, "(dd)", &direction.x, &direction.y);
  ember_graph_canvas_reveal(
      self, ember_graph_layout_step(self->layout, ember_graph_canvas_get_marked(self), direction));
  return TRUE;
}

static gboolean
activate_marked(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  EmberGraphCanvas *self = EMBER_GRAPH_CANVAS(widget);

  if (self->layout != NULL)
    g_signal_emit(self, signals[NODE_ACTIVATED], 0, ember_graph_canvas_get_marked(self));
  return TRUE;
}

static gboolean
pop_up_menu(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  EmberGraphCanvas *self = EMBER_GRAPH_CANVAS(widget);
  EmberGraphPoint at;

  if (self->layout == NULL)
    return FALSE;
  at = ember_graph_canvas_to_widget(
      self, self->layout->boxes[ember_graph_canvas_get_marked(self)].centre);
  g_signal_emit(self, signals[NODE_MENU], 0, ember_graph_canvas_get_marked(self), at.x, at.y);
  return TRUE;
}

void
ember_graph_canvas_set_layout(EmberGraphCanvas *self, const EmberGraphLayout *layout)
{
  g_return_if_fail(EMBER_IS_GRAPH_CANVAS(self));

  g_autoptr(EmberGraphLayout) old = self->layout;

  mark(self, EMBER_NONE);
  self->layout = layout != NULL ? ember_graph_layout_ref(layout) : NULL;
  if (old == NULL || layout == NULL || old->subject->function != layout->subject->function) {
    self->is_moved = FALSE;
  } else {
    /* The box with the ring stays where it is on screen. */
    self->centre.x +=
        layout->boxes[layout->subject->focus].centre.x - old->boxes[old->subject->focus].centre.x;
    self->centre.y +=
        layout->boxes[layout->subject->focus].centre.y - old->boxes[old->subject->focus].centre.y;
  }
  place(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

const EmberGraphLayout *
ember_graph_canvas_get_layout(EmberGraphCanvas *self)
{
  g_return_val_if_fail(EMBER_IS_GRAPH_CANVAS(self), NULL);

  return self->layout;
}

void
ember_graph_canvas_set_style(EmberGraphCanvas *self, EmberColorBy by, GBytes *matches)
{
  g_return_if_fail(EMBER_IS_GRAPH_CANVAS(self));

  g_clear_pointer(&self->matches, g_bytes_unref);
  self->color_by = by;
  self->matches = matches != NULL ? g_bytes_ref(matches) : NULL;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
ember_graph_canvas_finalize(GObject *object)
{
  EmberGraphCanvas *self = EMBER_GRAPH_CANVAS(object);

  g_clear_pointer(&self->layout, ember_graph_layout_unref);
  g_clear_pointer(&self->matches, g_bytes_unref);
  G_OBJECT_CLASS(ember_graph_canvas_parent_class)->finalize(object);
}

static void
ember_graph_canvas_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boolean(value, EMBER_GRAPH_CANVAS(object)->show_overview);
}

static void
ember_graph_canvas_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  EMBER_GRAPH_CANVAS(object)->show_overview = g_value_get_boolean(value);
  gtk_widget_queue_draw(GTK_WIDGET(object));
}

static void
ember_graph_canvas_class_init(EmberGraphCanvasClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  object_class->finalize = ember_graph_canvas_finalize;
  object_class->get_property = ember_graph_canvas_get_property;
  object_class->set_property = ember_graph_canvas_set_property;
  widget_class->snapshot = ember_graph_canvas_snapshot;
  widget_class->size_allocate = ember_graph_canvas_size_allocate;
  widget_class->query_tooltip = ember_graph_canvas_query_tooltip;
  gtk_widget_class_set_css_name(widget_class, "graphcanvas");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);

  g_object_class_install_property(object_class, PROP_SHOW_OVERVIEW,
                                  g_param_spec_boolean("show-overview", NULL, NULL, FALSE,
                                                       G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
  signals[NODE_ACTIVATED] =
      g_signal_new("node-activated", EMBER_TYPE_GRAPH_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                   NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  signals[NODE_MENU] =
      g_signal_new("node-menu", EMBER_TYPE_GRAPH_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                   G_TYPE_NONE, 3, G_TYPE_UINT, G_TYPE_DOUBLE, G_TYPE_DOUBLE);

  gtk_widget_class_add_binding(widget_class, GDK_KEY_Left, 0, step, "(dd)", -1.0, 0.0);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_Right, 0, step, "(dd)", 1.0, 0.0);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_Up, 0, step, "(dd)", 0.0, -1.0);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_Down, 0, step, "(dd)", 0.0, 1.0);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_Return, 0, activate_marked, NULL);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_KP_Enter, 0, activate_marked, NULL);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_Menu, 0, pop_up_menu, NULL);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, pop_up_menu, NULL);
}

static void
ember_graph_canvas_init(EmberGraphCanvas *self)
{
  GtkWidget *widget = GTK_WIDGET(self);
  GtkEventController *motion = gtk_event_controller_motion_new();
  GtkEventController *scroll =
      gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
  GtkGesture *drag = gtk_gesture_drag_new();
  GtkGesture *pinch = gtk_gesture_zoom_new();
  GtkGesture *click = gtk_gesture_click_new();

  self->zoom = 1;
  self->marked = EMBER_NONE;
  gtk_widget_set_focusable(widget, TRUE);
  gtk_widget_set_has_tooltip(widget, TRUE);
  gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(click), GDK_BUTTON_SECONDARY);

  g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
  g_signal_connect_swapped(scroll, "scroll", G_CALLBACK(on_scroll), self);
  g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
  g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
  g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);
  g_signal_connect_swapped(pinch, "begin", G_CALLBACK(on_pinch_begin), self);
  g_signal_connect_swapped(pinch, "scale-changed", G_CALLBACK(on_pinch), self);
  g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_secondary_click), self);
  gtk_widget_add_controller(widget, motion);
  gtk_widget_add_controller(widget, scroll);
  gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(drag));
  gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(pinch));
  gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(click));
  g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                          G_CALLBACK(gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
}
