#include "ember-state-band.h"

typedef struct _EmberStateStretch {
  gint64 start;
  gint64 end;
  EmberThreadState state;
  EmberStateTimes before; /* the sum of all earlier stretches */
} Stretch;

void
ember_state_band_append(EmberStateBand *self, gint64 start, gint64 end, EmberThreadState state)
{
  Stretch added = { start, end, state };

  if (self->length > 0) {
    Stretch *last = &self->stretches[self->length - 1];

    added.start = MAX(start, last->end);
    added.end = MAX(end, added.start);
    if (last->state == state && last->end == added.start) {
      last->end = added.end;
      return;
    }
    added.before = last->before;
    added.before.in[last->state] += last->end - last->start;
  }
  EMBER_RESERVE(self->stretches, self->length, self->capacity);
  self->stretches[self->length++] = added;
}

void
ember_state_band_clear(EmberStateBand *self)
{
  g_free(self->stretches);
  *self = (EmberStateBand){ 0 };
}

static EmberStateTimes
measure_until(const EmberStateBand *self, gint64 time)
{
  guint32 low = 0;
  guint32 high = self->length;

  while (low < high) {
    const guint32 middle = low + (high - low) / 2;

    if (self->stretches[middle].start < time)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == 0)
    return (EmberStateTimes){ 0 };

  const Stretch *last = &self->stretches[low - 1];
  EmberStateTimes times = last->before;

  times.in[last->state] += MIN(time, last->end) - last->start;
  return times;
}

EmberStateTimes
ember_state_band_measure(const EmberStateBand *self, gint64 from, gint64 to)
{
  const EmberStateTimes before = measure_until(self, from);
  EmberStateTimes times = measure_until(self, to);

  for (gsize state = 0; state < G_N_ELEMENTS(times.in); state++)
    times.in[state] -= before.in[state];
  return times;
}
