#include "ember-noise.h"

#include <math.h>

#include "ember-statistics.h"

/* Scaling leaves differences of this relative size between costs that are equal. */
#define ROUNDING 1e-13
/* The least relative deviation between runs of a time that is read from a clock. */
#define CLOCK_FLOOR 0.02
/* What is expected of a figure's variance counts for as much as this many more runs. */
#define PRIOR_FREEDOM 4
/* Where runs are too few to tell: the relative deviation of a run's speed, and that of a function
 * at equal speed, and that of a small one. */
#define ASSUMED_SPEED_DEVIATION 0.15
#define ASSUMED_DEVIATION 0.08
#define ASSUMED_SMALL_DEVIATION 0.25
/* A figure with this share of the total scatters as the whole run does. */
#define WHOLE_SHARE 0.8
/* The recorded figures contradict a change at equal speed if they show less than this share of it,
 * and if they favour no change by these odds, as a natural logarithm. */
#define LEAST_RECORDED_SHARE 0.15
#define CONTRADICTING_LOG_ODDS 2

static guint
get_freedom(const EmberNoise *self)
{
  return ember_noise_count_runs(self) - 2;
}

gboolean
ember_noise_is_observed(const EmberNoise *self)
{
  return get_freedom(self) >= 2;
}

gboolean
ember_noise_is_small(const EmberNoise *self, const EmberChange *change)
{
  return fabs(change->base) + fabs(change->candidate) < 2 * EMBER_SMALL_SHARE * self->total;
}

double
ember_noise_get_weight(const EmberNoise *self, const EmberChange *change)
{
  const double share = (fabs(change->base) + fabs(change->candidate)) / (2 * self->total);

  return fmax(fmin(share, 1 - share), EMBER_SMALL_SHARE);
}

double
ember_noise_get_floor(const EmberNoise *self, double mean)
{
  if (self->accuracy == EMBER_ACCURACY_SAMPLED)
    return MAX(fabs(mean), self->period) * self->period;
  return self->accuracy == EMBER_ACCURACY_EXACT ? 0 : pow(CLOCK_FLOOR * mean, 2);
}

void
ember_noise_clear(EmberNoise *self)
{
  g_clear_pointer(&self->steady_factors, g_free);
  g_clear_pointer(&self->steady_weights, g_free);
}

/* Measuring */

static double
get_value(const EmberRunCost *entry, EmberMeasure measure, const double *factors)
{
  return (double) ember_costs_get(&entry->costs, measure) * factors[entry->run];
}

static double
get_weight(const EmberRunCost *entry, const double *weights)
{
  return weights != NULL ? weights[entry->run] : 1;
}

/* What a run's squared distance counts for, so that the error of the mean is right even if the
 * weights are not. A heavy run draws the mean towards itself, and so seems closer than it is. */
static double
get_influence(double weight, guint n_runs)
{
  return n_runs > 1 ? weight * weight * (n_runs - 1) / (n_runs - weight) : 1;
}

/* A run without an entry counts as 0. The side's @weights have a mean of 1. */
static void
measure_side(EmberSeries series, guint n_runs, EmberMeasure measure, const double *factors,
             const double *weights, double *mean, double *squares)
{
  /* Measured from the first value, so that equal values have exactly that mean. */
  const double origin = series.length == n_runs ? get_value(series.entries, measure, factors) : 0;
  const EmberRunCost *end = series.entries + series.length;
  double offsets = 0;
  double absent = n_runs;

  for (const EmberRunCost *entry = series.entries; entry < end; entry++) {
    offsets += get_weight(entry, weights) * (get_value(entry, measure, factors) - origin);
    absent -= get_weight(entry, weights);
  }
  *mean = origin + offsets / n_runs;
  *squares = series.length < n_runs ? absent * *mean * *mean : 0;
  for (const EmberRunCost *entry = series.entries; entry < end; entry++) {
    const double distance = get_value(entry, measure, factors) - *mean;

    *squares += get_influence(get_weight(entry, weights), n_runs) * distance * distance;
  }
  if (sqrt(*squares) <= ROUNDING * fabs(*mean))
    *squares = 0;
}

