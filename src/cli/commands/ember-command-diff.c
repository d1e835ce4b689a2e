/* diff: what changed between runs, and a gate on it for continuous integration. */
#include <math.h>

#include "ember-cli.h"
#include "ember-pattern.h"
#include "ember-report-common.h"

#define MOST_CAUSES 3

static char *sort_option;
static char *fail_above_option;
static char *function_option;

static const GOptionEntry options[] = {
  { "sort", 0, 0, G_OPTION_ARG_STRING, &sort_option,
    N_("Order by the change of self (the default) or inclusive cost"), N_("COST") },
  { "fail-above", 0, 0, G_OPTION_ARG_STRING, &fail_above_option,
    N_("Exit with status 3 if the total grows by more than this"), N_("PERCENT") },
  { "function", 0, 0, G_OPTION_ARG_STRING, &function_option,
    N_("Apply --fail-above to the inclusive cost of each matching function"), N_("REGEX") },
  { NULL },
};

typedef struct {
  gboolean is_set;
  double percent;
  GRegex *functions; /* NULL for the total */
} Gate;

static void
gate_clear(Gate *gate)
{
  g_clear_pointer(&gate->functions, g_regex_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gate, gate_clear)

static gboolean
parse_gate(Gate *gate, GError **error)
{
  if (fail_above_option == NULL) {
    if (function_option != NULL)
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE, _("--function needs --fail-above"));
    return function_option == NULL;
  }
  gate->is_set = TRUE;
  if (!ember_percent_parse(fail_above_option, &gate->percent)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("--fail-above needs a percentage such as 5%%, not “%s”"), fail_above_option);
    return FALSE;
  }
  return function_option == NULL ||
         (gate->functions = ember_pattern_new(function_option, error)) != NULL;
}

static const char *
format_relative(char buffer[EMBER_COST_TEXT_SIZE], const EmberChange *change)
{
  if (change->base == 0)
    return change->delta != 0 ? _("new") : "";
  return ember_percent_text(buffer, change->delta, fabs(change->base), EMBER_COST_SIGNED);
}

static gboolean
trips(const Gate *gate, const EmberChange *change)
{
  return change->significance != EMBER_SIGNIFICANCE_NOISE &&
         100 * change->delta > gate->percent * fabs(change->base);
}

/* Appends a sentence to @failures for each cost that grew too much. */
static gboolean
check_gate(const Gate *gate, const EmberComparison *comparison, GPtrArray *failures, GError **error)
{
  EmberMatcher matcher = { .pattern = gate->functions };
  char relative[EMBER_COST_TEXT_SIZE];
  gboolean matched = FALSE;

  if (gate->functions == NULL) {
    if (!comparison->units_agree) {
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                  _("--fail-above cannot judge totals that are in different units"));
      return FALSE;
    }
    if (trips(gate, &comparison->unscaled_total))
      g_ptr_array_add(failures,
                      g_strdup_printf(_("The total grew by more than --fail-above allows: %s"),
                                      format_relative(relative, &comparison->unscaled_total)));
    return TRUE;
  }

  for (guint32 i = 0; i < comparison->n_listed; i++) {
    const char *name = comparison->profile->functions[comparison->listed[i]].name;

    if (!ember_matcher_test(&matcher, name))
      continue;

    const EmberChange change =
        ember_comparison_get_change(comparison, comparison->listed[i]).inclusive;

    matched = TRUE;
    if (trips(gate, &change))
      g_ptr_array_add(failures, g_strdup_printf(_("%s grew by more than --fail-above allows: %s"),
                                                name, format_relative(relative, &change)));
  }
  if (!ember_matcher_finish(&matcher, error))
    return FALSE;
  /* A gate on a function that was renamed must not pass for ever. */
  if (!matched)
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("No function in any run matches --function “%s”"), function_option);
  return matched;
}

