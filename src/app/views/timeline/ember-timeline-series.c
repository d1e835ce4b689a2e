#include "ember-timeline-chart-private.h"

#include <math.h>

const EmberSeriesItem *
ember_timeline_chart_get_pointed_item(EmberTimelineChart *self)
{
  g_return_val_if_fail(EMBER_IS_TIMELINE_CHART(self), NULL);

  return self->has_pointed_item ? &self->pointed_item : NULL;
}

const EmberSeriesItem *
ember_timeline_chart_get_cursor_item(EmberTimelineChart *self)
{
  g_return_val_if_fail(EMBER_IS_TIMELINE_CHART(self), NULL);

  return self->has_cursor_item ? &self->cursor_item : NULL;
}

gboolean
ember_timeline_chart_point_at_item(EmberTimelineChart *self, EmberTimelineHit hit)
{
  const EmberChartViewport viewport = ember_timeline_chart_get_viewport(self);
  EmberSeriesItem item = { 0 };
  const gboolean has_item = hit == EMBER_HIT_SERIES &&
                            ember_series_layout_hit_item(self->layout, &viewport, self->pointer_x,
                                                         self->pointer_y, &item);
  const gboolean is_same = has_item == self->has_pointed_item &&
                           (!has_item || ember_series_item_is(&item, &self->pointed_item));

  self->pointed_item = item;
  self->has_pointed_item = has_item;
  return !is_same;
}

static void
pick(EmberTimelineChart *self, const EmberSeriesItem *item)
{
  const EmberTimelineLayout *layout = self->layout;
  const double top =
      (double) layout->band_tops[ember_series_layout_find_track(layout, item->track)] +
      (double) item->lane * layout->row_height;

  self->cursor_item = *item;
  self->has_cursor_item = TRUE;
  self->has_cursor = FALSE;
  self->cursor_time = CLAMP(self->cursor_time, item->start, item->end);
  if (!self->has_pointed_item || !ember_series_item_is(item, &self->pointed_item))
    ember_timeline_chart_hover(self, -1, -1);
  gtk_adjustment_clamp_page(self->scroll, top,
                            top + layout->row_height +
                                ember_series_layout_get_lane_height(layout, item->track));
  ember_timeline_chart_reveal_times(self, item->start, item->end, FALSE);
  gtk_widget_queue_draw(GTK_WIDGET(self));
  g_signal_emit_by_name(self, "pointed");
}

gboolean
ember_timeline_chart_move_to_item(EmberTimelineChart *self, EmberSliceDirection direction)
{
  EmberSeriesItem item =
      self->has_cursor_item ? self->cursor_item : (EmberSeriesItem){ .track = EMBER_NONE };

  if (!ember_series_layout_move(self->layout, &item, direction, self->cursor_time))
    return FALSE;
  pick(self, &item);
  return TRUE;
}

static void
refold(EmberTimelineChart *self)
{
  ember_timeline_chart_lay_out(self, self->layout->timeline);
  if (!self->has_cursor_item)
    return;

  const guint32 band = ember_series_layout_find_track(self->layout, self->cursor_item.track);

  if (band == self->layout->n_bands) {
    self->has_cursor_item = FALSE;
    g_signal_emit_by_name(self, "pointed");
  } else if (self->cursor_item.lane >= ember_series_layout_get_band(self->layout, band)->n_lanes) {
    const EmberSeriesItem item = ember_series_tracks_find_nearest(
        &self->layout->timeline->series, self->cursor_item.track, 0, self->cursor_time);

    pick(self, &item);
  }
}

static void
toggle_band(EmberTimelineChart *self, guint32 index)
{
  const EmberTimeline *timeline = self->layout->timeline;
  const EmberSeriesBand *band = ember_series_layout_get_band(self->layout, index);

  if (band->track == EMBER_NONE)
    self->folds.is_open[band->group] = !band->is_open;
  else
    self->folds.shows_all_lanes[timeline->series.tracks[band->track].series -
                                timeline->snapshot->profile->series] = !band->is_open;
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
    pick(self, &item);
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
  g_return_if_fail(EMBER_IS_TIMELINE_CHART(self) && self->has_cursor_item);

  toggle_band(self, ember_series_layout_find_track(self->layout, self->cursor_item.track));
}

gboolean
ember_timeline_chart_cycle_series(EmberTimelineChart *self)
{
  g_return_val_if_fail(EMBER_IS_TIMELINE_CHART(self) && self->layout != NULL, FALSE);

  guint32 index = 0;

  while (index < self->layout->n_bands &&
         (ember_series_layout_get_band(self->layout, index)->track != EMBER_NONE ||
          ember_series_layout_get_band(self->layout, index)->is_open))
    index++;
  if (index < self->layout->n_bands) {
    toggle_band(self, index);
  } else {
    memset(self->folds.is_open, 0, sizeof self->folds.is_open);
    refold(self);
  }
  if (self->layout->n_bands > 0)
    gtk_adjustment_set_value(self->scroll, 0);
  return self->layout->n_bands > 0;
}
