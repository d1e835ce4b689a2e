/* The threads of a trace, which become its parts, and the names that its metadata gives them. */
#pragma once

#include "ember-trace-event.h"

typedef struct _EmberTraceThreads EmberTraceThreads;

EmberTraceThreads *ember_trace_threads_new(EmberBuilder *builder);
void ember_trace_threads_free(EmberTraceThreads *self);

/* Finds or adds the part for the thread of @event. @host may be empty. */
guint32 ember_trace_threads_get_part(EmberTraceThreads *self, EmberText host,
                                     const EmberTraceEvent *event);
/* Finds or adds a further part of that thread, whose name is the thread's with @kind in brackets.
 */
guint32 ember_trace_threads_get_side_part(EmberTraceThreads *self, const EmberTraceEvent *event,
                                          const char *kind);
/* The same, but it always adds one. @kind may be NULL. */
guint32 ember_trace_threads_add_part(EmberTraceThreads *self, EmberText pid, EmberText tid,
                                     const char *kind);
void ember_trace_threads_name_process(EmberTraceThreads *self, EmberText pid, EmberText name);
void ember_trace_threads_name_thread(EmberTraceThreads *self, const EmberTraceEvent *event,
                                     EmberText name);
/* Takes in a metadata event if it is a "process_name" or a "thread_name". */
void ember_trace_threads_read_name(EmberTraceThreads *self, const EmberTraceEvent *event);

/* Names the parts that have no name and the owners of series, and sorts the parts, so this comes
 * after all else. */
void ember_trace_threads_finish(EmberTraceThreads *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberTraceThreads, ember_trace_threads_free)
