#include "ember-timeline-chart-private.h"
#include "ember-timeline-marks.h"

#include <math.h>

void
ember_timeline_chart_update_pointed(EmberTimelineChart *self)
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

void
ember_timeline_chart_hover(EmberTimelineChart *self, double x, double y)
{
  g_return_if_fail(EMBER_IS_TIMELINE_CHART(self));

  self->pointer_x = x;
  self->pointer_y = y;
  ember_timeline_chart_update_pointed(self);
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
  ember_timeline_chart_lay_out(self, self->layout->timeline);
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
             slice.level + 1 >= self->layout->n_rows[slice.track] &&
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
