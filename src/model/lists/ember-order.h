/* What a list of functions or calls can be ordered by. */
#pragma once

#include "ember-comparison.h"

typedef enum {
  EMBER_SORT_BY_INCLUSIVE, /* for a call, its cost */
  EMBER_SORT_BY_SELF,
  EMBER_SORT_BY_CALLS,
  EMBER_SORT_BY_NAME,
  EMBER_SORT_BY_LOCATION,
  EMBER_SORT_BY_COST_PER_CALL,
  EMBER_SORT_BY_SECOND_INCLUSIVE,
  EMBER_SORT_BY_SECOND_SELF,
  EMBER_SORT_BY_HEAT, /* for functions; it has no column */
  /* These are for comparisons. Changes go by their size, whichever their sign. */
  EMBER_SORT_BY_BASE,
  EMBER_SORT_BY_CANDIDATE,
  EMBER_SORT_BY_CHANGE,
  EMBER_SORT_BY_RELATIVE_CHANGE,
} EmberOrderKey;

/* Numbers go from the largest and text from A to Z, unless it is reversed. */
typedef struct {
  EmberOrderKey key;
  gboolean reversed;
  EmberMeasure measure; /* the cost that is compared */
} EmberRowOrder;

static inline void
ember_reverse_ids(guint32 *ids, guint32 length)
{
  for (guint32 i = 0; i < length / 2; i++) {
    const guint32 id = ids[i];

    ids[i] = ids[length - 1 - i];
    ids[length - 1 - i] = id;
  }
}
