#include "ember-time-window.h"

#define LEAST_LENGTH 1000.0
/* Shares of the window's length. */
#define MARGIN 0.05
#define REVEALED_SHARE 0.5
#define READABLE_SHARE (1.0 / 32)

/* Far from the start, a double cannot hold single nanoseconds. */
static double
get_least_length(double end)
{
  return MAX(LEAST_LENGTH, end * 1e-13);
}

EmberTimeWindow
ember_time_window_whole(gint64 start, gint64 end)
{
  return (EmberTimeWindow){ (double) start,
                            MAX((double) end, (double) start + get_least_length((double) end)) };
}

EmberTimeWindow
ember_time_window_confine(EmberTimeWindow self, EmberTimeWindow whole)
{
  const double length = MIN(MAX(ember_time_window_get_length(self), get_least_length(whole.to)),
                            ember_time_window_get_length(whole));
  const double from = MAX(MIN((self.from + self.to - length) / 2, whole.to - length), whole.from);

  return (EmberTimeWindow){ from, from + length };
}

EmberTimeWindow
ember_time_window_zoom(EmberTimeWindow self, EmberTimeWindow whole, double factor, double anchor)
{
  const double before = ember_time_window_get_length(self);
  const double after = MAX(before * factor, get_least_length(whole.to));
  const double from = self.from + anchor * (before - after);

  return ember_time_window_confine((EmberTimeWindow){ from, from + after }, whole);
}

EmberTimeWindow
ember_time_window_pan(EmberTimeWindow self, double pages)
{
  const double way = pages * ember_time_window_get_length(self);

  return (EmberTimeWindow){ self.from + way, self.to + way };
}

EmberTimeWindow
ember_time_window_around(gint64 start, gint64 end)
{
  const double margin = MARGIN * (double) (end - start);

  return (EmberTimeWindow){ (double) start - margin, (double) end + margin };
}

EmberTimeWindow
ember_time_window_reveal(EmberTimeWindow self, gint64 start, gint64 end, gboolean enlarge)
{
  const double wanted = (double) (end - start);
  const double middle = ((double) start + (double) end) / 2;
  double length = ember_time_window_get_length(self);

  if (enlarge && (wanted > length || wanted < length * READABLE_SHARE))
    length = wanted / REVEALED_SHARE;
  else if ((double) end > self.from && (double) start < self.to)
    return self;

  /* A short stretch goes to the middle. A long one is entered from its nearer end. */
  const double slack = MAX(wanted - length * REVEALED_SHARE, 0) / 2;
  const double center = CLAMP((self.from + self.to) / 2, middle - slack, middle + slack);

  return (EmberTimeWindow){ center - length / 2, center + length / 2 };
}
