#include "ember-comparison.h"

#include <math.h>

#include "ember-calls.h"
#include "ember-ranking.h"
#include "ember-runs.h"
#include "ember-statistics.h"

/* Scaling leaves differences of this relative size between costs that are equal. */
#define ROUNDING 1e-13
/* The share of the change that its causes explain. */
#define EXPLAINED_SHARE 0.9
#define FEW_RUNS 32

/* One figure of a Snapshot. EMBER_NONE stands for the total. */
typedef struct {
  guint32 function;
  EmberMeasure measure;
} Figure;

static double
get_figure(const EmberSnapshot *snapshot, Figure figure)
{
  if (figure.function == EMBER_NONE)
    return (double) snapshot->total;

  const EmberCosts *costs = &snapshot->costs[figure.function];

  return (double) (figure.measure == EMBER_MEASURE_SELF ? costs->self : costs->inclusive);
}

static EmberMoments
measure_side(const EmberSide *side, Figure figure)
{
  if (side->n_runs == 1)
    return (EmberMoments){ 1, get_figure(side->runs[0], figure) * side->run_factors[0] };

  double few[FEW_RUNS];
  g_autofree double *many = side->n_runs > FEW_RUNS ? g_new(double, side->n_runs) : NULL;
  double *values = many != NULL ? many : few;

  for (guint run = 0; run < side->n_runs; run++)
    values[run] = get_figure(side->runs[run], figure) * side->run_factors[run];

  EmberMoments moments = ember_moments_of(values, side->n_runs);

  if (moments.deviation <= ROUNDING * fabs(moments.mean))
    moments.deviation = 0;
  return moments;
}

static double
subtract(const EmberComparison *self, double candidate, double base)
{
  const gboolean is_rounding =
      self->is_normalized && fabs(candidate - base) <= ROUNDING * fabs(base);

  return is_rounding ? 0 : candidate - base;
}

/* A p-value up to @threshold is significant. */
static EmberChange
measure_change(const EmberComparison *self, Figure figure, double threshold)
{
  const EmberMoments base = measure_side(&self->sides[EMBER_SIDE_BASE], figure);
  const EmberMoments candidate = measure_side(&self->sides[EMBER_SIDE_CANDIDATE], figure);
  EmberChange change = {
    base.mean,      candidate.mean,      subtract(self, candidate.mean, base.mean),
    base.deviation, candidate.deviation, NAN
  };

  if (change.delta == 0)
    change.base = change.candidate;
  if (!self->knows_noise)
    return change;

  if (base.deviation == 0 && candidate.deviation == 0)
    change.p_value = change.delta != 0 ? 0 : 1;
  else
    change.p_value = ember_welch_test(base, candidate);
  change.significance =
      change.p_value <= MAX(threshold, 0) ? EMBER_SIGNIFICANCE_REAL : EMBER_SIGNIFICANCE_NOISE;
  return change;
}

static gboolean
is_listed(const EmberSide *side, guint32 function)
{
  for (guint run = 0; run < side->n_runs; run++) {
    const EmberCosts *costs = &side->runs[run]->costs[function];

    if ((costs->self | costs->inclusive | costs->calls) != 0)
      return TRUE;
  }
  return FALSE;
}

static EmberStatus
choose_status(gboolean in_base, gboolean in_candidate, gboolean differs)
{
  if (in_base != in_candidate)
    return in_base ? EMBER_STATUS_GONE : EMBER_STATUS_NEW;
  return differs ? EMBER_STATUS_CHANGED : EMBER_STATUS_SAME;
}

EmberFunctionChange
ember_comparison_get_change(const EmberComparison *self, guint32 function)
{
  EmberFunctionChange change = {
    .self = measure_change(self, (Figure){ function, EMBER_MEASURE_SELF }, self->threshold),
    .inclusive =
        measure_change(self, (Figure){ function, EMBER_MEASURE_INCLUSIVE }, self->threshold),
  };

  change.significance = MAX(change.self.significance, change.inclusive.significance);
  change.status = choose_status(is_listed(&self->sides[EMBER_SIDE_BASE], function),
                                is_listed(&self->sides[EMBER_SIDE_CANDIDATE], function),
                                change.self.delta != 0 || change.inclusive.delta != 0);
  return change;
}

/* A cost that does not vary is certain, and takes no part in the tests. */
static double
find_threshold(const EmberComparison *self)
{
  g_autofree double *p_values = g_new(double, 2 * (gsize) self->n_listed + 1);
  gsize n_tests = 0;

  for (guint32 i = 0; i < self->n_listed; i++) {
    for (EmberMeasure measure = EMBER_MEASURE_SELF; measure <= EMBER_MEASURE_INCLUSIVE; measure++) {
      const EmberChange change = measure_change(self, (Figure){ self->listed[i], measure }, 0);

      if (change.base_deviation != 0 || change.candidate_deviation != 0)
        p_values[n_tests++] = change.p_value;
    }
  }
  return ember_find_discovery_threshold(p_values, n_tests, EMBER_FALSE_DISCOVERY_RATE);
}

