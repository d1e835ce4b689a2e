/* The marks and counters of an EmberTimelineChart: pointing at them, the cursor among them, and
 * folding their tracks. The chart has one cursor, which is on a slice or on one of these items. */
#pragma once

#include "ember-series-layout.h"
#include "ember-timeline-chart.h"

/* The item under the pointer, and the one with the cursor; NULL for none. A change of either emits
 * "pointed". */
const EmberSeriesItem *ember_timeline_chart_get_pointed_item(EmberTimelineChart *self);
const EmberSeriesItem *ember_timeline_chart_get_cursor_item(EmberTimelineChart *self);

/* For a point with EMBER_HIT_SERIES. It folds a track or picks an item. A mark that lasts becomes
 * the time range, and a second press zooms to it. */
void ember_timeline_chart_click_series(EmberTimelineChart *self, int n_presses, double x, double y);
/* Shows all lanes of the track with the cursor, or only the first few. */
void ember_timeline_chart_toggle_lanes(EmberTimelineChart *self);
/* Goes round from the main tracks to all of them, and to none. FALSE if there are none. */
gboolean ember_timeline_chart_cycle_series(EmberTimelineChart *self);
