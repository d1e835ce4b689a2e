/* The changes of a Comparison's total and functions, and which of them are significant. */
#include "ember-comparison-private.h"

#include <math.h>

#include "ember-ranking.h"
#include "ember-statistics.h"

/* The false alarms that the list allows. Small figures are many, and matter little. The two stay
 * below the significance level, as real runs have more outliers than the tests expect. */
#define LARGE_FIGURES_RATE 0.025
#define SMALL_FIGURES_RATE 0.01
/* In standard errors. Sampling leaves one figure in a thousand further off than this. */
#define FAR_BEYOND_SAMPLING 3.3

static EmberChange
test_figure(const EmberComparison *self, guint32 function, EmberMeasure measure)
{
  return ember_noise_test(&self->priv->noise, ember_run_table_get(&self->priv->table, function),
                          measure);
}

static EmberChange
subtract(const EmberComparison *self, guint32 function, EmberMeasure measure)
{
  return ember_noise_subtract(&self->priv->noise, ember_run_table_get(&self->priv->table, function),
                              measure);
}

/* At equal speed the total differs just by the functions that were left out of the reference, and
 * those were picked for differing. So its own test proves nothing. It takes the p-value of a
 * function that accounts for half of the change, corrected for all those that could. */
typedef struct {
  double p_value; /* for each unit of weight */
  EmberTest test;
} Support;

static void
offer_support(Support *support, const EmberTest *total, const EmberTest *test, double weight)
{
  if (total->delta != 0 && 2 * test->delta * total->delta >= pow(total->delta, 2) &&
      test->p_value / weight < support->p_value)
    *support = (Support){ test->p_value / weight, *test };
}

static void
apply_support(EmberChange *total, const Support *support, double weight)
{
  const gboolean is_contradicted =
      total->delta * total->steady.delta < 0 && fabs(total->delta) > total->plain.error;

  if (!total->steady.is_made)
    return;
  total->steady.p_value = is_contradicted ? 1 : fmin(support->p_value * weight, 1);
  /* The change is that function's, and is known as well as that is. */
  if (total->steady.p_value < 1) {
    total->steady.error = support->test.error * fabs(total->steady.delta / support->test.delta);
    total->steady.freedom = support->test.freedom;
  }
  total->p_value = ember_change_get_best_test(total)->p_value;
}

static void
find_quantiles(EmberComparison *self)
{
  EmberComparisonPrivate *priv = self->priv;

  priv->least_freedom = CLAMP(ember_comparison_count_runs(self) - 2, 1, EMBER_MOST_FREEDOM);
  for (guint i = 0; i < EMBER_N_KNOWN_QUANTILES; i++)
    priv->quantiles[i] = ember_student_quantile(EMBER_SIGNIFICANCE_LEVEL, priv->least_freedom + i);
  priv->normal_quantile = ember_student_quantile(EMBER_SIGNIFICANCE_LEVEL, INFINITY);
}