static gboolean
take_snapshots(EmberSide *side, const GPtrArray *queries, GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberQuery) all = ember_query_copy(queries->pdata[queries->len - 1]);

  side->runs = g_new0(EmberSnapshot *, queries->len);
  side->run_factors = g_new0(double, queries->len);
  for (guint run = 0; run < queries->len; run++) {
    const EmberQuery *query = queries->pdata[run];

    side->runs[run] = ember_snapshot_new(query, cancellable, error);
    if (side->runs[run] == NULL)
      return FALSE;
    side->n_runs++;
    for (guint32 part = 0; part < query->profile->n_parts; part++)
      all->active_parts[part] |= query->active_parts[part];
  }
  side->sum = side->n_runs == 1 ? ember_snapshot_ref(side->runs[0])
                                : ember_snapshot_new(all, cancellable, error);
  return side->sum != NULL;
}

static void
convert_units(EmberComparison *self)
{
  self->units_agree = TRUE;
  for (EmberSide *side = self->sides; side < self->sides + G_N_ELEMENTS(self->sides); side++) {
    for (guint run = 0; run < side->n_runs; run++)
      self->units_agree &=
          ember_events_agree(side->runs[run]->event, self->event, &side->run_factors[run]);
  }
}

static void
normalize(EmberComparison *self, double total)
{
  for (EmberSide *side = self->sides; side < self->sides + G_N_ELEMENTS(self->sides); side++) {
    for (guint run = 0; run < side->n_runs; run++) {
      if (side->runs[run]->total != 0 && total != 0)
        side->run_factors[run] = total / (double) side->runs[run]->total;
    }
  }
}

static void
set_sum_factor(EmberSide *side, double mean_total)
{
  if (side->n_runs > 1 && side->sum->total != 0 && mean_total != 0)
    side->sum_factor = mean_total / (double) side->sum->total;
  else
    side->sum_factor = side->run_factors[side->n_runs - 1] / side->n_runs;
}

EmberComparison *
ember_comparison_new(const GPtrArray *base, const GPtrArray *candidate, EmberCompareMode mode,
                     GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail(base->len > 0 && candidate->len > 0, NULL);

  g_autoptr(EmberComparison) self = g_atomic_rc_box_new0(EmberComparison);
  EmberSide *sides = self->sides;
  const Figure total = { EMBER_NONE };

  if (!take_snapshots(&sides[EMBER_SIDE_BASE], base, cancellable, error) ||
      !take_snapshots(&sides[EMBER_SIDE_CANDIDATE], candidate, cancellable, error))
    return NULL;
  self->profile = sides[EMBER_SIDE_CANDIDATE].sum->profile;
  self->event = sides[EMBER_SIDE_CANDIDATE].sum->event;
  self->knows_noise = MIN(base->len, candidate->len) >= EMBER_RUNS_FOR_SIGNIFICANCE;

  convert_units(self);
  self->unscaled_total = measure_change(self, total, 1 - EMBER_CONFIDENCE);
  self->is_normalized = mode == EMBER_COMPARE_NORMALIZED || !self->units_agree;
  if (self->is_normalized)
    normalize(self, self->unscaled_total.candidate);
  self->total = measure_change(self, total, 1 - EMBER_CONFIDENCE);
  set_sum_factor(&sides[EMBER_SIDE_BASE], self->total.base);
  set_sum_factor(&sides[EMBER_SIDE_CANDIDATE], self->total.candidate);

  self->listed = g_new(guint32, self->profile->n_functions);
  for (guint32 function = 0; function < self->profile->n_functions; function++) {
    if (is_listed(&sides[EMBER_SIDE_BASE], function) ||
        is_listed(&sides[EMBER_SIDE_CANDIDATE], function))
      self->listed[self->n_listed++] = function;
  }
  if (self->knows_noise)
    self->threshold = find_threshold(self);
  return g_steal_pointer(&self);
}

static void
clear_comparison(gpointer data)
{
  EmberComparison *self = data;

  for (EmberSide *side = self->sides; side < self->sides + G_N_ELEMENTS(self->sides); side++) {
    for (guint run = 0; run < side->n_runs; run++)
      ember_snapshot_unref(side->runs[run]);
    g_clear_pointer(&side->sum, ember_snapshot_unref);
    g_free(side->runs);
    g_free(side->run_factors);
  }
  g_free(self->listed);
}

EmberComparison *
ember_comparison_ref(const EmberComparison *self)
{
  return g_atomic_rc_box_acquire((EmberComparison *) self);
}

void
ember_comparison_unref(EmberComparison *self)
{
  g_atomic_rc_box_release_full(self, clear_comparison);
}

