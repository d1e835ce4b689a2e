#include "ember-diff-report.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-change-columns.h"
#include "ember-redaction.h"
#include "ember-report-common.h"
#include "ember-verdict-text.h"

/* The rows that a comment shows before its fold. */
#define FEW_ROWS 5
/* A row there has changed by this share of the largest change. */
#define LEAST_SHARE 0.02

typedef struct {
  EmberReport *report;
  const EmberVerdict *verdict;
  const EmberComparison *comparison;
  const EmberDiffOptions *options;
  EmberGroups *groups; /* these two are NULL unless the rows are groups */
  EmberFunctionChange *group_changes;
} Diff;

/* The verdict */

static EmberValue
describe_outcome(const EmberVerdict *verdict)
{
  return ember_value_if(
      verdict->outcome != EMBER_GATE_NOT_SET,
      ember_value_text(verdict->outcome == EMBER_GATE_PASSED ? "passed" : "failed"));
}

static EmberValue
describe_threshold(const EmberVerdict *verdict)
{
  return ember_value_if(verdict->gate.has_threshold, ember_value_real(verdict->gate.threshold));
}

static const char *
get_name(const Diff *self, guint32 function)
{
  if (function == EMBER_NONE)
    return NULL;
  return ember_report_get_name(self->report, self->comparison->profile->functions[function].name);
}

static void
add_verdict_for_programs(const Diff *self, const char *summary, const char *gate)
{
  const EmberVerdict *verdict = self->verdict;
  EmberReport *report = self->report;

  ember_report_add_field(report, "verdict", NULL,
                         ember_value_text(ember_verdict_kind_to_string(verdict->kind)));
  ember_report_add_field(report, "summary", NULL, ember_value_text(summary));
  ember_report_add_field(report, "subject", NULL,
                         ember_value_text(get_name(self, verdict->finding.function)));
  ember_report_add_field(
      report, "runs_needed", NULL,
      ember_value_if(verdict->runs_needed > 0, ember_value_count(verdict->runs_needed)));
  ember_report_add_field(report, "threshold", NULL, describe_threshold(verdict));
  ember_report_add_field(report, "gate", NULL, describe_outcome(verdict));
  ember_report_add_field(report, "gate_summary", NULL, ember_value_text(gate));
  ember_report_add_comparison(report, self->comparison);
  ember_report_add_field(report, "significant", NULL,
                         ember_value_significance(self->comparison->total.significance));
}

static void
add_verdict(const Diff *self)
{
  const char *title =
      ember_verdict_kind_get_title(self->verdict->kind, self->verdict->comparison->event);
  g_autofree char *finding = ember_verdict_describe(self->verdict);
  g_autofree char *advice = ember_verdict_advise(self->verdict);
  g_autofree char *summary = g_strjoin(" ", finding, advice, NULL);
  g_autofree char *line = g_strdup_printf("%s. %s", title, summary);
  g_autofree char *gate = ember_verdict_describe_gate(self->verdict);
  g_autofree char *runs = ember_comparison_describe_runs(self->comparison);

  add_verdict_for_programs(self, summary, gate);
  if (self->options->format == EMBER_REPORT_MARKDOWN) {
    ember_report_add_heading(self->report, title);
    ember_report_add_note(self->report, "%s", summary);
  } else {
    ember_report_add_field(self->report, NULL, _("Verdict"), ember_value_text(line));
  }
  ember_report_add_field(self->report, NULL, _("Gate"), ember_value_text(gate));
  ember_report_add_field(self->report, NULL, _("Event"),
                         ember_value_text(self->comparison->event->name));
  ember_report_add_field(self->report, NULL, _("Runs"), ember_value_text(runs));
  if (self->comparison->units_agree)
    ember_report_add_change(self->report, NULL, _("Total"), self->comparison,
                            &self->comparison->unscaled_total);
  ember_report_add_comparison_notes(self->report, self->comparison);
}

/* Its causes */

static const EmberReportColumn cause_columns[] = {
  { "name", N_("Function") }, { "file", NULL },     { "object", NULL },
  { "base", NULL },           { "new", NULL },      { "delta", N_("Change") },
  { "margin", NULL },         { "relative", NULL }, { NULL, "%" },
  { "significant", NULL },    { "reason", NULL },   { "base_calls", NULL },
  { "calls", NULL },          { "callee", NULL },   { "path", NULL },
  { NULL, N_("Why") },        { NULL, N_("Path") },
};