void
ember_comparison_run_tests(EmberComparison *self)
{
  EmberComparisonPrivate *priv = self->priv;
  g_autoptr(GArray) p_values = g_array_new(FALSE, FALSE, sizeof(double));
  Support support = { INFINITY };
  gsize n_small = 0;

  ember_noise_survey_small(&priv->noise, &priv->table, self->listed, self->n_listed);
  ember_noise_find_speeds(&priv->noise, &priv->table, self->listed, self->n_listed);
  find_quantiles(self);
  self->total = test_figure(self, EMBER_NONE, EMBER_MEASURE_SELF);
  self->is_identical = TRUE;
  for (guint32 i = 0; i < self->n_listed; i++) {
    EmberChange own = { 0 };

    for (EmberMeasure measure = EMBER_MEASURE_SELF; measure <= EMBER_MEASURE_INCLUSIVE; measure++) {
      const EmberChange change = test_figure(self, self->listed[i], measure);
      /* The two figures of a function that calls nothing are one test. */
      const gboolean is_repeated = change.base == own.base && change.candidate == own.candidate;

      own = change;
      self->is_identical &= change.delta == 0;
      /* What is certain, or absent on both sides, is no test that could raise a false alarm. */
      if (change.plain.error == 0 || is_repeated || (change.base == 0 && change.candidate == 0))
        continue;
      if (ember_noise_is_small(&priv->noise, &change)) {
        n_small++;
        continue;
      }

      const double weight = ember_noise_get_weight(&priv->noise, &change);

      priv->weight += weight;
      if (change.p_value <= EMBER_SIGNIFICANCE_LEVEL)
        g_array_append_vals(p_values, &(double){ change.p_value / weight }, 1);
      offer_support(&support, &self->total.steady, &change.steady, weight);
    }
  }
  priv->threshold = ember_find_discovery_threshold(p_values, priv->weight, LARGE_FIGURES_RATE);
  /* With one run a side, no difference in a short function is evidence of a change. */
  if (self->knows_noise)
    priv->small_threshold = SMALL_FIGURES_RATE / (double) MAX(n_small, 1);
  apply_support(&self->total, &support, priv->weight);
  ember_change_decide(&self->total, EMBER_SIGNIFICANCE_LEVEL);
}

EmberChange
ember_comparison_test(const EmberComparison *self, guint32 function, EmberMeasure measure,
                      double level)
{
  EmberChange change = function == EMBER_NONE && measure != EMBER_MEASURE_CALLS
                           ? self->unscaled_total
                           : test_figure(self, function, measure);

  ember_change_decide(&change, level);
  return change;
}

double
ember_comparison_get_threshold(const EmberComparison *self, const EmberChange *change)
{
  const EmberComparisonPrivate *priv = self->priv;

  if (change->plain.error == 0)
    return 0;
  if (ember_noise_is_small(&priv->noise, change))
    return priv->small_threshold;
  /* The slack keeps the last finding, whose p-value has been divided and multiplied again. */
  return fmin(priv->threshold * ember_noise_get_weight(&priv->noise, change) * (1 + 1e-12),
              EMBER_SIGNIFICANCE_LEVEL);
}

static EmberChange
test_among_all(const EmberComparison *self, guint32 function, EmberMeasure measure)
{
  EmberChange change = test_figure(self, function, measure);

  ember_change_decide(&change, ember_comparison_get_threshold(self, &change));
  return change;
}

EmberFunctionChange
ember_comparison_get_change(const EmberComparison *self, guint32 function)
{
  const EmberSeries series = ember_run_table_get(&self->priv->table, function);
  const guint n_base = self->sides[EMBER_SIDE_BASE].n_runs;
  const EmberChange own = test_among_all(self, function, EMBER_MEASURE_SELF);
  const EmberChange inclusive = test_among_all(self, function, EMBER_MEASURE_INCLUSIVE);

  return (EmberFunctionChange){
    .status =
        ember_status_choose(series.length > 0 && series.entries[0].run<n_base, series.length> 0 &&
                                series.entries[series.length - 1].run >= n_base,
                            own.delta != 0 || inclusive.delta != 0),
    .significance = ember_significance_join(own.significance, inclusive.significance),
    .self = own,
    .inclusive = inclusive,
  };
}

/* If the whole has really changed, each share of it is tested by itself. If not, a share is one of
 * very many tests, and must stand out as a function would among all functions. */
EmberChange
ember_comparison_test_share(const EmberComparison *self, guint32 function, EmberMeasure measure,
                            double base, double candidate)
{
  const EmberComparisonPrivate *priv = self->priv;
  const EmberChange whole =
      function == EMBER_NONE ? self->total : test_among_all(self, function, measure);
  EmberChange change = ember_noise_test_share(&priv->noise, &whole, base, candidate);
  const double weight = ember_noise_get_weight(&priv->noise, &change);

  /* Trees round their costs, so the whole may be off by a half. */
  if (change.delta != 0 && fabs(base - whole.base) <= 0.5 &&
      fabs(candidate - whole.candidate) <= 0.5)
    return whole;
  if (ember_noise_is_small(&priv->noise, &change) && whole.significance != EMBER_SIGNIFICANCE_REAL)
    ember_change_decide(&change, priv->small_threshold);
  else
    ember_change_decide(&change,
                        whole.significance == EMBER_SIGNIFICANCE_REAL
                            ? EMBER_SIGNIFICANCE_LEVEL
                            : EMBER_SIGNIFICANCE_LEVEL * weight / fmax(priv->weight, weight));
  return change;
}

