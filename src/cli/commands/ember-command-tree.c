/* tree: the call tree, from the roots down or from each function up. */
#include "ember-change-columns.h"
#include "ember-cli.h"
#include "ember-my-code.h"
#include "ember-report-common.h"
#include "ember-resolve.h"
#include "ember-tree-cut.h"
#include "ember-tree-recipe.h"
#include "ember-tree-shape.h"
#include "ember-tree-shares.h"

/* Trees of callers, and those estimated in full detail, can be too large to end. */
#define MAX_UNBOUNDED_NODES 1000000U

static gboolean bottom_up;
static gboolean by_part;
static char *callers_of;
static char *callees_of;
static guint levels = G_MAXUINT;
static gboolean shown_bases[EMBER_N_SHARE_BASES];

enum {
  COLUMN_DEPTH,
  COLUMN_INCLUSIVE,
  COLUMN_PERCENT,
  COLUMN_SELF,
  COLUMN_ABSORBED,
  COLUMN_CALLS,
  COLUMN_INCLUSIVE_CHANGE, /* each is a baseline, a delta and a relative change */
  COLUMN_SELF_CHANGE = COLUMN_INCLUSIVE_CHANGE + 3,
  COLUMN_SHARES = COLUMN_SELF_CHANGE + 3, /* by base, then by cost */
  COLUMN_CHILD_OF_INCLUSIVE = COLUMN_SHARES + EMBER_N_SHARE_BASES * EMBER_N_SHARE_COSTS,
  COLUMN_LABEL,
  COLUMN_NAME,
  COLUMN_FILE,
  COLUMN_OBJECT,
  COLUMN_KIND,
  COLUMN_FRAMES,
  N_COLUMNS,
};

static const EmberReportColumn columns[N_COLUMNS] = {
  { "depth", NULL },
  { "inclusive", N_("Inclusive") },
  { NULL, "%" },
  { "self", N_("Self") },
  { "absorbed", N_("Absorbed") },
  { "calls", N_("Calls") },
  { "inclusive_base", N_("Incl. Before") },
  { "inclusive_delta", N_("Change") },
  { "inclusive_relative", "%" },
  { "self_base", N_("Self Before") },
  { "self_delta", N_("Change") },
  { "self_relative", "%" },
  { "inclusive_of_parent", N_("Incl./Parent") },
  { "self_of_parent", N_("Self/Parent") },
  { "child_of_parent", N_("Child/Parent") },
  { "inclusive_of_root", N_("Incl./Root") },
  { "self_of_root", N_("Self/Root") },
  { "child_of_root", N_("Child/Root") },
  { "inclusive_of_job", N_("Incl./Job") },
  { "self_of_job", N_("Self/Job") },
  { "child_of_job", N_("Child/Job") },
  { "child_of_inclusive", NULL },
  { NULL, N_("Function") },
  { "name", NULL },
  { "file", NULL },
  { "object", NULL },
  { "kind", NULL },
  { "frames", NULL },
};

typedef struct {
  const EmberTree *tree;
  const EmberComparison *comparison; /* or NULL */
  const EmberEvent *event;
  double total;
  gboolean for_people;
  gint64 job;
  guint32 root;
  GString *label;
  GString *location;
} Walk;

static gboolean
parse_depth(const char *option, const char *value, gpointer data, GError **error)
{
  return ember_cli_parse_bound(option, value, &levels, error);
}

static GType share_base_get_type(void);

G_DEFINE_ENUM_TYPE(EmberShareBase, share_base, G_DEFINE_ENUM_VALUE(EMBER_SHARE_OF_PARENT, "parent"),
                   G_DEFINE_ENUM_VALUE(EMBER_SHARE_OF_ROOT, "root"),
                   G_DEFINE_ENUM_VALUE(EMBER_SHARE_OF_JOB, "job"))

static gboolean
parse_shares(const char *option, const char *value, gpointer data, GError **error)
{
  g_auto(GStrv) words = g_strsplit(value, ",", -1);
  EmberShareBase base;

  for (guint i = 0; words[i] != NULL; i++) {
    if (!ember_cli_parse_enum(option, words[i], share_base_get_type(), &base, error))
      return FALSE;
    shown_bases[base] = TRUE;
  }
  return TRUE;
}