static EmberMoments
measure_sides(const EmberNoise *self, EmberSeries series, EmberMeasure measure,
              const double *factors, const double *weights)
{
  EmberMoments moments;
  gsize n_base = 0;

  while (n_base < series.length && series.entries[n_base].run < self->n_runs[EMBER_SIDE_BASE])
    n_base++;

  const EmberSeries sides[] = { { series.entries, n_base },
                                { series.entries + n_base, series.length - n_base } };

  for (EmberSideId side = EMBER_SIDE_BASE; side <= EMBER_SIDE_CANDIDATE; side++)
    measure_side(sides[side], self->n_runs[side], measure, factors, weights, &moments.means[side],
                 &moments.squares[side]);
  return moments;
}

EmberMoments
ember_noise_measure(const EmberNoise *self, EmberSeries series, EmberMeasure measure,
                    const double *factors)
{
  return measure_sides(self, series, measure, factors, NULL);
}

EmberMoments
ember_noise_measure_steady(const EmberNoise *self, EmberSeries series, EmberMeasure measure)
{
  return measure_sides(self, series, measure, self->steady_factors, self->steady_weights);
}

double
ember_noise_get_variance(const EmberNoise *self, const EmberMoments *moments)
{
  return (moments->squares[0] + moments->squares[1]) / MAX(get_freedom(self), 1);
}

static double
pool_means(const EmberNoise *self, const double means[2])
{
  return (self->n_runs[0] * fabs(means[0]) + self->n_runs[1] * fabs(means[1])) /
         (self->n_runs[0] + self->n_runs[1]);
}

/* The variance of a difference of means, as a multiple of that of one run. */
static double
get_variance_factor(const EmberNoise *self)
{
  return 1.0 / self->n_runs[EMBER_SIDE_BASE] + 1.0 / self->n_runs[EMBER_SIDE_CANDIDATE];
}

double
ember_noise_get_error(const EmberNoise *self, double variance)
{
  return sqrt(variance * get_variance_factor(self));
}

static const double *
choose_factors(const EmberNoise *self, EmberMeasure measure)
{
  return measure == EMBER_MEASURE_CALLS ? self->call_factors : self->factors;
}

static EmberChange
make_change(const EmberNoise *self, const EmberMoments *moments, const double *factors)
{
  const gboolean is_scaled = get_freedom(self) > 0 || factors[0] != 1 || factors[1] != 1;
  EmberChange change = {
    .base = moments->means[EMBER_SIDE_BASE],
    .candidate = moments->means[EMBER_SIDE_CANDIDATE],
    .base_deviation = sqrt(moments->squares[0] / MAX(self->n_runs[0] - 1, 1)),
    .candidate_deviation = sqrt(moments->squares[1] / MAX(self->n_runs[1] - 1, 1)),
  };

  if (is_scaled && fabs(change.candidate - change.base) <= ROUNDING * fabs(change.base))
    change.base = change.candidate;
  change.delta = change.candidate - change.base;
  return change;
}

EmberChange
ember_noise_subtract(const EmberNoise *self, EmberSeries series, EmberMeasure measure)
{
  const double *factors = choose_factors(self, measure);
  const EmberMoments moments = ember_noise_measure(self, series, measure, factors);

  return make_change(self, &moments, factors);
}

void
ember_noise_survey_small(EmberNoise *self, const EmberRunTable *table, const guint32 *functions,
                         guint32 n_functions)
{
  g_autoptr(GArray) deviations = g_array_new(FALSE, FALSE, sizeof(EmberWeighted));

  self->small_deviation = ember_noise_is_observed(self) ? 0 : ASSUMED_SMALL_DEVIATION;
  if (self->accuracy != EMBER_ACCURACY_MEASURED || !ember_noise_is_observed(self))
    return;
  for (guint32 i = 0; i < n_functions; i++) {
    const EmberSeries series = ember_run_table_get(table, functions[i]);
    const EmberMoments moments =
        ember_noise_measure(self, series, EMBER_MEASURE_SELF, self->factors);
    const double mean = pool_means(self, moments.means);

    if (series.length == get_freedom(self) + 2 && mean > 0 &&
        mean < EMBER_SMALL_SHARE * self->total)
      g_array_append_vals(
          deviations, &(EmberWeighted){ sqrt(ember_noise_get_variance(self, &moments)) / mean, 1 },
          1);
  }
  if (deviations->len > 0)
    self->small_deviation =
        ember_weighted_median(&g_array_index(deviations, EmberWeighted, 0), deviations->len);
}

