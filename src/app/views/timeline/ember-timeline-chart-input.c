/* The chart's pointer, wheel, touchpad and keyboard. */
#include "ember-timeline-chart-private.h"

#include <math.h>

#define DRAG_THRESHOLD 4.0
#define EDGE_REACH 4.0
#define WHEEL_ZOOM 1.5
#define WHEEL_PIXELS 54.0
#define KEY_ZOOM 2.0
#define KEY_PAN 0.25

static EmberTimelineHit
hit(EmberTimelineChart *self, double x, double y, EmberSlice *slice)
{
  const EmberChartViewport viewport = ember_timeline_chart_get_viewport(self);

  return self->layout != NULL ? ember_timeline_layout_hit(self->layout, &viewport, x, y, slice)
                              : EMBER_HIT_NOTHING;
}

static gint64
get_time(EmberTimelineChart *self, double x)
{
  const EmberChartViewport viewport = ember_timeline_chart_get_viewport(self);

  return llround(ember_chart_viewport_get_time(&viewport, CLAMP(x, 0, viewport.width)));
}

/* Whether @x is on an edge of the range; then @other is the time of the other edge. */
static gboolean
find_edge(EmberTimelineChart *self, double x, gint64 *other)
{
  const EmberChartViewport viewport = ember_timeline_chart_get_viewport(self);
  const double to_start =
      fabs(x - ember_chart_viewport_get_x(&viewport, (double) self->range_from));
  const double to_end = fabs(x - ember_chart_viewport_get_x(&viewport, (double) self->range_to));

  *other = to_start < to_end ? self->range_to : self->range_from;
  return self->range_from < self->range_to && MIN(to_start, to_end) <= EDGE_REACH;
}

static const char *
choose_pointer(EmberTimelineChart *self, EmberTimelineHit target)
{
  gint64 other;

  if (self->drag != EMBER_DRAG_NONE)
    return self->drag == EMBER_DRAG_PAN ? "grabbing" : "ew-resize";
  if (find_edge(self, self->pointer_x, &other))
    return "ew-resize";
  return target == EMBER_HIT_RULER ? "text" : NULL;
}

void
ember_timeline_chart_update_pointed(EmberTimelineChart *self)
{
  GdkCursor *cursor = gtk_widget_get_cursor(GTK_WIDGET(self));
  EmberSlice slice = { 0 };
  const EmberTimelineHit target = hit(self, self->pointer_x, self->pointer_y, &slice);
  const gboolean has_pointed = target == EMBER_HIT_SLICE && self->drag == EMBER_DRAG_NONE;
  const char *pointer = choose_pointer(self, target);

  if (g_strcmp0(pointer, cursor != NULL ? gdk_cursor_get_name(cursor) : NULL) != 0)
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), pointer);
  if (has_pointed == self->has_pointed && (!has_pointed || ember_slice_is(&slice, &self->pointed)))
    return;
  self->pointed = slice;
  self->has_pointed = has_pointed;
  gtk_widget_queue_draw(GTK_WIDGET(self));
  g_signal_emit_by_name(self, "pointed");
}

static void
on_motion(EmberTimelineChart *self, double x, double y)
{
  self->pointer_x = x;
  self->pointer_y = y;
  ember_timeline_chart_update_pointed(self);
}

static void
on_leave(EmberTimelineChart *self)
{
  on_motion(self, -1, -1);
}

static void
choose_range(EmberTimelineChart *self, gint64 one_end, gint64 other_end, gboolean done)
{
  self->range_from = MIN(one_end, other_end);
  self->range_to = MAX(one_end, other_end);
  gtk_widget_queue_draw(GTK_WIDGET(self));
  g_signal_emit_by_name(self, "range-changed", done);
}

static void
toggle_track(EmberTimelineChart *self, guint32 track)
{
  ember_timeline_chart_set_collapsed(self, track, !ember_timeline_chart_is_collapsed(self, track));
}

