#include "ember-timeline-input.h"

#include <math.h>

#define DRAG_THRESHOLD 4.0
#define EDGE_TOLERANCE 4.0
#define WHEEL_ZOOM 1.5
#define WHEEL_PIXELS 54.0
#define KEY_ZOOM 2.0
#define KEY_PAN 0.25

typedef enum {
  DRAG_NONE,
  DRAG_RANGE,
  DRAG_PAN,
} Drag;

typedef struct {
  EmberTimelineChart *chart;
  EmberTimeAxis *axis;
  GtkAdjustment *scroll;
  double pointer_x; /* below 0 while it is outside */
  double pointer_y;

  Drag drag;
  gint64 anchor; /* the end of the range that a drag leaves where it is */
  /* From when the drag or the pinch began. */
  double start_x;
  EmberTimeWindow start_window;
  double start_scroll;
} Input;

static gint64
get_time(Input *self, double x)
{
  const EmberChartViewport viewport = ember_timeline_chart_get_viewport(self->chart);

  return llround(ember_chart_viewport_get_time(&viewport, CLAMP(x, 0, viewport.width)));
}

/* Whether @x is on an edge of the range; then @other is the time of the other edge. */
static gboolean
find_edge(Input *self, double x, gint64 *other)
{
  const EmberChartViewport viewport = ember_timeline_chart_get_viewport(self->chart);
  gint64 from;
  gint64 to;

  if (!ember_timeline_chart_get_range(self->chart, &from, &to))
    return FALSE;

  const double to_start = fabs(x - ember_chart_viewport_get_x(&viewport, (double) from));
  const double to_end = fabs(x - ember_chart_viewport_get_x(&viewport, (double) to));

  *other = to_start < to_end ? to : from;
  return MIN(to_start, to_end) <= EDGE_TOLERANCE;
}

static gboolean
is_over_ruler(Input *self)
{
  EmberSlice slice;

  return ember_timeline_chart_hit(self->chart, self->pointer_x, self->pointer_y, &slice) ==
         EMBER_HIT_RULER;
}

static const char *
choose_pointer_shape(Input *self)
{
  gint64 other;

  if (self->drag != DRAG_NONE)
    return self->drag == DRAG_PAN ? "grabbing" : "ew-resize";
  if (find_edge(self, self->pointer_x, &other))
    return "ew-resize";
  return is_over_ruler(self) ? "text" : NULL;
}

static void
update_pointer_shape(Input *self)
{
  GdkCursor *cursor = gtk_widget_get_cursor(GTK_WIDGET(self->chart));
  const char *shape = choose_pointer_shape(self);

  if (g_strcmp0(shape, cursor != NULL ? gdk_cursor_get_name(cursor) : NULL) != 0)
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self->chart), shape);
}

/* No slice lights up during a drag. */
static void
show_pointer(Input *self)
{
  update_pointer_shape(self);
  ember_timeline_chart_hover(self->chart, self->drag == DRAG_NONE ? self->pointer_x : -1,
                             self->pointer_y);
}

static void
on_motion(Input *self, double x, double y)
{
  self->pointer_x = x;
  self->pointer_y = y;
  show_pointer(self);
}

static void
on_leave(Input *self)
{
  on_motion(self, -1, -1);
}

static void
toggle_track(Input *self, guint32 track)
{
  ember_timeline_chart_set_collapsed(self->chart, track,
                                     !ember_timeline_chart_is_collapsed(self->chart, track));
}

/* Clicks. */

static void
on_click(Input *self, int n_presses, double x, double y)
{
  EmberSlice slice;

  switch (ember_timeline_chart_hit(self->chart, x, y, &slice)) {
  case EMBER_HIT_RULER:
    ember_timeline_chart_choose_range(self->chart, 0, 0, TRUE);
    break;
  case EMBER_HIT_HEADER:
    toggle_track(self, slice.track);
    break;
  case EMBER_HIT_SLICE:
    ember_timeline_chart_pick_at(self->chart, &slice, get_time(self, x));
    if (n_presses == 2)
      ember_timeline_chart_zoom_to_cursor(self->chart);
    break;
  case EMBER_HIT_SERIES:
    ember_timeline_chart_click_series(self->chart, n_presses, x, y);
    break;
  case EMBER_HIT_NOTHING:
    if (n_presses == 2)
      ember_time_axis_show_all(self->axis);
    break;
  }
}