static EmberValue
describe_significance(EmberSignificance significance)
{
  return ember_value_if(significance != EMBER_SIGNIFICANCE_UNKNOWN,
                        ember_value_boolean(significance == EMBER_SIGNIFICANCE_REAL));
}

static char *
describe_side(const EmberComparison *comparison, EmberSideId side, const EmberChange *total)
{
  const guint n_runs = comparison->sides[side].n_runs;
  const gboolean is_base = side == EMBER_SIDE_BASE;
  char mean[EMBER_COST_TEXT_SIZE];
  char deviation[EMBER_COST_TEXT_SIZE];

  ember_mean_text(mean, is_base ? total->base : total->candidate, comparison->event,
                  EMBER_COST_EXACT);
  ember_mean_text(deviation, is_base ? total->base_deviation : total->candidate_deviation,
                  comparison->event, EMBER_COST_EXACT);
  if (n_runs == 1)
    return g_strdup(mean);
  return g_strdup_printf(ngettext("%s (mean of %u run, standard deviation %s)",
                                  "%s (mean of %u runs, standard deviation %s)", n_runs),
                         mean, n_runs, deviation);
}

static char *
describe_change(const EmberComparison *comparison, const EmberChange *total)
{
  char delta[EMBER_COST_TEXT_SIZE];
  char buffer[EMBER_COST_TEXT_SIZE];
  char margin[EMBER_COST_TEXT_SIZE];
  const char *relative = format_relative(buffer, total);

  ember_mean_text(delta, total->delta, comparison->event, EMBER_COST_SIGNED);
  if (!comparison->knows_noise)
    return total->delta != 0 ? g_strdup_printf("%s (%s)", delta, relative) : g_strdup(delta);
  ember_mean_text(margin, ember_comparison_get_margin(comparison, total), comparison->event,
                  EMBER_COST_EXACT);
  if (total->significance == EMBER_SIGNIFICANCE_REAL)
    /* Translators: a change, its confidence interval and its percentage. */
    return g_strdup_printf(_("%s ± %s (%s), significant"), delta, margin, relative);
  return g_strdup_printf(_("%s ± %s (%s), within the noise"), delta, margin, relative);
}

static void
add_summary_for_people(EmberReport *report, const EmberComparison *comparison)
{
  const EmberChange *total = &comparison->unscaled_total;
  g_autofree char *base = describe_side(comparison, EMBER_SIDE_BASE, total);
  g_autofree char *candidate = describe_side(comparison, EMBER_SIDE_CANDIDATE, total);
  g_autofree char *change = describe_change(comparison, total);
  guint32 causes[MOST_CAUSES];
  const guint n_causes = ember_comparison_find_causes(comparison, causes, MOST_CAUSES);

  ember_report_add_field(report, NULL, _("Baseline"),
                         ember_value_if(comparison->units_agree, ember_value_text(base)));
  ember_report_add_field(report, NULL, _("Candidate"), ember_value_text(candidate));
  ember_report_add_field(report, NULL, _("Change"),
                         ember_value_if(comparison->units_agree, ember_value_text(change)));
  for (guint i = 0; i < n_causes; i++) {
    char delta[EMBER_COST_TEXT_SIZE];
    g_autofree char *cause = g_strdup_printf(
        "%s  %s",
        ember_mean_text(delta, ember_comparison_get_change(comparison, causes[i]).self.delta,
                        comparison->event, EMBER_COST_SIGNED),
        ember_report_get_name(report, comparison->profile->functions[causes[i]].name));

    ember_report_add_field(report, NULL, i == 0 ? _("Mostly in") : _("And in"),
                           ember_value_text(cause));
  }
  if (comparison->is_normalized)
    ember_report_add_note(report, _("Below, every run is scaled to the candidate’s total."));
  if (!comparison->knows_noise)
    ember_report_add_note(
        report, _("Three or more runs a side would tell whether a change is more than noise."));
}

