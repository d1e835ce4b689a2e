/* Making a Comparison: measuring its runs and bringing them to one scale. */
#include "ember-comparison-private.h"

#include "ember-runs.h"

static gboolean
is_idle(const EmberFunctionInfo *function)
{
  return (function->flags & EMBER_FUNCTION_IDLE) != 0;
}

static guint32
find_idle_function(const EmberProfile *profile)
{
  for (guint32 id = 0; id < profile->n_functions; id++) {
    if (is_idle(&profile->functions[id]))
      return id;
  }
  return EMBER_NONE;
}

/* A program that waits idles less when it works more, which would hide the change. */
static EmberQuery *
copy_without_idle(const EmberComparison *self, const EmberQuery *query)
{
  EmberQuery *copy = ember_query_copy(query);

  if (self->idle_function != EMBER_NONE)
    g_ptr_array_insert(copy->filters, 0,
                       ember_filter_new_custom(EMBER_FILTER_DROP,
                                               self->profile->functions[self->idle_function].name,
                                               is_idle));
  return copy;
}

static guint32
find_run(const EmberQuery *query)
{
  for (guint32 part = 0; part < query->profile->n_parts; part++) {
    if (query->active_parts[part])
      return query->profile->parts[part].run;
  }
  return EMBER_NONE;
}

static gboolean
measure_side(EmberComparison *self, EmberSide *side, const GPtrArray *queries,
             GCancellable *cancellable, GError **error)
{
  EmberRunTable *table = &self->priv->table;
  g_autoptr(EmberQuery) all = copy_without_idle(self, queries->pdata[queries->len - 1]);

  for (guint run = 0; run < queries->len; run++) {
    const EmberQuery *query = queries->pdata[run];

    for (guint32 part = 0; part < self->profile->n_parts; part++)
      all->active_parts[part] |= query->active_parts[part];
  }
  side->sum = ember_snapshot_new(all, cancellable, error);
  if (side->sum == NULL)
    return FALSE;

  side->runs = g_new0(EmberRunInfo, queries->len);
  for (guint run = 0; run < queries->len; run++) {
    g_autoptr(EmberQuery) query = copy_without_idle(self, queries->pdata[run]);

    if (queries->len == 1)
      ember_run_table_add_snapshot(table, side->sum);
    else if (!ember_run_table_add_query(table, query, cancellable, error))
      return FALSE;
    side->runs[side->n_runs++] = (EmberRunInfo){
      ember_metric_ref(query->metric),
      g_array_index(table->totals, EmberRunCost, table->totals->len - 1).costs.self,
      find_run(query),
    };
  }
  return TRUE;
}

static void
list_functions(EmberComparison *self)
{
  ember_run_table_finish(&self->priv->table, self->profile->n_functions);
  self->listed = g_new(guint32, self->profile->n_functions);
  for (guint32 function = 0; function < self->profile->n_functions; function++) {
    if (ember_run_table_get(&self->priv->table, function).length > 0)
      self->listed[self->n_listed++] = function;
  }
}

static const EmberRunInfo *
get_run(const EmberComparison *self, guint run)
{
  const guint n_base = self->sides[EMBER_SIDE_BASE].n_runs;

  return run < n_base ? &self->sides[EMBER_SIDE_BASE].runs[run]
                      : &self->sides[EMBER_SIDE_CANDIDATE].runs[run - n_base];
}

static void
convert_units(EmberComparison *self)
{
  const guint n_runs = ember_comparison_count_runs(self);

  self->priv->factors = g_new(double, n_runs);
  self->priv->call_factors = g_new(double, n_runs);
  self->units_agree = TRUE;
  for (guint run = 0; run < n_runs; run++) {
    const EmberEvent *event = &get_run(self, run)->metric->event;

    self->units_agree &= ember_events_agree(event, self->event, &self->priv->factors[run]);
    self->priv->call_factors[run] = 1;
    self->accuracy = MAX(self->accuracy, event->accuracy);
  }
  if (self->accuracy == EMBER_ACCURACY_UNKNOWN)
    self->accuracy = EMBER_ACCURACY_MEASURED;
}

