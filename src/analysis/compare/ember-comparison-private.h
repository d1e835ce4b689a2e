/* What the files that make and read a Comparison share. */
#pragma once

#include "ember-comparison.h"
#include "ember-noise.h"

#define EMBER_N_KNOWN_QUANTILES (EMBER_MOST_PRIOR_FREEDOM + 1)

struct _EmberComparisonPrivate {
  EmberRunTable table;
  EmberNoise noise;
  double *factors; /* by run, the baseline's first */
  double *call_factors;

  /* The largest p-values that are significant in the list of functions. */
  double threshold; /* for each unit of a figure's weight */
  double small_threshold;
  double weight; /* of all figures that are not small */

  /* Student's t for a confidence interval, from the fewest degrees of freedom that a test has. */
  double least_freedom;
  double quantiles[EMBER_N_KNOWN_QUANTILES];
  double normal_quantile;
};

static inline guint
ember_comparison_count_runs(const EmberComparison *self)
{
  return self->sides[EMBER_SIDE_BASE].n_runs + self->sides[EMBER_SIDE_CANDIDATE].n_runs;
}

/* Scales the runs to equal numbers of operations, as EmberCompareOptions.per says. */
gboolean ember_comparison_apply_per(EmberComparison *self, const char *per, GError **error);
/* The largest p-value at which @change, a function's, stands out among all functions. */
double ember_comparison_get_threshold(const EmberComparison *self, const EmberChange *change);
/* Tests the total and every function, once the factors are final. */
void ember_comparison_run_tests(EmberComparison *self);