/* Clicks. */

static void
on_click(EmberTimelineChart *self, int n_presses, double x, double y)
{
  EmberSlice slice;

  switch (hit(self, x, y, &slice)) {
  case EMBER_HIT_RULER:
    choose_range(self, 0, 0, TRUE);
    break;
  case EMBER_HIT_HEADER:
    toggle_track(self, slice.track);
    break;
  case EMBER_HIT_SLICE:
    self->cursor_time = get_time(self, x);
    ember_timeline_chart_pick(self, &slice, FALSE);
    if (n_presses == 2)
      ember_timeline_chart_zoom_to_cursor(self);
    break;
  case EMBER_HIT_NOTHING:
    if (n_presses == 2)
      ember_timeline_chart_show_all(self);
    break;
  }
}

static void
on_menu_click(EmberTimelineChart *self, int n_presses, double x, double y)
{
  EmberSlice slice;

  if (hit(self, x, y, &slice) != EMBER_HIT_SLICE)
    return;
  gtk_widget_grab_focus(GTK_WIDGET(self));
  ember_timeline_chart_pick(self, &slice, FALSE);
  g_signal_emit_by_name(self, "menu", x, y);
}

/* Drags. */

static void
remember_place(EmberTimelineChart *self)
{
  const EmberChartViewport viewport = ember_timeline_chart_get_viewport(self);

  self->drag_times = (EmberTimes){ viewport.from, viewport.to };
  self->drag_scroll = (double) viewport.scroll;
}

static void
on_drag_begin(EmberTimelineChart *self, double x, double y)
{
  gtk_widget_grab_focus(GTK_WIDGET(self));
  remember_place(self);
  self->drag_x = x;
  if (!find_edge(self, x, &self->drag_anchor))
    self->drag_anchor = get_time(self, x);
}

static EmberChartDrag
choose_drag(GtkGestureDrag *gesture)
{
  GtkEventController *controller = GTK_EVENT_CONTROLLER(gesture);
  GdkDevice *device = gtk_event_controller_get_current_event_device(controller);

  if (gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)) == GDK_BUTTON_MIDDLE ||
      (gtk_event_controller_get_current_event_state(controller) & GDK_SHIFT_MASK) ||
      (device != NULL && gdk_device_get_source(device) == GDK_SOURCE_TOUCHSCREEN))
    return EMBER_DRAG_PAN;
  return EMBER_DRAG_RANGE;
}

static void
on_drag_update(EmberTimelineChart *self, double dx, double dy, GtkGestureDrag *gesture)
{
  if (self->drag == EMBER_DRAG_NONE) {
    const EmberChartDrag drag = choose_drag(gesture);

    if (self->layout == NULL || hypot(dx, drag == EMBER_DRAG_PAN ? dy : 0) < DRAG_THRESHOLD)
      return;
    self->drag = drag;
    gtk_gesture_set_state(GTK_GESTURE(gesture), GTK_EVENT_SEQUENCE_CLAIMED);
    ember_timeline_chart_update_pointed(self);
  }

  if (self->drag == EMBER_DRAG_RANGE) {
    choose_range(self, self->drag_anchor, get_time(self, self->drag_x + dx), FALSE);
    return;
  }

  const double way =
      dx * (self->drag_times.to - self->drag_times.from) / gtk_widget_get_width(GTK_WIDGET(self));

  ember_timeline_chart_jump(self, self->drag_times.from - way, self->drag_times.to - way);
  gtk_adjustment_set_value(self->scroll, self->drag_scroll - dy);
}

static void
on_drag_end(EmberTimelineChart *self)
{
  const EmberChartDrag drag = self->drag;

  self->drag = EMBER_DRAG_NONE;
  if (drag == EMBER_DRAG_RANGE)
    choose_range(self, self->range_from, self->range_to, TRUE);
  ember_timeline_chart_update_pointed(self);
}

/* The wheel and the touchpad. */

