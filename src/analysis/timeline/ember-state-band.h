/* When one thread was running, pre-empted or blocked. It answers for any stretch of time in
 * logarithmic time, so drawing does not visit every switch. */
#pragma once

#include "ember-thread-state.h"

/* Nanoseconds, by EmberThreadState. */
typedef struct {
  gint64 in[EMBER_THREAD_UNKNOWN];
} EmberStateTimes;

/* A zeroed band is empty. */
typedef struct {
  guint32 length;

  /* Private. */
  struct _EmberStateStretch *stretches;
  guint32 capacity;
} EmberStateBand;

/* Stretches come in the order of their starts. What overlaps the one before is left out. */
void ember_state_band_append(EmberStateBand *self, gint64 start, gint64 end,
                             EmberThreadState state);
void ember_state_band_clear(EmberStateBand *self);

EmberStateTimes ember_state_band_measure(const EmberStateBand *self, gint64 from, gint64 to);
