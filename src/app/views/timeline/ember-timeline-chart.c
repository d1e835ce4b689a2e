#include "ember-timeline-chart.h"

#include "ember-labels.h"
#include "ember-series-cursor.h"
#include "ember-texture.h"
#include "ember-timeline-cairo.h"
#include "ember-timeline-marks.h"

#include <math.h>

#define ROW_PADDING 4
#define CURSOR_WIDTH 2.0F

struct _EmberTimelineChart {
  GtkWidget parent_instance;

  EmberTimelineLayout *layout; /* NULL without a timeline */
  guint8 *collapsed;           /* by part */
  EmberTimelineStyle style;
  EmberColor *colors;
  EmberLabels *labels;
  guint font_serial;
  GdkTexture *texture; /* NULL when it has to be painted again */

  EmberTimeAxis *axis;
  GtkAdjustment *scroll;

  EmberSlice cursor;
  gboolean has_cursor;
  gint64 cursor_time; /* kept while the cursor moves up and down */
  EmberSlice pointed;
  gboolean has_pointed;
  EmberSeriesCursor series;
  double pointer_x; /* below 0 while it is outside */
  double pointer_y;
  gint64 range_from;
  gint64 range_to;
  gboolean range_is_dragged;
};

G_DEFINE_FINAL_TYPE(EmberTimelineChart, ember_timeline_chart, GTK_TYPE_WIDGET)