static void
add_summary(EmberReport *report, const EmberComparison *comparison)
{
  const EmberEvent *event = comparison->event;
  const EmberChange *total = &comparison->total;

  ember_report_add_field(report, "event", _("Event"), ember_value_text(event->name));
  ember_report_add_field(report, "unit", NULL, ember_value_text(event->unit));
  ember_report_add_field(report, "base_runs", NULL,
                         ember_value_count(comparison->sides[EMBER_SIDE_BASE].n_runs));
  ember_report_add_field(report, "runs", NULL,
                         ember_value_count(comparison->sides[EMBER_SIDE_CANDIDATE].n_runs));
  ember_report_add_field(report, "normalized", NULL,
                         ember_value_boolean(comparison->is_normalized));
  ember_report_add_field(report, "base_total", NULL, ember_value_mean(total->base, event));
  ember_report_add_field(report, "total", NULL, ember_value_mean(total->candidate, event));
  ember_report_add_field(
      report, "total_margin", NULL,
      ember_value_if(comparison->knows_noise,
                     ember_value_mean(ember_comparison_get_margin(comparison, total), event)));
  ember_report_add_field(report, "significant", NULL, describe_significance(total->significance));
  add_summary_for_people(report, comparison);
}

static const EmberReportColumn columns[] = {
  { "name", NULL },
  { "file", NULL },
  { "object", NULL },
  { "status", NULL },
  { "significant", NULL },
  { "self.base", N_("Self Before") },
  { "self.new", N_("After") },
  { "self.delta", N_("Change") },
  { "self.margin", "±" },
  { "self.relative", "%" },
  { "self.base_deviation", NULL },
  { "self.new_deviation", NULL },
  { "self.p", NULL },
  { "inclusive.base", N_("Incl. Before") },
  { "inclusive.new", N_("After") },
  { "inclusive.delta", N_("Change") },
  { "inclusive.margin", "±" },
  { "inclusive.relative", "%" },
  { "inclusive.base_deviation", NULL },
  { "inclusive.new_deviation", NULL },
  { "inclusive.p", NULL },
  { NULL, N_("Note") },
  { NULL, N_("Function") },
};

/* Returns the place after the values that it wrote. */
static EmberValue *
put_change(EmberValue *values, const EmberComparison *comparison, const EmberChange *change)
{
  const EmberEvent *event = comparison->event;
  const gboolean knows_noise = comparison->knows_noise;

  *values++ = ember_value_mean(change->base, event);
  *values++ = ember_value_mean(change->candidate, event);
  *values++ = ember_value_signed(ember_value_mean(change->delta, event));
  *values++ = ember_value_if(
      knows_noise, ember_value_mean(ember_comparison_get_margin(comparison, change), event));
  *values++ = ember_value_signed(ember_value_share(change->delta, fabs(change->base)));
  *values++ = ember_value_if(knows_noise, ember_value_mean(change->base_deviation, event));
  *values++ = ember_value_if(knows_noise, ember_value_mean(change->candidate_deviation, event));
  *values++ = ember_value_if(knows_noise, ember_value_real(change->p_value));
  return values;
}

static const char *
choose_note(const EmberFunctionChange *change)
{
  const gboolean is_noise = change->significance == EMBER_SIGNIFICANCE_NOISE;

  if (change->status == EMBER_STATUS_NEW)
    return is_noise ? _("new, within the noise") : _("new");
  if (change->status == EMBER_STATUS_GONE)
    return is_noise ? _("gone, within the noise") : _("gone");
  return change->significance == EMBER_SIGNIFICANCE_REAL ? _("significant") : NULL;
}

static void
add_function(EmberReport *report, const EmberComparison *comparison, guint32 id)
{
  const EmberFunctionInfo *function = &comparison->profile->functions[id];
  const EmberFunctionChange change = ember_comparison_get_change(comparison, id);
  const EmberValue name = ember_value_text(ember_report_get_name(report, function->name));
  EmberValue values[G_N_ELEMENTS(columns)];
  EmberValue *next = values;

  *next++ = name;
  *next++ = ember_value_text(function->file);
  *next++ = ember_value_text(function->object);
  *next++ = ember_value_text(ember_status_to_string(change.status));
  *next++ = describe_significance(change.significance);
  next = put_change(next, comparison, &change.self);
  next = put_change(next, comparison, &change.inclusive);
  *next++ = ember_value_text(choose_note(&change));
  *next = name;
  ember_report_add_row(report, values);
}

