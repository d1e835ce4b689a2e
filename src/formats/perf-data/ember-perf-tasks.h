/* The threads and processes of a recording, as they are at the time of the record at hand: their
 * names, their parts of the profile, and the code that they have mapped. */
#pragma once

#include "ember-mappings.h"
#include "ember-perf-queue.h"
#include "ember-reader.h"
#include "ember-symbolizer.h"

/* Where the addresses of a process, or of the kernel, lead. */
typedef struct {
  EmberMappings maps;
  EmberObject *otherwise; /* for an address in no mapping: the kernel itself, else NULL */
  /* What was found out about an address holds wherever and for as long as this is the same. */
  guint32 version;
  gboolean is_seen_from_start; /* the recording has its exec */
} EmberPerfSpace;

/* The fields are public and read-only. */
typedef struct {
  guint32 index; /* from 0, in order of appearance: for others' tables by thread */
  guint32 pid;
  guint32 tid;
  EmberPerfSpace *space;

  /* Private. */
  guint64 key;
  const char *command;
  const char *command_of_part;
  guint32 part;
} EmberPerfThread;

typedef struct _EmberPerfTasks EmberPerfTasks;

EmberPerfTasks *ember_perf_tasks_new(EmberReader *reader, const EmberPerfSetup *setup,
                                     EmberSymbolizer *symbolizer);
void ember_perf_tasks_free(EmberPerfTasks *self);

/* Whether records of @type can change what an address means. */
gboolean ember_perf_changes_code(guint32 type);
/* Follows a record of such a type: a mapping, a name, an exec or a fork. FALSE if it is damaged. */
gboolean ember_perf_tasks_apply(EmberPerfTasks *self, const EmberPerfRecord *record);

/* Finds or adds a thread, which lasts as long as @self. */
EmberPerfThread *ember_perf_tasks_get_thread(EmberPerfTasks *self, guint32 pid, guint32 tid);
const EmberPerfSpace *ember_perf_tasks_get_kernel(const EmberPerfTasks *self);
/* Finds or adds the thread's part, and names it after the command that the thread has now. */
guint32 ember_perf_tasks_get_part(EmberPerfTasks *self, EmberPerfThread *thread);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPerfTasks, ember_perf_tasks_free)