static void
on_menu_click(Input *self, int n_presses, double x, double y)
{
  EmberSlice slice;

  if (ember_timeline_chart_hit(self->chart, x, y, &slice) != EMBER_HIT_SLICE)
    return;
  gtk_widget_grab_focus(GTK_WIDGET(self->chart));
  ember_timeline_chart_pick(self->chart, &slice, FALSE);
  g_signal_emit_by_name(self->chart, "menu", x, y);
}

/* Drags. */

static void
remember_start(Input *self)
{
  self->start_window = ember_time_axis_get_shown(self->axis);
  self->start_scroll = gtk_adjustment_get_value(self->scroll);
}

static void
on_drag_begin(Input *self, double x, double y)
{
  gtk_widget_grab_focus(GTK_WIDGET(self->chart));
  remember_start(self);
  self->start_x = x;
  if (!find_edge(self, x, &self->anchor))
    self->anchor = get_time(self, x);
}

static Drag
choose_drag(GtkGestureDrag *gesture)
{
  GtkEventController *controller = GTK_EVENT_CONTROLLER(gesture);
  GdkDevice *device = gtk_event_controller_get_current_event_device(controller);

  if (gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)) == GDK_BUTTON_MIDDLE ||
      (gtk_event_controller_get_current_event_state(controller) & GDK_SHIFT_MASK) ||
      (device != NULL && gdk_device_get_source(device) == GDK_SOURCE_TOUCHSCREEN))
    return DRAG_PAN;
  return DRAG_RANGE;
}

static void
on_drag_update(Input *self, double dx, double dy, GtkGestureDrag *gesture)
{
  if (self->drag == DRAG_NONE) {
    const Drag drag = choose_drag(gesture);

    if (ember_timeline_chart_get_timeline(self->chart) == NULL ||
        hypot(dx, drag == DRAG_PAN ? dy : 0) < DRAG_THRESHOLD)
      return;
    self->drag = drag;
    gtk_gesture_set_state(GTK_GESTURE(gesture), GTK_EVENT_SEQUENCE_CLAIMED);
    show_pointer(self);
  }

  if (self->drag == DRAG_RANGE) {
    ember_timeline_chart_choose_range(self->chart, self->anchor, get_time(self, self->start_x + dx),
                                      FALSE);
    return;
  }

  ember_time_axis_jump(self->axis, ember_time_window_pan(
                                       self->start_window,
                                       -dx / ember_timeline_chart_get_viewport(self->chart).width));
  gtk_adjustment_set_value(self->scroll, self->start_scroll - dy);
}

static void
on_drag_end(Input *self)
{
  gint64 from;
  gint64 to;

  ember_timeline_chart_get_range(self->chart, &from, &to);
  if (self->drag == DRAG_RANGE)
    ember_timeline_chart_choose_range(self->chart, from, to, TRUE);
  self->drag = DRAG_NONE;
  show_pointer(self);
}

/* The wheel and the touchpad. */

static double
get_pointer_anchor(Input *self)
{
  return self->pointer_x >= 0
             ? self->pointer_x / MAX(gtk_widget_get_width(GTK_WIDGET(self->chart)), 1)
             : 0.5;
}

