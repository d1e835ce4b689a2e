#include "ember-verdict-text.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-names.h"
#include "ember-redaction.h"

/* The end of a path says the most. */
#define PATH_END 4U

const char *
ember_comparison_text(char buffer[EMBER_COST_TEXT_SIZE], const EmberComparison *comparison,
                      double cost, EmberCostStyle style)
{
  if (!comparison->units_agree)
    return ember_percent_text(buffer, cost, comparison->total.candidate, style);
  return ember_mean_text(buffer, ember_comparison_per_operation(comparison, cost),
                         comparison->event, style);
}

char *
ember_describe_relative_change(double base, double delta, double margin, EmberCostStyle style)
{
  char share[EMBER_COST_TEXT_SIZE];
  char spread[EMBER_COST_TEXT_SIZE];

  if (base == 0)
    return g_strdup(delta != 0 ? C_("function", "new") : "");
  ember_percent_text(share, delta, fabs(base), style | EMBER_COST_SHORT);
  if (!(margin > 0))
    return g_strdup(share);
  ember_percent_text(spread, margin, fabs(base), (style & ~EMBER_COST_SIGNED) | EMBER_COST_SHORT);
  return g_strdup_printf("%s ± %s", share, spread);
}

static gboolean
rests_on_steady_test(const EmberChange *change)
{
  return change->significance == EMBER_SIGNIFICANCE_REAL &&
         change->plain.p_value > EMBER_SIGNIFICANCE_LEVEL &&
         ember_change_get_best_test(change) == &change->steady && change->steady.base != 0;
}

static char *
describe_steady(const EmberComparison *comparison, const EmberChange *change, double delta,
                EmberCostStyle style)
{
  g_autofree char *amount = ember_describe_relative_change(
      change->steady.base, delta, ember_comparison_get_steady_margin(comparison, change), style);

  /* Translators: a change such as "+29% ± 6%", once each run's speed has been taken out. */
  return g_strdup_printf(_("%s at equal speed"), amount);
}

char *
ember_describe_steady_change(const EmberComparison *comparison, const EmberChange *change)
{
  return rests_on_steady_test(change)
             ? describe_steady(comparison, change, change->steady.delta, EMBER_COST_SIGNED)
             : NULL;
}

char *
ember_comparison_describe_runs(const EmberComparison *comparison)
{
  const guint n_base = comparison->sides[EMBER_SIDE_BASE].n_runs;

  /* Translators: the numbers of baseline runs and of candidate runs. */
  return g_strdup_printf(ngettext("%u run against %u", "%u runs against %u", n_base), n_base,
                         comparison->sides[EMBER_SIDE_CANDIDATE].n_runs);
}

/* These sentences go into pictures and comments. */
static const char *
get_name(const EmberComparison *comparison, guint32 function)
{
  return ember_profile_redact_name(comparison->profile,
                                   comparison->profile->functions[function].name);
}

GStrv
ember_comparison_list_notes(const EmberComparison *comparison)
{
  GPtrArray *notes = g_ptr_array_new();

  if (comparison->idle_function != EMBER_NONE)
    g_ptr_array_add(notes, g_strdup_printf(_("Idle time, such as %s, is left out."),
                                           get_name(comparison, comparison->idle_function)));
  if (comparison->per_function != EMBER_NONE)
    g_ptr_array_add(notes, g_strdup_printf(_("Costs are per call of %s."),
                                           get_name(comparison, comparison->per_function)));
  else if (comparison->n_operations > 0)
    g_ptr_array_add(notes, g_strdup(_("Costs are per operation.")));
  if (comparison->is_normalized)
    g_ptr_array_add(notes, g_strdup(_("For the costs of functions, every run is scaled to the "
                                      "candidate’s total.")));
  if (!comparison->knows_noise && comparison->accuracy == EMBER_ACCURACY_SAMPLED)
    g_ptr_array_add(notes, g_strdup(_("With so few runs, ± covers sampling error only, and not how "
                                      "much runs differ.")));
  if (!comparison->knows_noise && comparison->accuracy != EMBER_ACCURACY_EXACT &&
      comparison->unscaled_total.significance == EMBER_SIGNIFICANCE_REAL)
    g_ptr_array_add(notes, g_strdup(_("With so few runs, the verdict assumes that the machine was "
                                      "about equally busy in each.")));
  g_ptr_array_add(notes, NULL);
  return (GStrv) g_ptr_array_free(notes, FALSE);
}

