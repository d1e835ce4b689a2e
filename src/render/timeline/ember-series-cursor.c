#include "ember-series-cursor.h"

void
ember_series_cursor_reset(EmberSeriesCursor *self, const EmberProfile *profile)
{
  g_free(self->folds.shows_all_lanes);
  *self = (EmberSeriesCursor){
    .folds.is_open[EMBER_SERIES_MAIN] = TRUE,
    .folds.shows_all_lanes = profile != NULL ? g_new0(guint8, profile->n_series) : NULL,
  };
}

gboolean
ember_series_cursor_point(EmberSeriesCursor *self, const EmberSeriesItem *item)
{
  const gboolean is_same = item != NULL
                               ? self->has_pointed && ember_series_item_is(item, &self->pointed)
                               : !self->has_pointed;

  self->has_pointed = item != NULL;
  if (item != NULL)
    self->pointed = *item;
  return !is_same;
}

gboolean
ember_series_cursor_find_neighbor(const EmberSeriesCursor *self, const EmberTimelineLayout *layout,
                                  EmberSliceDirection direction, gint64 time,
                                  EmberSeriesItem *neighbor)
{
  *neighbor = self->has_item ? self->item : (EmberSeriesItem){ .track = EMBER_NONE };
  return ember_series_layout_move(layout, neighbor, direction, time);
}

void
ember_series_cursor_toggle_band(EmberSeriesCursor *self, const EmberTimelineLayout *layout,
                                guint32 band)
{
  const EmberTimeline *timeline = layout->timeline;
  const EmberSeriesBand *toggled = ember_series_layout_get_band(layout, band);

  if (toggled->track == EMBER_NONE)
    self->folds.is_open[toggled->group] = !toggled->is_open;
  else
    self->folds.shows_all_lanes[timeline->series.tracks[toggled->track].series -
                                timeline->snapshot->profile->series] = !toggled->is_open;
}

void
ember_series_cursor_cycle_groups(EmberSeriesCursor *self, const EmberTimelineLayout *layout)
{
  for (guint32 i = 0; i < layout->n_bands; i++) {
    const EmberSeriesBand *band = ember_series_layout_get_band(layout, i);

    if (band->track == EMBER_NONE && !band->is_open) {
      ember_series_cursor_toggle_band(self, layout, i);
      return;
    }
  }
  memset(self->folds.is_open, 0, sizeof self->folds.is_open);
}

gboolean
ember_series_cursor_fit(EmberSeriesCursor *self, const EmberTimelineLayout *layout, gint64 time)
{
  if (!self->has_item)
    return FALSE;

  const guint32 band = ember_series_layout_find_track(layout, self->item.track);

  if (band == layout->n_bands)
    self->has_item = FALSE;
  else if (self->item.lane >= ember_series_layout_get_band(layout, band)->n_lanes)
    self->item =
        ember_series_tracks_find_nearest(&layout->timeline->series, self->item.track, 0, time);
  else
    return FALSE;
  return TRUE;
}
