#include "ember-cell-change.h"

#include "ember-document-runs.h"

#include <glib/gi18n.h>
#include <math.h>

/* From here on a factor is easier to read than a percentage. */
#define LARGE_RELATIVE_CHANGE 10

/* The baseline's or the candidate's cost. Its tooltip has the spread between runs. */
static void
set_side(EmberCellContent *content, const EmberComparison *comparison, const EmberChange *change,
         EmberSideId side)
{
  const double cost = side == EMBER_SIDE_BASE ? change->base : change->candidate;
  const double deviation =
      side == EMBER_SIDE_BASE ? change->base_deviation : change->candidate_deviation;
  char spread[EMBER_COST_TEXT_SIZE];

  content->text = ember_comparison_text(content->buffer, comparison, cost, EMBER_COST_SHORT);
  if (cost == 0)
    content->tone = EMBER_TONE_DIM;
  if (deviation > 0) {
    g_string_printf(content->scratch, _("The mean of the runs, whose standard deviation is %s"),
                    ember_comparison_text(spread, comparison, deviation, EMBER_COST_SHORT));
    content->tooltip = content->scratch->str;
  }
}

static EmberTone
choose_tone(const EmberComparison *comparison, const EmberChange *change)
{
  if (change->delta == 0 || ember_comparison_dims(comparison, change))
    return EMBER_TONE_DIM;
  return change->delta > 0 ? EMBER_TONE_WORSE : EMBER_TONE_BETTER;
}

static const char *
judge(const EmberChange *change)
{
  if (change->significance == EMBER_SIGNIFICANCE_REAL)
    return _("The change is significant.");
  if (change->significance == EMBER_SIGNIFICANCE_UNKNOWN)
    return _("Single runs may differ by this much.");
  return change->sampling.is_made ? _("The change is within sampling error.")
                                  : _("The change is within the noise between runs.");
}

static void
explain_change(GString *text, const EmberComparison *comparison, const EmberChange *change)
{
  const double margin = ember_comparison_get_margin(comparison, change);
  g_autofree char *steady = ember_describe_steady_change(comparison, change);
  char first[EMBER_COST_TEXT_SIZE];
  char second[EMBER_COST_TEXT_SIZE];

  /* Translators: a cost in the baseline and in the candidate. */
  g_string_printf(text, _("From %s to %s"),
                  ember_comparison_text(first, comparison, change->base, EMBER_COST_EXACT),
                  ember_comparison_text(second, comparison, change->candidate, EMBER_COST_NAMED));
  if (change->delta == 0 || change->plain.error == 0)
    return;
  if (margin > 0) {
    g_string_append_c(text, '\n');
    g_string_append_printf(text, _("%s ± %s (95%% confidence interval)"),
                           ember_comparison_text(first, comparison, change->delta,
                                                 EMBER_COST_SHORT | EMBER_COST_SIGNED),
                           ember_comparison_text(second, comparison, margin, EMBER_COST_SHORT));
  }
  if (steady != NULL)
    g_string_append_printf(text, "\n%s", steady);
  g_string_append_printf(text, "\n%s", judge(change));
}

void
ember_cell_set_change(EmberCellContent *content, const EmberComparison *comparison,
                      const EmberChange *change)
{
  const double whole = MAX(fabs(comparison->total.base), fabs(comparison->total.candidate));

  content->text = ember_comparison_text(content->buffer, comparison, change->delta,
                                        EMBER_COST_SHORT | EMBER_COST_SIGNED);
  content->tone = choose_tone(comparison, change);
  if (content->tone != EMBER_TONE_DIM && whole > 0)
    content->bar = fabs(change->delta) / whole;
  explain_change(content->scratch, comparison, change);
  content->tooltip = content->scratch->str;
}

void
ember_cell_set_relative_change(EmberCellContent *content, const EmberComparison *comparison,
                               const EmberChange *change)
{
  const double relative = ember_change_get_relative(change);

  if (relative == 0 || !isfinite(relative))
    return;
  if (relative >= LARGE_RELATIVE_CHANGE)
    g_snprintf(content->buffer, sizeof content->buffer, "×%'.0f", relative + 1);
  else
    ember_percent_text(content->buffer, relative, 1, EMBER_COST_SHORT | EMBER_COST_SIGNED);
  content->text = content->buffer;
  content->tone = choose_tone(comparison, change);
}

void
ember_cell_set_compared(EmberCellContent *content, const EmberComparison *comparison,
                        const EmberChange *change, EmberOrderKey key)
{
  if (key == EMBER_SORT_BY_CHANGE)
    ember_cell_set_change(content, comparison, change);
  else if (key == EMBER_SORT_BY_RELATIVE_CHANGE)
    ember_cell_set_relative_change(content, comparison, change);
  else
    set_side(content, comparison, change,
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

static const char *
write_mean(char buffer[EMBER_COST_TEXT_SIZE], EmberDocument *document, const EmberEvent *event,
           EmberMeasure measure, gint64 sum)
{
  const EmberComparison *comparison = ember_document_get_comparison(document);

  if (comparison == NULL)
    return ember_cost_text(buffer, sum, event, EMBER_COST_EXACT);
  return ember_mean_text(buffer, ember_comparison_get_candidate_mean(comparison, measure, sum),
                         event, EMBER_COST_EXACT);
}

void
ember_cell_set_mean_amount(EmberCellContent *content, EmberDocument *document,
                           const EmberEvent *event, gint64 cost)
{
  content->text = write_mean(content->buffer, document, event, EMBER_MEASURE_INCLUSIVE, cost);
}

void
ember_cell_set_mean_cost(EmberCellContent *content, EmberDocument *document,
                         const EmberEvent *event, gint64 cost, gint64 whole)
{
  ember_cell_set_cost(content, document, event, cost, whole);
  if (!ember_display_options_get_percent(ember_document_get_display(document)))
    ember_cell_set_mean_amount(content, document, event, cost);
}

void
ember_cell_set_mean_calls(EmberCellContent *content, EmberDocument *document, gint64 calls)
{
  if (calls != 0)
    content->text = write_mean(content->buffer, document, NULL, EMBER_MEASURE_CALLS, calls);
}
