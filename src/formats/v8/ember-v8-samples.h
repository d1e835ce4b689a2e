/* Weighs the samples of a JavaScript profile, which are instants. Each lasts until the next,
 * or for the usual interval if the recording pauses after it. */
#pragma once

#include "ember-stack-builder.h"

/* The events, which are the builder's first two. */
enum {
  EMBER_V8_TIME,
  EMBER_V8_SAMPLES,
  EMBER_V8_N_EVENTS
};

typedef struct {
  gint64 time; /* ns */
  guint32 node;
  guint32 count;
} EmberV8Sample;

/* Both return their event, adding it if it is new. */
guint32 ember_v8_add_time_event(EmberBuilder *builder);
guint32 ember_v8_add_samples_event(EmberBuilder *builder);

/* Sorts an array of EmberV8Sample and adds it to @part. The last lasts until @end_time or, if that
 * is EMBER_NO_TIME, for the mean interval. */
void ember_v8_add_samples(EmberBuilder *builder, guint32 part, GArray *samples, gint64 end_time);

/* Sums of times that stop at a bound far beyond any real clock, so that differences fit. */
static inline gint64
ember_v8_add_time(gint64 time, gint64 delta)
{
  const gint64 bound = G_MAXINT64 / 2;

  time = CLAMP(time, -bound, bound) + CLAMP(delta, -bound, bound);
  return CLAMP(time, -bound, bound);
}
