/* The rules for memory that is held, which adds up neither over time nor over snapshots: which
 * parts count, and what a time range means. docs/memory.md states them for users. */
#pragma once

#include "ember-query.h"

/* The size of one part's heap over time. Each level lasts from just after its time until the next.
 */
typedef struct {
  gint64 *times;
  gint64 *levels;
  guint32 length;
} EmberHeapLevels;

/* Whether their costs are of one moment, and so add up: they are of one dump of one file. */
static inline gboolean
ember_parts_are_simultaneous(const EmberPartInfo *a, const EmberPartInfo *b)
{
  return a->run == b->run && a->path == b->path && a->dump == b->dump;
}

/* The first event of @kind that the samples of @part have, or EMBER_NONE. */
guint32 ember_part_find_event(const EmberProfile *profile, guint32 part, EmberEventKind kind);
/* The sizes of the blocks that the rows of @part stand for, or NULL if it has no lifetimes. */
const gint64 *ember_part_get_block_sizes(const EmberProfile *profile, guint32 part);
/* Empty if the part has no lifetimes. It lasts as long as the profile. */
const EmberHeapLevels *ember_part_get_heap_levels(const EmberProfile *profile, guint32 part);
/* The first moment from @from to @to at which the heap is highest, and its size in @level.
 * EMBER_NO_TIME if the part has ended by @from. */
gint64 ember_heap_levels_find_peak(const EmberHeapLevels *self, gint64 from, gint64 to,
                                   gint64 *level);

/* Readies the query that a Snapshot keeps: switches off the parts that must not be added to the
 * others, and fills in its held_ranges. Returns how many parts it switched off. */
guint32 ember_query_settle_held(EmberQuery *self);

/* Whether the time range picks blocks by their lifetimes, for the metric in some active part. Only
 * for a settled query, as is the next. */
gboolean ember_query_follows_blocks(const EmberQuery *self);
/* If that is so for @event and @samples, which are those of one of the profile's parts and have
 * that event, it sets
 * @cost to what the row counts for. */
gboolean ember_query_measure_blocks(const EmberQuery *self, const EmberRows *samples, guint32 row,
                                    guint32 event, gint64 *cost);

/* The event that shows what was allocated in a range and not freed, or EMBER_NONE. */
guint32 ember_profile_find_leak_event(const EmberProfile *profile);