/* Each run's period counts for as much as its variance does in the difference of the means. */
static void
describe_noise(EmberComparison *self)
{
  const guint n_base = self->sides[EMBER_SIDE_BASE].n_runs;
  const guint n_candidates = self->sides[EMBER_SIDE_CANDIDATE].n_runs;
  EmberNoise *noise = &self->priv->noise;

  *noise = (EmberNoise){
    .n_runs = { n_base, n_candidates },
    .accuracy = self->accuracy,
    .factors = self->priv->factors,
    .call_factors = self->priv->call_factors,
    .speeds_are_equal = self->is_normalized,
  };
  for (guint run = 0; run < n_base + n_candidates; run++) {
    const double n_own = run < n_base ? n_base : n_candidates;

    noise->period += get_run(self, run)->metric->event.period * ABS(noise->factors[run]) /
                     (n_own * n_own) / (1.0 / n_base + 1.0 / n_candidates);
    noise->total +=
        ABS((double) get_run(self, run)->total * noise->factors[run]) / (n_base + n_candidates);
  }
  self->knows_noise = ember_noise_is_observed(noise);
}

static void
normalize(EmberComparison *self)
{
  describe_noise(self);
  self->unscaled_total = ember_noise_test(
      &self->priv->noise, ember_run_table_get(&self->priv->table, EMBER_NONE), EMBER_MEASURE_SELF);
  ember_change_decide(&self->unscaled_total, EMBER_SIGNIFICANCE_LEVEL);
  self->is_normalized = TRUE;
  for (guint run = 0; run < ember_comparison_count_runs(self); run++) {
    if (get_run(self, run)->total != 0 && self->unscaled_total.candidate != 0)
      self->priv->factors[run] =
          self->unscaled_total.candidate / (double) get_run(self, run)->total;
  }
}

static void
set_sum_factors(EmberComparison *self, EmberSideId id)
{
  EmberSide *side = &self->sides[id];
  const guint first = id == EMBER_SIDE_BASE ? 0 : self->sides[EMBER_SIDE_BASE].n_runs;
  const double mean = id == EMBER_SIDE_BASE ? self->total.base : self->total.candidate;
  double n_operations = 0;

  if (side->n_runs > 1 && side->sum->total != 0 && mean != 0)
    side->sum_factor = mean / (double) side->sum->total;
  else
    side->sum_factor = self->priv->factors[first + side->n_runs - 1] / side->n_runs;
  for (guint run = first; run < first + side->n_runs; run++)
    n_operations += 1 / self->priv->call_factors[run];
  side->calls_factor = 1 / n_operations;
}

EmberComparison *
ember_comparison_new(const GPtrArray *base, const GPtrArray *candidate,
                     const EmberCompareOptions *options, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail(base->len > 0 && candidate->len > 0, NULL);

  g_autoptr(EmberComparison) self = g_atomic_rc_box_new0(EmberComparison);

  self->priv = g_new0(EmberComparisonPrivate, 1);
  self->profile = ((const EmberQuery *) base->pdata[0])->profile;
  self->idle_function = find_idle_function(self->profile);
  self->per_function = EMBER_NONE;
  ember_run_table_init(&self->priv->table);
  if (!ember_runs_check_event(base, error) || !ember_runs_check_event(candidate, error) ||
      !measure_side(self, &self->sides[EMBER_SIDE_BASE], base, cancellable, error) ||
      !measure_side(self, &self->sides[EMBER_SIDE_CANDIDATE], candidate, cancellable, error))
    return NULL;
  self->event = self->sides[EMBER_SIDE_CANDIDATE].sum->event;
  list_functions(self);

  convert_units(self);
  if (options->per != NULL && *options->per != '\0' &&
      !ember_comparison_apply_per(self, options->per, error))
    return NULL;
  if (options->mode == EMBER_COMPARE_NORMALIZED || !self->units_agree)
    normalize(self);

  describe_noise(self);
  ember_comparison_run_tests(self);
  if (!self->is_normalized)
    self->unscaled_total = self->total;
  set_sum_factors(self, EMBER_SIDE_BASE);
  set_sum_factors(self, EMBER_SIDE_CANDIDATE);
  return g_steal_pointer(&self);
}

static void
clear_comparison(gpointer data)
{
  EmberComparison *self = data;

  for (EmberSide *side = self->sides; side < self->sides + G_N_ELEMENTS(self->sides); side++) {
    for (guint run = 0; run < side->n_runs; run++)
      ember_metric_unref(side->runs[run].metric);
    g_clear_pointer(&side->sum, ember_snapshot_unref);
    g_free(side->runs);
  }
  g_free(self->listed);
  ember_noise_clear(&self->priv->noise);
  ember_run_table_clear(&self->priv->table);
  g_free(self->priv->factors);
  g_free(self->priv->call_factors);
  g_free(self->priv);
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
