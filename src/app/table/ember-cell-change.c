#include "ember-cell-change.h"

#include <glib/gi18n.h>
#include <math.h>

/* From here on a factor is easier to read than a percentage. */
#define LARGE_RELATIVE_CHANGE 10

const char *
ember_comparison_text(char buffer[EMBER_COST_TEXT_SIZE], const EmberComparison *comparison,
                      double cost, EmberCostStyle style)
{
  if (!comparison->units_agree)
    return ember_percent_text(buffer, cost, comparison->total.candidate, style);
  return ember_mean_text(buffer, cost, comparison->event, style);
}

void
ember_cell_set_side(EmberCellContent *content, const EmberComparison *comparison,
                    const EmberChange *change, EmberSideId side)
{
  const gboolean base = side == EMBER_SIDE_BASE;
  const double cost = base ? change->base : change->candidate;
  const double deviation = base ? change->base_deviation : change->candidate_deviation;
  char spread[EMBER_COST_TEXT_SIZE];

  content->text = ember_comparison_text(content->buffer, comparison, cost, EMBER_COST_SHORT);
  if (cost == 0)
    content->tone = EMBER_TONE_DIM;
  if (comparison->knows_noise && deviation > 0 && cost != 0) {
    g_string_printf(content->scratch, "±%s",
                    ember_percent_text(spread, deviation, fabs(cost), EMBER_COST_SHORT));
    content->detail = content->scratch->str;
  }
}

static EmberTone
choose_tone(const EmberChange *change)
{
  if (change->delta == 0 || change->significance == EMBER_SIGNIFICANCE_NOISE)
    return EMBER_TONE_DIM;
  return change->delta > 0 ? EMBER_TONE_WORSE : EMBER_TONE_BETTER;
}

static void
explain_change(GString *text, const EmberComparison *comparison, const EmberChange *change)
{
  char first[EMBER_COST_TEXT_SIZE];
  char second[EMBER_COST_TEXT_SIZE];
  double margin;

  /* Translators: a cost in the baseline and in the candidate. */
  g_string_printf(text, _("From %s to %s"),
                  ember_comparison_text(first, comparison, change->base, EMBER_COST_EXACT),
                  ember_comparison_text(second, comparison, change->candidate, EMBER_COST_NAMED));
  if (change->significance == EMBER_SIGNIFICANCE_UNKNOWN || change->delta == 0)
    return;
  margin = ember_comparison_get_margin(comparison, change);
  if (margin > 0) {
    const EmberCostStyle style = EMBER_COST_SHORT | EMBER_COST_SIGNED;

    g_string_append_c(text, '\n');
    g_string_append_printf(
        text, _("95%% confidence interval: %s to %s"),
        ember_comparison_text(first, comparison, change->delta - margin, style),
        ember_comparison_text(second, comparison, change->delta + margin, style));
  }
  g_string_append_c(text, '\n');
  g_string_append(text, change->significance == EMBER_SIGNIFICANCE_REAL
                            ? _("The change is significant.")
                            : _("The change is within the noise between runs."));
}

void
ember_cell_set_change(EmberCellContent *content, const EmberComparison *comparison,
                      const EmberChange *change)
{
  const double whole = MAX(fabs(comparison->total.base), fabs(comparison->total.candidate));

  content->text = ember_comparison_text(content->buffer, comparison, change->delta,
                                        EMBER_COST_SHORT | EMBER_COST_SIGNED);
  content->tone = choose_tone(change);
  if (content->tone != EMBER_TONE_DIM && whole > 0)
    content->bar = fabs(change->delta) / whole;
  explain_change(content->scratch, comparison, change);
  content->tooltip = content->scratch->str;
}

void
ember_cell_set_relative_change(EmberCellContent *content, const EmberChange *change)
{
  const double relative = ember_change_get_relative(change);

  if (relative == 0 || !isfinite(relative))
    return;
  if (relative >= LARGE_RELATIVE_CHANGE)
    g_snprintf(content->buffer, sizeof content->buffer, "×%'.0f", relative + 1);
  else
    ember_percent_text(content->buffer, relative, 1, EMBER_COST_SHORT | EMBER_COST_SIGNED);
  content->text = content->buffer;
  content->tone = choose_tone(change);
}

void
ember_cell_set_compared(EmberCellContent *content, const EmberComparison *comparison,
                        const EmberChange *change, EmberOrderKey key)
{
  if (key == EMBER_SORT_BY_CHANGE)
    ember_cell_set_change(content, comparison, change);
  else if (key == EMBER_SORT_BY_RELATIVE_CHANGE)
    ember_cell_set_relative_change(content, change);
  else
    ember_cell_set_side(content, comparison, change,
                        key == EMBER_SORT_BY_BASE ? EMBER_SIDE_BASE : EMBER_SIDE_CANDIDATE);
}

void
ember_cell_set_status(EmberCellContent *content, EmberStatus status)
{
  if (status == EMBER_STATUS_NEW)
    content->badge = C_("function", "new");
  else if (status == EMBER_STATUS_GONE)
    content->badge = C_("function", "gone");
}
