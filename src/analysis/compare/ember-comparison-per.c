/* Comparing the cost of one operation. A benchmark that runs for a fixed time does fewer of them
 * when it gets slower, and its total stays. */
#include "ember-comparison-private.h"

#include <glib/gi18n.h>

#include "ember-resolve.h"

static gboolean
is_list_of_numbers(const char *text)
{
  return g_ascii_isdigit(text[0]) && text[strspn(text, "0123456789.,eE+- ")] == '\0';
}

static gboolean
parse_operations(const EmberComparison *self, const char *text, double *operations, GError **error)
{
  const guint n_runs = ember_comparison_count_runs(self);
  g_auto(GStrv) numbers = g_strsplit(text, ",", -1);
  const guint n_numbers = g_strv_length(numbers);
  gboolean is_valid = n_numbers == 2 || n_numbers == n_runs;

  for (guint run = 0; is_valid && run < n_runs; run++) {
    const guint index = n_numbers == n_runs ? run : run >= self->sides[EMBER_SIDE_BASE].n_runs;
    char *end;

    operations[run] = g_ascii_strtod(g_strstrip(numbers[index]), &end);
    is_valid = *end == '\0' && operations[run] >= 1e-9 && operations[run] <= 1e18;
  }
  if (!is_valid)
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("“%s” does not give the numbers of operations. Give two numbers above 0, such as "
                  "1000,800 for each baseline and each candidate run, or one for every run."),
                text);
  return is_valid;
}

static gboolean
count_calls(EmberComparison *self, const char *name, double *operations, GError **error)
{
  if ((self->profile->features & EMBER_HAS_CALL_COUNTS) == 0) {
    g_set_error(
        error, EMBER_ERROR, EMBER_ERROR_USAGE,
        _("These runs do not count calls, so the cost per call of “%s” is unknown. Give the "
          "numbers of operations instead, such as 1000,800."),
        name);
    return FALSE;
  }
  self->per_function =
      ember_resolve_function(self->sides[EMBER_SIDE_CANDIDATE].sum, self, name, error);
  if (self->per_function == EMBER_NONE)
    return FALSE;

  ember_comparison_get_run_costs(self, self->per_function, EMBER_MEASURE_CALLS, operations);
  for (guint run = 0; run < ember_comparison_count_runs(self); run++) {
    if (operations[run] <= 0) {
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                  run < self->sides[EMBER_SIDE_BASE].n_runs
                      ? _("A baseline run never calls “%s”, so it has no cost per call")
                      : _("A candidate run never calls “%s”, so it has no cost per call"),
                  self->profile->functions[self->per_function].name);
      return FALSE;
    }
  }
  return TRUE;
}

gboolean
ember_comparison_apply_per(EmberComparison *self, const char *per, GError **error)
{
  const guint n_runs = ember_comparison_count_runs(self);
  g_autofree double *operations = g_new0(double, n_runs);

  if (!(is_list_of_numbers(per) ? parse_operations(self, per, operations, error)
                                : count_calls(self, per, operations, error)))
    return FALSE;

  for (guint run = self->sides[EMBER_SIDE_BASE].n_runs; run < n_runs; run++)
    self->n_operations += operations[run];
  self->n_operations /= self->sides[EMBER_SIDE_CANDIDATE].n_runs;
  for (guint run = 0; run < n_runs; run++) {
    self->priv->call_factors[run] = self->n_operations / operations[run];
    self->priv->factors[run] *= self->priv->call_factors[run];
  }
  return TRUE;
}

double
ember_comparison_per_operation(const EmberComparison *self, double figure)
{
  return self->n_operations > 0 ? figure / self->n_operations : figure;
}

double
ember_comparison_get_candidate_mean(const EmberComparison *self, EmberMeasure measure, gint64 sum)
{
  const EmberSide *side = &self->sides[EMBER_SIDE_CANDIDATE];

  return ember_comparison_per_operation(
      self,
      (double) sum * (measure == EMBER_MEASURE_CALLS ? side->calls_factor : side->sum_factor));
}
