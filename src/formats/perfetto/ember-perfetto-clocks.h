/* The clocks of a Perfetto trace. Snapshots say how they stand to each other, and every time is
 * brought to the clock of the first event, so that a trace with one clock is not converted. */
#pragma once

#include "ember-basics.h"

#define EMBER_CLOCK_MONOTONIC 3U
#define EMBER_CLOCK_BOOTTIME 6U

typedef struct _EmberPerfettoClocks EmberPerfettoClocks;

EmberPerfettoClocks *ember_perfetto_clocks_new(void);
void ember_perfetto_clocks_free(EmberPerfettoClocks *self);
gsize ember_perfetto_clocks_get_size(const EmberPerfettoClocks *self);

/* Takes in a ClockSnapshot. The clocks from 64 to 127 belong to the packet's @sequence. */
void ember_perfetto_clocks_read(EmberPerfettoClocks *self, guint32 sequence, EmberText snapshot);

/* A moment in ns, on a clock that all sequences share. */
typedef struct {
  guint32 clock;
  guint64 time;
} EmberPerfettoTime;

/* Reads a time on the clock @id. Each packet comes here once, as a clock may count in steps. */
EmberPerfettoTime ember_perfetto_clocks_advance(EmberPerfettoClocks *self, guint32 sequence,
                                                guint32 id, guint64 timestamp);
/* @time on the profile's clock. */
gint64 ember_perfetto_clocks_convert(EmberPerfettoClocks *self, EmberPerfettoTime time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPerfettoClocks, ember_perfetto_clocks_free)
