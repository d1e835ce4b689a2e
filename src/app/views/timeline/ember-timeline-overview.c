#include "ember-timeline-overview.h"

#include "ember-marks.h"

#include <math.h>

#define MARGIN 3
#define MIN_FRAME_WIDTH 5.0
#define DRAG_THRESHOLD 3.0
#define WHEEL_ZOOM 1.5
#define TOUCHPAD_PIXELS 54.0

struct _EmberTimelineOverview {
  GtkWidget parent_instance;

  EmberTimelineChart *chart;
  EmberTimeAxis *axis; /* the chart's */

  double drag_x;
  double drag_from;
  gboolean drags_frame; /* the drag moves the frame, and does not draw a new one */
};

G_DEFINE_FINAL_TYPE(EmberTimelineOverview, ember_timeline_overview, GTK_TYPE_WIDGET)

static EmberChartViewport
get_whole(EmberTimelineOverview *self)
{
  const EmberTimeWindow whole = ember_time_axis_get_whole(self->axis);

  return (EmberChartViewport){
    .from = whole.from,
    .to = whole.to,
    .width = gtk_widget_get_width(GTK_WIDGET(self)),
    .height = gtk_widget_get_height(GTK_WIDGET(self)),
  };
}

/* The frame around what the chart shows. Returns FALSE if it would take the whole width. */
static gboolean
get_frame(EmberTimelineOverview *self, double *left, double *right)
{
  const EmberTimeWindow shown = ember_time_axis_get_shown(self->axis);
  const EmberChartViewport whole = get_whole(self);
  const double width =
      MAX(ember_chart_viewport_get_x(&whole, whole.from + ember_time_window_get_length(shown)),
          MIN_FRAME_WIDTH);

  *left = round(MIN(ember_chart_viewport_get_x(&whole, shown.from), whole.width - width));
  *right = *left + round(width);
  return *right - *left < whole.width;
}

static void
ember_timeline_overview_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberTimelineOverview *self = EMBER_TIMELINE_OVERVIEW(widget);
  double left;
  double right;

  if (ember_timeline_chart_get_timeline(self->chart) != NULL && get_frame(self, &left, &right))
    ember_mark_fill(snapshot, left, MARGIN, right - left,
                    gtk_widget_get_height(widget) - 2 * MARGIN, ember_mark_get_theme()->text, 0.4);
}

static void
show_from(EmberTimelineOverview *self, double from)
{
  const double length = ember_time_window_get_length(ember_time_axis_get_shown(self->axis));

  ember_time_axis_jump(self->axis, (EmberTimeWindow){ from, from + length });
}

static void
on_drag_begin(EmberTimelineOverview *self, double x)
{
  double left;
  double right;

  self->drags_frame =
      get_frame(self, &left, &right) && x >= left - DRAG_THRESHOLD && x <= right + DRAG_THRESHOLD;
  self->drag_x = x;
  self->drag_from = ember_time_axis_get_shown(self->axis).from;
  gtk_widget_grab_focus(GTK_WIDGET(self->chart));
}

static void
on_drag_update(EmberTimelineOverview *self, double dx)
{
  const EmberChartViewport whole = get_whole(self);
  const double start = ember_chart_viewport_get_time(&whole, self->drag_x);
  const double end =
      ember_chart_viewport_get_time(&whole, CLAMP(self->drag_x + dx, 0, whole.width));

  if (self->drags_frame)
    show_from(self, self->drag_from + end - start);
  else if (fabs(dx) >= DRAG_THRESHOLD)
    ember_time_axis_jump(self->axis, (EmberTimeWindow){ MIN(start, end), MAX(start, end) });
}

/* A click centers the chart on the time that was clicked. */
static void
on_drag_end(EmberTimelineOverview *self, double dx)
{
  const EmberChartViewport whole = get_whole(self);
  const double middle = ember_chart_viewport_get_time(&whole, self->drag_x);
  const double half = ember_time_window_get_length(ember_time_axis_get_shown(self->axis)) / 2;

  if (!self->drags_frame && fabs(dx) < DRAG_THRESHOLD)
    ember_time_axis_glide(self->axis, (EmberTimeWindow){ middle - half, middle + half });
}

static gboolean
on_scroll(EmberTimelineOverview *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  const gboolean is_wheel =
      gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL;

  ember_time_axis_zoom(self->axis, pow(WHEEL_ZOOM, is_wheel ? dy : dy / TOUCHPAD_PIXELS), 0.5);
  return GDK_EVENT_STOP;
}

void
ember_timeline_overview_set_chart(EmberTimelineOverview *self, EmberTimelineChart *chart)
{
  g_return_if_fail(EMBER_IS_TIMELINE_OVERVIEW(self) && self->chart == NULL);
  g_return_if_fail(EMBER_IS_TIMELINE_CHART(chart));

  self->chart = g_object_ref(chart);
  self->axis = ember_timeline_chart_get_axis(chart);
  g_signal_connect_object(self->axis, "changed", G_CALLBACK(gtk_widget_queue_draw), self,
                          G_CONNECT_SWAPPED);
}

static void
ember_timeline_overview_dispose(GObject *object)
{
  EmberTimelineOverview *self = EMBER_TIMELINE_OVERVIEW(object);

  g_clear_object(&self->chart);
  G_OBJECT_CLASS(ember_timeline_overview_parent_class)->dispose(object);
}

static void
ember_timeline_overview_class_init(EmberTimelineOverviewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_timeline_overview_dispose;
  widget_class->snapshot = ember_timeline_overview_snapshot;
  gtk_widget_class_set_css_name(widget_class, "timelineoverview");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
ember_timeline_overview_init(EmberTimelineOverview *self)
{
  GtkEventController *drag = GTK_EVENT_CONTROLLER(gtk_gesture_drag_new());
  GtkEventController *scroll =
      gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL);

  gtk_event_controller_set_name(drag, "drag");
  g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
  g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
  g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);
  g_signal_connect_swapped(scroll, "scroll", G_CALLBACK(on_scroll), self);
  gtk_widget_add_controller(GTK_WIDGET(self), drag);
  gtk_widget_add_controller(GTK_WIDGET(self), scroll);
  g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                          G_CALLBACK(gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
}
