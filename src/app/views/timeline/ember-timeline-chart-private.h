/* What the two files of EmberTimelineChart share: ember-timeline-chart.c lays it out and draws it,
 * and ember-timeline-cursor.c has its pointer, its cursor and its range. */
#pragma once

#include "ember-labels.h"
#include "ember-series-cursor.h"
#include "ember-timeline-chart.h"

struct _EmberTimelineChart {
  GtkWidget parent_instance;

  EmberTimelineLayout *layout; /* NULL without a timeline */
  guint8 *folds;               /* EmberTrackFold, by part */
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
  EmberSeriesCursor series;
  double pointer_x; /* below 0 while it is outside */
  double pointer_y;
  gint64 range_from;
  gint64 range_to;
  gboolean range_is_dragged;
};

/* Makes the layout anew, for @timeline and the present folds. */
void ember_timeline_chart_lay_out(EmberTimelineChart *self, const EmberTimeline *timeline);
/* Finds what is under the pointer again. */
void ember_timeline_chart_update_pointed(EmberTimelineChart *self);
