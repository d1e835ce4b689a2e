/* The speed of each run. A run on a busy or throttled machine is slow in every function, so the
 * functions that did not change tell by how much. They are called the reference. */
#include "ember-noise.h"

#include <math.h>

#include "ember-statistics.h"
#include "ember-witnesses.h"

/* With fewer, no majority can tell which of them changed. */
#define LEAST_WITNESSES 3
/* A witness has changed if it is this many standard errors from the median. */
#define OUTLIER_DISTANCE 2.0
#define LEAST_REFERENCE_SHARE 0.2
#define FILLED_REFERENCE_SHARE 0.25
/* A run that is slower than this, beside the fastest of its side, counts no less for it. */
#define MOST_SLOWNESS 3.0
/* With this share of the cost in it, the reference may hold the helpers of a caller that changed.
 */
#define MOST_OF_ALL 0.75
#define LEAST_SHOWN_SHARE 0.4

/* Factors under which @entries cost @mean in every run, or NULL if some run lacks them. */
static double *
level_out(const EmberNoise *self, const EmberRunCost *entries, double mean)
{
  g_autofree double *factors = g_new(double, ember_noise_count_runs(self));

  for (guint run = 0; run < ember_noise_count_runs(self); run++) {
    if (entries[run].costs.self <= 0)
      return NULL;
    factors[run] = mean / (double) entries[run].costs.self;
  }
  return g_steal_pointer(&factors);
}

/* How a witness changed, once every run has been scaled to the same total. */
typedef struct {
  const EmberWitness *witness;
  double ratio;    /* the logarithm of the candidate's mean over the baseline's */
  double error;    /* of the ratio */
  double distance; /* from the median ratio, in errors */
} Shift;

static Shift
measure_shift(const EmberNoise *self, const EmberWitness *witness, const double *equal_totals)
{
  const EmberMoments moments = ember_witness_measure(self, witness->entries, equal_totals);
  const double variance =
      MAX(ember_noise_get_variance(self, &moments), ember_noise_get_floor(self, witness->mean));

  return (Shift){ witness, log(moments.means[1] / moments.means[0]),
                  ember_noise_get_error(self, variance) / witness->mean };
}

/* The square root keeps one function that has most of the cost from outvoting all the others. */
static double
find_median_ratio(const Shift *shifts, guint n_shifts)
{
  g_autofree EmberWeighted *ratios = g_new(EmberWeighted, n_shifts);

  for (guint i = 0; i < n_shifts; i++)
    ratios[i] = (EmberWeighted){ shifts[i].ratio, sqrt(shifts[i].witness->mean) };
  return ember_weighted_median(ratios, n_shifts);
}

static int
compare_distances(gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE(((const Shift *) a)->distance, ((const Shift *) b)->distance);
}

/* The sum of the witnesses that moved with the median. Where errors are tiny, few may lie close
 * enough, and the nearest others fill it up. */
static EmberRunCost *
sum_reference(const EmberNoise *self, const GArray *witnesses, const double *equal_totals)
{
  g_autofree Shift *shifts = g_new(Shift, witnesses->len);
  EmberRunCost *reference = ember_witness_new_entries(self);
  double cost = 0;

  for (guint i = 0; i < witnesses->len; i++)
    shifts[i] = measure_shift(self, &g_array_index(witnesses, EmberWitness, i), equal_totals);

  const double median = find_median_ratio(shifts, witnesses->len);

  for (guint i = 0; i < witnesses->len; i++)
    shifts[i].distance = fabs(shifts[i].ratio - median) / shifts[i].error;
  qsort(shifts, witnesses->len, sizeof *shifts, compare_distances);
  for (guint i = 0; i < witnesses->len; i++) {
    if (shifts[i].distance > OUTLIER_DISTANCE && cost >= FILLED_REFERENCE_SHARE * self->total)
      break;
    ember_witness_add_entries(reference,
                              ember_witness_get_series(self, shifts[i].witness->entries));
    cost += shifts[i].witness->mean;
  }
  return reference;
}

static double
find_scatter(const EmberNoise *self, const GArray *witnesses)
{
  g_autofree EmberWeighted *scatters = g_new(EmberWeighted, witnesses->len);

  for (guint i = 0; i < witnesses->len; i++) {
    const EmberWitness *witness = &g_array_index(witnesses, EmberWitness, i);
    const EmberMoments moments = ember_noise_measure_steady(
        self, ember_witness_get_series(self, witness->entries), EMBER_MEASURE_SELF);
    const double mean = ember_moments_get_mean(&moments);
    const double excess =
        ember_noise_get_variance(self, &moments) - ember_noise_get_floor(self, mean);

    scatters[i] = (EmberWeighted){ mean > 0 ? MAX(excess, 0) / (mean * mean) : 0, 1 };
  }
  return ember_weighted_median(scatters, witnesses->len);
}

/* What slows a run down falls unevenly on its functions, so a slow run counts for less. */
static void
weigh_side(EmberNoise *self, guint first, guint n_runs)
{
  double *weights = self->steady_weights + first;
  double fastest = 0;
  double sum = 0;

  for (guint i = 0; i < n_runs; i++) {
    weights[i] = self->steady_factors[first + i] / self->factors[first + i];
    fastest = fmax(fastest, weights[i]);
  }
  for (guint i = 0; i < n_runs; i++) {
    weights[i] = pow(fmax(weights[i] / fastest, 1 / MOST_SLOWNESS), 2);
    sum += weights[i];
  }
  for (guint i = 0; i < n_runs; i++)
    weights[i] *= n_runs / sum;
}

