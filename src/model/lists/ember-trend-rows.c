#include "ember-trend-rows.h"

#include "ember-order.h"
#include "ember-ranking.h"

#include <math.h>

EmberTrendRows *
ember_trend_rows_new(void)
{
  return g_atomic_rc_box_new0(EmberTrendRows);
}

EmberTrendRows *
ember_trend_rows_ref(EmberTrendRows *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_rows(gpointer data)
{
  EmberTrendRows *self = data;

  g_clear_pointer(&self->comparison, ember_comparison_unref);
  g_clear_pointer(&self->runs, g_array_unref);
  g_clear_pointer(&self->matches, g_bytes_unref);
  g_free(self->functions);
}

void
ember_trend_rows_unref(EmberTrendRows *self)
{
  g_atomic_rc_box_release_full(self, clear_rows);
}

/* The bits of doubles that are not negative are in the same order as their values. */
static gint64
make_key(double size)
{
  const double magnitude = fabs(size);
  gint64 bits;

  memcpy(&bits, &magnitude, sizeof bits);
  return size < 0 ? -bits : bits;
}

static void
sort_by_runs(EmberTrendRows *self)
{
  g_autofree gint64 *keys = g_new(gint64, self->comparison->profile->n_functions);
  g_autofree double *costs = g_new(double, self->runs->len);

  for (guint32 row = 0; row < self->length; row++) {
    ember_trend_get_costs(self->comparison, self->runs, self->functions[row], self->measure, costs);
    keys[self->functions[row]] =
        make_key(self->sort_column == EMBER_TREND_SHIFT
                     ? fabs(ember_trend_find_shift(costs, self->runs->len).size)
                     : costs[self->sort_column - EMBER_TREND_FIRST_RUN]);
  }
  ember_sort_ids_by_key(self->functions, self->length, keys);
}

void
ember_trend_rows_arrange(EmberTrendRows *self)
{
  const EmberComparison *comparison = self->comparison;
  const guint8 *matches = self->matches != NULL ? g_bytes_get_data(self->matches, NULL) : NULL;

  self->functions = g_new(guint32, comparison->n_listed);
  for (guint32 at = 0; at < comparison->n_listed; at++) {
    if (matches == NULL || matches[comparison->listed[at]])
      self->functions[self->length++] = comparison->listed[at];
  }

  if (self->sort_column == EMBER_TREND_FUNCTION)
    ember_snapshot_sort(comparison->sides[EMBER_SIDE_CANDIDATE].sum, self->functions, self->length,
                        EMBER_SORT_NAME);
  else if (self->sort_column == EMBER_TREND_CHANGE)
    ember_comparison_sort(comparison, self->functions, self->length, self->measure,
                          EMBER_CHANGE_SIZE);
  else
    sort_by_runs(self);
  if (self->reversed)
    ember_reverse_ids(self->functions, self->length);
}

double *
ember_trend_rows_get_costs(const EmberTrendRows *self, guint row)
{
  double *costs = g_new(double, self->runs->len);

  ember_trend_get_costs(self->comparison, self->runs, self->functions[row], self->measure, costs);
  return costs;
}

EmberChange
ember_trend_rows_get_change(const EmberTrendRows *self, guint row)
{
  const EmberFunctionChange change =
      ember_comparison_get_change(self->comparison, self->functions[row]);

  return self->measure == EMBER_MEASURE_SELF ? change.self : change.inclusive;
}
