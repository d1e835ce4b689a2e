#include "ember-intervals.h"

void
ember_intervals_add(EmberIntervals *self, EmberRange range, guint32 value)
{
  EMBER_RESERVE(self->items, self->length, self->capacity);
  self->items[self->length++] = (EmberInterval){ range, value };
}

static int
compare_starts(gconstpointer first, gconstpointer second, gpointer unused)
{
  return EMBER_COMPARE(((const EmberInterval *) first)->range.start,
                       ((const EmberInterval *) second)->range.start);
}

void
ember_intervals_sort(EmberIntervals *self)
{
  guint32 n_sorted = 1;

  while (n_sorted < self->length &&
         self->items[n_sorted - 1].range.start <= self->items[n_sorted].range.start)
    n_sorted++;
  if (n_sorted < self->length)
    g_qsort_with_data(self->items, (int) self->length, sizeof *self->items, compare_starts, NULL);
}

/* The last of the first @length that ends after @address, or EMBER_NONE. */
static guint32
find_reaching(const EmberIntervals *self, guint32 length, guint64 address)
{
  guint32 at = length > 0 ? length - 1 : EMBER_NONE;

  while (at != EMBER_NONE && self->items[at].range.end <= address)
    at = self->items[at].outer;
  return at;
}

void
ember_intervals_link(EmberIntervals *self)
{
  for (guint32 at = 0; at < self->length; at++)
    self->items[at].outer = find_reaching(self, at, self->items[at].range.end);
}

void
ember_intervals_clear(EmberIntervals *self)
{
  g_free(self->items);
  *self = (EmberIntervals){ 0 };
}

const EmberInterval *
ember_intervals_find(const EmberIntervals *self, guint64 address)
{
  guint32 low = 0;
  guint32 high = self->length;

  while (low < high) {
    const guint32 middle = low + (high - low) / 2;

    if (self->items[middle].range.start <= address)
      low = middle + 1;
    else
      high = middle;
  }
  low = find_reaching(self, low, address);
  return low != EMBER_NONE ? &self->items[low] : NULL;
}

const EmberInterval *
ember_intervals_find_next(const EmberIntervals *self, const EmberInterval *found, guint64 address)
{
  const guint32 at = find_reaching(self, found - self->items, address);

  return at != EMBER_NONE ? &self->items[at] : NULL;
}
