/* top: the functions that cost most. */
#include "ember-cli.h"
#include "ember-groups.h"
#include "ember-ranking.h"
#include "ember-report-common.h"

/* People are shown this many of a cycle's members, and this many cycles. */
#define MAX_MEMBERS_SHOWN 4U
#define MAX_CYCLES_SHOWN 10U

static EmberSortKey sort_key = EMBER_SORT_SELF;
static gboolean is_grouped;
static EmberGroupBy group_by;

static GType sort_key_get_type(void);

G_DEFINE_ENUM_TYPE(EmberCliSortKey, sort_key, G_DEFINE_ENUM_VALUE(EMBER_SORT_SELF, "self"),
                   G_DEFINE_ENUM_VALUE(EMBER_SORT_INCLUSIVE, "inclusive"),
                   G_DEFINE_ENUM_VALUE(EMBER_SORT_CALLS, "calls"),
                   G_DEFINE_ENUM_VALUE(EMBER_SORT_NAME, "name"))

static gboolean
parse_sort(const char *option, const char *value, gpointer data, GError **error)
{
  return ember_cli_parse_enum(option, value, sort_key_get_type(), &sort_key, error);
}

static gboolean
parse_group(const char *option, const char *value, gpointer data, GError **error)
{
  is_grouped = TRUE;
  return ember_cli_parse_enum(option, value, EMBER_TYPE_GROUP_BY, &group_by, error);
}

static int
compare_groups(gconstpointer left, gconstpointer right)
{
  const EmberGroup *a = *(const EmberGroup *const *) left;
  const EmberGroup *b = *(const EmberGroup *const *) right;
  int order = 0;

  if (sort_key == EMBER_SORT_SELF)
    order = EMBER_COMPARE(ember_cost_get_size(b->costs.self), ember_cost_get_size(a->costs.self));
  else if (sort_key == EMBER_SORT_INCLUSIVE)
    order = EMBER_COMPARE(ember_cost_get_size(b->costs.inclusive),
                          ember_cost_get_size(a->costs.inclusive));
  else if (sort_key == EMBER_SORT_CALLS)
    order = EMBER_COMPARE(b->costs.calls, a->costs.calls);
  return order != 0 ? order : g_ascii_strcasecmp(a->name, b->name);
}

static GPtrArray *
order_groups(const EmberGroups *groups)
{
  GPtrArray *order = g_ptr_array_new();

  for (guint32 i = 0; i < groups->n_groups; i++) {
    if (ember_group_is_listed(&groups->groups[i]))
      g_ptr_array_add(order, &groups->groups[i]);
  }
  g_ptr_array_sort(order, compare_groups);
  return order;
}

static void
add_processes(EmberReport *report, const EmberSnapshot *snapshot, guint limit, gboolean redacts)
{
  const gboolean by_name = group_by == EMBER_GROUP_BY_PROGRAM;
  const EmberReportColumn columns[] = {
    { "name", NULL },
    { "self", N_("Cost") },
    { NULL, "%" },
    { "inclusive", NULL },
    { "processes", by_name ? N_("Processes") : NULL },
    { "parts", N_("Parts") },
    { "pid", NULL },
    { "host", NULL },
    { NULL, by_name ? N_("Program") : N_("Process") },
  };
  g_autoptr(EmberGroups) groups = ember_groups_new(snapshot, group_by);
  g_autoptr(GPtrArray) order = order_groups(groups);

  ember_report_add_field(report, "estimated", NULL,
                         ember_value_boolean(snapshot->costs_are_estimated));
  ember_report_begin_table(report, "groups", NULL, columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < MIN(order->len, limit); i++) {
    const EmberGroup *group = order->pdata[i];
    const EmberProcessInfo *process = group->process;
    g_autofree char *name = redacts ? ember_group_redact_name(group, snapshot->profile, group_by)
                                    : g_strdup(group->name);
    const EmberValue values[] = {
      ember_value_text(name),
      ember_value_cost(group->costs.self, snapshot->event),
      ember_value_share(group->costs.self, snapshot->total),
      ember_value_cost(group->costs.inclusive, snapshot->event),
      ember_value_count(group->n_processes),
      ember_value_count(group->n_parts),
      ember_value_if(!by_name && process->pid != 0, ember_value_id(process->pid)),
      ember_value_if(!by_name && *process->host != '\0', ember_value_text(process->host)),
      ember_value_text(*name != '\0' ? name : _("(none)")),
    };

    ember_report_add_row(report, values);
  }
  ember_report_end_table(report);
  ember_report_add_limit_note(report, limit, order->len);
}

