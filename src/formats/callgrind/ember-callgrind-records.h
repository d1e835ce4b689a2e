/* A whole profile as the lines of one Callgrind part: self costs, calls and jumps, each position
 * once. All parts are added up, and stacks become a graph. */
#pragma once

#include "ember-cost-lines.h"

typedef struct {
  EmberCostLineKind kind;
  guint32 function;
  guint32 target_function; /* EMBER_NONE for self cost */
  guint32 row;             /* of its costs */
  EmberPosition position;
  EmberPosition target;
  gint64 count;
  gint64 executed;
} EmberCallgrindRecord;

typedef struct {
  EmberCallgrindRecord *records; /* by function, then by position */
  guint32 length;
  guint32 n_events;
  gint64 *costs; /* rows of one cost for each event */
} EmberCallgrindRecords;

/* The records point into @profile. */
EmberCallgrindRecords *ember_callgrind_records_new(const EmberProfile *profile);
void ember_callgrind_records_free(EmberCallgrindRecords *self);

static inline const gint64 *
ember_callgrind_records_get_costs(const EmberCallgrindRecords *self,
                                  const EmberCallgrindRecord *record)
{
  return self->costs + (gsize) record->row * self->n_events;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberCallgrindRecords, ember_callgrind_records_free)
