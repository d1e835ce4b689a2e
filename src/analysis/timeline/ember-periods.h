/* How long each sample of a profile lasted. Most samples are instants, so this is a guess from the
 * rate of sampling. Times are nanoseconds from the profile's start. */
#pragma once

#include "ember-snapshot.h"

/* Far beyond any run, and low enough for sums of two times. */
#define EMBER_MAX_TIME (G_MAXINT64 / 4)

/* A time on the profile's own clock, counted from the profile's start. */
static inline gint64
ember_profile_get_elapsed(const EmberProfile *profile, gint64 time)
{
  return time <= profile->start_time
             ? 0
             : (gint64) MIN((guint64) time - (guint64) profile->start_time, EMBER_MAX_TIME);
}

typedef struct {
  /* Private. */
  const EmberQuery *query;
  gint64 interval; /* 0 if the costs tell the time */
} EmberPeriods;

/* Blocks. It borrows @query, which has no time range. @length is that of the time on show. */
EmberPeriods ember_periods_new(const EmberQuery *query, gint64 length);

/* Returns FALSE for a sample of another event. */
gboolean ember_periods_measure(const EmberPeriods *self, const EmberRows *samples, guint32 row,
                               gint64 *start, gint64 *end);
