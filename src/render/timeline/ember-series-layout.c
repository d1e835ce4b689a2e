#include "ember-series-layout.h"

#include <math.h>

#define FOLDED_LANES 3U
#define TRACK_GAP 3
#define AIM_PIXELS 3

GArray *
ember_series_bands_new(const EmberTimeline *timeline, const EmberSeriesFolds *folds)
{
  const EmberSeriesTracks *all = &timeline->series;
  const guint32 bounds[] = { 0, all->n_main, all->n_tracks };
  GArray *bands = g_array_new(FALSE, FALSE, sizeof(EmberSeriesBand));

  for (EmberSeriesGroup group = 0; group < EMBER_N_SERIES_GROUPS; group++) {
    const EmberSeriesBand heading = { group, EMBER_NONE, 0, TRUE, folds->is_open[group] };

    if (bounds[group] < bounds[group + 1])
      g_array_append_val(bands, heading);
    for (guint32 i = bounds[group]; heading.is_open && i < bounds[group + 1]; i++) {
      const EmberSeriesTrack *track = &all->tracks[i];
      const gboolean is_open =
          folds->shows_all_lanes != NULL &&
          folds->shows_all_lanes[track->series - timeline->snapshot->profile->series];
      const EmberSeriesBand band = { group, i,
                                     is_open ? track->n_lanes : MIN(track->n_lanes, FOLDED_LANES),
                                     track->n_lanes > FOLDED_LANES, is_open };

      g_array_append_val(bands, band);
    }
  }
  return bands;
}

int
ember_series_layout_get_lane_height(const EmberTimelineLayout *self, guint32 track)
{
  return self->timeline->series.tracks[track].series->kind == EMBER_SERIES_COUNTER
             ? self->row_height * 3 / 2
             : self->row_height;
}

static gint64
measure_band(const EmberTimelineLayout *self, const EmberSeriesBand *band)
{
  if (band->track == EMBER_NONE)
    return self->header_height;
  return self->row_height +
         (gint64) band->n_lanes * ember_series_layout_get_lane_height(self, band->track) +
         TRACK_GAP;
}

void
ember_timeline_layout_set_bands(EmberTimelineLayout *self, GArray *bands)
{
  if (bands == NULL)
    return;
  self->bands = g_array_ref(bands);
  self->n_bands = bands->len;
  self->band_tops = g_new0(gint64, bands->len + 1);
  for (guint32 i = 0; i < bands->len; i++)
    self->band_tops[i + 1] =
        self->band_tops[i] + measure_band(self, ember_series_layout_get_band(self, i));
  for (guint32 i = 0; i <= self->timeline->n_tracks; i++)
    self->tops[i] += self->band_tops[bands->len];
}

guint32
ember_series_layout_find_band(const EmberTimelineLayout *self, const EmberChartViewport *viewport,
                              double y)
{
  return ember_find_top(self->band_tops, self->n_bands,
                        (gint64) y - self->header_height + viewport->scroll);
}

guint32
ember_series_layout_find_track(const EmberTimelineLayout *self, guint32 track)
{
  guint32 band = 0;

  while (band < self->n_bands && ember_series_layout_get_band(self, band)->track != track)
    band++;
  return band;
}

gint64
ember_series_layout_get_band_y(const EmberTimelineLayout *self, const EmberChartViewport *viewport,
                               guint32 band)
{
  return self->header_height + self->band_tops[band] - viewport->scroll;
}

gint64
ember_series_layout_get_lane_y(const EmberTimelineLayout *self, const EmberChartViewport *viewport,
                               guint32 band, guint32 lane)
{
  return ember_series_layout_get_band_y(self, viewport, band) +
         ((gint64) lane + 1) * self->row_height;
}

gboolean
ember_series_layout_find_item(const EmberTimelineLayout *self, const EmberChartViewport *viewport,
                              guint32 track, guint32 lane, int x, int end, EmberSeriesItem *item)
{
  const gint64 from = (gint64) floor(ember_chart_viewport_get_time(viewport, x));
  const gint64 to = (gint64) floor(ember_chart_viewport_get_time(viewport, end));

  return ember_series_tracks_find(&self->timeline->series, track, lane, from,
                                  MAX(to, from + 1) + (end >= viewport->width), item);
}

gboolean
ember_series_layout_hit_item(const EmberTimelineLayout *self, const EmberChartViewport *viewport,
                             double x, double y, EmberSeriesItem *item)
{
  const guint32 index = ember_series_layout_find_band(self, viewport, y);
  const EmberSeriesBand *band = ember_series_layout_get_band(self, index);
  const gint64 below = (gint64) y - ember_series_layout_get_lane_y(self, viewport, index, 0);

  if (band->track == EMBER_NONE || below < 0)
    return FALSE;

  const guint32 lane = below / ember_series_layout_get_lane_height(self, band->track);

  for (int reach = 0; reach <= AIM_PIXELS && lane < band->n_lanes; reach++) {
    if (ember_series_layout_find_item(self, viewport, band->track, lane, (int) x - reach,
                                      (int) x + 1 + reach, item))
      return TRUE;
  }
  return FALSE;
}

guint32
ember_series_layout_hit_fold(const EmberTimelineLayout *self, const EmberChartViewport *viewport,
                             double y)
{
  const guint32 index = ember_series_layout_find_band(self, viewport, y);
  const EmberSeriesBand *band = ember_series_layout_get_band(self, index);

  return band->can_fold && (band->track == EMBER_NONE ||
                            (gint64) y < ember_series_layout_get_lane_y(self, viewport, index, 0))
             ? index
             : EMBER_NONE;
}

gboolean
ember_series_layout_move(const EmberTimelineLayout *self, EmberSeriesItem *item,
                         EmberSliceDirection direction, gint64 time)
{
  const EmberSeriesTracks *all = &self->timeline->series;
  const int step = direction == EMBER_SLICE_AFTER || direction == EMBER_SLICE_BELOW ? 1 : -1;

  if (direction == EMBER_SLICE_BEFORE || direction == EMBER_SLICE_AFTER)
    return ember_series_tracks_get(all, item->track, item->lane, item->position + step, item);

  /* Going up from 0, these wrap round to what is out of range. */
  guint32 index =
      item->track != EMBER_NONE ? ember_series_layout_find_track(self, item->track) : self->n_bands;
  guint32 lane = item->lane + step;

  while (index == self->n_bands || lane >= ember_series_layout_get_band(self, index)->n_lanes) {
    index += step;
    if (index >= self->n_bands)
      return FALSE;
    lane = step > 0 ? 0 : ember_series_layout_get_band(self, index)->n_lanes - 1;
  }
  *item = ember_series_tracks_find_nearest(all, ember_series_layout_get_band(self, index)->track,
                                           lane, time);
  return TRUE;
}
