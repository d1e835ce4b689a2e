/* calls: who calls a function, and whom it calls. */
#include "ember-calls-diff.h"
#include "ember-calls.h"
#include "ember-cli.h"
#include "ember-report-common.h"
#include "ember-resolve.h"

static void
add_function(EmberReport *report, const EmberSnapshot *snapshot, guint32 id)
{
  const EmberFunctionInfo *function = &snapshot->profile->functions[id];
  const EmberCosts *costs = &snapshot->costs[id];
  const EmberCycle *cycle = ember_snapshot_get_cycle(snapshot, id);
  g_autoptr(GString) location = g_string_new(NULL);

  ember_report_add_field(report, "function", _("Function"),
                         ember_value_text(ember_report_get_name(report, function->name)));
  ember_report_add_field(report, "file", NULL, ember_value_text(function->file));
  ember_report_add_field(report, "object", NULL, ember_value_text(function->object));
  ember_report_add_field(report, NULL, _("Location"),
                         ember_value_text(ember_describe_location(location, function)));
  ember_report_add_field(report, "self", _("Self"), ember_value_cost(costs->self, snapshot->event));
  ember_report_add_field(report, "inclusive", _("Inclusive"),
                         ember_value_cost(costs->inclusive, snapshot->event));
  ember_report_add_field(report, "calls", _("Calls"),
                         ember_value_if(ember_snapshot_knows_calls(snapshot, costs->calls),
                                        ember_value_count(costs->calls)));
  ember_report_add_field(report, "cycle", _("Cycle"),
                         cycle != NULL ? ember_value_id(cycle->number) : ember_value_null());
}

static void
add_calls(EmberReport *report, const EmberSnapshot *snapshot, const GArray *calls,
          gboolean of_callers, guint limit)
{
  static const EmberReportColumn columns[] = {
    { "direction", NULL },
    { "cost", N_("Cost") },
    { NULL, "%" },
    { "calls", N_("Calls") },
    { NULL, N_("Per Call") },
    { "name", N_("Function") },
    { NULL, "" },
    { NULL, N_("Location") },
    { "file", NULL },
    { "object", NULL },
    { "recursive", NULL },
  };
  g_autoptr(GString) location = g_string_new(NULL);

  ember_report_begin_table(report, of_callers ? "callers" : "callees",
                           of_callers ? _("Callers") : _("Callees"), columns,
                           G_N_ELEMENTS(columns));
  for (guint i = 0; i < MIN(calls->len, limit); i++) {
    const EmberCallCost *call = &g_array_index(calls, EmberCallCost, i);
    const EmberFunctionInfo *function =
        &snapshot->profile->functions[of_callers ? call->caller : call->callee];
    /* Its cost then counts the same work at every level, so it is no share of the total. */
    const gboolean recursive =
        ember_snapshot_is_recursive_call(snapshot, call->caller, call->callee);
    const EmberValue values[] = {
      ember_value_text(of_callers ? "caller" : "callee"),
      ember_value_cost(call->cost, snapshot->event),
      ember_value_if(!recursive, ember_value_share(call->cost, snapshot->total)),
      ember_value_if(ember_snapshot_knows_calls(snapshot, call->calls),
                     ember_value_count(call->calls)),
      call->calls > 0 ? ember_value_mean((double) call->cost / call->calls, snapshot->event)
                      : ember_value_null(),
      ember_value_text(ember_report_get_name(report, function->name)),
      ember_value_text(recursive ? _("recursive") : NULL),
      ember_value_text(ember_describe_location(location, function)),
      ember_value_text(function->file),
      ember_value_text(function->object),
      ember_value_boolean(recursive),
    };

    ember_report_add_row(report, values);
  }
  ember_report_end_table(report);
  if (calls->len == 0)
    ember_report_add_note(report, "%s",
                          of_callers ? _("It has no callers.") : _("It has no callees."));
  ember_report_add_limit_note(report, limit, calls->len);
}

static gboolean
run(EmberCli *cli, GError **error)
{
  g_autoptr(EmberSnapshotSet) snapshots = ember_cli_take_snapshots(cli, FALSE, error);
  const EmberSnapshot *snapshot = snapshots != NULL ? snapshots->snapshot : NULL;
  g_autoptr(GArray) callers = NULL;
  g_autoptr(GArray) callees = NULL;
  EmberReport *report;
  guint32 function;

  if (snapshot == NULL)
    return FALSE;
  function = ember_resolve_function(snapshot, snapshots->comparison, cli->function, error);
  report = function != EMBER_NONE ? ember_cli_open_report(cli, error) : NULL;
  if (report == NULL)
    return FALSE;
  if (snapshots->comparison != NULL) {
    ember_calls_diff_write(report, snapshots->comparison, function, cli->limit);
    return TRUE;
  }

  callers = ember_snapshot_list_callers(snapshot, function);
  callees = ember_snapshot_list_callees(snapshot, function);
  ember_report_add_totals(report, snapshot);
  add_function(report, snapshot, function);
  add_calls(report, snapshot, callers, TRUE, cli->limit);
  add_calls(report, snapshot, callees, FALSE, cli->limit);
  return TRUE;
}

const EmberCommand ember_command_calls = {
  .name = "calls",
  .summary = N_("List the callers and callees of a function"),
  .examples = N_("FUNCTION is a name, with or without its argument list, or a part of just one "
                 "name.\nWhere several functions share a name, add “@” and the end of its file or "
                 "object.\n"
                 "\n"
                 "Examples:\n"
                 "  emberscope-cli calls malloc callgrind.out.1234\n"
                 "  emberscope-cli calls malloc before.callgrind --vs after.callgrind\n"
                 "  emberscope-cli calls init@parser.c cpu.pb.gz --format json\n"),
  .flags = EMBER_COMMAND_REPORTS | EMBER_COMMAND_TAKES_FUNCTION | EMBER_COMMAND_COMPARES,
  .default_limit = 25,
  .run = run,
};