static gboolean
on_scroll(Input *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  const GdkModifierType modifiers =
      gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(controller));
  const gboolean is_wheel =
      gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL;
  const double pixels = is_wheel ? WHEEL_PIXELS : 1;
  const double sideways = (modifiers & GDK_SHIFT_MASK ? dx + dy : dx) * pixels;
  const EmberChartViewport viewport = ember_timeline_chart_get_viewport(self->chart);

  if ((modifiers & GDK_CONTROL_MASK) || is_over_ruler(self))
    ember_time_axis_zoom(self->axis, pow(WHEEL_ZOOM, dy * pixels / WHEEL_PIXELS),
                         get_pointer_anchor(self));
  else if (sideways != 0 && is_wheel)
    ember_time_axis_pan(self->axis, 2 * sideways / viewport.width);
  else if (fabs(sideways) >= fabs(dy))
    ember_time_axis_jump(self->axis, ember_time_window_pan(ember_time_axis_get_shown(self->axis),
                                                           sideways / viewport.width));
  else
    gtk_adjustment_set_value(self->scroll, gtk_adjustment_get_value(self->scroll) + dy * pixels);
  return GDK_EVENT_STOP;
}

static void
on_pinch(Input *self, double scale)
{
  ember_time_axis_jump(
      self->axis, ember_time_window_zoom(self->start_window, ember_time_axis_get_whole(self->axis),
                                         1 / MAX(scale, 0.01), get_pointer_anchor(self)));
}

/* The keyboard. */

/* With @extend, the range grows to hold the slice. Without a range it starts at the slice before.
 */
static void
move_cursor(Input *self, EmberSliceDirection direction, gboolean extend)
{
  gint64 start;
  gint64 end;
  gint64 from;
  gint64 to;
  const gboolean had_cursor = ember_timeline_chart_get_cursor_times(self->chart, &start, &end);

  if (!ember_timeline_chart_get_range(self->chart, &from, &to)) {
    from = start;
    to = end;
  }
  if (!ember_timeline_chart_move_cursor(self->chart, direction)) {
    gtk_widget_error_bell(GTK_WIDGET(self->chart));
  } else if (extend && had_cursor) {
    ember_timeline_chart_get_cursor_times(self->chart, &start, &end);
    ember_timeline_chart_choose_range(self->chart, MIN(from, start), MAX(to, end), TRUE);
  }
}

static void
scroll_pages(Input *self, int pages)
{
  gtk_adjustment_set_value(self->scroll,
                           gtk_adjustment_get_value(self->scroll) +
                               pages * gtk_adjustment_get_page_increment(self->scroll));
}

static gboolean
handle_view_key(Input *self, guint key)
{
  gint64 from;
  gint64 to;

  switch (key) {
  case GDK_KEY_plus:
  case GDK_KEY_equal:
  case GDK_KEY_KP_Add:
  case GDK_KEY_w:
    ember_timeline_chart_zoom_at_cursor(self->chart, 1 / KEY_ZOOM);
    return TRUE;
  case GDK_KEY_minus:
  case GDK_KEY_KP_Subtract:
  case GDK_KEY_s:
    ember_timeline_chart_zoom_at_cursor(self->chart, KEY_ZOOM);
    return TRUE;
  case GDK_KEY_0:
  case GDK_KEY_Home:
    ember_time_axis_show_all(self->axis);
    return TRUE;
  case GDK_KEY_a:
  case GDK_KEY_d:
    ember_time_axis_pan(self->axis, key == GDK_KEY_a ? -KEY_PAN : KEY_PAN);
    return TRUE;
  case GDK_KEY_Page_Up:
  case GDK_KEY_Page_Down:
    scroll_pages(self, key == GDK_KEY_Page_Up ? -1 : 1);
    return TRUE;
  case GDK_KEY_m:
    return ember_timeline_chart_cycle_series(self->chart);
  case GDK_KEY_Escape:
    if (!ember_timeline_chart_get_range(self->chart, &from, &to))
      return FALSE;
    ember_timeline_chart_choose_range(self->chart, 0, 0, TRUE);
    return TRUE;
  default:
    return FALSE;
  }
}