static void
redraw(EmberTimelineChart *self)
{
  g_clear_object(&self->texture);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
update_pointed(EmberTimelineChart *self)
{
  EmberSlice slice = { 0 };
  const EmberTimelineHit hit =
      ember_timeline_chart_hit(self, self->pointer_x, self->pointer_y, &slice);
  const gboolean has_pointed = hit == EMBER_HIT_SLICE;
  const EmberChartViewport viewport = ember_timeline_chart_get_viewport(self);
  EmberSeriesItem item;
  const gboolean has_item = hit == EMBER_HIT_SERIES &&
                            ember_series_layout_hit_item(self->layout, &viewport, self->pointer_x,
                                                         self->pointer_y, &item);

  if (!ember_series_cursor_point(&self->series, has_item ? &item : NULL) &&
      has_pointed == self->has_pointed && (!has_pointed || ember_slice_is(&slice, &self->pointed)))
    return;
  self->pointed = slice;
  self->has_pointed = has_pointed;
  gtk_widget_queue_draw(GTK_WIDGET(self));
  g_signal_emit_by_name(self, "pointed");
}

static void
on_moved(EmberTimelineChart *self)
{
  redraw(self);
  update_pointed(self);
}

EmberChartViewport
ember_timeline_chart_get_viewport(EmberTimelineChart *self)
{
  g_return_val_if_fail(EMBER_IS_TIMELINE_CHART(self), (EmberChartViewport){ 0 });

  const EmberTimeWindow shown = ember_time_axis_get_shown(self->axis);

  return (EmberChartViewport){
    .from = shown.from,
    .to = shown.to,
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
  g_autoptr(GArray) bands = ember_series_bands_new(timeline, &self->series.folds);

  if (self->labels == NULL)
    self->labels = ember_labels_new(gtk_widget_get_pango_context(GTK_WIDGET(self)));
  for (guint32 i = 0; i < timeline->n_tracks; i++)
    max_rows[i] = self->collapsed[timeline->tracks[i].part] ? 1 : G_MAXUINT32;
  self->layout = ember_timeline_layout_new(
      timeline, (int) ceil(ember_labels_get_height(self->labels)) + ROW_PADDING, max_rows);
  ember_timeline_layout_set_bands(self->layout, bands);
  g_clear_pointer(&old, ember_timeline_layout_free);
  update_scroll(self);
  on_moved(self);
}

EmberTimelineHit
ember_timeline_chart_hit(EmberTimelineChart *self, double x, double y, EmberSlice *slice)
{
  g_return_val_if_fail(EMBER_IS_TIMELINE_CHART(self), EMBER_HIT_NOTHING);

  const EmberChartViewport viewport = ember_timeline_chart_get_viewport(self);

  return self->layout != NULL ? ember_timeline_layout_hit(self->layout, &viewport, x, y, slice)
                              : EMBER_HIT_NOTHING;
}

EmberTimeAxis *
ember_timeline_chart_get_axis(EmberTimelineChart *self)
{
  g_return_val_if_fail(EMBER_IS_TIMELINE_CHART(self), NULL);

  return self->axis;
}

GtkAdjustment *
ember_timeline_chart_get_scroll(EmberTimelineChart *self)
{
  g_return_val_if_fail(EMBER_IS_TIMELINE_CHART(self), NULL);

  return self->scroll;
}

/* The timeline and its style. */

const EmberTimeline *
ember_timeline_chart_get_timeline(EmberTimelineChart *self)
{
  g_return_val_if_fail(EMBER_IS_TIMELINE_CHART(self), NULL);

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
                                  gboolean keep_view)
{
  g_return_if_fail(EMBER_IS_TIMELINE_CHART(self));

  const EmberTimeline *old = ember_timeline_chart_get_timeline(self);
  const gboolean same_profile =
      old != NULL && timeline != NULL && old->snapshot->profile == timeline->snapshot->profile;
  const gboolean keeps_zoom = keep_view && old != NULL;

  self->has_cursor = self->has_pointed = self->series.has_item = self->series.has_pointed = FALSE;
  if (!same_profile)
    ember_timeline_chart_set_style(self, &(EmberTimelineStyle){ .selected = EMBER_NONE });
  if (!same_profile || !keep_view) {
    g_free(self->collapsed);
    self->collapsed =
        timeline != NULL ? g_new0(guint8, timeline->snapshot->profile->n_parts) : NULL;
    ember_series_cursor_reset(&self->series, timeline != NULL ? timeline->snapshot->profile : NULL);
    self->range_is_dragged = FALSE;
  }
  g_clear_pointer(&self->layout, ember_timeline_layout_free);
  if (timeline != NULL) {
    if (!keep_view)
      gtk_adjustment_set_value(self->scroll, 0);
    lay_out(self, timeline);
    ember_time_axis_set_whole(self->axis, ember_time_window_whole(timeline->start, timeline->end),
                              keeps_zoom);
  }
  if (!same_profile)
    forget_colors(self);
}

void
ember_timeline_chart_set_style(EmberTimelineChart *self, const EmberTimelineStyle *style)
{
  g_return_if_fail(EMBER_IS_TIMELINE_CHART(self));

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
  g_return_val_if_fail(EMBER_IS_TIMELINE_CHART(self) && self->layout != NULL,
                       (EmberTimelinePainter){ 0 });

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
  g_return_val_if_fail(self->layout != NULL && track < self->layout->timeline->n_tracks, FALSE);

  return self->collapsed[self->layout->timeline->tracks[track].part];
}

void
ember_timeline_chart_set_collapsed(EmberTimelineChart *self, guint32 track, gboolean collapsed)
{
  g_return_if_fail(EMBER_IS_TIMELINE_CHART(self));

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
  /* A track's header sticks below the ruler. Scrolling back to the track keeps it there. */
  if (track != EMBER_NONE)
    gtk_adjustment_set_value(self->scroll, MIN(scroll, (double) self->layout->tops[track]));
}

/* The pointer, the cursor and the range. */

void
ember_timeline_chart_hover(EmberTimelineChart *self, double x, double y)
{
  g_return_if_fail(EMBER_IS_TIMELINE_CHART(self));

  self->pointer_x = x;
  self->pointer_y = y;
  update_pointed(self);
}

const EmberSlice *
ember_timeline_chart_get_cursor(EmberTimelineChart *self)
{
  g_return_val_if_fail(EMBER_IS_TIMELINE_CHART(self), NULL);

  return self->has_cursor ? &self->cursor : NULL;
}

gboolean
ember_timeline_chart_get_cursor_times(EmberTimelineChart *self, gint64 *start, gint64 *end)
{
  *start = self->has_cursor ? self->cursor.start : self->series.item.start;
  *end = self->has_cursor ? self->cursor.end : self->series.item.end;
  return self->has_cursor || self->series.has_item;
}

const EmberSlice *
ember_timeline_chart_get_pointed(EmberTimelineChart *self)
{
  g_return_val_if_fail(EMBER_IS_TIMELINE_CHART(self), NULL);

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
                            top + ember_timeline_layout_get_header_height(layout, slice->track) +
                                2 * layout->row_height);
}

/* With @enlarge, the stretch also gets a readable width. */
static void
reveal_times(EmberTimelineChart *self, gint64 start, gint64 end, gboolean enlarge)
{
  const EmberTimeWindow goal = ember_time_axis_get_goal(self->axis);
  const EmberTimeWindow wanted = ember_time_window_reveal(goal, start, end, enlarge);

  if (wanted.from != goal.from || wanted.to != goal.to)
    ember_time_axis_glide(self->axis, wanted);
}

void
ember_timeline_chart_pick(EmberTimelineChart *self, const EmberSlice *slice, gboolean enlarge)
{
  g_return_if_fail(EMBER_IS_TIMELINE_CHART(self) && self->layout != NULL);

  self->cursor = *slice;
  self->has_cursor = TRUE;
  self->series.has_item = FALSE;
  /* The status line prefers the pointed slice, which would hide one that the keys picked. */
  if (!self->has_pointed || !ember_slice_is(slice, &self->pointed))
    ember_timeline_chart_hover(self, -1, -1);
  reveal_row(self, &self->cursor);
  reveal_times(self, slice->start, slice->end, enlarge);
  self->cursor_time = CLAMP(self->cursor_time, slice->start, slice->end);
  gtk_widget_queue_draw(GTK_WIDGET(self));
  g_signal_emit_by_name(self, "picked");
}

void
ember_timeline_chart_pick_at(EmberTimelineChart *self, const EmberSlice *slice, gint64 time)
{
  g_return_if_fail(EMBER_IS_TIMELINE_CHART(self));

  self->cursor_time = time;
  ember_timeline_chart_pick(self, slice, FALSE);
}

const EmberSeriesItem *
ember_timeline_chart_get_pointed_item(EmberTimelineChart *self)
{
  g_return_val_if_fail(EMBER_IS_TIMELINE_CHART(self), NULL);

  return self->series.has_pointed ? &self->series.pointed : NULL;
}

const EmberSeriesItem *
ember_timeline_chart_get_cursor_item(EmberTimelineChart *self)
{
  g_return_val_if_fail(EMBER_IS_TIMELINE_CHART(self), NULL);

  return self->series.has_item ? &self->series.item : NULL;
}

static void
pick_item(EmberTimelineChart *self, const EmberSeriesItem *item)
{
  const EmberTimelineLayout *layout = self->layout;
  const double top =
      (double) layout->band_tops[ember_series_layout_find_track(layout, item->track)] +
      (double) item->lane * layout->row_height;

  self->series.item = *item;
  self->series.has_item = TRUE;
  self->has_cursor = FALSE;
  self->cursor_time = CLAMP(self->cursor_time, item->start, item->end);
  if (!self->series.has_pointed || !ember_series_item_is(item, &self->series.pointed))
    ember_timeline_chart_hover(self, -1, -1);
  gtk_adjustment_clamp_page(self->scroll, top,
                            top + layout->row_height +
                                ember_series_layout_get_lane_height(layout, item->track));
  reveal_times(self, item->start, item->end, FALSE);
  gtk_widget_queue_draw(GTK_WIDGET(self));
  g_signal_emit_by_name(self, "pointed");
}

static gboolean
move_to_item(EmberTimelineChart *self, EmberSliceDirection direction)
{
  EmberSeriesItem item;

  if (!ember_series_cursor_find_neighbor(&self->series, self->layout, direction, self->cursor_time,
                                         &item))
    return FALSE;
  pick_item(self, &item);
  return TRUE;
}

static void
refold(EmberTimelineChart *self)
{
  lay_out(self, self->layout->timeline);
  if (!ember_series_cursor_fit(&self->series, self->layout, self->cursor_time))
    return;
  if (self->series.has_item)
    pick_item(self, &self->series.item);
  else
    g_signal_emit_by_name(self, "pointed");
}

static void
toggle_band(EmberTimelineChart *self, guint32 band)
{
  ember_series_cursor_toggle_band(&self->series, self->layout, band);
  refold(self);
}

void
ember_timeline_chart_click_series(EmberTimelineChart *self, int n_presses, double x, double y)
{
  g_return_if_fail(EMBER_IS_TIMELINE_CHART(self) && self->layout != NULL);

  const EmberChartViewport viewport = ember_timeline_chart_get_viewport(self);
  const guint32 band = ember_series_layout_hit_fold(self->layout, &viewport, y);
  EmberSeriesItem item;

  if (band != EMBER_NONE) {
    toggle_band(self, band);
  } else if (ember_series_layout_hit_item(self->layout, &viewport, x, y, &item)) {
    self->cursor_time = llround(ember_chart_viewport_get_time(&viewport, x));
    pick_item(self, &item);
    if (n_presses == 2)
      ember_timeline_chart_zoom_to_cursor(self);
    else if (item.mark != NULL && item.start < item.end)
      ember_timeline_chart_choose_range(self, item.start, item.end, TRUE);
  } else if (n_presses == 2) {
    ember_time_axis_show_all(self->axis);
  }
}

void
ember_timeline_chart_toggle_lanes(EmberTimelineChart *self)
{
  g_return_if_fail(EMBER_IS_TIMELINE_CHART(self) && self->series.has_item);

  toggle_band(self, ember_series_layout_find_track(self->layout, self->series.item.track));
}

gboolean
ember_timeline_chart_cycle_series(EmberTimelineChart *self)
{
  g_return_val_if_fail(EMBER_IS_TIMELINE_CHART(self) && self->layout != NULL, FALSE);

  ember_series_cursor_cycle_groups(&self->series, self->layout);
  refold(self);
  if (self->layout->n_bands > 0)
    gtk_adjustment_set_value(self->scroll, 0);
  return self->layout->n_bands > 0;
}

gboolean
ember_timeline_chart_move_cursor(EmberTimelineChart *self, EmberSliceDirection direction)
{
  g_return_val_if_fail(self->layout != NULL && self->layout->timeline->n_tracks > 0, FALSE);

  const EmberTimeline *timeline = self->layout->timeline;
  const EmberChartViewport viewport = ember_timeline_chart_get_viewport(self);
  EmberSlice slice = self->cursor;

  if (self->series.has_item) {
    if (move_to_item(self, direction))
      return TRUE;
    if (direction != EMBER_SLICE_BELOW)
      return FALSE;
    slice = ember_slice_near(timeline, 0, self->cursor_time);
  } else if (!self->has_cursor) {
    const guint32 track =
        ember_timeline_layout_find_track(self->layout, &viewport, self->layout->header_height);

    self->cursor_time = llround(ember_chart_viewport_get_time(&viewport, viewport.width / 2.0));
    slice = ember_slice_near(timeline, MIN(track, timeline->n_tracks - 1), self->cursor_time);
  } else if (direction == EMBER_SLICE_BELOW &&
             ember_timeline_chart_is_collapsed(self, slice.track) &&
             slice.track + 1 < timeline->n_tracks) {
    slice = ember_slice_near(timeline, slice.track + 1, self->cursor_time);
  } else if (!ember_slice_move(timeline, &slice, direction, self->cursor_time)) {
    return direction == EMBER_SLICE_ABOVE && move_to_item(self, direction);
  }
  ember_timeline_chart_pick(self, &slice, FALSE);
  return TRUE;
}

void
ember_timeline_chart_open_menu(EmberTimelineChart *self)
{
  g_return_if_fail(EMBER_IS_TIMELINE_CHART(self));

  if (!self->has_cursor)
    return;

  const EmberChartViewport viewport = ember_timeline_chart_get_viewport(self);
  const graphene_rect_t bounds =
      ember_timeline_get_slice_bounds(self->layout, &viewport, &self->cursor);

  g_signal_emit_by_name(self, "menu", (double) MAX(bounds.origin.x, 0),
                        (double) (bounds.origin.y + bounds.size.height));
}

void
ember_timeline_chart_zoom_to_cursor(EmberTimelineChart *self)
{
  g_return_if_fail(EMBER_IS_TIMELINE_CHART(self));

  gint64 start;
  gint64 end;

  if (!ember_timeline_chart_get_cursor_times(self, &start, &end))
    return;
  self->cursor_time = (start + end) / 2;
  ember_time_axis_glide(self->axis, ember_time_window_around(start, end));
}

void
ember_timeline_chart_zoom_at_cursor(EmberTimelineChart *self, double factor)
{
  g_return_if_fail(EMBER_IS_TIMELINE_CHART(self));

  const EmberTimeWindow goal = ember_time_axis_get_goal(self->axis);
  double anchor = ((double) self->cursor_time - goal.from) / ember_time_window_get_length(goal);

  if (!(self->has_cursor || self->series.has_item) || anchor < 0 || anchor > 1)
    anchor = self->pointer_x >= 0 ? self->pointer_x / ember_timeline_chart_get_viewport(self).width
                                  : 0.5;
  ember_time_axis_zoom(self->axis, factor, anchor);
}

gboolean
ember_timeline_chart_get_range(EmberTimelineChart *self, gint64 *from, gint64 *to)
{
  *from = *to = 0;
  g_return_val_if_fail(EMBER_IS_TIMELINE_CHART(self), FALSE);

  *from = self->range_from;
  *to = self->range_to;
  return self->range_from < self->range_to;
}

void
ember_timeline_chart_set_range(EmberTimelineChart *self, gint64 from, gint64 to)
{
  g_return_if_fail(EMBER_IS_TIMELINE_CHART(self));

  /* The document still has the range from before the drag. */
  if (self->range_is_dragged)
    return;
  self->range_from = from;
  self->range_to = to;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

void
ember_timeline_chart_choose_range(EmberTimelineChart *self, gint64 one_end, gint64 other_end,
                                  gboolean done)
{
  g_return_if_fail(EMBER_IS_TIMELINE_CHART(self));

  self->range_from = MIN(one_end, other_end);
  self->range_to = MAX(one_end, other_end);
  self->range_is_dragged = !done;
  gtk_widget_queue_draw(GTK_WIDGET(self));
  g_signal_emit_by_name(self, "range-changed", done);
}

/* The widget. */

static GdkTexture *
paint(EmberTimelineChart *self)
{
  const EmberTimelinePainter painter = ember_timeline_chart_get_painter(self);
  cairo_surface_t *image =
      ember_timeline_paint(&painter, self->labels, gtk_widget_get_scale_factor(GTK_WIDGET(self)));
  GdkTexture *texture = ember_texture_new(image);

  cairo_surface_destroy(image);
  return texture;
}

static void
ember_timeline_chart_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberTimelineChart *self = EMBER_TIMELINE_CHART(widget);
  const EmberChartViewport viewport = ember_timeline_chart_get_viewport(self);

  if (self->layout == NULL)
    return;
  if (self->texture == NULL)
    self->texture = paint(self);
  if (self->texture == NULL)
    return;
  gtk_snapshot_append_texture(snapshot, self->texture,
                              &GRAPHENE_RECT_INIT(0, 0, viewport.width, viewport.height));
  ember_timeline_mark_tracks(snapshot, self->layout, &viewport, self->collapsed);
  if (self->range_from < self->range_to)
    ember_timeline_mark_range(snapshot, self->layout, &viewport, self->range_from, self->range_to);
  if (self->has_pointed)
    ember_timeline_mark_slice(snapshot, self->layout, &viewport, &self->pointed, 1);
  if (self->has_cursor)
    ember_timeline_mark_slice(snapshot, self->layout, &viewport, &self->cursor, CURSOR_WIDTH);
  if (self->series.has_pointed)
    ember_timeline_mark_item(snapshot, self->layout, &viewport, &self->series.pointed, 1);
  if (self->series.has_item)
    ember_timeline_mark_item(snapshot, self->layout, &viewport, &self->series.item, CURSOR_WIDTH);
}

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
  g_object_run_dispose(G_OBJECT(self->axis));
  G_OBJECT_CLASS(ember_timeline_chart_parent_class)->dispose(object);
}

