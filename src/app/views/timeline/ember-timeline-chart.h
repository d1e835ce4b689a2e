/* The flame chart of the Timeline view: it draws a timeline, and lets the pointer and the keyboard
 * zoom, pan, pick a slice and drag out a range. It knows nothing of the document.
 *
 * Signals:
 *   picked ()                      the user moved the cursor to a slice
 *   pointed ()                     the slice under the pointer changed
 *   range-changed (gboolean done)  by the user; not done while it is being dragged
 *   menu (double x, double y)      for the slice under the cursor */
#pragma once

#include "ember-timeline-painter.h"

#include <adwaita.h>

#define EMBER_TYPE_TIMELINE_CHART (ember_timeline_chart_get_type())
G_DECLARE_FINAL_TYPE(EmberTimelineChart, ember_timeline_chart, EMBER, TIMELINE_CHART, GtkWidget)

/* NULL for none. With @keep_place the zoom and the collapsed tracks stay. */
void ember_timeline_chart_set_timeline(EmberTimelineChart *self, const EmberTimeline *timeline,
                                       gboolean keep_place);
const EmberTimeline *ember_timeline_chart_get_timeline(EmberTimelineChart *self);

typedef struct {
  EmberColorBy color_by;
  guint32 selected;
  GBytes *matches; /* may be NULL */
  const char *(*get_name)(gpointer user_data, guint32 function);
  gpointer user_data;
} EmberTimelineStyle;

/* Its ids are those of the timeline's profile, so it comes after each new timeline. */
void ember_timeline_chart_set_style(EmberTimelineChart *self, const EmberTimelineStyle *style);
/* What is on screen; it lasts until the chart next changes. There must be a timeline. */
EmberTimelinePainter ember_timeline_chart_get_painter(EmberTimelineChart *self);

/* The times on show are the page of the first; the second scrolls the tracks. */
GtkAdjustment *ember_timeline_chart_get_times(EmberTimelineChart *self);
GtkAdjustment *ember_timeline_chart_get_scroll(EmberTimelineChart *self);

/* These glide there, and keep within the timeline and above a microsecond. */
void ember_timeline_chart_show_times(EmberTimelineChart *self, double from, double to);
void ember_timeline_chart_show_all(EmberTimelineChart *self);
/* Multiplies the time on show by @factor, around the point @anchor of the width from 0 to 1. */
void ember_timeline_chart_zoom(EmberTimelineChart *self, double factor, double anchor);
/* The same around the cursor while that is in view, else around the pointer or the middle. */
void ember_timeline_chart_zoom_at_cursor(EmberTimelineChart *self, double factor);
/* Moves by @pages of the width. */
void ember_timeline_chart_pan(EmberTimelineChart *self, double pages);
/* The same as show_times(), but at once: for what follows a hand. */
void ember_timeline_chart_jump(EmberTimelineChart *self, double from, double to);

/* The slice that was last picked, and the one under the pointer; NULL for none. */
const EmberSlice *ember_timeline_chart_get_cursor(EmberTimelineChart *self);
const EmberSlice *ember_timeline_chart_get_pointed(EmberTimelineChart *self);
/* Puts the cursor on @slice and brings it into view; with @enlarge also to a readable width. */
void ember_timeline_chart_pick(EmberTimelineChart *self, const EmberSlice *slice, gboolean enlarge);
void ember_timeline_chart_zoom_to_cursor(EmberTimelineChart *self);

/* An empty range is none. Setting it emits no signal. */
gboolean ember_timeline_chart_get_range(EmberTimelineChart *self, gint64 *from, gint64 *to);
void ember_timeline_chart_set_range(EmberTimelineChart *self, gint64 from, gint64 to);

/* A collapsed track shows its outermost row alone. @track may be EMBER_NONE for all of them. */
void ember_timeline_chart_set_collapsed(EmberTimelineChart *self, guint32 track,
                                        gboolean collapsed);
gboolean ember_timeline_chart_is_collapsed(EmberTimelineChart *self, guint32 track);
