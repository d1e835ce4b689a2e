#include "ember-cli-verdict.h"

#include <math.h>

#include "ember-diff-report.h"
#include "ember-pattern.h"
#include "ember-verdict-text.h"

static char *fail_above;
static char *function_pattern;
static gboolean on_calls;
static gboolean fails_inconclusive;
static EmberDiffOptions layout;

static GType diff_sort_get_type(void);

G_DEFINE_ENUM_TYPE(EmberCliDiffSort, diff_sort, G_DEFINE_ENUM_VALUE(EMBER_MEASURE_SELF, "self"),
                   G_DEFINE_ENUM_VALUE(EMBER_MEASURE_INCLUSIVE, "inclusive"))

/* The two sides need not have the same cycles. */
static GType diff_group_get_type(void);

G_DEFINE_ENUM_TYPE(EmberCliDiffGroup, diff_group,
                   G_DEFINE_ENUM_VALUE(EMBER_GROUP_BY_CLASS, "class"),
                   G_DEFINE_ENUM_VALUE(EMBER_GROUP_BY_FILE, "file"),
                   G_DEFINE_ENUM_VALUE(EMBER_GROUP_BY_OBJECT, "object"),
                   G_DEFINE_ENUM_VALUE(EMBER_GROUP_BY_PROCESS, "process"),
                   G_DEFINE_ENUM_VALUE(EMBER_GROUP_BY_PROGRAM, "program"))

static gboolean
parse_sort(const char *option, const char *value, gpointer data, GError **error)
{
  EmberMeasure measure = EMBER_MEASURE_SELF;
  const gboolean is_valid =
      ember_cli_parse_enum(option, value, diff_sort_get_type(), &measure, error);

  layout.by_inclusive = measure == EMBER_MEASURE_INCLUSIVE;
  return is_valid;
}

static gboolean
parse_group(const char *option, const char *value, gpointer data, GError **error)
{
  layout.is_grouped =
      ember_cli_parse_enum(option, value, diff_group_get_type(), &layout.group_by, error);
  layout.group_by = ember_group_by_for_comparison(layout.group_by);
  return layout.is_grouped;
}

const GOptionEntry ember_gate_option_entries[] = {
  { "fail-above", 0, 0, G_OPTION_ARG_STRING, &fail_above,
    N_("Exit with status 3 if the total grows by more than this"), N_("PERCENT") },
  { "fail-inconclusive", 0, 0, G_OPTION_ARG_NONE, &fails_inconclusive,
    N_("Also exit with status 3 if the verdict is inconclusive"), NULL },
  { "function", 0, 0, G_OPTION_ARG_STRING, &function_pattern,
    N_("Judge the inclusive cost of each matching function, not the total"), N_("REGEX") },
  { "calls", 0, 0, G_OPTION_ARG_NONE, &on_calls, N_("Judge the number of calls, not the cost"),
    NULL },
  { "sort", 0, 0, G_OPTION_ARG_CALLBACK, parse_sort,
    N_("Order by the change of self (the default) or inclusive cost"), N_("COST") },
  { "group", 0, 0, G_OPTION_ARG_CALLBACK, parse_group,
    N_("Add the costs up by class, file, object, process or program"), N_("KIND") },
  G_OPTION_ENTRY_NULL,
};

gboolean
ember_cli_parse_gate(EmberGate *gate, GError **error)
{
  double percent = 0;

  if (fail_above != NULL && !ember_percent_parse(fail_above, &percent)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("--fail-above needs a percentage such as 5%%, not “%s”"), fail_above);
    return FALSE;
  }
  /* Whoever names what to judge expects a gate, and must not get one that cannot fail. */
  if (fail_above == NULL && (function_pattern != NULL || on_calls)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE, _("%s needs --fail-above"),
                on_calls ? "--calls" : "--function");
    return FALSE;
  }
  *gate = (EmberGate){
    .has_threshold = fail_above != NULL,
    .threshold = percent / 100,
    .fails_inconclusive = fails_inconclusive,
    .on_calls = on_calls,
  };
  return function_pattern == NULL ||
         (gate->functions = ember_pattern_new(function_pattern, error)) != NULL;
}

static void
say_excess(const EmberVerdict *verdict, const EmberFinding *excess)
{
  const EmberChange *change = &excess->change;
  g_autofree char *steady = ember_describe_steady_change(verdict->comparison, change);
  char recorded[EMBER_COST_TEXT_SIZE];
  const char *size = change->base == 0 ? _("new")
                     : steady != NULL  ? steady
                                       : ember_percent_text(recorded, change->delta,
                                                            fabs(change->base), EMBER_COST_SIGNED);

  if (excess->function == EMBER_NONE)
    ember_cli_say(_("The total grew by more than --fail-above allows: %s"), size);
  else
    ember_cli_say(_("%s grew by more than --fail-above allows: %s"),
                  verdict->comparison->profile->functions[excess->function].name, size);
}

gboolean
ember_cli_report_verdict(EmberCli *self, const EmberVerdict *verdict, GError **error)
{
  EmberReport *report = ember_cli_open_report(self, error);

  if (report == NULL)
    return FALSE;
  layout.format = self->format;
  layout.limit = self->limit;
  ember_diff_report_write(report, verdict, &layout);

  if (verdict->outcome == EMBER_GATE_DAMAGED) {
    ember_cli_say(_("The gate fails because a run is damaged or cut off. Record it again."));
    self->status = EMBER_EXIT_FAILED;
  } else if (verdict->outcome == EMBER_GATE_INCONCLUSIVE) {
    ember_cli_say(_("The gate fails because the verdict is inconclusive."));
    self->status = EMBER_EXIT_REGRESSION;
  } else if (verdict->outcome == EMBER_GATE_EXCEEDED) {
    for (guint i = 0; i < verdict->excesses->len; i++)
      say_excess(verdict, &g_array_index(verdict->excesses, EmberFinding, i));
    self->status = EMBER_EXIT_REGRESSION;
  }
  return TRUE;
}