static double
get_test_margin(const EmberComparison *self, const EmberTest *test)
{
  const EmberComparisonPrivate *priv = self->priv;

  if (!test->is_made)
    return NAN;
  if (isinf(test->freedom))
    return test->error * priv->normal_quantile;
  return test->error * priv->quantiles[(guint) (test->freedom - priv->least_freedom)];
}

double
ember_comparison_get_margin(const EmberComparison *self, const EmberChange *change)
{
  if (!change->sampling.is_made)
    return get_test_margin(self, &change->plain);
  return change->sampling.error > 0 ? get_test_margin(self, &change->sampling) : NAN;
}

double
ember_comparison_get_steady_margin(const EmberComparison *self, const EmberChange *change)
{
  return get_test_margin(self, &change->steady);
}

/* Single runs of equal code often differ beyond sampling error, mostly in speed. So a change has to
 * be far beyond it, at equal speed too. Of two single measurements nothing is known, and none is
 * dimmed. */
gboolean
ember_comparison_dims(const EmberComparison *self, const EmberChange *change)
{
  const double least = FAR_BEYOND_SAMPLING * change->sampling.error;

  /* A total that really grew at equal speed may have shrunk as recorded, by chance. */
  if (change->delta * ember_change_get_best_test(change)->delta < 0)
    return TRUE;
  if (change->significance != EMBER_SIGNIFICANCE_UNKNOWN ||
      self->accuracy != EMBER_ACCURACY_SAMPLED)
    return change->significance == EMBER_SIGNIFICANCE_NOISE;
  return fabs(change->delta) < least ||
         (change->steady.is_made && change->steady.delta * copysign(1, change->delta) < least);
}

void
ember_comparison_get_run_costs(const EmberComparison *self, guint32 function, EmberMeasure measure,
                               double *costs)
{
  const EmberSeries series = ember_run_table_get(&self->priv->table, function);
  const double *factors =
      measure == EMBER_MEASURE_CALLS ? self->priv->call_factors : self->priv->factors;

  memset(costs, 0, ember_comparison_count_runs(self) * sizeof *costs);
  for (const EmberRunCost *entry = series.entries; entry < series.entries + series.length; entry++)
    costs[entry->run] = (double) ember_costs_get(&entry->costs, measure) * factors[entry->run];
}

/* An integer that sorts as @value does. */
static gint64
get_sort_key(double value)
{
  const double size = fabs(value);
  gint64 bits;

  memcpy(&bits, &size, sizeof bits);
  return value < 0 ? -bits : bits;
}

void
ember_comparison_sort(const EmberComparison *self, guint32 *functions, guint32 length,
                      EmberMeasure measure, EmberChangeKey key)
{
  g_autofree gint64 *keys = g_new0(gint64, self->profile->n_functions);

  for (guint32 i = 0; i < length; i++)
    keys[functions[i]] = TRUE;
  /* In the order of their ids, the functions' costs lie side by side in memory. */
  for (guint32 function = 0; function < self->profile->n_functions; function++) {
    if (!keys[function])
      continue;

    const EmberChange change = subtract(self, function, measure);
    const double values[] = {
      [EMBER_CHANGE_BASE] = change.base,
      [EMBER_CHANGE_CANDIDATE] = change.candidate,
      [EMBER_CHANGE_SIZE] = fabs(change.delta),
      [EMBER_CHANGE_RELATIVE] = fabs(ember_change_get_relative(&change)),
    };

    keys[function] = get_sort_key(values[key]);
  }
  ember_sort_ids_by_key(functions, length, keys);
}
