/* What a timeline chart draws over its painted tracks: the arrows that collapse them, the time
 * range, and the outline of a slice. These change often, so they stay out of the cached texture. */
#pragma once

#include "ember-series-layout.h"

#include <gtk/gtk.h>

/* Where @slice is, clipped to just beyond the viewport, and widened if it is too thin to mark. */
graphene_rect_t ember_timeline_get_slice_bounds(const EmberTimelineLayout *layout,
                                                const EmberChartViewport *viewport,
                                                const EmberSlice *slice);

/* Outlines @slice with a line of @width, unless its row is collapsed. */
void ember_timeline_mark_slice(GtkSnapshot *snapshot, const EmberTimelineLayout *layout,
                               const EmberChartViewport *viewport, const EmberSlice *slice,
                               float width);
/* The same for a mark or a counter's value, whose lane must be on show. */
void ember_timeline_mark_item(GtkSnapshot *snapshot, const EmberTimelineLayout *layout,
                              const EmberChartViewport *viewport, const EmberSeriesItem *item,
                              float width);
/* @folds has an EmberTrackFold for each part. */
void ember_timeline_mark_tracks(GtkSnapshot *snapshot, const EmberTimelineLayout *layout,
                                const EmberChartViewport *viewport, const guint8 *folds);
/* Draws the edges of a time range, and fades what lies outside it. */
void ember_timeline_mark_range(GtkSnapshot *snapshot, const EmberTimelineLayout *layout,
                               const EmberChartViewport *viewport, gint64 from, gint64 to);
