/* Finds which of many ranges of addresses hold an address. They may nest and overlap. */
#pragma once

#include "ember-basics.h"

typedef struct {
  guint64 start;
  guint64 end; /* exclusive */
} EmberRange;

static inline gboolean
ember_range_contains(EmberRange range, guint64 address)
{
  return address >= range.start && address < range.end;
}

typedef struct {
  EmberRange range;
  guint32 value; /* the caller's */
  guint32 outer; /* private: the nearest one before it that ends later */
} EmberInterval;

/* A zeroed one is empty. Add all, sort, link, and only then search. */
typedef struct {
  EmberInterval *items;
  guint32 length;
  guint32 capacity;
} EmberIntervals;

void ember_intervals_add(EmberIntervals *self, EmberRange range, guint32 value);
/* By start. Those with one start stay in the order in which they were added. */
void ember_intervals_sort(EmberIntervals *self);
/* Ends may change until this is called. */
void ember_intervals_link(EmberIntervals *self);
void ember_intervals_clear(EmberIntervals *self);

/* The last one that holds @address, which is the innermost if they nest; or NULL. */
const EmberInterval *ember_intervals_find(const EmberIntervals *self, guint64 address);
/* The next such one before @found. */
const EmberInterval *ember_intervals_find_next(const EmberIntervals *self,
                                               const EmberInterval *found, guint64 address);
