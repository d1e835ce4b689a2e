#include "ember-timeline-overview.h"

#include "ember-marks.h"

#include <math.h>

#define TOP_MARGIN 4
#define MIN_BAR_HEIGHT 4.0
#define MIN_FRAME_WIDTH 5.0
#define DRAG_THRESHOLD 3.0
#define WHEEL_ZOOM 1.5
#define TOUCHPAD_PIXELS 54.0

struct _EmberTimelineOverview {
  GtkWidget parent_instance;

  EmberTimelineChart *chart;
  EmberTimeAxis *axis;     /* the chart's */
  GskRenderNode *activity; /* NULL when it must be drawn again */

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

static GskRenderNode *
draw_activity(const EmberTimeline *timeline, const EmberChartViewport *whole)
{
  GskRenderNode *node = gsk_cairo_node_new(&GRAPHENE_RECT_INIT(0, 0, whole->width, whole->height));
  cairo_t *cr = gsk_cairo_node_get_draw_context(node);

  for (int x = 0; x < whole->width; x++) {
    const int first = x * EMBER_TIMELINE_BUCKETS / whole->width;
    const int end = MAX((x + 1) * EMBER_TIMELINE_BUCKETS / whole->width, first + 1);
    double sum = 0;

    for (int bucket = first; bucket < end; bucket++)
      sum += timeline->activity[bucket];

    /* With a linear scale, one deep recursion would flatten all other bars. */
    const double height = ceil(sqrt(sum / (end - first)) * (whole->height - TOP_MARGIN));

    if (sum > 0)
      cairo_rectangle(cr, x, whole->height, 1, -MAX(height, MIN_BAR_HEIGHT));
  }
  ember_color_set_source(
      cr, ember_color_mix(ember_mark_get_theme()->background, EMBER_HEAT_COLOR, 0.5));
  cairo_fill(cr);
  cairo_destroy(cr);
  return node;
}

static void
ember_timeline_overview_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberTimelineOverview *self = EMBER_TIMELINE_OVERVIEW(widget);
  const EmberTimeline *timeline = ember_timeline_chart_get_timeline(self->chart);
  const EmberTheme *theme = ember_mark_get_theme();
  const EmberChartViewport whole = get_whole(self);
  gint64 from;
  gint64 to;
  double left;
  double right;

  if (timeline == NULL)
    return;
  if (self->activity == NULL)
    self->activity = draw_activity(timeline, &whole);
  gtk_snapshot_append_node(snapshot, self->activity);

  if (get_frame(self, &left, &right)) {
    ember_mark_fill(snapshot, 0, 0, left, whole.height, theme->background, 0.55);
    ember_mark_fill(snapshot, right, 0, whole.width - right, whole.height, theme->background, 0.55);
    ember_mark_outline(snapshot, &GRAPHENE_RECT_INIT(left, 0, right - left, whole.height), 1,
                       theme->text);
  }
  if (ember_timeline_chart_get_range(self->chart, &from, &to)) {
    left = floor(ember_chart_viewport_get_x(&whole, CLAMP((double) from, whole.from, whole.to)));
    right = ceil(ember_chart_viewport_get_x(&whole, CLAMP((double) to, whole.from, whole.to)));
    ember_mark_fill(snapshot, left, whole.height - 3, right - left, 3, theme->accent, 1);
  }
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
ember_timeline_overview_reset(EmberTimelineOverview *self)
{
  g_return_if_fail(EMBER_IS_TIMELINE_OVERVIEW(self));

  g_clear_pointer(&self->activity, gsk_render_node_unref);
  gtk_widget_queue_draw(GTK_WIDGET(self));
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
ember_timeline_overview_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  ember_timeline_overview_reset(EMBER_TIMELINE_OVERVIEW(widget));
}

static void
ember_timeline_overview_dispose(GObject *object)
{
  EmberTimelineOverview *self = EMBER_TIMELINE_OVERVIEW(object);

  g_clear_pointer(&self->activity, gsk_render_node_unref);
  g_clear_object(&self->chart);
  G_OBJECT_CLASS(ember_timeline_overview_parent_class)->dispose(object);
}

static void
ember_timeline_overview_class_init(EmberTimelineOverviewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_timeline_overview_dispose;
  widget_class->size_allocate = ember_timeline_overview_size_allocate;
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
                          G_CALLBACK(ember_timeline_overview_reset), self, G_CONNECT_SWAPPED);
}
