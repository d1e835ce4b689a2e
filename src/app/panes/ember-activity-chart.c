#include "ember-activity-chart.h"

#include "ember-marks.h"
#include "ember-periods.h"
#include "ember-range-drag.h"
#include "ember-timeline-layout.h"

#include <glib/gi18n.h>
#include <math.h>

#define DRAG_THRESHOLD 3.0
#define EDGE_REACH 5.0
/* A key moves by one of this many steps of the whole, and a first range has a few of them. */
#define KEY_STEPS 50
#define FIRST_STEPS 5

/* In the activity's times. It is none if it is empty. */
typedef struct {
  gint64 from;
  gint64 to;
} Range;

typedef enum {
  GRIP_NONE, /* no drag is under way */
  GRIP_NEW,
  GRIP_EDGE,
  GRIP_WHOLE,
} Grip;

struct _EmberActivityChart {
  GtkWidget parent_instance;

  EmberDocument *document;
  EmberActivity *activity;
  guint n_lanes; /* that it has room for */
  gboolean by_kind;
  GskRenderNode *lanes; /* NULL when they must be drawn again */

  EmberRangeDrag drag;
  Grip grip;
  gboolean has_moved;
  double start_x;
  Range gripped; /* the range when the drag began; for an edge, @from is the other one */
  Range dragged; /* once it has moved, as the document lags behind */
};

G_DEFINE_FINAL_TYPE(EmberActivityChart, ember_activity_chart, GTK_TYPE_WIDGET)

const EmberActivity *
ember_activity_chart_get_activity(EmberActivityChart *self)
{
  g_return_val_if_fail(EMBER_IS_ACTIVITY_CHART(self), NULL);

  if (self->activity == NULL ||
      self->activity->query->profile != ember_document_get_profile(self->document))
    return NULL;
  return self->activity;
}

static gboolean
is_ready(EmberActivityChart *self)
{
  return ember_activity_chart_get_activity(self) != NULL && self->activity->n_lanes > 0;
}

static EmberActivityLanes
get_lanes(EmberActivityChart *self)
{
  return ember_activity_lanes_new(GTK_WIDGET(self), self->activity);
}

/* Returns whether there is one. That of a heap profile may be a single moment. */
static gboolean
get_range(EmberActivityChart *self, Range *range)
{
  const EmberQuery *query = ember_document_get_query(self->document);
  const gint64 start = self->activity->start;
  const gint64 end = self->activity->end;
  const gint64 from = ember_profile_get_elapsed(query->profile, query->time_from);
  const gint64 to = ember_profile_get_elapsed(query->profile, query->time_to);

  *range =
      self->has_moved ? self->dragged : (Range){ CLAMP(from, start, end), CLAMP(to, start, end) };
  return self->has_moved || ember_query_has_time_range(query);
}

/* Goes on with a drag of the document's range, or begins one. */
static void
move_range(EmberActivityChart *self, Range range)
{
  const gint64 origin = self->activity->query->profile->start_time;
  gint64 from = G_MININT64;
  gint64 to = G_MAXINT64;

  /* A range leaves out its end, where the last sample may lie. */
  if (range.from < range.to &&
      (__builtin_add_overflow(origin, range.from, &from) ||
       __builtin_add_overflow(origin, range.to + (range.to >= self->activity->end), &to)))
    return;
  ember_range_drag_move(&self->drag, self->document, from, to);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
set_range(EmberActivityChart *self, Range range)
{
  move_range(self, range);
  ember_range_drag_finish(&self->drag);
}

static Range
shift(EmberActivityChart *self, Range range, gint64 by)
{
  by = CLAMP(by, self->activity->start - range.from, self->activity->end - range.to);
  return (Range){ range.from + by, range.to + by };
}

/* The pointer. */

/* What a drag from @x would take hold of. For an edge, @range then starts at the other one. */
static Grip
find_grip(EmberActivityChart *self, double x, Range *range)
{
  const EmberActivityLanes lanes = get_lanes(self);

  if (!get_range(self, range))
    return GRIP_NEW;

  const double left = ember_activity_lanes_get_x(&lanes, range->from);
  const double right = ember_activity_lanes_get_x(&lanes, range->to);

  if (MIN(fabs(x - left), fabs(x - right)) <= EDGE_REACH) {
    if (fabs(x - left) < fabs(x - right))
      range->from = range->to;
    return GRIP_EDGE;
  }
  return x > left && x < right ? GRIP_WHOLE : GRIP_NEW;
}

static void
end_drag(EmberActivityChart *self)
{
  self->grip = GRIP_NONE;
  self->has_moved = FALSE;
  ember_range_drag_finish(&self->drag);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
on_drag_begin(EmberActivityChart *self, double x)
{
  if (!is_ready(self))
    return;
  self->grip = find_grip(self, x, &self->gripped);
  self->start_x = x;
  gtk_widget_grab_focus(GTK_WIDGET(self));
}

static void
on_drag_update(EmberActivityChart *self, double dx)
{
  if (self->grip == GRIP_NONE || !is_ready(self) || (!self->has_moved && fabs(dx) < DRAG_THRESHOLD))
    return;

  const EmberActivityLanes lanes = get_lanes(self);
  const gint64 first = ember_activity_lanes_get_time(&lanes, self->start_x);
  const gint64 time = ember_activity_lanes_get_time(&lanes, self->start_x + dx);
  const gint64 anchor = self->grip == GRIP_EDGE ? self->gripped.from : first;
  const Range range = self->grip == GRIP_WHOLE ? shift(self, self->gripped, time - first)
                                               : (Range){ MIN(anchor, time), MAX(anchor, time) };

  if (range.from == range.to)
    return;
  self->has_moved = TRUE;
  self->dragged = range;
  move_range(self, range);
}

/* A click beside the range removes it. */
static void
on_drag_end(EmberActivityChart *self)
{
  if (self->grip == GRIP_NEW && !self->has_moved && is_ready(self))
    set_range(self, (Range){ 0 });
  end_drag(self);
}

static void
on_motion(EmberActivityChart *self, double x)
{
  static const char *const cursors[] = {
    [GRIP_NEW] = "text", [GRIP_EDGE] = "col-resize", [GRIP_WHOLE] = "grab"
  };
  Range range;

  if (self->grip == GRIP_NONE)
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self),
                                    is_ready(self) ? cursors[find_grip(self, x, &range)] : NULL);
}

