/* The stack samples of a Perfetto trace. Their frames are named at the end, as a trace that was
 * symbolized afterwards has the names there. */
#pragma once

#include "ember-perfetto-sequence.h"
#include "ember-perfetto-tracks.h"

typedef struct _EmberPerfettoSamples EmberPerfettoSamples;

EmberPerfettoSamples *ember_perfetto_samples_new(EmberReader *reader);
void ember_perfetto_samples_free(EmberPerfettoSamples *self);

/* Adds a sample whose stack is the interned @callstack. */
void ember_perfetto_samples_add(EmberPerfettoSamples *self, const EmberPerfettoSequence *sequence,
                                EmberPerfettoThread thread, gint64 time, guint64 callstack);
/* These take in a PerfSample, a StackSample and a ModuleSymbols. */
void ember_perfetto_samples_read_perf(EmberPerfettoSamples *self,
                                      const EmberPerfettoSequence *sequence, gint64 time,
                                      EmberText sample);
void ember_perfetto_samples_read_generic(EmberPerfettoSamples *self,
                                         const EmberPerfettoSequence *sequence, gint64 time,
                                         EmberText sample);
void ember_perfetto_samples_read_symbols(EmberPerfettoSamples *self, EmberText module);

gboolean ember_perfetto_samples_is_empty(const EmberPerfettoSamples *self);
/* Adds a part for each thread that was sampled. */
void ember_perfetto_samples_finish(EmberPerfettoSamples *self, EmberTraceThreads *threads,
                                   gboolean start_inactive);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPerfettoSamples, ember_perfetto_samples_free)
