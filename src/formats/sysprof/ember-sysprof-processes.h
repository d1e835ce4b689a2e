/* The processes of a Sysprof capture: their names, their threads, and what they had mapped when.
 * Frames are not in order of time, so mappings and forks are kept, and replayed at the end. */
#pragma once

#include "ember-address-stacks.h"
#include "ember-sysprof-symbols.h"

typedef struct _EmberSysprofProcesses EmberSysprofProcesses;

EmberSysprofProcesses *ember_sysprof_processes_new(EmberReader *reader);
void ember_sysprof_processes_free(EmberSysprofProcesses *self);

void ember_sysprof_processes_add_name(EmberSysprofProcesses *self, EmberSysprofFrame *frame);
void ember_sysprof_processes_add_mapping(EmberSysprofProcesses *self, EmberSysprofFrame *frame);
void ember_sysprof_processes_add_fork(EmberSysprofProcesses *self, EmberSysprofFrame *frame);
/* Finds or adds the part of a thread. */
guint32 ember_sysprof_processes_add_thread(EmberSysprofProcesses *self, guint32 pid, guint32 tid);

/* Names each address of @stacks, whose processes are pids, by the mappings of its earliest time. */
void ember_sysprof_processes_name_addresses(EmberSysprofProcesses *self, EmberAddressStacks *stacks,
                                            EmberSysprofSymbols *symbols);
/* Names the parts and series after their processes. Call it after the last of them was added. */
void ember_sysprof_processes_finish(EmberSysprofProcesses *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSysprofProcesses, ember_sysprof_processes_free)