static gboolean
ember_activity_chart_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                   GtkTooltip *tooltip)
{
  EmberActivityChart *self = EMBER_ACTIVITY_CHART(widget);
  char time[EMBER_COST_TEXT_SIZE];

  if (!is_ready(self) || self->grip != GRIP_NONE)
    return FALSE;

  const EmberActivityLanes lanes = get_lanes(self);
  const gint64 end = self->activity->end;
  g_autofree char *name = ember_activity_lane_describe(ember_activity_lanes_find(&lanes, y),
                                                       self->activity->query->profile);
  /* Translators: a thread, and a time in the run. */
  g_autofree char *text =
      g_strdup_printf(_("%s at %s\nDrag to choose a time range"), name,
                      ember_timeline_time_text(time, ember_activity_lanes_get_time(&lanes, x), end,
                                               (end - self->activity->start) / 100));

  gtk_tooltip_set_text(tooltip, text);
  return TRUE;
}

/* The keys. */

/* Shift moves the end of the range alone, and Ctrl its start. */
static void
step_range(EmberActivityChart *self, int n_steps, GdkModifierType modifiers)
{
  const gint64 start = self->activity->start;
  const gint64 end = self->activity->end;
  const gint64 step = MAX((end - start) / KEY_STEPS, 1);
  const gint64 by = ABS(n_steps) > 1 ? (n_steps > 0 ? end - start : start - end) : n_steps * step;
  Range range;

  if (!get_range(self, &range) || range.from == range.to) {
    range = (Range){ start, MIN(start + FIRST_STEPS * step, end) };
    /* Right and Home begin at the start, Left and End at the end. */
    if (n_steps == -1 || n_steps > 1)
      range = shift(self, range, end - start);
  } else if (modifiers & GDK_SHIFT_MASK) {
    range.to = CLAMP(range.to + by, MIN(range.from + step, range.to), end);
  } else if (modifiers & GDK_CONTROL_MASK) {
    range.from = CLAMP(range.from + by, start, MAX(range.to - step, range.from));
  } else {
    range = shift(self, range, by);
  }
  set_range(self, range);
}