static void
fill_shares(const Walk *walk, guint32 node, EmberValue *values)
{
  const EmberNodeShares shares = ember_tree_get_shares(walk->tree, node, walk->root, walk->job);

  for (guint base = 0; base < EMBER_N_SHARE_BASES; base++) {
    if (walk->for_people && !shown_bases[base])
      continue;
    for (guint cost = 0; cost < EMBER_N_SHARE_COSTS; cost++)
      values[COLUMN_SHARES + base * EMBER_N_SHARE_COSTS + cost] =
          ember_value_share(shares.costs[cost], shares.bases[base]);
  }
  values[COLUMN_CHILD_OF_INCLUSIVE] =
      ember_value_share(shares.costs[EMBER_SHARE_CHILD], shares.costs[EMBER_SHARE_INCLUSIVE]);
}

/* @comparison may be NULL. */
static EmberValue
show_cost(const EmberComparison *comparison, gint64 cost, const EmberEvent *event)
{
  if (comparison != NULL && comparison->n_operations > 0)
    return ember_value_mean(ember_comparison_per_operation(comparison, (double) cost), event);
  return event != NULL ? ember_value_cost(cost, event) : ember_value_count(cost);
}

static void
fill_change(const EmberComparison *comparison, gint64 base, gint64 candidate, EmberValue *values)
{
  const double delta = (double) candidate - (double) base;

  values[0] = show_cost(comparison, base, comparison->event);
  values[1] = ember_value_signed(ember_value_compared_cost(comparison, delta));
  values[2] = ember_value_signed(ember_value_share(delta, ABS(base)));
}

/* The location follows the name, as a column of its own would be far to the right of most. */
static const char *
compose_label(const Walk *walk, const char *name, const EmberFunctionInfo *function, guint n_frames)
{
  g_string_assign(walk->label, name);
  if (n_frames > 0) {
    g_string_append_c(walk->label, ' ');
    g_string_append_printf(
        walk->label, ngettext("[%'u library frame]", "[%'u library frames]", n_frames), n_frames);
  }
  if (function != NULL && *ember_describe_location(walk->location, function) != '\0')
    g_string_append_printf(walk->label, "  %s", walk->location->str);
  return walk->label->str;
}

static void
add_node(EmberReport *report, const Walk *walk, guint32 id)
{
  static const char *const kinds[] = { "root", "function", "part", "group" };
  const EmberSnapshot *snapshot = ember_tree_get_snapshot(walk->tree);
  const EmberTreeNode *node = ember_tree_get_node(walk->tree, id);
  const EmberFunctionInfo *function =
      node->kind != EMBER_NODE_PART ? &snapshot->profile->functions[node->subject] : NULL;
  const char *name = function != NULL ? ember_report_get_name(report, function->name)
                                      : ember_tree_get_name(walk->tree, id);
  const guint n_frames = ember_tree_node_count_grouped_frames(node);
  EmberValue values[N_COLUMNS] = {
    [COLUMN_DEPTH] = ember_value_id(node->depth - 1),
    [COLUMN_INCLUSIVE] = show_cost(walk->comparison, node->costs.inclusive, walk->event),
    [COLUMN_PERCENT] = ember_value_share(node->costs.inclusive, walk->total),
    [COLUMN_SELF] = show_cost(walk->comparison, node->costs.self, walk->event),
    [COLUMN_ABSORBED] = ember_value_if(node->absorbed != 0 || !walk->for_people,
                                       show_cost(walk->comparison, node->absorbed, walk->event)),
    [COLUMN_CALLS] = ember_value_if(ember_snapshot_knows_calls(snapshot, node->costs.calls),
                                    show_cost(walk->comparison, node->costs.calls, NULL)),
    [COLUMN_NAME] = ember_value_text(name),
    [COLUMN_FILE] = ember_value_text(function != NULL ? function->file : ""),
    [COLUMN_OBJECT] = ember_value_text(function != NULL ? function->object : ""),
    [COLUMN_KIND] = ember_value_text(kinds[node->kind]),
    [COLUMN_FRAMES] = ember_value_if(n_frames > 0, ember_value_count(n_frames)),
  };

  if (walk->comparison != NULL) {
    fill_change(walk->comparison, node->base.inclusive, node->costs.inclusive,
                &values[COLUMN_INCLUSIVE_CHANGE]);
    fill_change(walk->comparison, node->base.self, node->costs.self, &values[COLUMN_SELF_CHANGE]);
  } else {
    fill_shares(walk, id, values);
  }
  if (walk->for_people) {
    values[COLUMN_LABEL] = ember_value_text(compose_label(walk, name, function, n_frames));
    values[COLUMN_LABEL].indent = node->depth - 1;
  }
  ember_report_add_row(report, values);
}

