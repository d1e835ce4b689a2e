/* How one figure differs between the two sides of a comparison, and whether that is more than
 * noise. These are plain values. */
#pragma once

#include "ember-basics.h"

/* The chance of a false alarm that every test allows, and the rest of every confidence interval. */
#define EMBER_SIGNIFICANCE_LEVEL 0.05

typedef enum {
  EMBER_SIDE_BASE,
  EMBER_SIDE_CANDIDATE,
} EmberSideId;

typedef enum {
  EMBER_MEASURE_SELF,
  EMBER_MEASURE_INCLUSIVE,
  EMBER_MEASURE_CALLS,
} EmberMeasure;

typedef enum {
  /* Sampling error does not explain it, but there are too few runs to know how they scatter. */
  EMBER_SIGNIFICANCE_UNKNOWN,
  EMBER_SIGNIFICANCE_NOISE, /* or no change at all */
  EMBER_SIGNIFICANCE_REAL,
} EmberSignificance;

/* One test of a difference between means. A zeroed one was not made. */
typedef struct {
  gboolean is_made;
  double base;
  double delta;
  double error; /* the standard error of the delta; 0 if the delta is certain */
  double freedom;
  /* It allows for the other test of the same figure, and is 1 if this one does not count. */
  double p_value;
} EmberTest;

typedef struct {
  double base;
  double candidate;
  double delta;
  double base_deviation; /* between runs */
  double candidate_deviation;

  EmberTest plain;  /* of the figures as they were recorded */
  EmberTest steady; /* at equal speed: with each run scaled by the speed of the rest of it */
  /* Against sampling error alone. It is made only where runs are too few to show their scatter. */
  EmberTest sampling;
  double p_value; /* the smaller of the first two tests' */
  EmberSignificance significance;
} EmberChange;

typedef enum {
  EMBER_STATUS_SAME,
  EMBER_STATUS_CHANGED,
  EMBER_STATUS_NEW,
  EMBER_STATUS_GONE,
} EmberStatus;

/* The delta as a fraction of the baseline: infinite for a new cost, 0 for no change. */
double ember_change_get_relative(const EmberChange *change);
double ember_test_get_relative(const EmberTest *test);

/* The test with the stronger evidence. */
const EmberTest *ember_change_get_best_test(const EmberChange *change);

/* Sets the significance, where a p-value up to @level is significant. */
void ember_change_decide(EmberChange *change, double level);

/* That of two figures together: real if either is, and noise only if both are. */
EmberSignificance ember_significance_join(EmberSignificance a, EmberSignificance b);

/* "same", "changed", "new" or "gone". */
const char *ember_status_to_string(EmberStatus status);
EmberStatus ember_status_choose(gboolean in_base, gboolean in_candidate, gboolean differs);
