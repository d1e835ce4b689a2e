/* Accounts for all of each thread's time, from its first record to its end, in the events "wall",
 * "off-cpu" and "pre-empted". Switch records say when it ran. The sample of the switch, which comes
 * just before the record, says where it waited, and the samples of a clock where it ran. */
#pragma once

#include "ember-perf-tasks.h"

typedef struct _EmberPerfWaits EmberPerfWaits;

/* Adds the three events. A sample stands for at most @reach ns of the running before it, which is
 * 0 if no event measures running. */
EmberPerfWaits *ember_perf_waits_new(EmberReader *reader, EmberPerfTasks *tasks, gint64 reach);
void ember_perf_waits_free(EmberPerfWaits *self);

/* What a thread did, in the order of time. */

/* It was created, or replaced its program, so it is alive even if one with its id has ended. */
void ember_perf_waits_fork(EmberPerfWaits *self, EmberPerfThread *thread);
void ember_perf_waits_exec(EmberPerfWaits *self, EmberPerfThread *thread, gint64 time);
/* A sample of the event that measures running found it at @node. */
void ember_perf_waits_run(EmberPerfWaits *self, EmberPerfThread *thread, gint64 time, guint32 node);
/* It is about to leave the CPU at @node. */
void ember_perf_waits_set_stack(EmberPerfWaits *self, EmberPerfThread *thread, guint32 node);
void ember_perf_waits_switch_out(EmberPerfWaits *self, EmberPerfThread *thread, gint64 time,
                                 gboolean was_preempted);
void ember_perf_waits_switch_in(EmberPerfWaits *self, EmberPerfThread *thread, gint64 time);
void ember_perf_waits_exit(EmberPerfWaits *self, EmberPerfThread *thread, gint64 time);

/* Those that still wait do so until @time, the end of the recording. */
void ember_perf_waits_finish(EmberPerfWaits *self, gint64 time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPerfWaits, ember_perf_waits_free)
