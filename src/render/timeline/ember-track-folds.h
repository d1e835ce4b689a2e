/* How many rows each track of a timeline shows. Tracks share the height, so that all are in sight,
 * until the user opens or collapses one. */
#pragma once

#include "ember-timeline-layout.h"

typedef enum {
  EMBER_TRACK_FITTED,    /* its share of the height: its outermost rows, or none */
  EMBER_TRACK_COLLAPSED, /* at most its outermost row */
  EMBER_TRACK_OPEN,
} EmberTrackFold;

/* Sets the rows of @layout, which has its bands, for a viewport of @height. @folds has an
 * EmberTrackFold for each part. Opening a track takes no rows from the others. */
void ember_timeline_layout_fit(EmberTimelineLayout *layout, const guint8 *folds, int height);
/* Whether @track hides any rows or, if it has but one, was collapsed. */
gboolean ember_timeline_layout_is_folded(const EmberTimelineLayout *layout, const guint8 *folds,
                                         guint32 track);
