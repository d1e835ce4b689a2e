#include "ember-calls-diff.h"

#include <glib/gi18n.h>

#include "ember-change-columns.h"
#include "ember-report-common.h"

static const EmberReportColumn columns[] = {
  { "direction", NULL },
  { "status", NULL },
  { "significant", NULL },
  EMBER_CHANGE_COLUMNS("cost", N_("Cost Before")),
  { "calls.base", N_("Calls Before") },
  { "calls.new", N_("After") },
  { NULL, N_("Note") },
  { "name", N_("Function") },
  { "file", NULL },
  { "object", NULL },
};

static void
add_call(EmberReport *report, const EmberComparison *comparison, const EmberCallChange *call,
         const char *direction)
{
  const EmberFunctionInfo *function = &comparison->profile->functions[call->function];
  g_autofree char *note = ember_describe_row_change(comparison, call->status, &call->cost);
  EmberValue values[G_N_ELEMENTS(columns)];
  EmberValue *next = values;

  *next++ = ember_value_text(direction);
  *next++ = ember_value_text(ember_status_to_string(call->status));
  *next++ = ember_value_significance(call->cost.significance);
  next = ember_put_change(next, comparison, &call->cost);
  *next++ = ember_value_compared_calls(comparison, call->calls[EMBER_SIDE_BASE]);
  *next++ = ember_value_compared_calls(comparison, call->calls[EMBER_SIDE_CANDIDATE]);
  *next++ = ember_value_text(note);
  *next++ = ember_value_text(ember_report_get_name(report, function->name));
  *next++ = ember_value_text(function->file);
  *next = ember_value_text(function->object);
  ember_report_add_row(report, values);
}

static void
add_calls(EmberReport *report, const EmberComparison *comparison, guint32 function,
          gboolean of_callers, guint limit)
{
  g_autoptr(GArray) calls = of_callers ? ember_comparison_list_callers(comparison, function)
                                       : ember_comparison_list_callees(comparison, function);

  ember_report_begin_table(report, of_callers ? "callers" : "callees",
                           of_callers ? _("Callers") : _("Callees"), columns,
                           G_N_ELEMENTS(columns));
  for (guint i = 0; i < MIN(calls->len, limit); i++)
    add_call(report, comparison, &g_array_index(calls, EmberCallChange, i),
             of_callers ? "caller" : "callee");
  ember_report_end_table(report);
  if (calls->len == 0)
    ember_report_add_note(report, "%s",
                          of_callers ? _("It has no callers.") : _("It has no callees."));
  ember_report_add_limit_note(report, limit, calls->len);
}

void
ember_calls_diff_write(EmberReport *report, const EmberComparison *comparison, guint32 function,
                       guint limit)
{
  const EmberFunctionInfo *info = &comparison->profile->functions[function];
  const EmberFunctionChange change = ember_comparison_get_change(comparison, function);
  const EmberChange calls = ember_comparison_test(comparison, function, EMBER_MEASURE_CALLS, 0);

  ember_report_add_comparison(report, comparison);
  ember_report_add_field(report, "function", _("Function"),
                         ember_value_text(ember_report_get_name(report, info->name)));
  ember_report_add_field(report, "file", NULL, ember_value_text(info->file));
  ember_report_add_field(report, "object", NULL, ember_value_text(info->object));
  ember_report_add_change(report, "self", _("Self"), comparison, &change.self);
  ember_report_add_change(report, "inclusive", _("Inclusive"), comparison, &change.inclusive);
  ember_report_add_field(report, "base_calls", _("Calls Before"),
                         ember_value_compared_calls(comparison, calls.base));
  ember_report_add_field(report, "calls", _("Calls After"),
                         ember_value_compared_calls(comparison, calls.candidate));
  ember_report_add_comparison_notes(report, comparison);
  add_calls(report, comparison, function, TRUE, limit);
  add_calls(report, comparison, function, FALSE, limit);
}
