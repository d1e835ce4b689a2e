/* Where marks and counters lie: in bands above a timeline's threads. Their tracks are in two
 * groups, the main ones and the rest, each below a heading that folds it. A track has a line for
 * its name, and then its lanes. */
#pragma once

#include "ember-timeline-layout.h"

typedef enum {
  EMBER_SERIES_MAIN,
  EMBER_SERIES_REST,
  EMBER_N_SERIES_GROUPS,
} EmberSeriesGroup;

/* What the user has opened. */
typedef struct {
  gboolean is_open[EMBER_N_SERIES_GROUPS];
  guint8 *shows_all_lanes; /* by the profile's series; may be NULL */
} EmberSeriesFolds;

typedef struct {
  EmberSeriesGroup group;
  guint32 track;   /* EMBER_NONE for the heading */
  guint32 n_lanes; /* those on show */
  gboolean can_fold;
  gboolean is_open;
} EmberSeriesBand;

/* An array of EmberSeriesBand, from the top. */
GArray *ember_series_bands_new(const EmberTimeline *timeline, const EmberSeriesFolds *folds);
/* Puts @bands, which may be NULL, above the threads of a layout that has none yet. */
void ember_timeline_layout_set_bands(EmberTimelineLayout *self, GArray *bands);

static inline const EmberSeriesBand *
ember_series_layout_get_band(const EmberTimelineLayout *self, guint32 band)
{
  return &g_array_index(self->bands, EmberSeriesBand, band);
}

/* The band at @y of the viewport, and that of @track; n_bands if there is none. */
guint32 ember_series_layout_find_band(const EmberTimelineLayout *self,
                                      const EmberChartViewport *viewport, double y);
guint32 ember_series_layout_find_track(const EmberTimelineLayout *self, guint32 track);

/* These two are in the viewport. */
gint64 ember_series_layout_get_band_y(const EmberTimelineLayout *self,
                                      const EmberChartViewport *viewport, guint32 band);
gint64 ember_series_layout_get_lane_y(const EmberTimelineLayout *self,
                                      const EmberChartViewport *viewport, guint32 band,
                                      guint32 lane);
int ember_series_layout_get_lane_height(const EmberTimelineLayout *self, guint32 track);

/* The item that stands for the pixels from @x up to @end; FALSE if there is none. */
gboolean ember_series_layout_find_item(const EmberTimelineLayout *self,
                                       const EmberChartViewport *viewport, guint32 track,
                                       guint32 lane, int x, int end, EmberSeriesItem *item);
/* For a point where ember_timeline_layout_hit() finds EMBER_HIT_SERIES. The first gives the item
 * there or just beside it. The second gives the band that a click there folds, or EMBER_NONE. */
gboolean ember_series_layout_hit_item(const EmberTimelineLayout *self,
                                      const EmberChartViewport *viewport, double x, double y,
                                      EmberSeriesItem *item);
guint32 ember_series_layout_hit_fold(const EmberTimelineLayout *self,
                                     const EmberChartViewport *viewport, double y);

/* Changes @item to its neighbour on show, of which one near @time is preferred; FALSE if there is
 * none. From a track of EMBER_NONE, the lane above is the last. */
gboolean ember_series_layout_move(const EmberTimelineLayout *self, EmberSeriesItem *item,
                                  EmberSliceDirection direction, gint64 time);
