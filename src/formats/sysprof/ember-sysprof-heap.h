/* The allocations and frees of a Sysprof capture. Each thread's come in batches, so they are kept
 * until the end and then put in order of time. */
#pragma once

#include "ember-reader.h"

typedef struct {
  gint64 time;
  guint64 address;
  gint64 size; /* 0 for a free */
  guint32 pid;
  guint32 node; /* of the draft */
} EmberSysprofAllocation;

/* Adds a part for the heap of each process in @allocations, which it sorts. @nodes has the
 * builder's node for each of the draft's. */
void ember_sysprof_add_heaps(EmberReader *reader, GArray *allocations, const guint32 *nodes);