static double
get_pointer_anchor(EmberTimelineChart *self)
{
  return self->pointer_x >= 0 ? self->pointer_x / MAX(gtk_widget_get_width(GTK_WIDGET(self)), 1)
                              : 0.5;
}

static gboolean
on_scroll(EmberTimelineChart *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  const GdkModifierType modifiers =
      gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(controller));
  const gboolean is_wheel =
      gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL;
  const double pixels = is_wheel ? WHEEL_PIXELS : 1;
  const double sideways = (modifiers & GDK_SHIFT_MASK ? dx + dy : dx) * pixels;
  const EmberChartViewport viewport = ember_timeline_chart_get_viewport(self);
  EmberSlice slice;

  if ((modifiers & GDK_CONTROL_MASK) ||
      hit(self, self->pointer_x, self->pointer_y, &slice) == EMBER_HIT_RULER)
    ember_timeline_chart_zoom(self, pow(WHEEL_ZOOM, dy * pixels / WHEEL_PIXELS),
                              get_pointer_anchor(self));
  else if (sideways != 0 && is_wheel)
    ember_timeline_chart_pan(self, 2 * sideways / viewport.width);
  else if (fabs(sideways) >= fabs(dy))
    ember_timeline_chart_jump(self, ember_chart_viewport_get_time(&viewport, sideways),
                              ember_chart_viewport_get_time(&viewport, viewport.width + sideways));
  else
    gtk_adjustment_set_value(self->scroll, gtk_adjustment_get_value(self->scroll) + dy * pixels);
  return GDK_EVENT_STOP;
}

static void
on_pinch(EmberTimelineChart *self, double scale)
{
  const double before = self->drag_times.to - self->drag_times.from;
  const double after = before / MAX(scale, 0.01);
  const double from = self->drag_times.from + get_pointer_anchor(self) * (before - after);

  ember_timeline_chart_jump(self, from, from + after);
}

/* The keyboard. */

static void
move_cursor(EmberTimelineChart *self, EmberSliceDirection direction, gboolean extend)
{
  const EmberTimeline *timeline = self->layout->timeline;
  const EmberChartViewport viewport = ember_timeline_chart_get_viewport(self);
  const EmberSlice before = self->cursor;
  EmberSlice slice = before;

  if (!self->has_cursor) {
    const guint32 track =
        ember_timeline_layout_find_track(self->layout, &viewport, self->layout->header_height);

    self->cursor_time = get_time(self, viewport.width / 2.0);
    slice = ember_slice_near(timeline, MIN(track, timeline->n_tracks - 1), self->cursor_time);
    extend = FALSE;
  } else if (direction == EMBER_SLICE_BELOW &&
             ember_timeline_chart_is_collapsed(self, slice.track) &&
             slice.track + 1 < timeline->n_tracks) {
    slice = ember_slice_near(timeline, slice.track + 1, self->cursor_time);
  } else if (!ember_slice_move(timeline, &slice, direction, self->cursor_time)) {
    gtk_widget_error_bell(GTK_WIDGET(self));
    return;
  }
  ember_timeline_chart_pick(self, &slice, FALSE);

  if (extend && self->range_from < self->range_to)
    choose_range(self, MIN(self->range_from, slice.start), MAX(self->range_to, slice.end), TRUE);
  else if (extend)
    choose_range(self, MIN(before.start, slice.start), MAX(before.end, slice.end), TRUE);
}

void
ember_timeline_chart_zoom_at_cursor(EmberTimelineChart *self, double factor)
{
  const double cursor =
      ((double) self->cursor_time - self->goal.from) / (self->goal.to - self->goal.from);

  ember_timeline_chart_zoom(
      self, factor,
      self->has_cursor && cursor >= 0 && cursor <= 1 ? cursor : get_pointer_anchor(self));
}