static void
ember_timeline_chart_finalize(GObject *object)
{
  EmberTimelineChart *self = EMBER_TIMELINE_CHART(object);

  g_free(self->collapsed);
  ember_series_cursor_reset(&self->series, NULL);
  g_free(self->colors);
  g_clear_pointer(&self->style.matches, g_bytes_unref);
  g_clear_pointer(&self->labels, ember_labels_free);
  g_clear_object(&self->texture);
  g_object_unref(self->axis);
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

static void
ember_timeline_chart_init(EmberTimelineChart *self)
{
  GtkWidget *widget = GTK_WIDGET(self);

  self->style.selected = EMBER_NONE;
  self->pointer_x = -1;
  self->axis = ember_time_axis_new(widget);
  self->scroll = g_object_ref_sink(gtk_adjustment_new(0, 0, 1, 0, 0, 1));
  g_signal_connect_object(self->axis, "changed", G_CALLBACK(on_moved), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(self->scroll, "changed", G_CALLBACK(on_moved), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(self->scroll, "value-changed", G_CALLBACK(on_moved), self,
                          G_CONNECT_SWAPPED);

  gtk_widget_set_focusable(widget, TRUE);
  gtk_widget_set_overflow(widget, GTK_OVERFLOW_HIDDEN);
  g_signal_connect(self, "notify::scale-factor", G_CALLBACK(forget_font), NULL);
  g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                          G_CALLBACK(forget_colors), self, G_CONNECT_SWAPPED);
}
