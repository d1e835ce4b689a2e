/* The marks and counters of a trace: instants, async spans and counter events. Each process has a
 * series for each category. Until ember_trace_threads_finish(), its owner is its pid. */
#pragma once

#include "ember-series-builder.h"
#include "ember-trace-event.h"

/* Whether @category is that of performance.mark(), performance.measure() or console.time(). */
gboolean ember_trace_is_user_timing(EmberText category);

/* These find or add a series. @pid is empty for one of the whole trace. */
guint32 ember_trace_add_marks(EmberBuilder *builder, EmberText pid, EmberText category);
guint32 ember_trace_add_counter(EmberBuilder *builder, EmberText pid, EmberText name,
                                const char *unit);

/* Adds nothing unless @number is one. */
void ember_trace_add_value(EmberBuilder *builder, guint32 counter, gint64 time, EmberText number);
void ember_trace_add_instant(EmberBuilder *builder, EmberText pid, EmberText category,
                             const EmberMarkText *mark);

/* An event with a phase of Trace Event JSON. */
typedef struct {
  char phase;
  EmberText pid;
  EmberText category;
  EmberText id; /* these three and the category tell async spans apart */
  EmberText scope;
  gboolean is_global; /* else the id holds within its process */
  EmberMarkText mark; /* a counter's values are its details */
} EmberTraceMoment;

/* Adds nothing unless the phase is that of an instant, a counter or half of an async span. */
void ember_trace_add_moment(EmberBuilder *builder, EmberAsyncSpans *async_spans,
                            const EmberTraceMoment *moment);
/* The same for @event, which was parsed from @value. @details is scratch. */
void ember_trace_read_moment(EmberBuilder *builder, EmberAsyncSpans *async_spans,
                             const EmberTraceEvent *event, const EmberJsonValue *value,
                             GString *details);
