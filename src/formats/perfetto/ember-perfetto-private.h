/* What the files of the Perfetto reader share: its state, and the packet that is being read. */
#pragma once

#include "ember-perfetto-clocks.h"
#include "ember-perfetto-samples.h"
#include "ember-trace-samples.h"
#include "ember-trace-series.h"

typedef struct {
  EmberReader *reader;
  EmberTraceThreads *threads;
  EmberPerfettoClocks *clocks;
  EmberPerfettoTracks *tracks;
  EmberPerfettoSamples *samples;
  EmberTraceSamples *v8_samples;
  EmberAsyncSpans *async_spans;
  EmberJson *json;
  GString *text;    /* scratch */
  GString *details; /* scratch; NULL if times are not kept */
  GHashTable *sequences;
  GHashTable *pids; /* by tid, as far as atrace has told them */
  guint32 n_generations;
  gboolean has_heap_profile;

  EmberPerfettoSequence *sequence;
  EmberPerfettoTime time;
} EmberPerfetto;

/* The thread that writes the packet's sequence. */
EmberPerfettoThread ember_perfetto_get_writer(EmberPerfetto *self);

/* These take in a TrackEvent and an FtraceEventBundle. */
void ember_perfetto_read_event(EmberPerfetto *self, EmberText message);
void ember_perfetto_read_atrace(EmberPerfetto *self, EmberText bundle);