/* Does nothing if @reference is too small a part of the runs. */
static void
use_reference(EmberNoise *self, const EmberRunCost *reference)
{
  EmberNoise as_recorded = *self;

  as_recorded.steady_factors = NULL;

  const EmberChange shift =
      ember_noise_test(&as_recorded, ember_witness_get_series(self, reference), EMBER_MEASURE_SELF);
  double *factors = MAX(shift.base, shift.candidate) >= LEAST_REFERENCE_SHARE * self->total
                        ? level_out(self, reference, shift.base)
                        : NULL;

  if (factors == NULL)
    return;
  ember_noise_clear(self);
  self->steady_factors = factors;
  /* With samples, a slow run makes up for it by having more of them. */
  if (self->accuracy == EMBER_ACCURACY_MEASURED) {
    self->steady_weights = g_new(double, ember_noise_count_runs(self));
    weigh_side(self, 0, self->n_runs[EMBER_SIDE_BASE]);
    weigh_side(self, self->n_runs[EMBER_SIDE_BASE], self->n_runs[EMBER_SIDE_CANDIDATE]);
  }
  self->reference_cost = shift.base;
  self->speed_ratio = shift.candidate / shift.base;
  self->speed_changed = shift.p_value <= EMBER_SIGNIFICANCE_LEVEL;
}

/* Takes the speeds from all that does not lie below @function. */
static void
use_rest_as_reference(EmberNoise *self, const EmberRunTable *table, guint32 function)
{
  const EmberSeries totals = ember_run_table_get(table, EMBER_NONE);
  const EmberSeries below = ember_run_table_get(table, function);
  g_autofree EmberRunCost *rest = g_memdup2(totals.entries, totals.length * sizeof *rest);

  for (gsize i = 0; i < below.length; i++)
    rest[below.entries[i].run].costs.self -= below.entries[i].costs.inclusive;
  use_reference(self, rest);
}

EmberChange
ember_noise_test_against_rest(const EmberNoise *self, const EmberRunTable *table, guint32 function)
{
  EmberNoise trial = *self;

  trial.steady_factors = trial.steady_weights = NULL;
  use_rest_as_reference(&trial, table, function);

  const EmberChange change =
      ember_noise_test(&trial, ember_run_table_get(table, function), EMBER_MEASURE_INCLUSIVE);

  ember_noise_clear(&trial);
  return change;
}

/* A function also differs from the rest if it is the rest that changed. It then does not differ
 * from the reference, while its own helpers in there would only halve its change. */
static gboolean
shows_against_reference(const EmberNoise *self, EmberSeries series, double delta)
{
  const EmberMoments moments = ember_noise_measure_steady(self, series, EMBER_MEASURE_INCLUSIVE);

  return (moments.means[1] - moments.means[0]) / delta >= LEAST_SHOWN_SHARE;
}

/* The function whose inclusive cost stands out most against the rest of the program, if chance does
 * not explain that and it is the lesser part; else EMBER_NONE. */
static guint32
find_changed_caller(const EmberNoise *self, const EmberRunTable *table, const guint32 *functions,
                    guint32 n_functions)
{
  guint32 best = EMBER_NONE;
  double least_p_value = INFINITY; /* for each unit of weight */
  double weights = 0;

  for (guint32 i = 0; i < n_functions; i++) {
    const EmberSeries series = ember_run_table_get(table, functions[i]);
    EmberChange change = ember_noise_subtract(self, series, EMBER_MEASURE_INCLUSIVE);

    if (ember_noise_is_small(self, &change) || change.base + change.candidate > self->total)
      continue;
    change = ember_noise_test_against_rest(self, table, functions[i]);

    const double weight = ember_noise_get_weight(self, &change);

    weights += weight;
    if (change.steady.is_made && change.steady.p_value / weight < least_p_value &&
        shows_against_reference(self, series, change.steady.delta)) {
      least_p_value = change.steady.p_value / weight;
      best = functions[i];
    }
  }
  return least_p_value * weights <= EMBER_SIGNIFICANCE_LEVEL ? best : EMBER_NONE;
}

void
ember_noise_find_speeds(EmberNoise *self, const EmberRunTable *table, const guint32 *functions,
                        guint32 n_functions)
{
  const EmberSeries totals = ember_run_table_get(table, EMBER_NONE);
  g_autofree double *equal_totals = level_out(self, totals.entries, self->total);

  if (self->accuracy == EMBER_ACCURACY_EXACT || self->speeds_are_equal || equal_totals == NULL)
    return;

  g_autoptr(GArray) witnesses = ember_witnesses_list(self, table, functions, n_functions);

  if (witnesses->len < LEAST_WITNESSES)
    return;

  g_autofree EmberRunCost *reference = sum_reference(self, witnesses, equal_totals);

  use_reference(self, reference);
  if (self->steady_factors == NULL)
    return;
  self->scatter = find_scatter(self, witnesses);
  if (self->reference_cost <
      MOST_OF_ALL * ember_witness_measure(self, totals.entries, self->factors).means[0])
    return;

  /* A caller may have changed although none of its callees did by enough to be left out. */
  const guint32 caller = find_changed_caller(self, table, functions, n_functions);

  if (caller == EMBER_NONE)
    return;
  use_rest_as_reference(self, table, caller);
  self->scatter = find_scatter(self, witnesses);
}
