/* What the Trace Event and DFTracer readers share: an event's fields, its arguments as text, and
 * the threads that become parts. */
#pragma once

#include "ember-json.h"

/* Each is empty or NULL if the event lacks it. Numbers may have been written as strings. */
typedef struct {
  EmberText phase;
  EmberText name;
  EmberText category;
  EmberText pid;
  EmberText tid;
  const EmberJsonValue *time;
  const EmberJsonValue *duration;
  const EmberJsonValue *arguments;
} EmberTraceEvent;

EmberTraceEvent ember_trace_event_parse(const EmberJsonValue *value);

/* These append "name: value" lines for a span's tooltip, and cut what would be too long for it. */
void ember_trace_append_detail(GString *details, EmberText name, EmberText value);
void ember_trace_append_argument(GString *details, const EmberJsonValue *argument);

typedef struct _EmberTraceThreads EmberTraceThreads;

EmberTraceThreads *ember_trace_threads_new(EmberBuilder *builder);
void ember_trace_threads_free(EmberTraceThreads *self);

/* Finds or adds the part for the thread of @event. @host may be empty. */
guint32 ember_trace_threads_get_part(EmberTraceThreads *self, EmberText host,
                                     const EmberTraceEvent *event);
/* Adds a further part to a thread, whose name is the thread's with @kind in brackets. */
guint32 ember_trace_threads_add_part(EmberTraceThreads *self, EmberText pid, EmberText tid,
                                     const char *kind);
void ember_trace_threads_name_process(EmberTraceThreads *self, EmberText pid, EmberText name);
/* Takes in a metadata event if it is a "process_name" or a "thread_name". */
void ember_trace_threads_read_name(EmberTraceThreads *self, const EmberTraceEvent *event);

/* Names the parts that have no name and sorts all, so this comes after all costs. */
void ember_trace_threads_finish(EmberTraceThreads *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberTraceThreads, ember_trace_threads_free)
