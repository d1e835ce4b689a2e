#include "ember-trend.h"

/* In standard deviations. Chance rarely makes such a step, even at the best of many splits. */
#define CLEAR_STEP 8

GArray *
ember_trend_list_runs(const EmberComparison *comparison, const EmberSideId *sides, guint n_runs)
{
  g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(EmberTrendRun));
  guint n_taken[2] = { 0, 0 };

  if (n_runs != comparison->sides[0].n_runs + comparison->sides[1].n_runs)
    return NULL;
  for (guint at = 0; at < n_runs; at++) {
    const EmberSide *side = &comparison->sides[sides[at]];
    const guint index = n_taken[sides[at]]++;

    if (index == side->n_runs)
      return NULL;

    const guint first = sides[at] == EMBER_SIDE_BASE ? 0 : comparison->sides[0].n_runs;
    const EmberTrendRun run = { &side->runs[index], first + index, sides[at] };

    g_array_append_val(runs, run);
  }
  return g_steal_pointer(&runs);
}

void
ember_trend_get_costs(const EmberComparison *comparison, const GArray *runs, guint32 function,
                      EmberMeasure measure, double *costs)
{
  g_autofree double *by_side = g_new(double, runs->len);

  ember_comparison_get_run_costs(comparison, function, measure, by_side);
  for (guint at = 0; at < runs->len; at++)
    costs[at] = by_side[g_array_index(runs, EmberTrendRun, at).index];
}

EmberShift
ember_trend_find_shift(const double *costs, guint n_runs)
{
  EmberShift best = { 0 };
  double best_gain = 0;
  double before = 0;
  double all = 0;
  double squares = 0;
  double residue;

  /* Measured from the first cost, so that equal costs give exactly 0. */
  for (guint run = 1; run < n_runs; run++) {
    all += costs[run] - costs[0];
    squares += (costs[run] - costs[0]) * (costs[run] - costs[0]);
  }
  for (guint run = 1; run < n_runs; run++) {
    const double size = (all - before) / (n_runs - run) - before / run;
    const double gain = size * size * run * (n_runs - run);

    if (gain > best_gain) {
      best_gain = gain;
      best = (EmberShift){ run, size };
    }
    before += costs[run] - costs[0];
  }
  residue = squares - (all * all + best_gain) / n_runs;
  best.stands_out = n_runs > 2 && best.size != 0 &&
                    best.size * best.size > CLEAR_STEP * CLEAR_STEP * residue / (n_runs - 2);
  return best;
}