static gboolean
handle_cursor_key(Input *self, guint key, gboolean shifted)
{
  const EmberSlice *cursor = ember_timeline_chart_get_cursor(self->chart);
  gint64 start;
  gint64 end;
  const gboolean has_cursor = ember_timeline_chart_get_cursor_times(self->chart, &start, &end);

  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    move_cursor(self, key == GDK_KEY_Left ? EMBER_SLICE_BEFORE : EMBER_SLICE_AFTER, shifted);
  else if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    move_cursor(self, key == GDK_KEY_Up ? EMBER_SLICE_ABOVE : EMBER_SLICE_BELOW, FALSE);
  else if (has_cursor && (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter))
    ember_timeline_chart_zoom_to_cursor(self->chart);
  else if (has_cursor && key == GDK_KEY_r)
    ember_timeline_chart_choose_range(self->chart, start, end, TRUE);
  else if (cursor != NULL && key == GDK_KEY_space)
    toggle_track(self, cursor->track);
  else if (has_cursor && key == GDK_KEY_space)
    ember_timeline_chart_toggle_lanes(self->chart);
  else if (cursor != NULL && (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && shifted)))
    ember_timeline_chart_open_menu(self->chart);
  else
    return FALSE;
  return TRUE;
}

static gboolean
on_key(Input *self, guint key, guint code, GdkModifierType modifiers)
{
  const EmberTimeline *timeline = ember_timeline_chart_get_timeline(self->chart);

  if (timeline == NULL || timeline->n_tracks == 0 || (modifiers & GDK_ALT_MASK))
    return FALSE;
  key = gdk_keyval_to_lower(key);
  if (modifiers & GDK_CONTROL_MASK)
    return (key == GDK_KEY_plus || key == GDK_KEY_equal || key == GDK_KEY_minus ||
            key == GDK_KEY_0) &&
           handle_view_key(self, key);
  return handle_view_key(self, key) ||
         handle_cursor_key(self, key, (modifiers & GDK_SHIFT_MASK) != 0);
}

static GtkEventController *
add(Input *self, gpointer controller, const char *name)
{
  gtk_event_controller_set_name(controller, name);
  gtk_widget_add_controller(GTK_WIDGET(self->chart), controller);
  return controller;
}

static void
add_drag(Input *self, const char *name, guint button)
{
  GtkEventController *drag = add(self, gtk_gesture_drag_new(), name);

  gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag), button);
  g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
  g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
  g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);
}

static void
add_controllers(Input *self)
{
  GtkEventController *motion = add(self, gtk_event_controller_motion_new(), "motion");
  GtkEventController *click = add(self, gtk_gesture_click_new(), "click");
  GtkEventController *menu = add(self, gtk_gesture_click_new(), "menu");
  GtkEventController *pinch = add(self, gtk_gesture_zoom_new(), "pinch");
  GtkEventController *keys = add(self, gtk_event_controller_key_new(), "keys");
  GtkEventController *scroll =
      add(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES), "scroll");

  add_drag(self, "drag", GDK_BUTTON_PRIMARY);
  add_drag(self, "pan", GDK_BUTTON_MIDDLE);
  gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(menu), GDK_BUTTON_SECONDARY);
  g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
  g_signal_connect_swapped(click, "released", G_CALLBACK(on_click), self);
  g_signal_connect_swapped(menu, "pressed", G_CALLBACK(on_menu_click), self);
  g_signal_connect_swapped(pinch, "begin", G_CALLBACK(remember_start), self);
  g_signal_connect_swapped(pinch, "scale-changed", G_CALLBACK(on_pinch), self);
  g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), self);
  g_signal_connect_swapped(scroll, "scroll", G_CALLBACK(on_scroll), self);
}

void
ember_timeline_connect_input(EmberTimelineChart *chart)
{
  g_return_if_fail(EMBER_IS_TIMELINE_CHART(chart));

  Input *self = g_new(Input, 1);

  *self = (Input){
    .chart = chart,
    .axis = ember_timeline_chart_get_axis(chart),
    .scroll = ember_timeline_chart_get_scroll(chart),
    .pointer_x = -1,
  };
  g_object_set_data_full(G_OBJECT(chart), "ember-timeline-input", self, g_free);
  add_controllers(self);
  g_signal_connect_swapped(self->axis, "changed", G_CALLBACK(update_pointer_shape), self);
}
