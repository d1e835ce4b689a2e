/* The statistics of comparing runs: Welch's test, and Benjamini and Hochberg's control of the
 * share of false findings among many tests. */
#pragma once

#include "ember-basics.h"

typedef struct {
  guint n;
  double mean;
  double deviation; /* the sample's standard deviation; 0 for fewer than two values */
} EmberMoments;

EmberMoments ember_moments_of(const double *values, guint n);

/* These two need at least two values a side, and some deviation on one of them. */

/* The two-sided p-value for equal means. */
double ember_welch_test(EmberMoments a, EmberMoments b);
/* Half the width of the interval that holds the difference of the means with @confidence. */
double ember_welch_margin(EmberMoments a, EmberMoments b, double confidence);

/* The largest p-value that is still a finding at the false discovery @rate, or -1 if none is.
 * Sorts @p_values. */
double ember_find_discovery_threshold(double *p_values, gsize n, double rate);
