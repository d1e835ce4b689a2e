/* Sorting and summing a Snapshot's functions, on arrays of their ids. */
#pragma once

#include "ember-snapshot.h"
#include "ember-sort.h"

typedef enum {
  EMBER_SORT_SELF,
  EMBER_SORT_INCLUSIVE,
  EMBER_SORT_CALLS,
  EMBER_SORT_NAME,
  EMBER_SORT_LOCATION,
} EmberSortKey;

/* Sorts @functions in place: costs largest first, text from A to Z. */
void ember_snapshot_sort(const EmberSnapshot *self, guint32 *functions, guint32 length,
                         EmberSortKey key);

/* The share of the total that is in or below the functions marked in @matches, once per stack. */
gint64 ember_snapshot_measure_matches(const EmberSnapshot *self, const guint8 *matches);
