#include "ember-heap-chart.h"

#include "ember-heap-cairo.h"
#include "ember-widgets.h"

#include <adwaita.h>
#include <math.h>

#define DRAG_THRESHOLD 4.0
#define WHEEL_ZOOM 1.5
#define TOUCHPAD_PIXELS 54.0
#define WHEEL_PAN 0.1
#define MAX_TOOLTIP_LENGTH 300
/* An arrow key moves by this share of the time on show. */
#define KEY_STEP 0.02

typedef enum {
  DRAG_NONE,
  DRAG_RANGE,
  DRAG_PAN,
} Drag;

struct _EmberHeapChart {
  GtkWidget parent_instance;

  EmberHeapPainter painter; /* it owns its history; the sizes and the window are filled in anew */
  char *names[EMBER_HEAP_MAX_BANDS];
  GBytes *matches;
  EmberLabels *labels;
  guint font_serial;
  EmberTimeAxis *axis;

  double pointer_x;
  Drag drag;
  double drag_x;
  double drag_y;
  EmberTimeWindow drag_window;
};

enum {
  CHOSEN,
  PICKED,
  MENU,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE(EmberHeapChart, ember_heap_chart, GTK_TYPE_WIDGET)

static EmberLabels *
get_labels(EmberHeapChart *self)
{
  PangoContext *context = gtk_widget_get_pango_context(GTK_WIDGET(self));

  if (self->labels == NULL || self->font_serial != pango_context_get_serial(context)) {
    g_clear_pointer(&self->labels, ember_labels_free);
    self->labels = ember_labels_new(context);
    self->font_serial = pango_context_get_serial(context);
  }
  return self->labels;
}

/* A time window is never shorter than 1000, so a count of a few files is stretched for the axis. */
static double
get_stretch(const EmberHeapHistory *history)
{
  return history != NULL && history->clock == EMBER_CLOCK_NONE ? 1000 : 1;
}

EmberHeapPainter
ember_heap_chart_get_painter(EmberHeapChart *self)
{
  g_return_val_if_fail(EMBER_IS_HEAP_CHART(self), (EmberHeapPainter){ 0 });

  const EmberTimeWindow shown = ember_time_axis_get_shown(self->axis);
  EmberHeapPainter painter = self->painter;

  painter.window = (EmberTimeWindow){ shown.from / get_stretch(painter.history),
                                      shown.to / get_stretch(painter.history) };
  painter.width = gtk_widget_get_width(GTK_WIDGET(self));
  painter.height = gtk_widget_get_height(GTK_WIDGET(self));
  painter.line_height = ember_labels_get_height(get_labels(self));
  painter.dark = adw_style_manager_get_dark(adw_style_manager_get_default());
  painter.matches = self->matches != NULL ? g_bytes_get_data(self->matches, NULL) : NULL;
  return painter;
}

EmberTimeAxis *
ember_heap_chart_get_axis(EmberHeapChart *self)
{
  g_return_val_if_fail(EMBER_IS_HEAP_CHART(self), NULL);

  return self->axis;
}

static const char *
get_path(const EmberHeapHistory *history)
{
  return history->snapshot->profile->parts[history->part].path;
}

void
ember_heap_chart_set_history(EmberHeapChart *self, const EmberHeapHistory *history)
{
  g_return_if_fail(EMBER_IS_HEAP_CHART(self));

  g_autoptr(EmberHeapHistory) before = (EmberHeapHistory *) self->painter.history;

  self->painter = (EmberHeapPainter){ .pointed = EMBER_NONE, .selected = EMBER_NONE };
  self->drag = DRAG_NONE;
  g_clear_pointer(&self->matches, g_bytes_unref);
  gtk_widget_queue_draw(GTK_WIDGET(self));
  if (history == NULL)
    return;

  const gint64 stretch = (gint64) get_stretch(history);

  self->painter.history = ember_heap_history_ref(history);
  for (guint band = 0; band < history->n_bands; band++)
    self->painter.names[band] =
        history->snapshot->profile->functions[history->functions[band]].name;
  ember_time_axis_set_whole(
      self->axis,
      ember_time_window_whole(history->points[0].time * stretch,
                              history->points[history->n_points - 1].time * stretch),
      before != NULL && g_str_equal(get_path(before), get_path(history)));
}

void
ember_heap_chart_set_style(EmberHeapChart *self, const char *const *names, guint32 selected,
                           GBytes *matches)
{
  g_return_if_fail(EMBER_IS_HEAP_CHART(self) && self->painter.history != NULL);

  GBytes *before = self->matches;

  for (guint band = 0; band < self->painter.history->n_bands; band++) {
    g_free(self->names[band]);
    self->painter.names[band] = self->names[band] = g_strdup(names[band]);
  }
  self->painter.selected = selected;
  self->matches = matches != NULL ? g_bytes_ref(matches) : NULL;
  g_bytes_unref(before);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
show_choice(EmberHeapChart *self, gboolean has_choice, gint64 from, gint64 to)
{
  self->painter.has_choice = has_choice;
  self->painter.from = MIN(from, to);
  self->painter.to = MAX(from, to);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void
ember_heap_chart_set_choice(EmberHeapChart *self, gboolean has_choice, gint64 from, gint64 to)
{
  g_return_if_fail(EMBER_IS_HEAP_CHART(self));

  if (self->drag != DRAG_RANGE)
    show_choice(self, has_choice, from, to);
}

static void
choose(EmberHeapChart *self, gint64 from, gint64 to)
{
  show_choice(self, TRUE, from, to);
  g_signal_emit(self, signals[CHOSEN], 0, self->painter.from, self->painter.to);
}

static double
get_anchor(const EmberHeapPainter *painter, double x)
{
  const EmberRect plot = ember_heap_painter_get_plot(painter);

  return CLAMP((x - plot.x) / plot.width, 0, 1);
}

void
ember_heap_chart_zoom(EmberHeapChart *self, double factor)
{
  g_return_if_fail(EMBER_IS_HEAP_CHART(self));

  const EmberHeapPainter painter = ember_heap_chart_get_painter(self);
  const double middle = ((double) painter.from + (double) painter.to) / 2;

  ember_time_axis_zoom(
      self->axis, factor,
      painter.has_choice ? get_anchor(&painter, ember_heap_painter_get_x(&painter, middle)) : 0.5);
}

/* The pointer. */

static gboolean
is_in_plot(const EmberHeapPainter *painter, double x)
{
  const EmberRect plot = ember_heap_painter_get_plot(painter);

  return painter->history != NULL && x >= plot.x - DRAG_THRESHOLD &&
         x <= plot.x + plot.width + DRAG_THRESHOLD;
}

static void
on_motion(EmberHeapChart *self, double x)
{
  const EmberHeapPainter painter = ember_heap_chart_get_painter(self);

  self->pointer_x = x;
  self->painter.pointed = self->drag == DRAG_NONE && is_in_plot(&painter, x)
                              ? ember_heap_painter_find_point(&painter, x)
                              : EMBER_NONE;
  if (self->painter.pointed != painter.pointed)
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
on_leave(EmberHeapChart *self)
{
  on_motion(self, -1);
}

/* EMBER_NONE where there is no band. */
static guint32
find_function(EmberHeapChart *self, double x, double y)
{
  const EmberHeapPainter painter = ember_heap_chart_get_painter(self);
  const guint32 band =
      painter.history != NULL ? ember_heap_painter_find_band(&painter, x, y) : EMBER_NONE;

  return band != EMBER_NONE ? painter.history->functions[band] : EMBER_NONE;
}

static void
click(EmberHeapChart *self, double x, double y)
{
  const EmberHeapPainter painter = ember_heap_chart_get_painter(self);
  const guint32 function = find_function(self, x, y);

  if (function != EMBER_NONE)
    g_signal_emit(self, signals[PICKED], 0, function);
  if (!is_in_plot(&painter, x))
    return;

  const guint32 point = ember_heap_painter_find_point(&painter, x);
  const gint64 time = ember_heap_painter_get_time(&painter, x);
  /* Where the heap stays the same for long, the mark goes where the click was. */
  const gint64 moment =
      painter.history->has_lifetimes && ember_heap_history_find(painter.history, time) == point
          ? time
          : ember_heap_history_get_moment(painter.history, point);

  choose(self, moment, moment);
}

static void
on_drag_begin(EmberHeapChart *self, double x, double y)
{
  gtk_widget_grab_focus(GTK_WIDGET(self));
  self->drag_x = x;
  self->drag_y = y;
  self->drag_window = ember_time_axis_get_shown(self->axis);
}

static void
on_drag_update(EmberHeapChart *self, double dx, double dy, GtkEventController *gesture)
{
  const EmberHeapPainter painter = ember_heap_chart_get_painter(self);

  if (self->drag == DRAG_NONE && fabs(dx) >= DRAG_THRESHOLD && painter.history != NULL)
    self->drag = gtk_event_controller_get_current_event_state(gesture) & GDK_SHIFT_MASK
                     ? DRAG_PAN
                     : DRAG_RANGE;
  if (self->drag == DRAG_PAN)
    ember_time_axis_jump(self->axis,
                         ember_time_window_pan(self->drag_window,
                                               -dx / ember_heap_painter_get_plot(&painter).width));
  else if (self->drag == DRAG_RANGE)
    show_choice(self, TRUE, ember_heap_painter_get_time(&painter, self->drag_x),
                ember_heap_painter_get_time(&painter, self->drag_x + dx));
}

static void
on_drag_end(EmberHeapChart *self)
{
  const Drag drag = self->drag;

  self->drag = DRAG_NONE;
  if (drag == DRAG_RANGE)
    choose(self, self->painter.from, self->painter.to);
  else if (drag == DRAG_NONE)
    click(self, self->drag_x, self->drag_y);
}

static void
on_menu_click(EmberHeapChart *self, int n_presses, double x, double y)
{
  const guint32 function = find_function(self, x, y);

  if (function != EMBER_NONE)
    g_signal_emit(self, signals[MENU], 0, function, x, y);
}

static gboolean
on_scroll(EmberHeapChart *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  const EmberHeapPainter painter = ember_heap_chart_get_painter(self);
  const double unit = gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL
                          ? 1
                          : TOUCHPAD_PIXELS;

  if (gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(controller)) &
      GDK_CONTROL_MASK)
    ember_time_axis_zoom(self->axis, pow(WHEEL_ZOOM, dy / unit),
                         get_anchor(&painter, self->pointer_x));
  else
    ember_time_axis_pan(self->axis, WHEEL_PAN * (dx + dy) / unit);
  return GDK_EVENT_STOP;
}

static gboolean
ember_heap_chart_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                               GtkTooltip *tooltip)
{
  EmberHeapChart *self = EMBER_HEAP_CHART(widget);
  const guint32 function = by_keyboard ? EMBER_NONE : find_function(self, x, y);

  if (function == EMBER_NONE)
    return FALSE;

  g_autofree char *name = ember_cut_text(
      self->painter.history->snapshot->profile->functions[function].name, MAX_TOOLTIP_LENGTH);

  gtk_tooltip_set_text(tooltip, name);
  return TRUE;
}

/* The keys. */

/* The moment that an arrow key leads to from @time; of snapshots, that of the next one. */
static gint64
take_step(const EmberHeapPainter *painter, gint64 time, int direction)
{
  const EmberHeapHistory *history = painter->history;
  const gint64 step = llround(ceil(KEY_STEP * ember_time_window_get_length(painter->window)));

  if (history->has_lifetimes)
    return CLAMP(time + direction * step, history->points[0].time,
                 history->points[history->n_points - 1].time);
  for (gint64 i = (gint64) ember_heap_history_find(history, time) + direction;
       i >= 0 && i < history->n_points; i += direction) {
    if (history->points[i].part != EMBER_NONE)
      return history->points[i].time;
  }
  return time;
}

/* With @extends, Left moves the start of the choice and Right its end. */
static void
move_choice(EmberHeapChart *self, int direction, gboolean extends)
{
  const EmberHeapPainter painter = ember_heap_chart_get_painter(self);
  const gint64 peak = ember_heap_history_get_moment(painter.history, painter.history->peak);
  const gint64 from = painter.has_choice ? painter.from : peak;
  const gint64 to = painter.has_choice ? painter.to : peak;
  const gint64 moved = take_step(&painter, direction < 0 ? from : to, direction);
  const gint64 on_axis = moved * (gint64) get_stretch(painter.history);

  choose(self, moved, !extends ? moved : direction < 0 ? to : from);
  ember_time_axis_glide(self->axis, ember_time_window_reveal(ember_time_axis_get_goal(self->axis),
                                                             on_axis, on_axis + 1, FALSE));
}

static void
move_selection(EmberHeapChart *self, int direction)
{
  const EmberHeapHistory *history = self->painter.history;
  int band = 0;

  for (guint i = 0; i < history->n_bands; i++) {
    if (history->functions[i] == self->painter.selected)
      band = CLAMP((int) i + direction, 0, (int) history->n_bands - 1);
  }
  if (history->n_bands > 0)
    g_signal_emit(self, signals[PICKED], 0, history->functions[band]);
}

static gboolean
on_key(EmberHeapChart *self, guint key, guint code, GdkModifierType modifiers)
{
  if (self->painter.history == NULL || (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)))
    return GDK_EVENT_PROPAGATE;
  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    move_choice(self, key == GDK_KEY_Left ? -1 : 1, (modifiers & GDK_SHIFT_MASK) != 0);
  else if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    move_selection(self, key == GDK_KEY_Up ? 1 : -1);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

/* The type. */

static void
ember_heap_chart_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberHeapChart *self = EMBER_HEAP_CHART(widget);
  const EmberHeapPainter painter = ember_heap_chart_get_painter(self);

  if (painter.history == NULL)
    return;

  cairo_t *cr =
      gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(0, 0, painter.width, painter.height));

