#include "ember-change-columns.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-verdict-text.h"

EmberValue
ember_value_compared_cost(const EmberComparison *comparison, double cost)
{
  return ember_value_if(
      !isnan(cost),
      ember_value_mean(ember_comparison_per_operation(comparison, cost), comparison->event));
}

EmberValue
ember_value_compared_calls(const EmberComparison *comparison, double calls)
{
  const gboolean may_be_sampled = comparison->sides[EMBER_SIDE_BASE].sum->has_uncounted_parts ||
                                  comparison->sides[EMBER_SIDE_CANDIDATE].sum->has_uncounted_parts;

  return ember_value_if((comparison->profile->features & EMBER_HAS_CALL_COUNTS) != 0 &&
                            (calls != 0 || !may_be_sampled),
                        ember_value_mean(ember_comparison_per_operation(comparison, calls), NULL));
}

EmberValue
ember_value_significance(EmberSignificance significance)
{
  return ember_value_if(significance != EMBER_SIGNIFICANCE_UNKNOWN,
                        ember_value_boolean(significance == EMBER_SIGNIFICANCE_REAL));
}

/* Where nothing varies, a column of zeros would only be in the way. */
static EmberValue
describe_margin(const EmberComparison *comparison, const EmberChange *change)
{
  const double margin = ember_comparison_get_margin(comparison, change);

  return ember_value_compared_cost(comparison,
                                   margin > 0 || comparison->knows_noise ? margin : NAN);
}

EmberValue *
ember_put_change(EmberValue *values, const EmberComparison *comparison, const EmberChange *change)
{
  const gboolean knows_noise = comparison->knows_noise;
  const double steady_base = change->steady.is_made ? fabs(change->steady.base) : 0;

  *values++ = ember_value_compared_cost(comparison, change->base);
  *values++ = ember_value_compared_cost(comparison, change->candidate);
  *values++ = ember_value_signed(ember_value_compared_cost(comparison, change->delta));
  *values++ = describe_margin(comparison, change);
  *values++ = ember_value_signed(ember_value_share(change->delta, fabs(change->base)));
  *values++ = ember_value_compared_cost(comparison, knows_noise ? change->base_deviation : NAN);
  *values++ =
      ember_value_compared_cost(comparison, knows_noise ? change->candidate_deviation : NAN);
  *values++ = ember_value_if(knows_noise, ember_value_real(change->p_value));
  *values++ = ember_value_share(change->steady.delta, steady_base);
  *values++ =
      ember_value_share(ember_comparison_get_steady_margin(comparison, change), steady_base);
  return values;
}

static const char *
judge(const EmberComparison *comparison, const EmberChange *change)
{
  if (change->delta == 0 ||
      (comparison->accuracy == EMBER_ACCURACY_EXACT && change->plain.error == 0))
    return NULL;
  if (change->significance == EMBER_SIGNIFICANCE_REAL)
    return _("significant");
  if (change->significance == EMBER_SIGNIFICANCE_NOISE)
    return change->sampling.is_made ? _("within sampling error") : _("within the noise");
  return change->sampling.error > 0 ? _("beyond sampling error") : NULL;
}

char *
ember_describe_row_change(const EmberComparison *comparison, EmberStatus status,
                          const EmberChange *change)
{
  g_autofree char *steady = ember_describe_steady_change(comparison, change);
  const char *judgement = judge(comparison, change);

  if (status == EMBER_STATUS_NEW || status == EMBER_STATUS_GONE)
    return g_strjoin(", ", status == EMBER_STATUS_NEW ? _("new") : _("gone"), judgement, NULL);
  return judgement != NULL ? g_strjoin(": ", judgement, steady, NULL) : NULL;
}

void
ember_report_add_comparison(EmberReport *self, const EmberComparison *comparison)
{
  static const char *const accuracies[] = { [EMBER_ACCURACY_EXACT] = "exact",
                                            [EMBER_ACCURACY_MEASURED] = "measured",
                                            [EMBER_ACCURACY_SAMPLED] = "sampled" };
  const EmberSide *sides = comparison->sides;

  ember_report_add_field(self, "event", NULL, ember_value_text(comparison->event->name));
  ember_report_add_field(self, "unit", NULL, ember_value_text(comparison->event->unit));
  ember_report_add_field(self, "accuracy", NULL,
                         ember_value_text(accuracies[comparison->accuracy]));
  ember_report_add_field(self, "base_runs", NULL, ember_value_count(sides[EMBER_SIDE_BASE].n_runs));
  ember_report_add_field(self, "runs", NULL, ember_value_count(sides[EMBER_SIDE_CANDIDATE].n_runs));
  ember_report_add_field(self, "normalized", NULL, ember_value_boolean(comparison->is_normalized));
  ember_report_add_field(self, "per_operation", NULL,
                         ember_value_boolean(comparison->n_operations > 0));
  ember_report_add_field(self, "idle_left_out", NULL,
                         ember_value_boolean(comparison->idle_function != EMBER_NONE));
  ember_report_add_field(self, "base_total", NULL,
                         ember_value_compared_cost(comparison, comparison->total.base));
  ember_report_add_field(self, "total", NULL,
                         ember_value_compared_cost(comparison, comparison->total.candidate));
  ember_report_add_field(self, "total_margin", NULL,
                         describe_margin(comparison, &comparison->total));
}

void
ember_report_add_comparison_notes(EmberReport *self, const EmberComparison *comparison)
{
  g_auto(GStrv) notes = ember_comparison_list_notes(comparison);

  for (GStrv note = notes; *note != NULL; note++)
    ember_report_add_note(self, "%s", *note);
}

void
ember_report_add_change(EmberReport *self, const char *key, const char *label,
                        const EmberComparison *comparison, const EmberChange *change)
{
  char before[EMBER_COST_TEXT_SIZE];
  char after[EMBER_COST_TEXT_SIZE];
  g_autofree char *base_key = key != NULL ? g_strconcat("base_", key, NULL) : NULL;
  g_autofree char *relative = ember_describe_relative_change(
      change->base, change->delta, ember_comparison_get_margin(comparison, change),
      EMBER_COST_SIGNED);
  g_autofree char *line = g_strdup_printf(
      change->delta != 0 ? "%s → %s (%s)" : "%s → %s",
      ember_comparison_text(before, comparison, change->base, EMBER_COST_EXACT),
      ember_comparison_text(after, comparison, change->candidate, EMBER_COST_NAMED), relative);

  ember_report_add_field(self, base_key, NULL, ember_value_compared_cost(comparison, change->base));
  ember_report_add_field(self, key, NULL, ember_value_compared_cost(comparison, change->candidate));
  ember_report_add_field(self, NULL, label, ember_value_text(line));
}