const char *
ember_verdict_kind_get_title(EmberVerdictKind kind, const EmberEvent *event)
{
  const gboolean is_size =
      event->kind != EMBER_EVENT_SUM || g_str_equal(event->unit, EMBER_UNIT_BYTES);
  const char *const titles[] = {
    [EMBER_VERDICT_UNCHANGED] = C_("verdict", "Unchanged"),
    [EMBER_VERDICT_FASTER] = is_size ? C_("verdict", "Smaller") : C_("verdict", "Faster"),
    [EMBER_VERDICT_INCONCLUSIVE] = C_("verdict", "Inconclusive"),
    [EMBER_VERDICT_SLOWER] = is_size ? C_("verdict", "Larger") : C_("verdict", "Slower"),
  };

  return titles[kind];
}

/* It begins a sentence. */
static char *
name_subject(const EmberVerdict *verdict, guint32 function)
{
  if (function == EMBER_NONE)
    /* Translators: this and the next three begin sentences such as "%s grew by 5%". */
    return g_strdup(verdict->gate.on_calls ? _("The number of calls") : _("The total"));
  return g_strdup_printf(verdict->gate.on_calls ? _("The number of calls of %s")
                                                : _("The cost of %s"),
                         get_name(verdict->comparison, function));
}

static char *
describe_amount(const EmberComparison *comparison, const EmberChange *change, EmberCostStyle style)
{
  const gboolean is_signed = (style & EMBER_COST_SIGNED) != 0;

  if (rests_on_steady_test(change))
    return describe_steady(comparison, change,
                           is_signed ? change->steady.delta : fabs(change->steady.delta), style);
  return ember_describe_relative_change(change->base,
                                        is_signed ? change->delta : fabs(change->delta),
                                        ember_comparison_get_margin(comparison, change), style);
}

static char *
describe_doubt(const EmberVerdict *verdict, const char *subject)
{
  const EmberChange *change = &verdict->finding.change;
  g_autofree char *amount = describe_amount(verdict->comparison, change, EMBER_COST_SIGNED);

  if (change->base == 0)
    return g_strdup_printf(_("%s is new, but may be noise."), subject);
  if (!change->sampling.is_made)
    return g_strdup_printf(_("%s changed by %s, which is within the noise."), subject, amount);
  if (change->sampling.error == 0)
    return g_strdup_printf(_("%s changed by %s, but single runs may differ by that much."), subject,
                           amount);
  return g_strdup_printf(change->significance == EMBER_SIGNIFICANCE_NOISE
                             ? _("%s changed by %s, which is within sampling error.")
                             : _("%s changed by %s. That is beyond sampling error, but single runs "
                                 "may differ by that much."),
                         subject, amount);
}

char *
ember_verdict_describe(const EmberVerdict *verdict)
{
  const EmberComparison *comparison = verdict->comparison;
  const EmberChange *change = &verdict->finding.change;
  const gboolean has_moved =
      verdict->kind == EMBER_VERDICT_SLOWER || verdict->kind == EMBER_VERDICT_FASTER;
  g_autofree char *subject = name_subject(verdict, verdict->finding.function);
  g_autofree char *amount = describe_amount(comparison, change, has_moved ? 0 : EMBER_COST_SIGNED);

  if (verdict->kind == EMBER_VERDICT_INCONCLUSIVE && verdict->runs_needed == 0)
    return g_strdup(_("The runs have different units, so only shares of the total are compared."));
  if (verdict->kind == EMBER_VERDICT_INCONCLUSIVE)
    return describe_doubt(verdict, subject);
  if (verdict->kind == EMBER_VERDICT_SLOWER && change->base == 0)
    return g_strdup_printf(_("%s is new."), subject);
  if (has_moved)
    return g_strdup_printf(verdict->kind == EMBER_VERDICT_SLOWER ? _("%s grew by %s.")
                                                                 : _("%s shrank by %s."),
                           subject, amount);
  if (change->delta == 0)
    return g_strdup_printf(_("%s is the same."), subject);
  return g_strdup_printf(_("%s changed by only %s."), subject, amount);
}

char *
ember_verdict_advise(const EmberVerdict *verdict)
{
  if (verdict->runs_needed == 0)
    return NULL;
  return g_strdup_printf(ngettext("About %'u run a side would tell.",
                                  "About %'u runs a side would tell.", verdict->runs_needed),
                         verdict->runs_needed);
}

static char *
describe_excesses(const EmberVerdict *verdict, const char *threshold)
{
  const EmberFinding *first = &g_array_index(verdict->excesses, EmberFinding, 0);
  g_autofree char *subject = name_subject(verdict, first->function);

  if (verdict->excesses->len > 1)
    return g_strdup_printf(ngettext("Failed. %u function grew by more than the threshold of %s.",
                                    "Failed. %u functions grew by more than the threshold of %s.",
                                    verdict->excesses->len),
                           verdict->excesses->len, threshold);
  return g_strdup_printf(first->kind == EMBER_VERDICT_SLOWER
                             ? _("Failed. %s grew by more than the threshold of %s.")
                             : _("Failed. %s grew by more than the threshold of %s, and there are "
                                 "too few runs to show "
                                 "that this is noise."),
                         subject, threshold);
}

