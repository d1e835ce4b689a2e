/* A time window is the stretch of a timeline that is in view. It is a plain value, and this is all
 * the arithmetic of zooming and panning it. Times are the timeline's nanoseconds. */
#pragma once

#include <glib.h>

typedef struct {
  double from;
  double to;
} EmberTimeWindow;

static inline double
ember_time_window_get_length(EmberTimeWindow self)
{
  return self.to - self.from;
}

/* The window that shows all of a timeline. No window is shorter than a microsecond. */
EmberTimeWindow ember_time_window_whole(gint64 start, gint64 end);

/* The nearest window to @self that lies within @whole and is not too short. */
EmberTimeWindow ember_time_window_confine(EmberTimeWindow self, EmberTimeWindow whole);

/* Multiplies the length by @factor. The time at @anchor, from 0 at the left edge to 1 at the right,
 * stays where it is, unless the result has to be confined. */
EmberTimeWindow ember_time_window_zoom(EmberTimeWindow self, EmberTimeWindow whole, double factor,
                                       double anchor);

/* These three leave the confining to the caller. */

/* Moves by @pages of its own length. */
EmberTimeWindow ember_time_window_pan(EmberTimeWindow self, double pages);
/* Shows @start to @end with a small margin on each side. */
EmberTimeWindow ember_time_window_around(gint64 start, gint64 end);
/* Moves so that some of @start to @end is in view, if none is. With @enlarge it also zooms, if that
 * stretch would not fit or would be too narrow to read. */
EmberTimeWindow ember_time_window_reveal(EmberTimeWindow self, gint64 start, gint64 end,
                                         gboolean enlarge);