static char *
describe_size(const EmberComparison *comparison, const EmberChange *change)
{
  char *steady = ember_describe_steady_change(comparison, change);

  return steady != NULL
             ? steady
             : ember_describe_relative_change(change->base, change->delta,
                                              ember_comparison_get_margin(comparison, change),
                                              EMBER_COST_SIGNED);
}

static void
add_cause_row(const Diff *self, const EmberCause *cause)
{
  const EmberComparison *comparison = self->comparison;
  const EmberFunctionInfo *function = &comparison->profile->functions[cause->function];
  const EmberChange *change = &cause->change;
  g_autofree const char **names = g_new0(const char *, cause->path->len + 1);
  g_autofree char *size = describe_size(comparison, change);
  g_autofree char *reason = ember_cause_describe_reason(comparison, cause);
  g_autofree char *path = ember_cause_describe_path(comparison, cause);

  for (guint i = 0; i < cause->path->len; i++)
    names[i] = get_name(self, g_array_index(cause->path, guint32, i));

  const EmberValue values[G_N_ELEMENTS(cause_columns)] = {
    ember_value_text(get_name(self, cause->function)),
    ember_value_text(function->file),
    ember_value_text(function->object),
    ember_value_compared_cost(comparison, change->base),
    ember_value_compared_cost(comparison, change->candidate),
    ember_value_signed(ember_value_compared_cost(comparison, change->delta)),
    ember_value_compared_cost(comparison, ember_comparison_get_margin(comparison, change)),
    ember_value_share(change->delta, fabs(change->base)),
    ember_value_text(size),
    ember_value_significance(change->significance),
    ember_value_text(ember_reason_to_string(cause->reason)),
    ember_value_compared_calls(comparison, cause->calls[EMBER_SIDE_BASE]),
    ember_value_compared_calls(comparison, cause->calls[EMBER_SIDE_CANDIDATE]),
    ember_value_text(get_name(self, cause->callee)),
    ember_value_list(names),
    ember_value_text(reason),
    ember_value_text(path),
  };

  ember_report_add_row(self->report, values);
}

static void
add_causes(const Diff *self)
{
  const GArray *causes = self->verdict->causes;
  const gboolean are_sure =
      causes->len > 0 &&
      g_array_index(causes, EmberCause, 0).change.significance == EMBER_SIGNIFICANCE_REAL;

  /* CSV has room for one table. */
  if (self->options->format == EMBER_REPORT_CSV)
    return;
  ember_report_begin_table(self->report, "causes", are_sure ? _("Causes") : _("Possible Causes"),
                           cause_columns, G_N_ELEMENTS(cause_columns));
  for (guint i = 0; i < causes->len; i++)
    add_cause_row(self, &g_array_index(causes, EmberCause, i));
  ember_report_end_table(self->report);
  if (causes->len == 0)
    ember_report_add_note(self->report, "%s", ember_verdict_explain_no_cause(self->verdict));
}

/* The rows */

/* CSV has no fields, so there each row ends with the verdict. */
#define N_CSV_COLUMNS 4

static const EmberReportColumn columns[] = {
  { "name", NULL },
  { "file", NULL },
  { "object", NULL },
  { "status", NULL },
  { "significant", NULL },
  EMBER_CHANGE_COLUMNS("self", N_("Self Before")),
  EMBER_CHANGE_COLUMNS("inclusive", N_("Incl. Before")),
  { "calls.base", NULL },
  { "calls.new", NULL },
  { NULL, N_("Note") },
  { NULL, N_("Name") },
  { "verdict", NULL },
  { "threshold", NULL },
  { "gate", NULL },
  { "warnings", NULL },
};

static EmberFunctionChange
get_change(const Diff *self, guint32 id)
{
  return self->groups != NULL ? self->group_changes[id]
                              : ember_comparison_get_change(self->comparison, id);
}

static const char *
get_row_name(const Diff *self, guint32 id)
{
  if (self->groups == NULL)
    return get_name(self, id);
  if (self->groups->group_of == NULL && self->options->format == EMBER_REPORT_MARKDOWN)
    return ember_profile_redact_name(self->comparison->profile,
                                     self->groups->groups[id].process->name);
  return self->options->group_by == EMBER_GROUP_BY_CLASS
             ? ember_report_get_name(self->report, self->groups->groups[id].name)
             : self->groups->groups[id].name;
}

