/* calls: who calls a function, whom it calls, and how long its calls take. */
#include "ember-calls-diff.h"
#include "ember-calls.h"
#include "ember-cli.h"
#include "ember-durations.h"
#include "ember-indirect-calls.h"
#include "ember-report-common.h"
#include "ember-resolve.h"
#include "ember-sort.h"

#define MAX_SLOWEST_CALLS 10U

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

static EmberValue
get_percentile(const EmberDurations *durations, guint percent)
{
  if (durations->n_calls == 0)
    return ember_value_null();
  return ember_value_cost(ember_durations_get_percentile(durations, percent),
                          &ember_duration_event);
}

static void
add_percentiles(EmberReport *report, const EmberDurations *durations, const char *key,
                const char *title)
{
  static const EmberReportColumn columns[] = {
    { "count", N_("Calls") }, { "min", N_("Min") }, { "median", N_("Median") }, { "p90", "p90" },
    { "p99", "p99" },         { "max", N_("Max") }, { "aggregated", NULL },
  };
  const EmberValue values[] = {
    ember_value_count(durations->n_calls),
    get_percentile(durations, 0),
    get_percentile(durations, 50),
    get_percentile(durations, 90),
    get_percentile(durations, 99),
    get_percentile(durations, 100),
    ember_value_count(durations->n_aggregated),
  };
  char count[EMBER_COST_TEXT_SIZE];

  ember_report_add_object(report, key, title, columns, G_N_ELEMENTS(columns), values);
  if (durations->n_aggregated > 0)
    ember_report_add_note(report, _("Further calls, of which the file has only the sum: %s."),
                          ember_cost_text(count, durations->n_aggregated, NULL, 0));
}

static void
add_slowest_calls(const EmberCli *cli, EmberReport *report, const EmberDurations *durations)
{
  static const EmberReportColumn columns[] = {
    { "duration", N_("Duration") }, { "start", N_("Start") }, { "part", N_("Part") },
    { NULL, N_("Argument") },       { "arguments", NULL },
  };
  const guint length = MIN(durations->n_calls, MIN(cli->limit, MAX_SLOWEST_CALLS));

  ember_report_begin_table(report, "slowest", _("Slowest calls"), columns, G_N_ELEMENTS(columns));
  for (const EmberTimedCall *call = durations->calls; call < durations->calls + length; call++) {
    g_auto(GStrv) arguments = g_strsplit(ember_durations_get_details(durations, call), "\n", -1);
    const char *part = durations->snapshot->profile->parts[call->part].name;
    const EmberValue values[] = {
      ember_value_cost(call->duration, &ember_duration_event),
      ember_value_cost(ember_durations_get_start(durations, call), &ember_duration_event),
      ember_value_text(ember_report_get_name(report, part)),
      /* Markdown is made to be posted, and an argument can be anything. */
      ember_value_if(cli->format != EMBER_REPORT_MARKDOWN, ember_value_text(arguments[0])),
      ember_value_list((const char *const *) arguments),
    };

    ember_report_add_row(report, values);
  }
  ember_report_end_table(report);
}

static void
add_durations(const EmberCli *cli, EmberReport *report, const EmberSnapshot *snapshot,
              guint32 function)
{
  g_autoptr(EmberDurations) durations = NULL;

  if (!ember_profile_has_durations(snapshot->profile)) {
    ember_report_add_field(report, "durations", NULL, ember_value_null());
    return;
  }
  durations = ember_durations_new(snapshot, function, NULL);
  add_percentiles(report, durations, "durations", _("Durations"));
  add_slowest_calls(cli, report, durations);
}

static void
compare_durations(EmberReport *report, const EmberComparison *comparison, guint32 function)
{
  g_autoptr(EmberDurations) base =
      ember_durations_new(comparison->sides[EMBER_SIDE_BASE].sum, function, NULL);
  g_autoptr(EmberDurations) candidate =
      ember_durations_new(comparison->sides[EMBER_SIDE_CANDIDATE].sum, function, NULL);

  add_percentiles(report, base, "base_durations", _("Durations in the baseline"));
  add_percentiles(report, candidate, "durations", _("Durations in the candidate"));
}

/* The function's costs in each part that --split-by has made, the dearest first. */
static void
add_breakdown(EmberReport *report, const EmberSnapshot *snapshot, guint32 function, guint limit)
{
  static const EmberReportColumn columns[] = {
    { "inclusive", N_("Inclusive") }, { NULL, "%" },          { "self", N_("Self") },
    { "calls", N_("Calls") },         { "name", N_("Part") },
  };
  const EmberProfile *profile = snapshot->profile;
  g_autofree EmberCosts *costs = ember_snapshot_measure_parts(snapshot, function, NULL);
  g_autofree gint64 *keys = g_new(gint64, profile->n_parts);
  g_autofree guint32 *order = g_new(guint32, profile->n_parts);
  guint32 length = 0;

  for (guint32 part = 0; part < profile->n_parts; part++) {
    keys[part] = costs[part].inclusive;
    if (snapshot->query->active_parts[part] && (keys[part] != 0 || costs[part].calls != 0))
      order[length++] = part;
  }
  ember_sort_ids_by_key(order, length, keys);
  ember_report_begin_table(report, "parts", _("Parts"), columns, G_N_ELEMENTS(columns));
  for (guint32 i = 0; i < MIN(length, limit); i++) {
    const EmberCosts *cost = &costs[order[i]];
    const EmberValue values[] = {
      ember_value_cost(cost->inclusive, snapshot->event),
      ember_value_share(cost->inclusive, snapshot->costs[function].inclusive),
      ember_value_cost(cost->self, snapshot->event),
      ember_value_if(ember_snapshot_knows_calls(snapshot, cost->calls),
                     ember_value_count(cost->calls)),
      ember_value_text(profile->parts[order[i]].name),
    };

    ember_report_add_row(report, values);
  }
  ember_report_end_table(report);
  ember_report_add_limit_note(report, limit, length);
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
    if (ember_profile_has_durations(snapshot->profile))
      compare_durations(report, snapshots->comparison, function);
    return TRUE;
  }

  callers = ember_snapshot_list_callers(snapshot, function);
  callees = ember_snapshot_list_callees(snapshot, function);
  ember_report_add_totals(report, snapshot);
  add_function(report, snapshot, function);
  add_calls(report, snapshot, callers, TRUE, cli->limit);
  add_calls(report, snapshot, callees, FALSE, cli->limit);
  add_durations(cli, report, snapshot, function);
  if (cli->analysis->split_by != NULL)
    add_breakdown(report, snapshot, function, cli->limit);
  return TRUE;
}

const EmberCommand ember_command_calls = {
  .name = "calls",
  .summary = N_("List the callers, callees and durations of a function"),
  .examples = N_("FUNCTION is a name, with or without its argument list, or a part of just one "
                 "name.\nWhere several functions share a name, add “@” and the end of its file or "
                 "object.\n"
                 "\n"
                 "Examples:\n"
                 "  emberscope-cli calls malloc callgrind.out.1234\n"
                 "  emberscope-cli calls malloc before.callgrind --vs after.callgrind\n"
                 "  emberscope-cli calls init@parser.c cpu.pb.gz --format json\n"),
  .flags = EMBER_COMMAND_REPORTS | EMBER_COMMAND_TAKES_FUNCTION | EMBER_COMMAND_COMPARES,
  .keep = EMBER_KEEP_SPANS,
  .default_limit = 25,
  .run = run,
};
