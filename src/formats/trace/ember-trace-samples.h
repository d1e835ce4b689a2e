/* The sampled profiles inside a trace: V8's, whole or in chunks, and samples that point into the
 * trace's "stackFrames". Each becomes a part of its own, apart from its thread's spans. */
#pragma once

#include "ember-trace-threads.h"

typedef struct _EmberTraceSamples EmberTraceSamples;

EmberTraceSamples *ember_trace_samples_new(EmberReader *reader);
void ember_trace_samples_free(EmberTraceSamples *self);

/* Takes in @event, parsed from @value, if it belongs to a V8 profile; else returns FALSE. */
gboolean ember_trace_samples_read_v8(EmberTraceSamples *self, const EmberTraceEvent *event,
                                     const EmberJsonValue *value);
/* Takes in an event, or an element of "samples", if it has an "sf". */
void ember_trace_samples_read_sample(EmberTraceSamples *self, const EmberTraceEvent *event,
                                     const EmberJsonValue *value);
/* Takes in a member of "stackFrames". */
void ember_trace_samples_read_frame(EmberTraceSamples *self, const EmberJsonValue *frame);

gboolean ember_trace_samples_is_empty(const EmberTraceSamples *self);
/* Adds the parts. Returns whether there were any. */
gboolean ember_trace_samples_finish(EmberTraceSamples *self, EmberTraceThreads *threads);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberTraceSamples, ember_trace_samples_free)
