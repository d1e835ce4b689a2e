/* The changes of a Comparison's total and functions, and which of them are significant. */
#include "ember-comparison-private.h"

#include <math.h>

#include "ember-ranking.h"
#include "ember-statistics.h"

/* The small figures' share of the list's false alarms. They are many, and matter little. */
#define SMALL_FIGURES_SHARE 0.2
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
 * function that accounts for half of the change, corrected for the number of those that could. */
static double
get_support(const EmberChange *total, const EmberChange *change)
{
  return total->steady.delta != 0 &&
                 2 * change->steady.delta * total->steady.delta >= pow(total->steady.delta, 2)
             ? change->steady.p_value
             : 1;
}

static void
apply_support(EmberChange *total, double p_value)
{
  const gboolean is_contradicted =
      total->delta * total->steady.delta < 0 && fabs(total->delta) > total->plain.error;

  if (!total->steady.is_made)
    return;
  total->steady.p_value = is_contradicted ? 1 : MIN(p_value, 1);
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
  double support = 1;
  gsize n_small = 0;

  ember_noise_survey_small(&priv->noise, &priv->table, self->listed, self->n_listed);
  ember_noise_find_speeds(&priv->noise, &priv->table, self->listed, self->n_listed);
  find_quantiles(self);
  self->total = test_figure(self, EMBER_NONE, EMBER_MEASURE_SELF);
  self->is_identical = TRUE;
  for (guint32 i = 0; i < self->n_listed; i++) {
    for (EmberMeasure measure = EMBER_MEASURE_SELF; measure <= EMBER_MEASURE_INCLUSIVE; measure++) {
      const EmberChange change = test_figure(self, self->listed[i], measure);

      self->is_identical &= change.delta == 0;
      /* What is certain, or absent on both sides, is no test that could raise a false alarm. */
      if (change.plain.error == 0 || (change.base == 0 && change.candidate == 0))
        continue;
      if (ember_noise_is_small(&priv->noise, &change)) {
        n_small++;
        continue;
      }
      priv->n_tests++;
      if (change.p_value <= EMBER_SIGNIFICANCE_LEVEL)
        g_array_append_val(p_values, change.p_value);
      support = MIN(support, get_support(&self->total, &change));
    }
  }
  priv->threshold = ember_find_discovery_threshold(
      p_values, priv->n_tests, (1 - SMALL_FIGURES_SHARE) * EMBER_SIGNIFICANCE_LEVEL);
  /* With one measured time a side, no difference in a short function is evidence of a change. */
  if (self->knows_noise || self->accuracy != EMBER_ACCURACY_MEASURED)
    priv->small_threshold =
        SMALL_FIGURES_SHARE * EMBER_SIGNIFICANCE_LEVEL / (double) MAX(n_small, 1);
  apply_support(&self->total, support * (double) MAX(priv->n_tests, 1));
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
  return ember_noise_is_small(&priv->noise, change) ? priv->small_threshold : priv->threshold;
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

  /* Trees round their costs, so the whole may be off by a half. */
  if (change.delta != 0 && fabs(base - whole.base) <= 0.5 &&
      fabs(candidate - whole.candidate) <= 0.5)
    return whole;
  if (ember_noise_is_small(&priv->noise, &change) && whole.significance != EMBER_SIGNIFICANCE_REAL)
    ember_change_decide(&change, priv->small_threshold);
  else
    ember_change_decide(&change, whole.significance == EMBER_SIGNIFICANCE_REAL
                                     ? EMBER_SIGNIFICANCE_LEVEL
                                     : EMBER_SIGNIFICANCE_LEVEL / (double) MAX(priv->n_tests, 1));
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

  for (guint32 i = 0; i < length; i++) {
    const EmberChange change = subtract(self, functions[i], measure);
    const double values[] = {
      [EMBER_CHANGE_BASE] = change.base,
      [EMBER_CHANGE_CANDIDATE] = change.candidate,
      [EMBER_CHANGE_SIZE] = fabs(change.delta),
      [EMBER_CHANGE_RELATIVE] = fabs(ember_change_get_relative(&change)),
    };

    keys[functions[i]] = get_sort_key(values[key]);
  }
  ember_sort_ids_by_key(functions, length, keys);
}