/* Testing */

/* That of one run's figure, and how well it is known. */
typedef struct {
  double value;
  double freedom;
} Variance;

static EmberTest
make_test(const EmberNoise *self, double base, double delta, Variance variance)
{
  EmberTest test = { TRUE, base, delta, ember_noise_get_error(self, variance.value),
                     variance.freedom };

  if (delta == 0 || test.error == 0)
    test.p_value = delta == 0 ? 1 : 0;
  else
    test.p_value = ember_student_tails(delta / test.error, test.freedom);
  return test;
}

/* A few runs may agree by chance, so a variance below the @expected one is drawn up towards that,
 * and is never below the @least. One that is higher is believed, but then stands on the runs alone.
 */
static Variance
moderate(const EmberNoise *self, double observed, double expected, double least)
{
  const double freedom = get_freedom(self);
  const double drawn = (freedom * observed + PRIOR_FREEDOM * expected) / (freedom + PRIOR_FREEDOM);
  const double value = MAX(MAX(observed, drawn), least);
  const double support = value > expected ? expected / value : 1;

  /* What is only assumed may be far off. */
  if (!ember_noise_is_observed(self))
    return (Variance){ MAX(observed, expected), PRIOR_FREEDOM };
  return (Variance){ value, MIN(round(freedom + PRIOR_FREEDOM * support), EMBER_MOST_FREEDOM) };
}

static double
get_small_deviation(const EmberNoise *self, double mean)
{
  return self->accuracy == EMBER_ACCURACY_MEASURED && mean < EMBER_SMALL_SHARE * self->total
             ? self->small_deviation
             : 0;
}

static Variance
estimate_plain_variance(const EmberNoise *self, double mean, double observed)
{
  const double least = ember_noise_get_floor(self, mean);
  double deviation = get_small_deviation(self, mean);

  if (!ember_noise_is_observed(self))
    deviation =
        MAX(deviation, self->speeds_are_equal ? ASSUMED_DEVIATION : ASSUMED_SPEED_DEVIATION);

  Variance variance = moderate(self, observed, least + pow(deviation * mean, 2), least);

  /* Whole runs stray less from what is assumed than single functions do. */
  if (!ember_noise_is_observed(self) && mean >= WHOLE_SHARE * self->total)
    variance.freedom = 2 * PRIOR_FREEDOM;
  return variance;
}

/* Sampling error is known, and only the rest of a variance is estimated. So the less of it there
 * is, the surer the sum (Satterthwaite's approximation). */
static double
add_known_freedom(const EmberNoise *self, Variance variance, double known)
{
  const double estimated_share = 1 - known / variance.value;
  const double most = MIN(get_freedom(self) + EMBER_MOST_PRIOR_FREEDOM, EMBER_MOST_FREEDOM);

  return estimated_share > 0 ? fmin(round(variance.freedom / pow(estimated_share, 2)), most) : most;
}

/* The speed is itself read from samples, whose error adds to the figure's own. */
static Variance
estimate_steady_variance(const EmberNoise *self, double mean, double observed)
{
  const double least = ember_noise_get_floor(self, mean);
  const double scatter =
      MAX(ember_noise_is_observed(self) ? self->scatter : pow(ASSUMED_DEVIATION, 2),
          pow(get_small_deviation(self, mean), 2));
  const double sampling = least + mean * mean * self->period / self->reference_cost;
  Variance variance = moderate(self, observed, sampling + mean * mean * scatter, least);

  if (self->accuracy == EMBER_ACCURACY_SAMPLED && ember_noise_is_observed(self))
    variance.freedom = add_known_freedom(self, variance, sampling);
  return variance;
}

/* Where the runs differ much in speed, the recorded figures may well point the wrong way. */
static gboolean
contradicts_steady_test(const EmberNoise *self, const EmberChange *change)
{
  const double delta = change->steady.delta;
  const double log_odds =
      (pow(change->delta - delta, 2) - pow(change->delta, 2)) / (2 * pow(change->plain.error, 2));

  return change->delta * delta < LEAST_RECORDED_SHARE * delta * delta &&
         (!ember_noise_is_observed(self) || log_odds >= CONTRADICTING_LOG_ODDS);
}

