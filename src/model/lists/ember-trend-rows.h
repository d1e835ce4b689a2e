/* The rows of the table of runs: a comparison's functions, searched and ordered on a worker. */
#pragma once

#include "ember-trend.h"

/* The ids of the table's columns. */
enum {
  EMBER_TREND_FUNCTION,
  EMBER_TREND_SPARKLINE,
  EMBER_TREND_SHIFT,
  EMBER_TREND_CHANGE,
  EMBER_TREND_INTERVAL,
  EMBER_TREND_FIRST_RUN, /* and one more for each run after it */
};

/* Reference-counted. It owns its fields. */
typedef struct {
  EmberComparison *comparison;
  GArray *runs;    /* EmberTrendRun */
  GBytes *matches; /* of the search, or NULL */
  EmberMeasure measure;
  int sort_column;
  gboolean reversed;

  /* From ember_trend_rows_arrange(). */
  guint32 *functions;
  guint32 length;
} EmberTrendRows;

EmberTrendRows *ember_trend_rows_new(void);
EmberTrendRows *ember_trend_rows_ref(EmberTrendRows *self);
void ember_trend_rows_unref(EmberTrendRows *self);

/* Blocks. */
void ember_trend_rows_arrange(EmberTrendRows *self);

/* A new array with the cost of a row's function in each run. */
double *ember_trend_rows_get_costs(const EmberTrendRows *self, guint row);
EmberChange ember_trend_rows_get_change(const EmberTrendRows *self, guint row);