static const EmberChange *
choose_change(const EmberFunctionChange *change)
{
  return change->inclusive.significance == change->significance && change->inclusive.delta != 0
             ? &change->inclusive
             : &change->self;
}

/* A mark on every row would hide the few that matter. */
static char *
make_note(const Diff *self, const EmberFunctionChange *change)
{
  if (change->status == EMBER_STATUS_CHANGED && change->significance == EMBER_SIGNIFICANCE_NOISE)
    return NULL;
  return ember_describe_row_change(self->comparison, change->status, choose_change(change));
}

static void
add_row(const Diff *self, guint32 id, const char *const *warnings)
{
  const EmberComparison *comparison = self->comparison;
  const gboolean is_function = self->groups == NULL;
  const EmberFunctionChange change = get_change(self, id);
  const EmberChange calls = is_function
                                ? ember_comparison_test(comparison, id, EMBER_MEASURE_CALLS, 0)
                                : (EmberChange){ 0 };
  const char *name = get_row_name(self, id);
  g_autofree char *note =
      ember_report_format_is_for_people(self->options->format) ? make_note(self, &change) : NULL;
  EmberValue values[G_N_ELEMENTS(columns)];
  EmberValue *next = values;

  *next++ = ember_value_text(name);
  *next++ = ember_value_text(is_function ? comparison->profile->functions[id].file : NULL);
  *next++ = ember_value_text(is_function ? comparison->profile->functions[id].object : NULL);
  *next++ = ember_value_text(ember_status_to_string(change.status));
  *next++ = ember_value_significance(change.significance);
  next = ember_put_change(next, comparison, &change.self);
  next = ember_put_change(next, comparison, &change.inclusive);
  *next++ = ember_value_if(is_function, ember_value_compared_calls(comparison, calls.base));
  *next++ = ember_value_if(is_function, ember_value_compared_calls(comparison, calls.candidate));
  *next++ = ember_value_text(note);
  *next++ = ember_value_text(*name != '\0' ? name : _("(none)"));
  *next++ = ember_value_text(ember_verdict_kind_to_string(self->verdict->kind));
  *next++ = describe_threshold(self->verdict);
  *next++ = describe_outcome(self->verdict);
  *next = ember_value_if(warnings != NULL, ember_value_list(warnings));
  ember_report_add_row(self->report, values);
}

static void
add_rows(const Diff *self, const GArray *ids)
{
  const gboolean is_csv = self->options->format == EMBER_REPORT_CSV;
  const gboolean is_text = self->options->format == EMBER_REPORT_TEXT;
  const GPtrArray *all_warnings = self->comparison->profile->warnings;
  g_autofree const char **warnings = g_new0(const char *, all_warnings->len + 1);

  for (guint i = 0; i < all_warnings->len; i++)
    warnings[i] = all_warnings->pdata[i];
  ember_report_begin_table(self->report, self->groups != NULL ? "groups" : "functions",
                           is_text ? _("Changes") : NULL, columns,
                           G_N_ELEMENTS(columns) - (is_csv ? 0 : N_CSV_COLUMNS));
  for (guint i = 0; i < MIN(ids->len, self->options->limit); i++)
    add_row(self, g_array_index(ids, guint32, i), i == 0 ? warnings : NULL);
  ember_report_end_table(self->report);
  ember_report_add_limit_note(self->report, self->options->limit, ids->len);
}

static void
add_few_rows(const Diff *self, const GArray *ids)
{
  static const EmberReportColumn few_columns[] = {
    { NULL, N_("Name") },      { NULL, N_("Before") }, { NULL, N_("After") },
    { NULL, N_("Inclusive") }, { NULL, N_("Self") },
  };
  const EmberComparison *comparison = self->comparison;
  double largest = 0;
  guint n_added = 0;

  ember_report_begin_table(self->report, NULL, _("Largest Changes"), few_columns,
                           G_N_ELEMENTS(few_columns));
  for (guint i = 0; i < ids->len && n_added < MIN(FEW_ROWS, self->options->limit); i++) {
    const EmberFunctionChange change = get_change(self, g_array_index(ids, guint32, i));
    const double size = MAX(fabs(change.self.delta), fabs(change.inclusive.delta));

    if (ember_comparison_dims(comparison, choose_change(&change)) || size < LEAST_SHARE * largest)
      continue;
    largest = MAX(largest, size);

    g_autofree char *inclusive = describe_size(comparison, &change.inclusive);
    g_autofree char *own = change.self.delta != 0 ? describe_size(comparison, &change.self) : NULL;
    const EmberValue values[] = {
      ember_value_text(get_row_name(self, g_array_index(ids, guint32, i))),
      ember_value_compared_cost(comparison, change.inclusive.base),
      ember_value_compared_cost(comparison, change.inclusive.candidate),
      ember_value_text(inclusive),
      ember_value_text(ember_comparison_dims(comparison, &change.self) ? NULL : own),
    };

    ember_report_add_row(self->report, values);
    n_added++;
  }
  ember_report_end_table(self->report);
}