char *
ember_verdict_describe_gate(const EmberVerdict *verdict)
{
  g_autofree char *threshold = g_strdup_printf("%g%%", 100 * verdict->tolerance);

  switch (verdict->outcome) {
  case EMBER_GATE_PASSED:
    return g_strdup_printf(
        verdict->kind == EMBER_VERDICT_INCONCLUSIVE
            ? _("Passed. Growth beyond the threshold of %s is not shown, nor is it ruled out.")
            : _("Passed, with a threshold of %s."),
        threshold);
  case EMBER_GATE_EXCEEDED:
    return describe_excesses(verdict, threshold);
  case EMBER_GATE_INCONCLUSIVE:
    return g_strdup_printf(_("Failed. The verdict is inconclusive at the threshold of %s."),
                           threshold);
  case EMBER_GATE_DAMAGED:
    return g_strdup_printf(
        _("Failed. A run is damaged, so it cannot be held against the threshold of %s."),
        threshold);
  default:
    return NULL;
  }
}

const char *
ember_verdict_explain_no_cause(const EmberVerdict *verdict)
{
  const EmberComparison *comparison = verdict->comparison;

  if (comparison->is_identical)
    return _("No function’s cost has changed.");
  if ((verdict->kind == EMBER_VERDICT_SLOWER || verdict->kind == EMBER_VERDICT_FASTER) &&
      !verdict->gate.on_calls)
    return _("No single function has clearly changed more than the rest of the program.");
  return _("No function stands out.");
}

static char *
describe_calls(const EmberComparison *comparison, const double calls[2])
{
  char before[EMBER_COST_TEXT_SIZE];
  char after[EMBER_COST_TEXT_SIZE];

  ember_mean_text(before, ember_comparison_per_operation(comparison, calls[0]), NULL, 0);
  ember_mean_text(after, ember_comparison_per_operation(comparison, calls[1]), NULL, 0);
  return g_strdup_printf("%s → %s", before, after);
}

static char *
describe_inside(const EmberComparison *comparison, const EmberCause *cause)
{
  if (cause->callee == EMBER_NONE)
    return cause->is_in_own_code ? g_strdup(_("in its own code")) : NULL;

  g_autofree char *callee = ember_name_shorten(get_name(comparison, cause->callee));
  g_autofree char *calls = describe_calls(comparison, cause->callee_calls);

  if (fabs(cause->callee_calls[1] - cause->callee_calls[0]) > 0.01 * cause->callee_calls[0])
    /* Translators: a function, and two numbers of calls such as "10 → 30". */
    return g_strdup_printf(_("in its calls of %s, %s"), callee, calls);
  return g_strdup_printf(_("in its calls of %s"), callee);
}

char *
ember_cause_describe_reason(const EmberComparison *comparison, const EmberCause *cause)
{
  g_autofree char *calls = describe_calls(comparison, cause->calls);
  g_autofree char *inside = describe_inside(comparison, cause);

  switch (cause->reason) {
  case EMBER_REASON_NEW:
    return g_strdup(_("only the candidate has it"));
  case EMBER_REASON_GONE:
    return g_strdup(_("only the baseline has it"));
  case EMBER_REASON_MORE_CALLS:
    return g_strdup_printf(_("more calls: %s"), calls);
  case EMBER_REASON_FEWER_CALLS:
    return g_strdup_printf(_("fewer calls: %s"), calls);
  case EMBER_REASON_DEARER_CALLS:
    return g_strjoin(": ", _("dearer calls"), inside, NULL);
  case EMBER_REASON_CHEAPER_CALLS:
    return g_strjoin(": ", _("cheaper calls"), inside, NULL);
  default:
    return g_steal_pointer(&inside);
  }
}

char *
ember_cause_describe_path(const EmberComparison *comparison, const EmberCause *cause)
{
  const guint length = cause->path->len;
  g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(length, g_free, TRUE);

  if (length > PATH_END)
    g_ptr_array_add(names, g_strdup("…"));
  for (guint i = length - MIN(length, PATH_END); i < length; i++) {
    g_ptr_array_add(
        names, ember_name_shorten(get_name(comparison, g_array_index(cause->path, guint32, i))));
  }
  return g_strjoinv(" → ", (char **) names->pdata);
}
