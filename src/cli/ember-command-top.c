/* top: the functions that cost most. */
#include "ember-cli.h"
#include "ember-ranking.h"
#include "ember-report-common.h"

/* People are shown this many of a cycle's members, and this many cycles. */
#define MAX_MEMBERS_SHOWN 4U
#define MAX_CYCLES_SHOWN 10U

static EmberSortKey sort_key = EMBER_SORT_SELF;

static gboolean
parse_sort(const char *option, const char *value, gpointer data, GError **error)
{
  static const char *const choices[] = { "self", "inclusive", "calls", "name", NULL };

  return ember_cli_parse_choice(option, value, choices, &sort_key, error);
}

static void
add_functions(EmberReport *report, const EmberSnapshot *snapshot, guint limit)
{
  static const EmberReportColumn columns[] = {
    { NULL, N_("Self") },       { NULL, "%" },
    { NULL, N_("Inclusive") },  { NULL, "%" },
    { NULL, N_("Calls") },      { NULL, N_("Cycle") },
    { "name", N_("Function") }, { NULL, N_("Location") },
    { "file", NULL },           { "line", NULL },
    { "object", NULL },         { "self", NULL },
    { "inclusive", NULL },      { "calls", NULL },
    { "cycle", NULL },
  };
  g_autofree guint32 *order = g_memdup2(snapshot->listed, snapshot->n_listed * sizeof *order);
  g_autoptr(GString) location = g_string_new(NULL);

  ember_snapshot_sort(snapshot, order, snapshot->n_listed, sort_key);
  ember_report_begin_table(report, "functions", NULL, columns, G_N_ELEMENTS(columns));
  for (guint32 i = 0; i < MIN(snapshot->n_listed, limit); i++) {
    const EmberFunctionInfo *function = &snapshot->profile->functions[order[i]];
    const EmberCosts *costs = &snapshot->costs[order[i]];
    const EmberCycle *cycle = ember_snapshot_get_cycle(snapshot, order[i]);
    const EmberValue self = ember_value_cost(costs->self, snapshot->event);
    const EmberValue inclusive = ember_value_cost(costs->inclusive, snapshot->event);
    const EmberValue calls = ember_value_if(snapshot->has_calls, ember_value_count(costs->calls));
    const EmberValue number = cycle != NULL ? ember_value_id(cycle->number) : ember_value_null();
    const EmberValue values[] = {
      self,
      ember_value_share(costs->self, snapshot->total),
      inclusive,
      ember_value_share(costs->inclusive, snapshot->total),
      calls,
      number,
      ember_value_text(function->name),
      ember_value_text(ember_describe_location(location, function)),
      ember_value_text(function->file),
      ember_value_if(function->line > 0, ember_value_id(function->line)),
      ember_value_text(function->object),
      self,
      inclusive,
      calls,
      number,
    };

    ember_report_add_row(report, values);
  }
  ember_report_end_table(report);
  ember_report_add_limit_note(report, limit, snapshot->n_listed);
}

/* The names of at most @limit members, heaviest first. */
static const char **
list_members(const EmberSnapshot *snapshot, const EmberCycle *cycle, guint limit)
{
  g_autofree guint32 *order = g_memdup2(cycle->members, cycle->n_members * sizeof *order);
  const guint length = MIN(cycle->n_members, limit);
  const char **names = g_new0(const char *, length + 2);

  ember_snapshot_sort(snapshot, order, cycle->n_members, EMBER_SORT_INCLUSIVE);
  for (guint i = 0; i < length; i++)
    names[i] = snapshot->profile->functions[order[i]].name;
  if (length < cycle->n_members)
    names[length] = "…";
  return names;
}

static void
add_cycles(EmberReport *report, const EmberSnapshot *snapshot, gboolean abridged)
{
  static const EmberReportColumn columns[] = {
    { "id", N_("Cycle") },    { "self", N_("Self") }, { "inclusive", N_("Inclusive") },
    { "calls", N_("Calls") }, { NULL, N_("Size") },   { "members", N_("Members") },
  };
  const guint limit = abridged ? MAX_CYCLES_SHOWN : G_MAXUINT;
  g_autofree guint32 *order = g_new(guint32, snapshot->n_cycles);
  g_autofree gint64 *keys = g_new(gint64, snapshot->n_cycles);

  for (guint32 i = 0; i < snapshot->n_cycles; i++) {
    order[i] = i;
    keys[i] = snapshot->cycles[i].costs.inclusive;
  }
  ember_sort_ids_by_key(order, snapshot->n_cycles, keys);

  ember_report_begin_table(report, "cycles", _("Cycles: functions that call each other"), columns,
                           G_N_ELEMENTS(columns));
  for (guint32 i = 0; i < MIN(snapshot->n_cycles, limit); i++) {
    const EmberCycle *cycle = &snapshot->cycles[order[i]];
    g_autofree const char **members =
        list_members(snapshot, cycle, abridged ? MAX_MEMBERS_SHOWN : G_MAXUINT);
    const EmberValue values[] = {
      ember_value_id(cycle->number),
      ember_value_cost(cycle->costs.self, snapshot->event),
      ember_value_cost(cycle->costs.inclusive, snapshot->event),
      ember_value_if(snapshot->has_calls, ember_value_count(cycle->costs.calls)),
      ember_value_count(cycle->n_members),
      ember_value_list(members),
    };

    ember_report_add_row(report, values);
  }
  ember_report_end_table(report);
  ember_report_add_limit_note(report, limit, snapshot->n_cycles);
}

static gboolean
run(EmberCli *cli, GError **error)
{
  g_autoptr(EmberSnapshot) snapshot = ember_cli_take_snapshot(cli, error);
  EmberReport *report = snapshot != NULL ? ember_cli_open_report(cli, error) : NULL;

  if (report == NULL)
    return FALSE;
  ember_report_add_totals(report, snapshot);
  add_functions(report, snapshot, cli->limit);
  add_cycles(report, snapshot,
             ember_report_format_is_for_people(cli->format) && cli->limit != G_MAXUINT);
 ember_report_add_advice(report, snapshot->profile);
  return TRUE;
}

static const GOptionEntry options[] = {
  { "sort", 0, 0, G_OPTION_ARG_CALLBACK, parse_sort,
    N_("Order by self (the default), inclusive, calls or name"), N_("KEY") },
  G_OPTION_ENTRY_NULL,
};

const EmberCommand ember_command_top = {
  .name = "top",
  .summary = N_("List the functions that cost most"),
  .examples =
      N_("Examples:\n"
         "  emberscope-cli top callgrind.out.1234\n"
         "  emberscope-cli top callgrind.out.1234 --event CEst --sort inclusive --parts 2-3\n"
         "  emberscope-cli top perf.data --hide object:libc --format csv -o top.csv\n"),
  .options = options,
  .flags = EMBER_COMMAND_REPORTS,
  .default_limit = 25,
  .run = run,
};