static void
add_heading(EmberReport *report, const Walk *walk)
{
  const EmberSnapshot *snapshot = ember_tree_get_snapshot(walk->tree);
  gboolean estimated = snapshot->tree_is_estimated;

  if (walk->comparison != NULL) {
    ember_report_add_field(report, "event", _("Event"), ember_value_text(walk->event->name));
    ember_report_add_field(report, "unit", NULL, ember_value_text(walk->event->unit));
    ember_report_add_field(
        report, "base_total", _("Baseline"),
        ember_value_compared_cost(walk->comparison, walk->comparison->total.base));
    ember_report_add_field(report, "total", _("Candidate"),
                           ember_value_compared_cost(walk->comparison, walk->total));
    ember_report_add_comparison_notes(report, walk->comparison);
    estimated |= walk->comparison->sides[EMBER_SIDE_BASE].sum->tree_is_estimated;
  } else {
    ember_report_add_field(report, "job", shown_bases[EMBER_SHARE_OF_JOB] ? _("Job") : NULL,
                           ember_value_cost(walk->job, walk->event));
    ember_report_add_totals(report, snapshot);
  }
  ember_report_add_field(report, "estimated", NULL, ember_value_boolean(estimated));
  if (estimated)
    ember_report_add_note(report, _("This tree is estimated: the profile has callers and callees, "
                                    "but no whole stacks."));
}

static void
add_tree(EmberReport *report, const EmberTree *tree, const EmberComparison *comparison,
         const GArray *nodes, gboolean for_people)
{
  const EmberSnapshot *snapshot = ember_tree_get_snapshot(tree);
  g_autoptr(GString) label = g_string_new(NULL);
  g_autoptr(GString) location = g_string_new(NULL);
  Walk walk = {
    .tree = tree,
    .comparison = comparison,
    .event = comparison != NULL ? comparison->event : snapshot->event,
    .total = comparison != NULL ? comparison->total.candidate : (double) snapshot->total,
    .for_people = for_people,
    .job = ember_snapshot_measure_job(snapshot),
    .label = label,
    .location = location,
  };
  /* A comparison has its changes in place of the shares. */
  const guint first_unused = comparison != NULL ? COLUMN_SHARES : COLUMN_INCLUSIVE_CHANGE;
  const guint end_unused = comparison != NULL ? COLUMN_LABEL : COLUMN_SHARES;
  EmberReportColumn used[N_COLUMNS];

  for (guint i = 0; i < N_COLUMNS; i++)
    used[i] = i >= first_unused && i < end_unused ? (EmberReportColumn){ 0 } : columns[i];

  add_heading(report, &walk);
  ember_report_begin_table(report, "nodes", NULL, used, N_COLUMNS);
  for (guint i = 0; i < nodes->len; i++) {
    const guint32 node = g_array_index(nodes, guint32, i);

    if (ember_tree_get_node(tree, node)->depth == 1)
      walk.root = node;
    add_node(report, &walk, node);
  }
  ember_report_end_table(report);
}

static EmberTree *
grow_tree(const EmberCli *cli, const EmberSnapshotSet *snapshots, GError **error)
{
  const char *subject = callers_of != NULL ? callers_of : callees_of;
  EmberTreeRecipe recipe = {
    .snapshot = snapshots->snapshot,
    .comparison = snapshots->comparison,
    .shape = EMBER_TREE_TOP_DOWN_BOUNDED,
    .widths = EMBER_WIDTHS_BOTH,
    .by_change = TRUE,
  };
  g_autofree guint8 *libraries = NULL;

  if (subject != NULL) {
    recipe.shape = callers_of != NULL ? EMBER_TREE_CALLERS : EMBER_TREE_CALLEES;
    recipe.function = ember_resolve_function(recipe.snapshot, recipe.comparison, subject, error);
    if (recipe.function == EMBER_NONE)
      return NULL;
  } else if (bottom_up || by_part) {
    recipe.shape = bottom_up ? EMBER_TREE_BOTTOM_UP : EMBER_TREE_BY_PART;
  }
  if (!ember_my_code_find_libraries(&cli->analysis->my_code, recipe.snapshot->profile, &libraries,
                                    NULL, error))
    return NULL;
  recipe.libraries = libraries;
  return ember_tree_recipe_grow(&recipe);
}

