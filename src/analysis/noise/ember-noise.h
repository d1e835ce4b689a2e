/* How much the runs of a comparison scatter, and the tests that follow from that. docs/comparing.md
 * explains the method. */
#pragma once

#include "ember-run-table.h"

/* Beyond this Student's t hardly changes, but takes ever longer to compute. */
#define EMBER_MOST_FREEDOM 100

/* No test has more degrees of freedom than this beyond those of the runs. */
#define EMBER_MOST_PRIOR_FREEDOM 20

/* A figure below this share of the total is small. It cannot account for a change of the total. */
#define EMBER_SMALL_SHARE 0.01

/* Arrays by run count over both sides, the baseline's first. */
typedef struct {
  /* The caller sets these. */
  guint n_runs[2];
  EmberAccuracy accuracy;
  double period;         /* the cost of one sample, after the factors */
  double total;          /* the mean of all runs, after the factors */
  const double *factors; /* by run: what turns its costs into the comparison's */
  const double *call_factors;
  gboolean speeds_are_equal; /* because the factors make them so */

  double small_deviation; /* ember_noise_survey_small() sets it */

  /* ember_noise_find_speeds() sets these. Without it there are no tests at equal speed. */
  double *steady_factors; /* by run: the factors, divided by the run's slowness */
  /* By run: how much it counts at equal speed, with a mean of 1 on each side. NULL if all alike. */
  double *steady_weights;
  double speed_ratio;     /* the candidate's slowness, as a multiple of the baseline's */
  gboolean speed_changed; /* by more than chance: the whole program is slower or faster */
  double reference_cost;  /* of the functions that the speeds were read from */
  /* A heavy function's variance at equal speed beyond its floor, over its squared cost. */
  double scatter;
} EmberNoise;

static inline guint
ember_noise_count_runs(const EmberNoise *self)
{
  return self->n_runs[EMBER_SIDE_BASE] + self->n_runs[EMBER_SIDE_CANDIDATE];
}

/* A short function meets the machine at a few moments only, so its time may scatter far more than
 * the others'. This finds the relative deviation that is typical of the small functions. */
void ember_noise_survey_small(EmberNoise *self, const EmberRunTable *table,
                              const guint32 *functions, guint32 n_functions);
/* Reads the speed of each run from those of its heavy functions that did not change. */
void ember_noise_find_speeds(EmberNoise *self, const EmberRunTable *table, const guint32 *functions,
                             guint32 n_functions);
void ember_noise_clear(EmberNoise *self);

/* Whether there are enough runs to see how much they differ. */
gboolean ember_noise_is_observed(const EmberNoise *self);
/* Whether a figure is small on both sides. */
gboolean ember_noise_is_small(const EmberNoise *self, const EmberChange *change);
/* A figure's claim on the false alarms that the list of functions allows: its share of the total.
 * One that is nearly the total has little to add to the total's own test. */
double ember_noise_get_weight(const EmberNoise *self, const EmberChange *change);
/* The least variance between runs of a figure with this @mean. */
double ember_noise_get_floor(const EmberNoise *self, double mean);

typedef struct {
  double means[2];   /* by EmberSideId */
  double squares[2]; /* the sum of the squared distances from the mean */
} EmberMoments;

static inline double
ember_moments_get_mean(const EmberMoments *moments)
{
  return (moments->means[EMBER_SIDE_BASE] + moments->means[EMBER_SIDE_CANDIDATE]) / 2;
}

EmberMoments ember_noise_measure(const EmberNoise *self, EmberSeries series, EmberMeasure measure,
                                 const double *factors);
/* At equal speed, which must have been found. */
EmberMoments ember_noise_measure_steady(const EmberNoise *self, EmberSeries series,
                                        EmberMeasure measure);
/* The variance between runs that @moments show, pooled over both sides; 0 for one run a side. */
double ember_noise_get_variance(const EmberNoise *self, const EmberMoments *moments);

/* The standard error of the difference of the sides' means, if one run has this @variance. */
double ember_noise_get_error(const EmberNoise *self, double variance);

/* The changes that these return have no significance yet: see ember_change_decide(). */

/* Only the means and their difference, which is quick. */
EmberChange ember_noise_subtract(const EmberNoise *self, EmberSeries series, EmberMeasure measure);
EmberChange ember_noise_test(const EmberNoise *self, EmberSeries series, EmberMeasure measure);
/* The inclusive cost of @function, with each run's speed read from all that is not below it. */
EmberChange ember_noise_test_against_rest(const EmberNoise *self, const EmberRunTable *table,
                                          guint32 function);
/* For a figure of which only the means are known, such as a path or a line. It is taken to scatter
 * as @whole does, the change of something that it is a share of. */
EmberChange ember_noise_test_share(const EmberNoise *self, const EmberChange *whole, double base,
                                   double candidate);