static void
add_groups(EmberReport *report, const EmberSnapshot *snapshot, guint limit)
{
  static const EmberReportColumn columns[] = {
    { "name", NULL },
    { "self", N_("Self") },
    { NULL, "%" },
    { "inclusive", N_("Inclusive") },
    { NULL, "%" },
    { "calls", N_("Calls") },
    { "functions", N_("Functions") },
    { NULL, N_("Group") },
  };
  const gboolean estimated = snapshot->tree_is_estimated && group_by != EMBER_GROUP_BY_CYCLE;
  g_autoptr(EmberGroups) groups = ember_groups_new(snapshot, group_by);
  g_autoptr(GPtrArray) order = order_groups(groups);

  ember_report_add_field(report, "estimated", NULL, ember_value_boolean(estimated));
  if (estimated && !snapshot->costs_are_estimated)
    ember_report_add_note(report, _("The inclusive costs of groups are estimated: the profile has "
                                    "no whole stacks."));
  ember_report_begin_table(report, "groups", NULL, columns, G_N_ELEMENTS(columns));
  for (guint i = 0; i < MIN(order->len, limit); i++) {
    const EmberGroup *group = order->pdata[i];
    const char *name =
        group_by == EMBER_GROUP_BY_CLASS ? ember_report_get_name(report, group->name) : group->name;
    const EmberValue values[] = {
      ember_value_text(name),
      ember_value_cost(group->costs.self, snapshot->event),
      ember_value_share(group->costs.self, snapshot->total),
      ember_value_cost(group->costs.inclusive, snapshot->event),
      ember_value_share(group->costs.inclusive, snapshot->total),
      ember_value_if(ember_snapshot_knows_calls(snapshot, group->costs.calls),
                     ember_value_count(group->costs.calls)),
      ember_value_count(group->n_functions),
      /* Translators: the group of the functions that have no class, file, object or cycle. */
      ember_value_text(*name != '\0' ? name : _("(none)")),
    };

    ember_report_add_row(report, values);
  }
  ember_report_end_table(report);
  ember_report_add_limit_note(report, limit, order->len);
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
    const EmberValue calls = ember_value_if(ember_snapshot_knows_calls(snapshot, costs->calls),
                                            ember_value_count(costs->calls));
    const EmberValue number = cycle != NULL ? ember_value_id(cycle->number) : ember_value_null();
    const EmberValue values[] = {
      self,
      ember_value_share(costs->self, snapshot->total),
      inclusive,
      ember_value_share(costs->inclusive, snapshot->total),
      calls,
      number,
      ember_value_text(ember_report_get_name(report, function->name)),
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
list_members(EmberReport *report, const EmberSnapshot *snapshot, const EmberCycle *cycle,
             guint limit)
{
  g_autofree guint32 *order = g_memdup2(cycle->members, cycle->n_members * sizeof *order);
  const guint length = MIN(cycle->n_members, limit);
  const char **names = g_new0(const char *, length + 2);

  ember_snapshot_sort(snapshot, order, cycle->n_members, EMBER_SORT_INCLUSIVE);
  for (guint i = 0; i < length; i++)
    names[i] = ember_report_get_name(report, snapshot->profile->functions[order[i]].name);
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
        list_members(report, snapshot, cycle, abridged ? MAX_MEMBERS_SHOWN : G_MAXUINT);
    const EmberValue values[] = {
      ember_value_id(cycle->number),
      ember_value_cost(cycle->costs.self, snapshot->event),
      ember_value_cost(cycle->costs.inclusive, snapshot->event),
      ember_value_if(ember_snapshot_knows_calls(snapshot, cycle->costs.calls),
                     ember_value_count(cycle->costs.calls)),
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
  if (sort_key == EMBER_SORT_CALLS && !snapshot->has_calls)
    ember_cli_warn(_("This profile counts no calls, so --sort calls gives no order."));
  ember_report_add_totals(report, snapshot);
  if (is_grouped && ember_group_by_takes_parts(group_by))
    add_processes(report, snapshot, cli->limit, cli->format == EMBER_REPORT_MARKDOWN);
  else if (is_grouped)
    add_groups(report, snapshot, cli->limit);
  else
    add_functions(report, snapshot, cli->limit);
  add_cycles(report, snapshot,
             ember_report_format_is_for_people(cli->format) && cli->limit != G_MAXUINT);
  ember_report_add_advice(report, snapshot->profile);
  return TRUE;
}

static const GOptionEntry options[] = {
  { "sort", 0, 0, G_OPTION_ARG_CALLBACK, parse_sort,
    N_("Order by self (the default), inclusive, calls or name"), N_("KEY") },
  { "group", 0, 0, G_OPTION_ARG_CALLBACK, parse_group,
    N_("Add the costs up by class, file, object, cycle, process or program"), N_("KIND") },
  G_OPTION_ENTRY_NULL,
};

const EmberCommand ember_command_top = {
  .name = "top",
  .summary = N_("List the functions that cost most"),
  .examples =
      N_("Examples:\n"
         "  emberscope-cli top callgrind.out.1234\n"
         "  emberscope-cli top callgrind.out.1234 --event CEst --sort inclusive --parts 2-3\n"
         "  emberscope-cli top callgrind.out.1234 --group class --short-names\n"
         "  emberscope-cli top perf.data --group process\n"
         "  emberscope-cli top perf.data --hide object:libc --format csv -o top.csv\n"),
  .options = options,
  .flags = EMBER_COMMAND_REPORTS,
  .default_limit = 25,
  .run = run,
};