  ember_heap_paint(&painter, get_labels(self), cr);
  cairo_destroy(cr);
}

static void
ember_heap_chart_dispose(GObject *object)
{
  EmberHeapChart *self = EMBER_HEAP_CHART(object);

  ember_heap_chart_set_history(self, NULL);
  for (guint band = 0; band < EMBER_HEAP_MAX_BANDS; band++)
    g_clear_pointer(&self->names[band], g_free);
  g_clear_pointer(&self->labels, ember_labels_free);
  g_clear_object(&self->axis);
  G_OBJECT_CLASS(ember_heap_chart_parent_class)->dispose(object);
}

static void
ember_heap_chart_class_init(EmberHeapChartClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_heap_chart_dispose;
  widget_class->snapshot = ember_heap_chart_snapshot;
  widget_class->query_tooltip = ember_heap_chart_query_tooltip;
  signals[CHOSEN] = g_signal_new("chosen", EMBER_TYPE_HEAP_CHART, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 2, G_TYPE_INT64, G_TYPE_INT64);
  signals[PICKED] = g_signal_new("picked", EMBER_TYPE_HEAP_CHART, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  signals[MENU] = g_signal_new("menu", EMBER_TYPE_HEAP_CHART, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 3, G_TYPE_UINT, G_TYPE_DOUBLE, G_TYPE_DOUBLE);
  gtk_widget_class_set_css_name(widget_class, "timelinechart");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static gpointer
add_controller(EmberHeapChart *self, gpointer controller, const char *name)
{
  gtk_event_controller_set_name(controller, name);
  gtk_widget_add_controller(GTK_WIDGET(self), controller);
  return controller;
}

static void
ember_heap_chart_init(EmberHeapChart *self)
{
  GtkWidget *widget = GTK_WIDGET(self);
  gpointer drag = add_controller(self, gtk_gesture_drag_new(), "drag");
  gpointer menu = add_controller(self, gtk_gesture_click_new(), "menu");
  gpointer motion = add_controller(self, gtk_event_controller_motion_new(), "motion");
  gpointer keys = add_controller(self, gtk_event_controller_key_new(), "keys");
  gpointer scroll = add_controller(
      self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES), "scroll");

  self->axis = ember_time_axis_new(widget);
  gtk_widget_set_focusable(widget, TRUE);
  gtk_widget_set_has_tooltip(widget, TRUE);
  gtk_gesture_single_set_button(menu, GDK_BUTTON_SECONDARY);
  g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
  g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
  g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);
  g_signal_connect_swapped(menu, "pressed", G_CALLBACK(on_menu_click), self);
  g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
  g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), self);
  g_signal_connect_swapped(scroll, "scroll", G_CALLBACK(on_scroll), self);
  g_signal_connect_object(self->axis, "changed", G_CALLBACK(gtk_widget_queue_draw), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                          G_CALLBACK(gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
}