static void
scroll_pages(EmberTimelineChart *self, int pages)
{
  gtk_adjustment_set_value(self->scroll,
                           gtk_adjustment_get_value(self->scroll) +
                               pages * gtk_adjustment_get_page_increment(self->scroll));
}

static gboolean
handle_view_key(EmberTimelineChart *self, guint key)
{
  switch (key) {
  case GDK_KEY_plus:
  case GDK_KEY_equal:
  case GDK_KEY_KP_Add:
  case GDK_KEY_w:
    ember_timeline_chart_zoom_at_cursor(self, 1 / KEY_ZOOM);
    return TRUE;
  case GDK_KEY_minus:
  case GDK_KEY_KP_Subtract:
  case GDK_KEY_s:
    ember_timeline_chart_zoom_at_cursor(self, KEY_ZOOM);
    return TRUE;
  case GDK_KEY_0:
  case GDK_KEY_Home:
    ember_timeline_chart_show_all(self);
    return TRUE;
  case GDK_KEY_a:
  case GDK_KEY_d:
    ember_timeline_chart_pan(self, key == GDK_KEY_a ? -KEY_PAN : KEY_PAN);
    return TRUE;
  case GDK_KEY_Page_Up:
  case GDK_KEY_Page_Down:
    scroll_pages(self, key == GDK_KEY_Page_Up ? -1 : 1);
    return TRUE;
  case GDK_KEY_Escape:
    if (self->range_from >= self->range_to)
      return FALSE;
    choose_range(self, 0, 0, TRUE);
    return TRUE;
  default:
    return FALSE;
  }
}

static void
open_menu(EmberTimelineChart *self)
{
  graphene_rect_t bounds;

  ember_timeline_chart_get_bounds(self, &self->cursor, &bounds);
  g_signal_emit_by_name(self, "menu", (double) MAX(bounds.origin.x, 0),
                        (double) (bounds.origin.y + bounds.size.height));
}

static gboolean
handle_cursor_key(EmberTimelineChart *self, guint key, gboolean shifted)
{
  if (key == GDK_KEY_Left || key == GDK_KEY_Right)
    move_cursor(self, key == GDK_KEY_Left ? EMBER_SLICE_BEFORE : EMBER_SLICE_AFTER, shifted);
  else if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    move_cursor(self, key == GDK_KEY_Up ? EMBER_SLICE_ABOVE : EMBER_SLICE_BELOW, FALSE);
  else if (self->has_cursor && (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter))
    ember_timeline_chart_zoom_to_cursor(self);
  else if (self->has_cursor && key == GDK_KEY_r)
    choose_range(self, self->cursor.start, self->cursor.end, TRUE);
  else if (self->has_cursor && key == GDK_KEY_space)
    toggle_track(self, self->cursor.track);
  else if (self->has_cursor && (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && shifted)))
    open_menu(self);
  else
    return FALSE;
  return TRUE;
}

static gboolean
on_key(EmberTimelineChart *self, guint key, guint code, GdkModifierType modifiers)
{
  if (self->layout == NULL || self->layout->timeline->n_tracks == 0 || (modifiers & GDK_ALT_MASK))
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
add(EmberTimelineChart *self, gpointer controller, const char *name)
{
  gtk_event_controller_set_name(controller, name);
  gtk_widget_add_controller(GTK_WIDGET(self), controller);
  return controller;
}

static void
add_drag(EmberTimelineChart *self, const char *name, guint button)
{
  GtkEventController *drag = add(self, gtk_gesture_drag_new(), name);

  gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag), button);
  g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
  g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
  g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);
}

void
ember_timeline_chart_add_controllers(EmberTimelineChart *self)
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
  g_signal_connect_swapped(pinch, "begin", G_CALLBACK(remember_place), self);
  g_signal_connect_swapped(pinch, "scale-changed", G_CALLBACK(on_pinch), self);
  g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), self);
  g_signal_connect_swapped(scroll, "scroll", G_CALLBACK(on_scroll), self);
}