static int
compare_groups(gconstpointer left, gconstpointer right, gpointer data)
{
  const Diff *self = data;
  const EmberFunctionChange *a = &self->group_changes[*(const guint32 *) left];
  const EmberFunctionChange *b = &self->group_changes[*(const guint32 *) right];
  const int by_self = EMBER_COMPARE(fabs(b->self.delta), fabs(a->self.delta));
  const int by_inclusive = EMBER_COMPARE(fabs(b->inclusive.delta), fabs(a->inclusive.delta));

  return by_inclusive != 0 && (self->options->by_inclusive || by_self == 0) ? by_inclusive
                                                                            : by_self;
}

/* People are shown only what changed. */
static gboolean
is_shown(const Diff *self, guint32 id)
{
  return !ember_report_format_is_for_people(self->options->format) ||
         get_change(self, id).status != EMBER_STATUS_SAME;
}

static GArray *
list_groups(Diff *self)
{
  const EmberSide *sides = self->comparison->sides;
  g_autoptr(EmberGroups) base =
      ember_groups_new(sides[EMBER_SIDE_BASE].sum, self->options->group_by);
  GArray *ids = g_array_new(FALSE, FALSE, sizeof(guint32));

  self->groups = ember_groups_new(sides[EMBER_SIDE_CANDIDATE].sum, self->options->group_by);
  self->group_changes = ember_comparison_compare_groups(self->comparison, base, self->groups);
  for (guint32 id = 0; id < base->n_groups; id++) {
    if ((ember_group_is_listed(&base->groups[id]) ||
         ember_group_is_listed(&self->groups->groups[id])) &&
        is_shown(self, id))
      g_array_append_val(ids, id);
  }
  g_array_sort_with_data(ids, compare_groups, self);
  if (base->group_of != NULL && (sides[EMBER_SIDE_BASE].sum->tree_is_estimated ||
                                 sides[EMBER_SIDE_CANDIDATE].sum->tree_is_estimated))
    ember_report_add_note(self->report,
                          _("The inclusive costs of groups are estimated: the profile "
                            "has no whole stacks."));
  return ids;
}

static GArray *
list_functions(const Diff *self)
{
  const EmberComparison *comparison = self->comparison;
  const gboolean by_inclusive = self->options->by_inclusive;
  GArray *ids = g_array_sized_new(FALSE, FALSE, sizeof(guint32), comparison->n_listed + 1);

  for (guint32 i = 0; i < comparison->n_listed; i++) {
    if (is_shown(self, comparison->listed[i]))
      g_array_append_val(ids, comparison->listed[i]);
  }
  ember_comparison_sort(comparison, &g_array_index(ids, guint32, 0), ids->len,
                        by_inclusive ? EMBER_MEASURE_SELF : EMBER_MEASURE_INCLUSIVE,
                        EMBER_CHANGE_SIZE);
  ember_comparison_sort(comparison, &g_array_index(ids, guint32, 0), ids->len,
                        by_inclusive ? EMBER_MEASURE_INCLUSIVE : EMBER_MEASURE_SELF,
                        EMBER_CHANGE_SIZE);
  return ids;
}

void
ember_diff_report_write(EmberReport *report, const EmberVerdict *verdict,
                        const EmberDiffOptions *options)
{
  Diff self = { report, verdict, verdict->comparison, options };

  add_verdict(&self);
  ember_report_add_warnings(report, verdict->comparison->profile);
  add_causes(&self);

  g_autoptr(GArray) ids = options->is_grouped ? list_groups(&self) : list_functions(&self);

  if (options->format == EMBER_REPORT_MARKDOWN && ids->len > 0) {
    add_few_rows(&self, ids);
    ember_report_begin_fold(report, _("All changes"));
    add_rows(&self, ids);
    ember_report_end_fold(report);
  } else {
    add_rows(&self, ids);
  }
  g_clear_pointer(&self.groups, ember_groups_free);
  g_free(self.group_changes);
}
