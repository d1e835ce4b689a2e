#include "ember-series.h"

static gint64
count_from(gint64 time, gint64 origin)
{
  return (gint64) CLAMP((__int128) time - origin, G_MININT64, EMBER_MARK_UNFINISHED - 1);
}

void
ember_series_restart_clock(EmberTimeSeries *self, gint64 origin)
{
  if (origin == EMBER_NO_TIME)
    return;
  for (guint32 i = 0; self->values != NULL && i < self->length; i++)
    self->values[i].time = count_from(self->values[i].time, origin);
  for (guint32 i = 0; self->marks != NULL && i < self->length; i++) {
    self->marks[i].start = count_from(self->marks[i].start, origin);
    if (self->marks[i].end != EMBER_MARK_UNFINISHED)
      self->marks[i].end = count_from(self->marks[i].end, origin);
  }
}

void
ember_series_clear(EmberTimeSeries *self)
{
  g_clear_pointer(&self->marks, g_free);
  g_clear_pointer(&self->values, g_free);
}