/* A function may stand out against the rest of its run because the rest changed. So the recorded
 * figures must not say otherwise, and the rest must not have really moved the other way. */
static gboolean
steady_test_counts(const EmberNoise *self, const EmberChange *change)
{
  return !contradicts_steady_test(self, change) &&
         !(self->speed_changed && (self->speed_ratio - 1) * change->steady.delta < 0);
}

/* @steady is NULL if there are no speeds. */
static void
add_tests(const EmberNoise *self, EmberChange *change, double observed, const EmberMoments *steady)
{
  const double mean = pool_means(self, (const double[]){ change->base, change->candidate });

  change->plain =
      make_test(self, change->base, change->delta, estimate_plain_variance(self, mean, observed));
  if (steady != NULL) {
    change->steady = make_test(self, steady->means[0], steady->means[1] - steady->means[0],
                               estimate_steady_variance(self, pool_means(self, steady->means),
                                                        ember_noise_get_variance(self, steady)));
    /* Each of the two tests gets half of the chance of a false alarm. */
    change->plain.p_value = MIN(2 * change->plain.p_value, 1);
    change->steady.p_value =
        steady_test_counts(self, change) ? MIN(2 * change->steady.p_value, 1) : 1;
  }
  if (!ember_noise_is_observed(self)) {
    const double error =
        self->accuracy == EMBER_ACCURACY_SAMPLED ? ember_noise_get_floor(self, mean) : 0;

    change->sampling = make_test(self, change->base, change->delta, (Variance){ error, INFINITY });
  }
  change->p_value = ember_change_get_best_test(change)->p_value;
}

/* Exact counts differ between runs only where the program did something else. */
static void
add_exact_test(const EmberNoise *self, EmberChange *change, double observed)
{
  change->plain =
      make_test(self, change->base, change->delta,
                (Variance){ observed, CLAMP(get_freedom(self), 1, EMBER_MOST_FREEDOM) });
  change->p_value = change->plain.p_value;
}

EmberChange
ember_noise_test(const EmberNoise *self, EmberSeries series, EmberMeasure measure)
{
  const double *factors = choose_factors(self, measure);
  const EmberMoments moments = ember_noise_measure(self, series, measure, factors);
  const double observed = ember_noise_get_variance(self, &moments);
  EmberChange change = make_change(self, &moments, factors);

  if (self->accuracy == EMBER_ACCURACY_EXACT || measure == EMBER_MEASURE_CALLS) {
    add_exact_test(self, &change, observed);
  } else if (self->steady_factors == NULL) {
    add_tests(self, &change, observed, NULL);
  } else {
    const EmberMoments steady = ember_noise_measure_steady(self, series, measure);

    add_tests(self, &change, observed, &steady);
  }
  return change;
}

/* The variance of a share with this @mean, if it exceeds its floor by as much, for its size, as
 * that of the whole does in its @test. */
static double
scale_variance(const EmberNoise *self, const EmberTest *test, double mean)
{
  const double whole = pool_means(self, (const double[]){ test->base, test->base + test->delta });
  const double excess =
      test->error * test->error / get_variance_factor(self) - ember_noise_get_floor(self, whole);

  if (whole == 0 || !ember_noise_is_observed(self))
    return 0;
  return ember_noise_get_floor(self, mean) + MAX(excess, 0) * pow(mean / whole, 2);
}

EmberChange
ember_noise_test_share(const EmberNoise *self, const EmberChange *whole, double base,
                       double candidate)
{
  const EmberMoments moments = { { base, candidate } };
  const double observed = scale_variance(self, &whole->plain, pool_means(self, moments.means));
  EmberChange change = make_change(self, &moments, self->factors);

  if (self->accuracy == EMBER_ACCURACY_EXACT) {
    add_exact_test(self, &change, observed);
  } else if (!whole->steady.is_made) {
    add_tests(self, &change, observed, NULL);
  } else {
    EmberMoments steady = { { base, candidate / self->speed_ratio } };

    steady.squares[0] =
        get_freedom(self) * scale_variance(self, &whole->steady, pool_means(self, steady.means));
    add_tests(self, &change, observed, &steady);
  }
  return change;
}
