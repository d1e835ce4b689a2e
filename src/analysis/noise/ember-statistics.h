/* The textbook statistics that comparisons stand on: Student's t, and Benjamini and Hochberg's
 * control of the share of false findings among many tests. */
#pragma once

#include "ember-basics.h"

/* For these two, infinite degrees of @freedom give the normal distribution. */

/* The chance that Student's t is further from 0 than @t. */
double ember_student_tails(double t, double freedom);
/* The inverse: the t that is exceeded, to either side, with the chance @tails. */
double ember_student_quantile(double tails, double freedom);

/* The largest p-value that is still a finding at the false discovery @rate, among @n_tests of which
 * @p_values are the smallest; 0 if none is. Sorts @p_values, a GArray of double. Where tests have
 * weights, each p-value is divided by its own, and @n_tests is their sum. */
double ember_find_discovery_threshold(GArray *p_values, double n_tests, double rate);

typedef struct {
  double value;
  double weight;
} EmberWeighted;

/* Sorts @values, of which there is at least one. */
double ember_weighted_median(EmberWeighted *values, guint n);
