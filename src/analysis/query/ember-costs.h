/* The three costs that every view shows, and what one sample adds to them under a Query. */
#pragma once

#include "ember-query.h"

typedef struct {
  gint64 self;
  gint64 inclusive;
  gint64 calls;
} EmberCosts;

/* What one row of a part's samples costs in the query's metric and time range, and its calls. */
EmberCosts ember_query_measure_sample(const EmberQuery *self, const EmberRows *samples,
                                      guint32 row);

/* The same for one recorded event. */
gint64 ember_query_clip_cost(const EmberQuery *self, const EmberRows *samples, guint32 row,
                             guint32 event);
