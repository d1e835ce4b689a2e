/* Every function's costs in every run of a comparison. Only what is not 0 is stored, so runs that
 * each have functions of their own take no more room than their files. */
#pragma once

#include "ember-change.h"
#include "ember-snapshot.h"

typedef struct {
  guint32 function;
  guint32 run; /* counted over both sides, the baseline's first */
  EmberCosts costs;
} EmberRunCost;

/* The entries of one function, or of anything else that has a cost in each run, in run order. */
typedef struct {
  const EmberRunCost *entries;
  gsize length;
} EmberSeries;

typedef struct {
  GArray *entries; /* EmberRunCost; by function once it is finished */
  gsize *first;    /* by function, and one more */
  GArray *totals;  /* EmberRunCost, one for each run */
} EmberRunTable;

void ember_run_table_init(EmberRunTable *self);
void ember_run_table_clear(EmberRunTable *self);

/* Adds the next run. The first form blocks. */
gboolean ember_run_table_add_query(EmberRunTable *self, const EmberQuery *query,
                                   GCancellable *cancellable, GError **error);
void ember_run_table_add_snapshot(EmberRunTable *self, const EmberSnapshot *snapshot);
void ember_run_table_finish(EmberRunTable *self, guint32 n_functions);

/* EMBER_NONE stands for the total. */
EmberSeries ember_run_table_get(const EmberRunTable *self, guint32 function);

static inline gint64
ember_costs_get(const EmberCosts *costs, EmberMeasure measure)
{
  if (measure == EMBER_MEASURE_CALLS)
    return costs->calls;
  return measure == EMBER_MEASURE_SELF ? costs->self : costs->inclusive;
}
