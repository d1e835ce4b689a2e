/* The chart's state, for ember-timeline-chart.c and ember-timeline-series.c. */
#pragma once

#include "ember-labels.h"
#include "ember-timeline-series.h"

struct _EmberTimelineChart {
  GtkWidget parent_instance;

  EmberTimelineLayout *layout; /* NULL without a timeline */
  guint8 *collapsed;           /* by part */
  EmberSeriesFolds folds;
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
  EmberSeriesItem cursor_item;
  gboolean has_cursor_item;
  EmberSeriesItem pointed_item;
  gboolean has_pointed_item;
  double pointer_x; /* below 0 while it is outside */
  double pointer_y;
  gint64 range_from;
  gint64 range_to;
  gboolean range_is_dragged;
};

void ember_timeline_chart_lay_out(EmberTimelineChart *self, const EmberTimeline *timeline);
/* Brings a stretch of time into view; with @enlarge also to a readable width. */
void ember_timeline_chart_reveal_times(EmberTimelineChart *self, gint64 start, gint64 end,
                                       gboolean enlarge);

/* Finds the item under the pointer, where there is @hit. Returns whether that is another. */
gboolean ember_timeline_chart_point_at_item(EmberTimelineChart *self, EmberTimelineHit hit);
/* Moves the cursor to a neighbour of its item, or up from the threads. FALSE if there is none. */
gboolean ember_timeline_chart_move_to_item(EmberTimelineChart *self, EmberSliceDirection direction);
