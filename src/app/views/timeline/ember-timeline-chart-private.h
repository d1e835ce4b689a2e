/* What the chart's state, its drawing and its input share. */
#pragma once

#include "ember-labels.h"
#include "ember-timeline-chart.h"

typedef struct {
  double from;
  double to;
} EmberTimes;

typedef enum {
  EMBER_DRAG_NONE,
  EMBER_DRAG_RANGE,
  EMBER_DRAG_PAN,
} EmberChartDrag;

struct _EmberTimelineChart {
  GtkWidget parent_instance;

  EmberTimelineLayout *layout; /* NULL without a timeline */
  guint8 *collapsed;           /* by part */
  EmberTimelineStyle style;
  EmberColor *colors;
  EmberLabels *labels;
  guint font_serial;
  GdkTexture *picture; /* of the scene; NULL when that has changed */

  GtkAdjustment *times;
  GtkAdjustment *scroll;
  AdwAnimation *glide;
  EmberTimes glide_start;
  EmberTimes goal; /* the times on show once the glide has ended */

  EmberSlice cursor;
  gboolean has_cursor;
  gint64 cursor_time; /* kept while the cursor moves up and down */
  EmberSlice pointed;
  gboolean has_pointed;
  double pointer_x; /* below 0 while it is outside */
  double pointer_y;
  gint64 range_from;
  gint64 range_to;

  EmberChartDrag drag;
  double drag_x;
  gint64 drag_anchor; /* the end of the range that stays */
  EmberTimes drag_times;
  double drag_scroll;
};

EmberChartViewport ember_timeline_chart_get_viewport(EmberTimelineChart *self);
/* Where @slice is, clipped to just beyond the widget. FALSE if its row is collapsed. */
gboolean ember_timeline_chart_get_bounds(EmberTimelineChart *self, const EmberSlice *slice,
                                         graphene_rect_t *bounds);
/* Looks again at what is under the pointer. */
void ember_timeline_chart_update_pointed(EmberTimelineChart *self);

void ember_timeline_chart_snapshot(GtkWidget *widget, GtkSnapshot *snapshot);
void ember_timeline_chart_add_controllers(EmberTimelineChart *self);
