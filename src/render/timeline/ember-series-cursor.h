/* Where the user is among a timeline's marks and counters: which tracks are folded, the item with
 * the cursor and the one under the pointer. A plain value; a zeroed one has nothing in it. */
#pragma once

#include "ember-series-layout.h"

typedef struct {
  EmberSeriesFolds folds;
  EmberSeriesItem item;
  gboolean has_item;
  EmberSeriesItem pointed;
  gboolean has_pointed;
} EmberSeriesCursor;

/* Starts afresh for @profile, with only the main tracks open. NULL frees what it holds. */
void ember_series_cursor_reset(EmberSeriesCursor *self, const EmberProfile *profile);

/* Notes the item under the pointer, or NULL for none. Returns whether that is another. */
gboolean ember_series_cursor_point(EmberSeriesCursor *self, const EmberSeriesItem *item);
/* The neighbor of the cursor's item near @time; without an item, the first above the threads. */
gboolean ember_series_cursor_find_neighbor(const EmberSeriesCursor *self,
                                           const EmberTimelineLayout *layout,
                                           EmberSliceDirection direction, gint64 time,
                                           EmberSeriesItem *neighbor);

/* These change the folds, so @layout has to be made again. */
void ember_series_cursor_toggle_band(EmberSeriesCursor *self, const EmberTimelineLayout *layout,
                                     guint32 band);
/* Opens the next closed group of tracks, or closes all if there is none. */
void ember_series_cursor_cycle_groups(EmberSeriesCursor *self, const EmberTimelineLayout *layout);

/* After folding: if @layout hides the cursor's item, moves to the one nearest to @time in its
 * track, or drops it with the track. Returns whether it did either. */
gboolean ember_series_cursor_fit(EmberSeriesCursor *self, const EmberTimelineLayout *layout,
                                 gint64 time);