double
ember_comparison_get_margin(const EmberComparison *self, const EmberChange *change)
{
  const EmberMoments base = { self->sides[EMBER_SIDE_BASE].n_runs, change->base,
                              change->base_deviation };
  const EmberMoments candidate = { self->sides[EMBER_SIDE_CANDIDATE].n_runs, change->candidate,
                                   change->candidate_deviation };

  if (!self->knows_noise)
    return NAN;
  return base.deviation != 0 || candidate.deviation != 0
             ? ember_welch_margin(base, candidate, EMBER_CONFIDENCE)
             : 0;
}

double
ember_change_get_relative(const EmberChange *change)
{
  if (change->delta == 0)
    return 0;
  return change->base != 0 ? change->delta / fabs(change->base) : copysign(INFINITY, change->delta);
}

const char *
ember_status_to_string(EmberStatus status)
{
  static const char *const names[] = {
    [EMBER_STATUS_SAME] = "same",
    [EMBER_STATUS_CHANGED] = "changed",
    [EMBER_STATUS_NEW] = "new",
    [EMBER_STATUS_GONE] = "gone",
  };

  return names[status];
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
    const Figure figure = { functions[i], measure };
    EmberChange change = { measure_side(&self->sides[EMBER_SIDE_BASE], figure).mean,
                           measure_side(&self->sides[EMBER_SIDE_CANDIDATE], figure).mean };

    change.delta = subtract(self, change.candidate, change.base);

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

guint
ember_comparison_find_causes(const EmberComparison *self, guint32 *causes, guint most)
{
  const double direction =
      self->total.significance != EMBER_SIGNIFICANCE_NOISE ? self->total.delta : 0;
  g_autofree double *sizes = g_new0(double, most + 1);
  double explained = 0;
  guint n_found = 0;
  guint n_causes = 0;

  /* The few largest so far are kept in order. */
  for (guint32 i = 0; i < self->n_listed && most > 0; i++) {
    const EmberChange change =
        measure_change(self, (Figure){ self->listed[i], EMBER_MEASURE_SELF }, self->threshold);
    const double size = fabs(change.delta);

    if (size <= sizes[most - 1] || change.delta * direction < 0 ||
        change.significance == EMBER_SIGNIFICANCE_NOISE)
      continue;
    n_found = MIN(n_found + 1, most);

    guint at = n_found - 1;

    for (; at > 0 && sizes[at - 1] < size; at--) {
      sizes[at] = sizes[at - 1];
      causes[at] = causes[at - 1];
    }
    sizes[at] = size;
    causes[at] = self->listed[i];
  }
  while (n_causes < n_found && (direction == 0 || explained < EXPLAINED_SHARE * fabs(direction)))
    explained += sizes[n_causes++];
  return n_causes;
}

static int
compare_call_changes(gconstpointer left, gconstpointer right)
{
  const double *a = ((const EmberCallChange *) left)->cost;
  const double *b = ((const EmberCallChange *) right)->cost;
  const int by_size = EMBER_COMPARE(fabs(b[1] - b[0]), fabs(a[1] - a[0]));

  return by_size != 0 ? by_size : EMBER_COMPARE(b[EMBER_SIDE_CANDIDATE], a[EMBER_SIDE_CANDIDATE]);
}

static GArray *
list_call_changes(const EmberComparison *self, guint32 function, gboolean of_callers)
{
  GArray *changes = g_array_new(FALSE, FALSE, sizeof(EmberCallChange));
  g_autofree guint32 *index_after = g_new0(guint32, self->profile->n_functions);

  for (EmberSideId id = EMBER_SIDE_BASE; id <= EMBER_SIDE_CANDIDATE; id++) {
    const EmberSide *side = &self->sides[id];
    g_autoptr(GArray) calls = (of_callers ? ember_snapshot_list_callers
                                          : ember_snapshot_list_callees)(side->sum, function);

    for (guint i = 0; i < calls->len; i++) {
      const EmberCallCost *call = &g_array_index(calls, EmberCallCost, i);
      const EmberCallChange added = { .function = of_callers ? call->caller : call->callee };
      const gboolean in_base = id == EMBER_SIDE_BASE || index_after[added.function] != 0;

      if (index_after[added.function] == 0)
        index_after[added.function] = g_array_append_val(changes, added)->len;

      EmberCallChange *change =
          &g_array_index(changes, EmberCallChange, index_after[added.function] - 1);

      change->cost[id] = (double) call->cost * side->sum_factor;
      change->calls[id] = (double) call->calls / side->n_runs;
      change->status =
          choose_status(in_base, id == EMBER_SIDE_CANDIDATE,
                        fabs(change->cost[1] - change->cost[0]) > ROUNDING * fabs(change->cost[0]));
    }
  }
  g_array_sort(changes, compare_call_changes);
  return changes;
}

GArray *
ember_comparison_list_callers(const EmberComparison *self, guint32 function)
{
  return list_call_changes(self, function, TRUE);
}

GArray *
ember_comparison_list_callees(const EmberComparison *self, guint32 function)
{
  return list_call_changes(self, function, FALSE);
}
