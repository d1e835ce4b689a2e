/* The chart's state: its timeline, what is in view, the cursor and the range. */
#include "ember-timeline-chart-private.h"

#include <math.h>

#define MIN_TIME_SHOWN 1000.0
#define GLIDE_MS 200
#define ROW_PADDING 4
/* The share of the width that is left on each side of a slice that is zoomed to. */
#define ZOOM_MARGIN 0.05
#define READABLE_SHARE 0.25

G_DEFINE_FINAL_TYPE(EmberTimelineChart, ember_timeline_chart, GTK_TYPE_WIDGET)

static void
redraw(EmberTimelineChart *self)
{
  g_clear_object(&self->picture);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
on_moved(EmberTimelineChart *self)
{
  redraw(self);
  ember_timeline_chart_update_pointed(self);
}

EmberChartViewport
ember_timeline_chart_get_viewport(EmberTimelineChart *self)
{
  const double from = gtk_adjustment_get_value(self->times);

  return (EmberChartViewport){
    .from = from,
    .to = from + gtk_adjustment_get_page_size(self->times),
    .width = MAX(gtk_widget_get_width(GTK_WIDGET(self)), 1),
    .height = MAX(gtk_widget_get_height(GTK_WIDGET(self)), 1),
    .scroll = (gint64) gtk_adjustment_get_value(self->scroll),
  };
}

static void
update_scroll(EmberTimelineChart *self)
{
  const EmberTimelineLayout *layout = self->layout;

  if (layout == NULL)
    return;

  const double page = MAX(gtk_widget_get_height(GTK_WIDGET(self)) - layout->header_height, 1);

  gtk_adjustment_configure(self->scroll, gtk_adjustment_get_value(self->scroll), 0,
                           MAX((double) layout->tops[layout->timeline->n_tracks], page),
                           layout->row_height, 0.9 * page, page);
}

static void
lay_out(EmberTimelineChart *self, const EmberTimeline *timeline)
{
  EmberTimelineLayout *old = self->layout;
  g_autofree guint32 *max_rows = g_new(guint32, timeline->n_tracks);

  if (self->labels == NULL)
    self->labels = ember_labels_new(gtk_widget_get_pango_context(GTK_WIDGET(self)));
  for (guint32 i = 0; i < timeline->n_tracks; i++)
    max_rows[i] = self->collapsed[timeline->tracks[i].part] ? 1 : G_MAXUINT32;
  self->layout = ember_timeline_layout_new(
      timeline, (int) ceil(ember_labels_get_height(self->labels)) + ROW_PADDING, max_rows);
  g_clear_pointer(&old, ember_timeline_layout_free);
  update_scroll(self);
  on_moved(self);
}

/* The times on show. */

static double
get_least_shown(const EmberTimeline *timeline)
{
  /* Far from the start, a double no longer holds single nanoseconds. */
  return MAX(MIN_TIME_SHOWN, (double) timeline->end * 1e-13);
}

static EmberTimes
get_whole(const EmberTimeline *timeline)
{
  const double start = (double) timeline->start;

  return (EmberTimes){ start, MAX((double) timeline->end, start + get_least_shown(timeline)) };
}

static EmberTimes
confine(const EmberTimeline *timeline, double from, double to)
{
  const EmberTimes whole = get_whole(timeline);
  const double length = MIN(MAX(to - from, get_least_shown(timeline)), whole.to - whole.from);

  from = MAX(MIN((from + to - length) / 2, whole.to - length), whole.from);
  return (EmberTimes){ from, from + length };
}

static void
show(EmberTimelineChart *self, EmberTimes times)
{
  const EmberTimes whole = get_whole(self->layout->timeline);
  const double length = times.to - times.from;

  gtk_adjustment_configure(self->times, times.from, whole.from, whole.to, length / 10, length,
                           length);
}

/* The length changes by equal factors, and the time that both views share stays in place. */
static void
on_glide(double progress, gpointer user_data)
{
  EmberTimelineChart *self = user_data;
  const double before = self->glide_start.to - self->glide_start.from;
  const double after = self->goal.to - self->goal.from;
  const double length = before * pow(after / before, progress);
  const double way =
      fabs(after / before - 1) > 1e-3 ? (length - before) / (after - before) : progress;
  const double from = self->glide_start.from + way * (self->goal.from - self->glide_start.from);

  if (self->layout != NULL)
    show(self, progress < 1 ? (EmberTimes){ from, from + length } : self->goal);
}

void
ember_timeline_chart_show_times(EmberTimelineChart *self, double from, double to)
{
  const EmberChartViewport viewport = ember_timeline_chart_get_viewport(self);

  if (self->layout == NULL)
    return;
  self->glide_start = (EmberTimes){ viewport.from, viewport.to };
  self->goal = confine(self->layout->timeline, from, to);
  adw_animation_play(self->glide);
}

void
ember_timeline_chart_show_all(EmberTimelineChart *self)
{
  ember_timeline_chart_show_times(self, gtk_adjustment_get_lower(self->times),
                                  gtk_adjustment_get_upper(self->times));
}

void
ember_timeline_chart_jump(EmberTimelineChart *self, double from, double to)
{
  if (self->layout == NULL)
    return;
  adw_animation_pause(self->glide);
  self->goal = confine(self->layout->timeline, from, to);
  show(self, self->goal);
}

void
ember_timeline_chart_zoom(EmberTimelineChart *self, double factor, double anchor)
{
  if (self->layout == NULL)
    return;

  const double before = self->goal.to - self->goal.from;
  const double after = MAX(before * factor, get_least_shown(self->layout->timeline));
  const double from = self->goal.from + anchor * (before - after);

  ember_timeline_chart_show_times(self, from, from + after);
}

void
ember_timeline_chart_pan(EmberTimelineChart *self, double pages)
{
  const double way = pages * (self->goal.to - self->goal.from);

  ember_timeline_chart_show_times(self, self->goal.from + way, self->goal.to + way);
}

GtkAdjustment *
ember_timeline_chart_get_times(EmberTimelineChart *self)
{
  return self->times;
}

GtkAdjustment *
ember_timeline_chart_get_scroll(EmberTimelineChart *self)
{
  return self->scroll;
}

/* The timeline and its style. */

const EmberTimeline *
ember_timeline_chart_get_timeline(EmberTimelineChart *self)
{
  return self->layout != NULL ? self->layout->timeline : NULL;
}

static void
forget_colors(EmberTimelineChart *self)
{
  const EmberTimeline *timeline = ember_timeline_chart_get_timeline(self);

  g_free(self->colors);
  self->colors =
      timeline != NULL ? g_new0(EmberColor, timeline->snapshot->profile->n_functions) : NULL;
  redraw(self);
}

void
ember_timeline_chart_set_timeline(EmberTimelineChart *self, const EmberTimeline *timeline,
                                  gboolean keep_place)
{
  const EmberTimeline *old = ember_timeline_chart_get_timeline(self);
  const gboolean same_profile =
      old != NULL && timeline != NULL && old->snapshot->profile == timeline->snapshot->profile;
  const gboolean was_zoomed = old != NULL && self->goal.to - self->goal.from <
                                                 0.999 * (get_whole(old).to - get_whole(old).from);

  self->has_cursor = self->has_pointed = FALSE;
  if (!same_profile)
    ember_timeline_chart_set_style(self, &(EmberTimelineStyle){ .selected = EMBER_NONE });
  if (!same_profile || !keep_place) {
    g_free(self->collapsed);
    self->collapsed =
        timeline != NULL ? g_new0(guint8, timeline->snapshot->profile->n_parts) : NULL;
    self->drag = EMBER_DRAG_NONE;
  }
  g_clear_pointer(&self->layout, ember_timeline_layout_free);
  if (timeline != NULL) {
    const EmberTimes times = keep_place && was_zoomed ? self->goal : get_whole(timeline);

    if (!keep_place)
      gtk_adjustment_set_value(self->scroll, 0);
    lay_out(self, timeline);
    ember_timeline_chart_jump(self, times.from, times.to);
  }
  if (!same_profile)
    forget_colors(self);
}

void
ember_timeline_chart_set_style(EmberTimelineChart *self, const EmberTimelineStyle *style)
{
  if (style->color_by != self->style.color_by)
    forget_colors(self);
  if (style->matches != NULL)
    g_bytes_ref(style->matches);
  g_clear_pointer(&self->style.matches, g_bytes_unref);
  self->style = *style;
  redraw(self);
}

EmberTimelinePainter
ember_timeline_chart_get_painter(EmberTimelineChart *self)
{
  return (EmberTimelinePainter){
    .layout = self->layout,
    .viewport = ember_timeline_chart_get_viewport(self),
    .grain = 1,
    .palette = { .by = self->style.color_by,
                 .dark = adw_style_manager_get_dark(adw_style_manager_get_default()) },
    .colors = self->colors,
    .selected = self->style.selected,
    .matches = self->style.matches != NULL ? g_bytes_get_data(self->style.matches, NULL) : NULL,
    .indent = self->layout->row_height,
    .get_name = self->style.get_name,
    .user_data = self->style.user_data,
  };
}

gboolean
ember_timeline_chart_is_collapsed(EmberTimelineChart *self, guint32 track)
{
  return self->collapsed[self->layout->timeline->tracks[track].part];
}

void
ember_timeline_chart_set_collapsed(EmberTimelineChart *self, guint32 track, gboolean collapsed)
{
  const EmberTimeline *timeline = ember_timeline_chart_get_timeline(self);

  if (timeline == NULL)
    return;
  if (track == EMBER_NONE)
    memset(self->collapsed, collapsed, timeline->snapshot->profile->n_parts);
  else
    self->collapsed[timeline->tracks[track].part] = collapsed;
  if (self->has_cursor && ember_timeline_chart_is_collapsed(self, self->cursor.track))
    self->cursor = ember_slice_at(timeline, self->cursor.track, self->cursor.first_step, 0);

  const double scroll = gtk_adjustment_get_value(self->scroll);

  lay_out(self, timeline);
  /* A header that was held below the ruler stays where it was clicked. */
  if (track != EMBER_NONE)
    gtk_adjustment_set_value(self->scroll, MIN(scroll, (double) self->layout->tops[track]));
}

/* The cursor and the range. */

const EmberSlice *
ember_timeline_chart_get_cursor(EmberTimelineChart *self)
{
  return self->has_cursor ? &self->cursor : NULL;
}

const EmberSlice *
ember_timeline_chart_get_pointed(EmberTimelineChart *self)
{
  return self->has_pointed ? &self->pointed : NULL;
}

static void
reveal_row(EmberTimelineChart *self, const EmberSlice *slice)
{
  if (slice->level >= self->layout->n_rows[slice->track])
    ember_timeline_chart_set_collapsed(self, slice->track, FALSE);

  const EmberTimelineLayout *layout = self->layout;
  const double top =
      (double) layout->tops[slice->track] + (double) slice->level * layout->row_height;

  gtk_adjustment_clamp_page(self->scroll, top,
                            top + layout->header_height + 2 * layout->row_height);
}

static void
reveal_times(EmberTimelineChart *self, const EmberSlice *slice, gboolean enlarge)
{
  const double start = (double) slice->start;
  const double end = (double) slice->end;
  const double middle = (start + end) / 2;
  double length = self->goal.to - self->goal.from;

  if (enlarge && (end - start > length || end - start < length * READABLE_SHARE / 8))
    length = (end - start) / (2 * READABLE_SHARE);
  else if (end > self->goal.from && start < self->goal.to)
    return;

  /* A slice wider than the view is entered from the side that is nearer. */
  const double reach = MAX(end - start - length * (1 - 2 * READABLE_SHARE), 0) / 2;
  const double centre =
      CLAMP((self->goal.from + self->goal.to) / 2, middle - reach, middle + reach);

  ember_timeline_chart_show_times(self, centre - length / 2, centre + length / 2);
}

void
ember_timeline_chart_pick(EmberTimelineChart *self, const EmberSlice *slice, gboolean enlarge)
{
  self->cursor = *slice;
  self->has_cursor = TRUE;
  /* A pointer that rests elsewhere must not hide what the keys have picked. */
  if (!self->has_pointed || !ember_slice_is(slice, &self->pointed)) {
    self->pointer_x = -1;
    ember_timeline_chart_update_pointed(self);
  }
  reveal_row(self, &self->cursor);
  reveal_times(self, &self->cursor, enlarge);
  self->cursor_time = CLAMP(self->cursor_time, slice->start, slice->end);
  gtk_widget_queue_draw(GTK_WIDGET(self));
  g_signal_emit_by_name(self, "picked");
}

void
ember_timeline_chart_zoom_to_cursor(EmberTimelineChart *self)
{
  const double margin = ZOOM_MARGIN * (double) (self->cursor.end - self->cursor.start);

  if (!self->has_cursor)
    return;
  self->cursor_time = (self->cursor.start + self->cursor.end) / 2;
  ember_timeline_chart_show_times(self, (double) self->cursor.start - margin,
                                  (double) self->cursor.end + margin);
}

gboolean
ember_timeline_chart_get_range(EmberTimelineChart *self, gint64 *from, gint64 *to)
{
  *from = self->range_from;
  *to = self->range_to;
  return self->range_from < self->range_to;
}

void
ember_timeline_chart_set_range(EmberTimelineChart *self, gint64 from, gint64 to)
{
  /* The document lags behind the hand. */
  if (self->drag == EMBER_DRAG_RANGE)
    return;
  self->range_from = from;
  self->range_to = to;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* The widget. */

static void
forget_font(EmberTimelineChart *self)
{
  g_clear_pointer(&self->labels, ember_labels_free);
  if (self->layout != NULL)
    lay_out(self, self->layout->timeline);
}

static void
ember_timeline_chart_css_changed(GtkWidget *widget, GtkCssStyleChange *change)
{
  EmberTimelineChart *self = EMBER_TIMELINE_CHART(widget);

  GTK_WIDGET_CLASS(ember_timeline_chart_parent_class)->css_changed(widget, change);

  const guint serial = pango_context_get_serial(gtk_widget_get_pango_context(widget));

  if (serial != self->font_serial)
    forget_font(self);
  self->font_serial = serial;
}

static void
ember_timeline_chart_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  update_scroll(EMBER_TIMELINE_CHART(widget));
  redraw(EMBER_TIMELINE_CHART(widget));
}

static void
ember_timeline_chart_dispose(GObject *object)
{
  EmberTimelineChart *self = EMBER_TIMELINE_CHART(object);

  g_clear_pointer(&self->layout, ember_timeline_layout_free);
  if (self->glide != NULL)
    adw_animation_pause(self->glide);
  g_clear_object(&self->glide);
  G_OBJECT_CLASS(ember_timeline_chart_parent_class)->dispose(object);
}

static void
ember_timeline_chart_finalize(GObject *object)
{
  EmberTimelineChart *self = EMBER_TIMELINE_CHART(object);

  g_free(self->collapsed);
  g_free(self->colors);
  g_clear_pointer(&self->style.matches, g_bytes_unref);
  g_clear_pointer(&self->labels, ember_labels_free);
  g_clear_object(&self->picture);
  g_object_unref(self->times);
  g_object_unref(self->scroll);
  G_OBJECT_CLASS(ember_timeline_chart_parent_class)->finalize(object);
}

static void
ember_timeline_chart_class_init(EmberTimelineChartClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  const GType type = G_TYPE_FROM_CLASS(klass);

  object_class->dispose = ember_timeline_chart_dispose;
  object_class->finalize = ember_timeline_chart_finalize;
  widget_class->css_changed = ember_timeline_chart_css_changed;
  widget_class->size_allocate = ember_timeline_chart_size_allocate;
  widget_class->snapshot = ember_timeline_chart_snapshot;

  g_signal_new("picked", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("pointed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("range-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_BOOLEAN);
  g_signal_new("menu", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2, G_TYPE_DOUBLE,
               G_TYPE_DOUBLE);

  gtk_widget_class_set_css_name(widget_class, "timelinechart");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static GtkAdjustment *
new_adjustment(EmberTimelineChart *self)
{
  GtkAdjustment *adjustment = g_object_ref_sink(gtk_adjustment_new(0, 0, 1, 0, 0, 1));

  g_signal_connect_object(adjustment, "changed", G_CALLBACK(on_moved), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(adjustment, "value-changed", G_CALLBACK(on_moved), self,
                          G_CONNECT_SWAPPED);
  return adjustment;
}

static void
ember_timeline_chart_init(EmberTimelineChart *self)
{
  GtkWidget *widget = GTK_WIDGET(self);

  self->style.selected = EMBER_NONE;
  self->pointer_x = -1;
  self->times = new_adjustment(self);
  self->scroll = new_adjustment(self);
  self->glide = adw_timed_animation_new(widget, 0, 1, GLIDE_MS,
                                        adw_callback_animation_target_new(on_glide, self, NULL));

  gtk_widget_set_focusable(widget, TRUE);
  gtk_widget_set_overflow(widget, GTK_OVERFLOW_HIDDEN);
  ember_timeline_chart_add_controllers(self);
  g_signal_connect(self, "notify::scale-factor", G_CALLBACK(forget_font), NULL);
  g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                          G_CALLBACK(forget_colors), self, G_CONNECT_SWAPPED);
}
