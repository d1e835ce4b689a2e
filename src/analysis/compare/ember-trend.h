/* How a function's cost goes from run to run of a Comparison, and where it moved. */
#pragma once

#include "ember-comparison.h"

/* One run, which the comparison that it came from keeps alive. */
typedef struct {
  const EmberRunInfo *info;
  guint index; /* among the runs of both sides, the baseline's first */
  EmberSideId side;
} EmberTrendRun;

/* The runs in the order given by @sides: the first entry that names a side is that side's first
 * run, and so on. Returns a GArray of EmberTrendRun, or NULL if the numbers of runs disagree. */
GArray *ember_trend_list_runs(const EmberComparison *comparison, const EmberSideId *sides,
                              guint n_runs);

/* Fills @costs, which has room for one for each of @runs. */
void ember_trend_get_costs(const EmberComparison *comparison, const GArray *runs, guint32 function,
                           EmberMeasure measure, double *costs);

typedef struct {
  guint run;   /* the first one after the move */
  double size; /* the mean from there on less the mean before; 0 if all costs are equal */
  /* It is many times the scatter between the runs on either side of it. This is no test. */
  gboolean stands_out;
} EmberShift;

/* The one step that fits @costs best, by least squares. A single stray run moves it less than it
 * would move the largest difference between neighbours. */
EmberShift ember_trend_find_shift(const double *costs, guint n_runs);