static gboolean
run(EmberCli *cli, GError **error)
{
  g_autoptr(EmberSnapshotSet) snapshots = NULL;
  g_autoptr(EmberTree) tree = NULL;
  g_autoptr(GArray) nodes = NULL;
  EmberReport *report;
  guint limit = cli->limit;
  gboolean complete;

  if (bottom_up + by_part + (callers_of != NULL) + (callees_of != NULL) > 1) {
    g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                        _("Give only one of --bottom-up, --by-part, --callers and --callees"));
    return FALSE;
  }
  /* The whole job of a trace is its length on the clock. */
  if (shown_bases[EMBER_SHARE_OF_JOB] || !ember_report_format_is_for_people(cli->format))
    cli->load.keep |= EMBER_KEEP_TIMES;
  snapshots = ember_cli_take_snapshots(cli, ember_analysis_compares(cli->analysis), error);
  tree = snapshots != NULL ? grow_tree(cli, snapshots, error) : NULL;
  report = tree != NULL ? ember_cli_open_report(cli, error) : NULL;
  if (report == NULL)
    return FALSE;

  if (by_part && cli->analysis->runs->len > 1)
    ember_cli_warn(_("Parts of different runs are not paired, so each shows as new or gone."));
  if (limit == G_MAXUINT && !ember_tree_is_bounded(tree))
    limit = MAX_UNBOUNDED_NODES;
  nodes = ember_tree_cut(tree, levels, limit, &complete);
  add_tree(report, tree, snapshots->comparison, nodes,
           ember_report_format_is_for_people(cli->format));
  ember_report_add_field(report, "complete", NULL, ember_value_boolean(complete));
  if (!complete && limit != cli->limit)
    ember_cli_warn(_("The tree is too large to print whole, so only its %'u heaviest nodes are. "
                     "Narrow it with --depth or --prune."),
                   limit);
  else if (!complete)
    ember_report_add_note(report, _("Lighter nodes are left out; --limit 0 prints all."));
  return TRUE;
}

static const GOptionEntry options[] = {
  { "bottom-up", 0, 0, G_OPTION_ARG_NONE, &bottom_up,
    N_("Make every function a root, with its callers below it"), NULL },
  { "by-part", 0, 0, G_OPTION_ARG_NONE, &by_part, N_("Give each part a root of its own"), NULL },
  { "callers", 0, 0, G_OPTION_ARG_STRING, &callers_of,
    N_("Print the paths that lead to one function"), N_("FUNCTION") },
  { "callees", 0, 0, G_OPTION_ARG_STRING, &callees_of,
    N_("Print what one function calls, merged over all its places"), N_("FUNCTION") },
  { "depth", 0, 0, G_OPTION_ARG_CALLBACK, parse_depth, N_("Print at most N levels; 0 prints all"),
    N_("N") },
  { "shares", 0, 0, G_OPTION_ARG_CALLBACK, parse_shares,
    N_("Add columns with each cost’s share of these"), "parent,root,job" },
  G_OPTION_ENTRY_NULL,
};

const EmberCommand ember_command_tree = {
  .name = "tree",
  .summary = N_("Print the call tree, top-down or bottom-up"),
  .examples = N_("--limit keeps the heaviest nodes, wherever they are in the tree.\n"
                 "\n"
                 "Examples:\n"
                 "  emberscope-cli tree app.cpuprofile --my-code --prune 1%\n"
                 "  emberscope-cli tree perf.data --bottom-up --depth 3\n"
                 "  emberscope-cli tree traces/ --shares parent,job\n"
                 "  emberscope-cli tree --base before.callgrind after.callgrind\n"),
  .options = options,
  .flags = EMBER_COMMAND_REPORTS | EMBER_COMMAND_COMPARES,
  .default_limit = 60,
  .run = run,
};
