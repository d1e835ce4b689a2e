#include "ember-contrast.h"

#include <math.h>

/* It keeps the logarithm of a run finite where a time happens to be 0. */
#define LEAST_SHARE 1e-4

/* A figure with a cost in every run. */
typedef struct {
  double *logs; /* by run */
  double floor; /* the least variance of those */
} Figure;

static void
figure_clear(Figure *self)
{
  g_free(self->logs);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Figure, figure_clear)

static EmberSideId
get_side(const EmberNoise *noise, guint run)
{
  return run < noise->n_runs[EMBER_SIDE_BASE] ? EMBER_SIDE_BASE : EMBER_SIDE_CANDIDATE;
}

/* Returns the mean of @costs. */
static double
figure_init(Figure *self, const EmberNoise *noise, const double *costs)
{
  const guint n_runs = ember_noise_count_runs(noise);
  const double least =
      noise->accuracy == EMBER_ACCURACY_SAMPLED ? noise->period / 2 : LEAST_SHARE * noise->total;
  double mean = 0;

  self->logs = g_new(double, n_runs);
  for (guint run = 0; run < n_runs; run++) {
    self->logs[run] = log(fmax(costs[run], 0) + least);
    mean += costs[run] / n_runs;
  }
  self->floor = ember_noise_get_floor(noise, mean) / (mean * mean);
  return mean;
}

/* Of @figure, or of its ratio to @control unless that is NULL. */
static EmberMoments
measure_logs(const EmberNoise *noise, const Figure *figure, const Figure *control)
{
  EmberMoments moments = { 0 };
  double counts[2] = { 0 };

  for (guint run = 0; run < ember_noise_count_runs(noise); run++) {
    const EmberSideId side = get_side(noise, run);
    const double value = figure->logs[run] - (control != NULL ? control->logs[run] : 0);
    const double distance = value - moments.means[side];

    moments.means[side] += distance / ++counts[side];
    moments.squares[side] += distance * (value - moments.means[side]);
  }
  return moments;
}

static EmberLogChange
measure_change(const EmberNoise *noise, const Figure *figure, const Figure *control)
{
  const EmberMoments moments = measure_logs(noise, figure, control);
  const double least = figure->floor + (control != NULL ? control->floor : 0);

  return (EmberLogChange){
    moments.means[EMBER_SIDE_CANDIDATE] - moments.means[EMBER_SIDE_BASE],
    ember_noise_get_error(noise, fmax(ember_noise_get_variance(noise, &moments), least)),
  };
}

/* By witness: its share of all that lies below @function. NULL if nothing does. */
static double *
share_out(const EmberSnapshot *sum, const GArray *witnesses, guint32 function)
{
  const EmberStacks *stacks = ember_snapshot_get_stacks(sum);
  const EmberFrames *frames = stacks->frames;
  g_autofree double *below = g_new0(double, sum->profile->n_functions);
  guint32 inside_until = 0;
  double all = 0;

  for (guint32 frame = 1; frame < frames->length; frame++) {
    if (frame >= inside_until && frames->function[frame] == function)
      inside_until = frames->end[frame];
    if (frame < inside_until) {
      below[frames->function[frame]] += (double) stacks->self[frame];
      all += (double) stacks->self[frame];
    }
  }
  if (all <= 0)
    return NULL;

  double *shares = g_new(double, witnesses->len);
  double light = 1;

  for (guint i = 0; i < witnesses->len; i++) {
    const guint32 witness = g_array_index(witnesses, EmberWitness, i).function;

    shares[i] = witness != EMBER_NONE ? below[witness] / all : light;
    light -= shares[i];
  }
  return shares;
}

/* The controls are what the witnesses cost outside @own, whose costs are @inclusive. Each weighs
 * by how steady its ratio to @own is. Returns FALSE if there is none. */
static gboolean
join_controls(Figure *joined, const EmberNoise *noise, const GArray *witnesses,
              double *const shares[2], const double *inclusive, const Figure *own)
{
  const guint n_runs = ember_noise_count_runs(noise);
  g_autofree double *outside = g_new(double, n_runs);
  double weights = 0;

  *joined = (Figure){ g_new0(double, n_runs) };
  for (guint i = 0; i < witnesses->len; i++) {
    const EmberRunCost *entries = g_array_index(witnesses, EmberWitness, i).entries;
    g_auto(Figure) control = { 0 };

    for (guint run = 0; run < n_runs; run++)
      outside[run] = (double) entries[run].costs.self * noise->factors[run] -
                     shares[get_side(noise, run)][i] * inclusive[run];
    if (figure_init(&control, noise, outside) < EMBER_WITNESS_SHARE * noise->total)
      continue;

    const EmberMoments ratios = measure_logs(noise, own, &control);
    const double weight =
        1 / fmax(ember_noise_get_variance(noise, &ratios) - own->floor, control.floor);

    for (guint run = 0; run < n_runs; run++)
      joined->logs[run] += weight * control.logs[run];
    joined->floor += weight * weight * control.floor;
    weights += weight;
  }
  if (weights == 0)
    return FALSE;
  for (guint run = 0; run < n_runs; run++)
    joined->logs[run] /= weights;
  joined->floor /= weights * weights;
  return TRUE;
}

gboolean
ember_contrast_measure(EmberContrast *contrast, const EmberNoise *noise, const GArray *witnesses,
                       const EmberSnapshot *const sums[2], guint32 function, EmberSeries series)
{
  g_autofree double *base_shares = share_out(sums[EMBER_SIDE_BASE], witnesses, function);
  g_autofree double *shares = share_out(sums[EMBER_SIDE_CANDIDATE], witnesses, function);
  g_autofree double *inclusive = g_new0(double, ember_noise_count_runs(noise));
  g_auto(Figure) own = { 0 };
  g_auto(Figure) controls = { 0 };

  for (const EmberRunCost *entry = series.entries; entry < series.entries + series.length; entry++)
    inclusive[entry->run] = (double) entry->costs.inclusive * noise->factors[entry->run];
  if (base_shares == NULL || shares == NULL || figure_init(&own, noise, inclusive) <= 0 ||
      !join_controls(&controls, noise, witnesses, (double *[]){ base_shares, shares }, inclusive,
                     &own))
    return FALSE;
  *contrast = (EmberContrast){ measure_change(noise, &controls, NULL),
                               measure_change(noise, &own, &controls) };
  return TRUE;
}