static gboolean
on_key_pressed(EmberActivityChart *self, guint key, guint code, GdkModifierType modifiers)
{
  Range range;

  if (!is_ready(self) || (modifiers & GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;
  if (self->grip != GRIP_NONE) {
    if (key == GDK_KEY_Escape) {
      ember_range_drag_cancel(&self->drag);
      end_drag(self);
    }
  } else if (key == GDK_KEY_Left || key == GDK_KEY_Right) {
    step_range(self, key == GDK_KEY_Left ? -1 : 1, modifiers);
  } else if (key == GDK_KEY_Home || key == GDK_KEY_End) {
    step_range(self, key == GDK_KEY_Home ? -KEY_STEPS : KEY_STEPS, modifiers);
  } else if (key == GDK_KEY_Escape && get_range(self, &range)) {
    set_range(self, (Range){ 0 });
  } else {
    return GDK_EVENT_PROPAGATE;
  }
  return GDK_EVENT_STOP;
}

/* The widget. */

static void
redraw(EmberActivityChart *self)
{
  g_clear_pointer(&self->lanes, gsk_render_node_unref);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void
ember_activity_chart_follow(EmberActivityChart *self, EmberDocument *document, guint n_lanes)
{
  g_return_if_fail(EMBER_IS_ACTIVITY_CHART(self) && ember_document_get_profile(document) != NULL);

  const gboolean by_kind = ember_display_options_get_color_by(
                               ember_document_get_display(document)) == EMBER_COLOR_BY_KIND;

  g_set_object(&self->document, document);
  if (self->activity != NULL && ember_activity_chart_get_activity(self) == NULL) {
    g_clear_pointer(&self->activity, ember_activity_free);
    end_drag(self);
  }
  if (self->n_lanes != n_lanes)
    gtk_widget_queue_resize(GTK_WIDGET(self));
  if (self->by_kind != by_kind)
    redraw(self);
  self->n_lanes = n_lanes;
  self->by_kind = by_kind;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void
ember_activity_chart_set_activity(EmberActivityChart *self, EmberActivity *activity)
{
  g_return_if_fail(EMBER_IS_ACTIVITY_CHART(self) && self->document != NULL);

  g_clear_pointer(&self->activity, ember_activity_free);
  self->activity = activity;
  gtk_widget_queue_resize(GTK_WIDGET(self));
  redraw(self);
}

static void
ember_activity_chart_measure(GtkWidget *widget, GtkOrientation orientation, int for_size,
                             int *minimum, int *natural, int *minimum_baseline,
                             int *natural_baseline)
{
  EmberActivityChart *self = EMBER_ACTIVITY_CHART(widget);
  const guint n_lanes = MAX(self->n_lanes, self->activity != NULL ? self->activity->n_lanes : 0);

  *minimum = *natural =
      orientation == GTK_ORIENTATION_VERTICAL ? ember_activity_lanes_measure(widget, n_lanes) : 0;
}

static void
ember_activity_chart_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  redraw(EMBER_ACTIVITY_CHART(widget));
}

static void
ember_activity_chart_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberActivityChart *self = EMBER_ACTIVITY_CHART(widget);
  const EmberTheme *theme = ember_mark_get_theme();
  Range range;

  if (!is_ready(self))
    return;

  const EmberActivityLanes lanes = get_lanes(self);

  if (self->lanes == NULL)
    self->lanes = ember_activity_lanes_draw(&lanes, widget, self->by_kind);
  gtk_snapshot_append_node(snapshot, self->lanes);
  if (!get_range(self, &range))
    return;

  const double left = round(ember_activity_lanes_get_x(&lanes, range.from));
  const double right = round(ember_activity_lanes_get_x(&lanes, range.to));

  ember_mark_fill(snapshot, lanes.left, 0, left - lanes.left, lanes.height, theme->background,
                  0.65);
  ember_mark_fill(snapshot, right, 0, lanes.left + lanes.width - right, lanes.height,
                  theme->background, 0.65);
  ember_mark_outline(snapshot,
                     &GRAPHENE_RECT_INIT(left - 1, -2, right - left + 2, lanes.height + 3), 2,
                     theme->accent);
}

static void
ember_activity_chart_dispose(GObject *object)
{
  EmberActivityChart *self = EMBER_ACTIVITY_CHART(object);

  ember_range_drag_finish(&self->drag);
  g_clear_pointer(&self->activity, ember_activity_free);
  g_clear_pointer(&self->lanes, gsk_render_node_unref);
  g_clear_object(&self->document);
  G_OBJECT_CLASS(ember_activity_chart_parent_class)->dispose(object);
}

static void
ember_activity_chart_class_init(EmberActivityChartClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_activity_chart_dispose;
  widget_class->measure = ember_activity_chart_measure;
  widget_class->size_allocate = ember_activity_chart_size_allocate;
  widget_class->snapshot = ember_activity_chart_snapshot;
  widget_class->query_tooltip = ember_activity_chart_query_tooltip;
  gtk_widget_class_set_css_name(widget_class, "activitychart");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static GtkEventController *
add_controller(EmberActivityChart *self, const char *name, gpointer controller)
{
  gtk_event_controller_set_name(controller, name);
  gtk_widget_add_controller(GTK_WIDGET(self), controller);
  return controller;
}

static void
ember_activity_chart_init(EmberActivityChart *self)
{
  GtkEventController *drag = add_controller(self, "drag", gtk_gesture_drag_new());

  g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
  g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
  g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);
  g_signal_connect_swapped(add_controller(self, "motion", gtk_event_controller_motion_new()),
                           "motion", G_CALLBACK(on_motion), self);
  g_signal_connect_swapped(add_controller(self, "keys", gtk_event_controller_key_new()),
                           "key-pressed", G_CALLBACK(on_key_pressed), self);
  g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(redraw), self,
                          G_CONNECT_SWAPPED);
  gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
  gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
  gtk_accessible_update_property(
      GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Activity of the Threads"),
      GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
      _("Left and Right move the time range, with Shift its end and with Ctrl its start. Escape "
        "removes it."),
      -1);
}