/* People are shown only what changed. */
static void
add_functions(EmberReport *report, const EmberCli *cli, const EmberComparison *comparison,
              EmberMeasure measure)
{
  g_autofree guint32 *functions = g_new(guint32, comparison->n_listed + 1);
  guint32 length = 0;

  for (guint32 i = 0; i < comparison->n_listed; i++) {
    if (!ember_report_format_is_for_people(cli->format) ||
        ember_comparison_get_change(comparison, comparison->listed[i]).status != EMBER_STATUS_SAME)
      functions[length++] = comparison->listed[i];
  }
  ember_comparison_sort(comparison, functions, length,
                        measure == EMBER_MEASURE_SELF ? EMBER_MEASURE_INCLUSIVE
                                                      : EMBER_MEASURE_SELF,
                        EMBER_CHANGE_SIZE);
  ember_comparison_sort(comparison, functions, length, measure, EMBER_CHANGE_SIZE);

  ember_report_begin_table(report, "functions", NULL, columns, G_N_ELEMENTS(columns));
  for (guint32 i = 0; i < MIN(length, cli->limit); i++)
    add_function(report, comparison, functions[i]);
  ember_report_end_table(report);
  if (length == 0)
    ember_report_add_note(report, _("No function’s cost has changed."));
  ember_report_add_limit_note(report, cli->limit, length);
}

static gboolean
run(EmberCli *cli, GError **error)
{
  static const char *const measures[] = {
    [EMBER_MEASURE_SELF] = "self", [EMBER_MEASURE_INCLUSIVE] = "inclusive", NULL
  };
  guint measure = EMBER_MEASURE_SELF;
  g_auto(Gate) gate = { 0 };

  if (!parse_gate(&gate, error) ||
      (sort_option != NULL &&
       !ember_cli_parse_choice("--sort", sort_option, measures, &measure, error)))
    return FALSE;

  g_autoptr(EmberComparison) comparison = ember_cli_take_comparison(cli, error);
  g_autoptr(GPtrArray) failures = g_ptr_array_new_with_free_func(g_free);

  if (comparison == NULL || (gate.is_set && !check_gate(&gate, comparison, failures, error)))
    return FALSE;

  EmberReport *report = ember_cli_open_report(cli, error);

  if (report == NULL)
    return FALSE;
  add_summary(report, comparison);
  add_functions(report, cli, comparison, measure);
  for (guint i = 0; i < failures->len; i++)
    ember_cli_say("%s", (const char *) failures->pdata[i]);
  if (failures->len > 0)
    cli->status = EMBER_EXIT_REGRESSION;
  return TRUE;
}

const EmberCommand ember_command_diff = {
  .name = "diff",
  .summary = N_("Compare runs: what got slower, by how much, and whether it is real"),
  .examples =
      N_("Each file, Callgrind family or folder is one run. With three or more runs a side,\n"
         "changes are tested against the noise.\n"
         "\n"
         "Examples:\n"
         "  emberscope-cli diff --base before.callgrind after.callgrind\n"
         "  emberscope-cli diff --base a1.pb --base a2.pb --base a3.pb b1.pb b2.pb b3.pb\n"
         "  emberscope-cli diff --base main.out pr.out --fail-above 5% --format markdown\n"
         "  emberscope-cli diff perf.data --base-time 0..1s --time 1s..2s\n"),
  .options = options,
  .flags = EMBER_COMMAND_REPORTS | EMBER_COMMAND_COMPARES,
  .default_limit = 25,
  .run = run,
};
