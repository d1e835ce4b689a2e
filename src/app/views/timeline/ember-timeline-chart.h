/* EmberTimelineChart draws a timeline, and owns what is marked on it: the slice under the pointer,
 * the cursor and the time range. Its EmberTimeAxis has the zoom, and ember-timeline-input.h makes
 * it answer the user. It knows nothing of the document.
 *
 * Signals:
 *   picked ()                      the cursor moved to a slice
 *   pointed ()                     the slice under the pointer changed
 *   range-changed (gboolean done)  by the user; not done while it is being dragged
 *   menu (double x, double y)      for the slice under the cursor */
#pragma once

#include "ember-series-layout.h"
#include "ember-time-axis.h"
#include "ember-timeline-painter.h"

#include <adwaita.h>

#define EMBER_TYPE_TIMELINE_CHART (ember_timeline_chart_get_type())
G_DECLARE_FINAL_TYPE(EmberTimelineChart, ember_timeline_chart, EMBER, TIMELINE_CHART, GtkWidget)

/* NULL for none. With @keep_view the zoom, the scrolling and the collapsed tracks stay. */
void ember_timeline_chart_set_timeline(EmberTimelineChart *self, const EmberTimeline *timeline,
                                       gboolean keep_view);
const EmberTimeline *ember_timeline_chart_get_timeline(EmberTimelineChart *self);

typedef struct {
  EmberColorBy color_by;
  guint32 selected;
  GBytes *matches; /* may be NULL */
  const char *(*get_name)(gpointer user_data, guint32 function);
  gpointer user_data;
} EmberTimelineStyle;

/* Its ids are those of the timeline's profile, so set it again after each new timeline. */
void ember_timeline_chart_set_style(EmberTimelineChart *self, const EmberTimelineStyle *style);
/* What is on screen; it lasts until the chart next changes. There must be a timeline. */
EmberTimelinePainter ember_timeline_chart_get_painter(EmberTimelineChart *self);

EmberTimeAxis *ember_timeline_chart_get_axis(EmberTimelineChart *self);
/* It scrolls the tracks up and down. */
GtkAdjustment *ember_timeline_chart_get_scroll(EmberTimelineChart *self);
EmberChartViewport ember_timeline_chart_get_viewport(EmberTimelineChart *self);
/* As ember_timeline_layout_hit(); nothing is hit without a timeline. */
EmberTimelineHit ember_timeline_chart_hit(EmberTimelineChart *self, double x, double y,
                                          EmberSlice *slice);

/* Tells where the pointer is; an @x below 0 is outside. */
void ember_timeline_chart_hover(EmberTimelineChart *self, double x, double y);
/* The slice under the pointer, and the one that was last picked; NULL for none. */
const EmberSlice *ember_timeline_chart_get_pointed(EmberTimelineChart *self);
const EmberSlice *ember_timeline_chart_get_cursor(EmberTimelineChart *self);
/* The times of what the cursor is on, which may be a mark or a counter's value. FALSE for none. */
gboolean ember_timeline_chart_get_cursor_times(EmberTimelineChart *self, gint64 *start,
                                               gint64 *end);

/* Puts the cursor on @slice and brings it into view; with @enlarge also to a readable width. */
void ember_timeline_chart_pick(EmberTimelineChart *self, const EmberSlice *slice, gboolean enlarge);
/* The same for a click at @time, which the cursor keeps to when it moves up and down. */
void ember_timeline_chart_pick_at(EmberTimelineChart *self, const EmberSlice *slice, gint64 time);
/* Picks the cursor's neighbor, or without a cursor a slice in view. FALSE if there is none. */
gboolean ember_timeline_chart_move_cursor(EmberTimelineChart *self, EmberSliceDirection direction);
/* Emits "menu" at the cursor's slice, if there is one. */
void ember_timeline_chart_open_menu(EmberTimelineChart *self);

/* Makes the cursor's slice fill the width. */
void ember_timeline_chart_zoom_to_cursor(EmberTimelineChart *self);
/* Multiplies the time in view by @factor: around the cursor while that is in view, else around the
 * pointer, else around the middle. */
void ember_timeline_chart_zoom_at_cursor(EmberTimelineChart *self, double factor);

/* An empty range is none. Setting it emits no signal, and does nothing during a drag. */
gboolean ember_timeline_chart_get_range(EmberTimelineChart *self, gint64 *from, gint64 *to);
void ember_timeline_chart_set_range(EmberTimelineChart *self, gint64 from, gint64 to);
/* The user's change of the range, which emits "range-changed". The ends come in either order. */
void ember_timeline_chart_choose_range(EmberTimelineChart *self, gint64 one_end, gint64 other_end,
                                       gboolean done);

/* Tracks start with a share of the height, and one that hides rows counts as collapsed. Collapsing
 * leaves at most the outermost row. @track may be EMBER_NONE for all of them. */
void ember_timeline_chart_set_collapsed(EmberTimelineChart *self, guint32 track,
                                        gboolean collapsed);
gboolean ember_timeline_chart_is_collapsed(EmberTimelineChart *self, guint32 track);

/* The mark or counter value under the pointer, and the one with the cursor; NULL for none. The one
 * cursor is on a slice or on such an item. A change of either emits "pointed". */
const EmberSeriesItem *ember_timeline_chart_get_pointed_item(EmberTimelineChart *self);
const EmberSeriesItem *ember_timeline_chart_get_cursor_item(EmberTimelineChart *self);

/* For a point with EMBER_HIT_SERIES. It folds a track or picks an item. A mark that lasts becomes
 * the time range, and a second press zooms to it. */
void ember_timeline_chart_click_series(EmberTimelineChart *self, int n_presses, double x, double y);
/* Shows all lanes of the track with the cursor, or only the first few. */
void ember_timeline_chart_toggle_lanes(EmberTimelineChart *self);
/* Goes round from the main tracks to all of them, and to none. FALSE if there are none. */
gboolean ember_timeline_chart_cycle_series(EmberTimelineChart *self);
