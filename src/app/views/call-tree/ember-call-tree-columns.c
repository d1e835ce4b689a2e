#include "ember-call-tree-columns.h"

#include "ember-cell-change.h"
#include "ember-enum.h"
#include "ember-my-code.h"

#include <glib/gi18n.h>

/* Roughly, in pixels: how many levels are indented follows from what the rest leaves. */
#define COST_WIDTH 80
#define NAME_WIDTH 200
#define LEVEL_WIDTH 14
#define LEAST_LEVELS 6

#define SHARE_COLUMN(base, cost) (EMBER_TREE_COLUMN_SHARES + (base) *EMBER_N_SHARE_COSTS + (cost))

/* The location stands after the name, so no column has this id. */
#define LOCATION (-1)

/* The optional columns. Their nicks are their names in the settings and in the JSON report. */
static GType optional_column_get_type(void);

G_DEFINE_ENUM_TYPE(
    EmberOptionalColumn, optional_column, G_DEFINE_ENUM_VALUE(EMBER_TREE_COLUMN_CALLS, "calls"),
    G_DEFINE_ENUM_VALUE(LOCATION, "location"),
    G_DEFINE_ENUM_VALUE(SHARE_COLUMN(EMBER_SHARE_OF_PARENT, EMBER_SHARE_INCLUSIVE),
                        "inclusive-of-parent"),
    G_DEFINE_ENUM_VALUE(SHARE_COLUMN(EMBER_SHARE_OF_PARENT, EMBER_SHARE_SELF), "self-of-parent"),
    G_DEFINE_ENUM_VALUE(SHARE_COLUMN(EMBER_SHARE_OF_PARENT, EMBER_SHARE_CHILD), "child-of-parent"),
    G_DEFINE_ENUM_VALUE(SHARE_COLUMN(EMBER_SHARE_OF_ROOT, EMBER_SHARE_INCLUSIVE),
                        "inclusive-of-root"),
    G_DEFINE_ENUM_VALUE(SHARE_COLUMN(EMBER_SHARE_OF_ROOT, EMBER_SHARE_SELF), "self-of-root"),
    G_DEFINE_ENUM_VALUE(SHARE_COLUMN(EMBER_SHARE_OF_ROOT, EMBER_SHARE_CHILD), "child-of-root"),
    G_DEFINE_ENUM_VALUE(SHARE_COLUMN(EMBER_SHARE_OF_JOB, EMBER_SHARE_INCLUSIVE),
                        "inclusive-of-job"),
    G_DEFINE_ENUM_VALUE(SHARE_COLUMN(EMBER_SHARE_OF_JOB, EMBER_SHARE_SELF), "self-of-job"),
    G_DEFINE_ENUM_VALUE(SHARE_COLUMN(EMBER_SHARE_OF_JOB, EMBER_SHARE_CHILD), "child-of-job"),
    G_DEFINE_ENUM_VALUE(EMBER_TREE_COLUMN_CHILD_OF_INCLUSIVE, "child-of-inclusive"))

static const struct {
  int id;
  const char *title;
  const char *tooltip;
} shares[] = {
  { SHARE_COLUMN(EMBER_SHARE_OF_PARENT, EMBER_SHARE_INCLUSIVE), N_("Incl./Parent"),
    N_("Inclusive cost as a share of the parent’s inclusive cost") },
  { SHARE_COLUMN(EMBER_SHARE_OF_PARENT, EMBER_SHARE_SELF), N_("Self/Parent"),
    N_("Self cost as a share of the parent’s inclusive cost") },
  { SHARE_COLUMN(EMBER_SHARE_OF_PARENT, EMBER_SHARE_CHILD), N_("Child/Parent"),
    N_("The cost of its children as a share of the parent’s inclusive cost") },
  { SHARE_COLUMN(EMBER_SHARE_OF_ROOT, EMBER_SHARE_INCLUSIVE), N_("Incl./Root"),
    N_("Inclusive cost as a share of the outermost frame’s") },
  { SHARE_COLUMN(EMBER_SHARE_OF_ROOT, EMBER_SHARE_SELF), N_("Self/Root"),
    N_("Self cost as a share of the outermost frame’s inclusive cost") },
  { SHARE_COLUMN(EMBER_SHARE_OF_ROOT, EMBER_SHARE_CHILD), N_("Child/Root"),
    N_("The cost of its children as a share of the outermost frame’s inclusive cost") },
  { SHARE_COLUMN(EMBER_SHARE_OF_JOB, EMBER_SHARE_INCLUSIVE), N_("Incl./Job"),
    N_("Inclusive cost as a share of the unfiltered total, or of a trace’s wall-clock length") },
  { SHARE_COLUMN(EMBER_SHARE_OF_JOB, EMBER_SHARE_SELF), N_("Self/Job"),
    N_("Self cost as a share of the unfiltered total, or of a trace’s wall-clock length") },
  { SHARE_COLUMN(EMBER_SHARE_OF_JOB, EMBER_SHARE_CHILD), N_("Child/Job"),
    N_("The cost of its children as a share of the unfiltered total, or of a trace’s wall-clock "
       "length") },
  { EMBER_TREE_COLUMN_CHILD_OF_INCLUSIVE, N_("Child/Incl."),
    N_("The cost of its children as a share of its own inclusive cost") },
};

static const EmberTree *
get_tree(const EmberCallTreeRows *rows)
{
  return ember_outline_get_tree(rows->tree->outline);
}

static const EmberTreeNode *
get_node(const EmberCallTreeRows *rows, guint row)
{
  return ember_tree_get_node(get_tree(rows), ember_outline_get_node(rows->tree->outline, row));
}

static EmberNodeShares
get_shares(const EmberCallTreeRows *rows, guint row)
{
  EmberOutline *outline = rows->tree->outline;

  return ember_tree_get_shares(get_tree(rows), ember_outline_get_node(outline, row),
                               ember_outline_get_root(outline, row), rows->tree->job);
}

static void
fill_cost(gpointer owner, guint row, int column, EmberCellContent *content)
{
  const EmberCallTreeRows *rows = owner;
  const EmberSnapshot *snapshot = ember_tree_get_snapshot(get_tree(rows));
  const EmberTreeNode *node = get_node(rows, row);
  const gint64 whole =
      ember_display_options_get_percent_of_parent(ember_document_get_display(rows->document))
          ? get_shares(rows, row).bases[EMBER_SHARE_OF_PARENT]
          : snapshot->total;

  if (column == EMBER_TREE_COLUMN_INCLUSIVE)
    ember_cell_set_cost(content, rows->document, snapshot->event, node->costs.inclusive, whole);
  else if (column == EMBER_TREE_COLUMN_SELF)
    ember_cell_set_cost(content, rows->document, snapshot->event, node->costs.self, whole);
  else if (node->absorbed != 0)
    ember_cell_set_cost(content, rows->document, snapshot->event, node->absorbed, whole);
}

static void
fill_calls(gpointer owner, guint row, int column, EmberCellContent *content)
{
  ember_cell_set_count(content, get_node(owner, row)->costs.calls);
}

static void
fill_share(gpointer owner, guint row, int column, EmberCellContent *content)
{
  const EmberNodeShares of_row = get_shares(owner, row);
  gint64 cost = of_row.costs[EMBER_SHARE_CHILD];
  gint64 whole = of_row.costs[EMBER_SHARE_INCLUSIVE];

  if (column >= EMBER_TREE_COLUMN_SHARES) {
    cost = of_row.costs[(column - EMBER_TREE_COLUMN_SHARES) % EMBER_N_SHARE_COSTS];
    whole = of_row.bases[(column - EMBER_TREE_COLUMN_SHARES) / EMBER_N_SHARE_COSTS];
  }
  content->text = ember_percent_text(content->buffer, cost, whole, EMBER_COST_EXACT);
  content->tone = cost == 0 ? EMBER_TONE_DIM : EMBER_TONE_NORMAL;
}

static void
fill_change(gpointer owner, guint row, int column, EmberCellContent *content)
{
  static const EmberOrderKey keys[] = { EMBER_SORT_BY_CHANGE, EMBER_SORT_BY_RELATIVE_CHANGE,
                                        EMBER_SORT_BY_BASE, EMBER_SORT_BY_CANDIDATE };
  const EmberCallTreeRows *rows = owner;
  const EmberComparison *comparison = rows->tree->comparison;

  if (comparison == NULL)
    return;

  const EmberChange change = ember_comparison_test_node(
      comparison, get_tree(rows), get_node(rows, row),
      column >= EMBER_TREE_COLUMN_SELF_CHANGE ? EMBER_MEASURE_SELF : EMBER_MEASURE_INCLUSIVE);

  ember_cell_set_compared(content, comparison, &change,
                          keys[(column - EMBER_TREE_COLUMN_INCLUSIVE_CHANGE) % G_N_ELEMENTS(keys)]);
}

static EmberStatus
judge_path(const EmberTreeNode *node)
{
  const gboolean was_there = node->base.inclusive != 0 || node->base.calls != 0;
  const gboolean is_there = node->costs.inclusive != 0 || node->costs.calls != 0;

  if (was_there == is_there)
    return EMBER_STATUS_CHANGED;
  return is_there ? EMBER_STATUS_NEW : EMBER_STATUS_GONE;
}

static gboolean
matches_search(const EmberCallTreeRows *rows, guint32 function)
{
  GBytes *matches = ember_search_get_matches(ember_document_get_search(rows->document));

  return matches != NULL && function < g_bytes_get_size(matches) &&
         ((const guint8 *) g_bytes_get_data(matches, NULL))[function];
}

static void
describe_group(const EmberTreeNode *node, EmberCellContent *content)
{
  const guint n_frames = ember_tree_node_count_grouped_frames(node);

  g_snprintf(content->buffer, sizeof content->buffer,
             ngettext("%'u library frame", "%'u library frames", n_frames), n_frames);
  content->badge = content->buffer;
  content->tooltip = _("A run of library frames. Double-click to show them.");
}

static const char *
get_short_location(const EmberFunctionInfo *function)
{
  const char *path = *function->file != '\0' ? function->file : function->object;
  const char *slash = strrchr(path, '/');

  return slash != NULL ? slash + 1 : path;
}

static void
set_indent(EmberCallTreeRows *rows, guint level, EmberCellContent *content)
{
  const guint shown = CLAMP(level, rows->first_level, rows->first_level + rows->n_levels);

  content->indent = shown - rows->first_level;
  if (shown != level || (content->indent == 0 && level > 0)) {
    /* Translators: follows the name of a function that has this many frames above it. */
    g_snprintf(rows->depth_text, sizeof rows->depth_text, _("depth %'u"), level);
    content->detail = rows->depth_text;
  }
}

static void
fill_function(gpointer owner, guint row, int column, EmberCellContent *content)
{
  EmberCallTreeRows *rows = owner;
  EmberOutline *outline = rows->tree->outline;
  const EmberTreeNode *node = get_node(rows, row);
  const EmberSnapshot *snapshot = ember_tree_get_snapshot(get_tree(rows));
  const gboolean is_group = node->kind == EMBER_NODE_GROUP;

  ember_cell_set_function(content, rows->document, snapshot, node->subject);
  if (is_group)
    describe_group(node, content);
  else if (rows->tree->comparison != NULL)
    ember_cell_set_status(content, judge_path(node));
  if (matches_search(rows, node->subject))
    content->tone = EMBER_TONE_STRONG;
  else if (is_group || (rows->tree->is_grouped && ember_tree_node_is_in_opened_group(node)))
    content->tone = EMBER_TONE_DIM;

  if (rows->shows_locations)
    content->detail = get_short_location(&snapshot->profile->functions[node->subject]);
  set_indent(rows, node->depth - 1, content);
  if (ember_outline_is_open(outline, ember_outline_get_node(outline, row)))
    content->expander = EMBER_EXPANDER_OPEN;
  else
    content->expander =
        node->has_children || is_group ? EMBER_EXPANDER_CLOSED : EMBER_EXPANDER_LEAF;
}

void
ember_call_tree_columns_add(EmberTable *table, EmberCallTreeRows *rows)
{
  const EmberColumn costs[] = {
    { EMBER_TREE_COLUMN_INCLUSIVE, _("Inclusive"),
      _("The cost on this path of the function and all that it calls"), EMBER_CELL_NUMBER, 9,
      .fill = fill_cost },
    { EMBER_TREE_COLUMN_SELF, _("Self"), _("The cost on this path of the function’s own code"),
      EMBER_CELL_NUMBER, 9, .fill = fill_cost },
    { EMBER_TREE_COLUMN_ABSORBED, _("Absorbed"),
      _("The part of the self cost that filters moved here from other frames"), EMBER_CELL_NUMBER,
      9, .fill = fill_cost },
    { EMBER_TREE_COLUMN_CALLS, _("Calls"), _("How often it was called on this path"),
      EMBER_CELL_NUMBER, 5, .fill = fill_calls },
    { EMBER_TREE_COLUMN_INCLUSIVE_CHANGE, _("Incl. Change"),
      _("The candidate’s inclusive cost on this path, less the baseline’s"), EMBER_CELL_NUMBER, 7,
      .fill = fill_change },
    { EMBER_TREE_COLUMN_INCLUSIVE_RELATIVE, _("Relative"),
      _("The change as a share of the baseline."), EMBER_CELL_NUMBER, 6, .fill = fill_change },
    { EMBER_TREE_COLUMN_SELF_CHANGE, _("Self Change"),
      _("The candidate’s self cost on this path, less the baseline’s"), EMBER_CELL_NUMBER, 7,
      .fill = fill_change },
    { EMBER_TREE_COLUMN_SELF_RELATIVE, _("Relative"), _("The change as a share of the baseline."),
      EMBER_CELL_NUMBER, 6, .fill = fill_change },
  };
  const EmberColumn names[] = {
    { EMBER_TREE_COLUMN_FUNCTION, _("Function"), NULL, EMBER_CELL_TEXT, 32, .expand = TRUE,
      .fill = fill_function },
    { EMBER_TREE_COLUMN_INCLUSIVE_BASE, _("Incl. Before"),
      _("The baseline’s inclusive cost on this path"), EMBER_CELL_NUMBER, 6, .fill = fill_change,
      .gives_way = TRUE, .needs_next = TRUE },
    { EMBER_TREE_COLUMN_INCLUSIVE_CANDIDATE, _("After"),
      _("The candidate’s inclusive cost on this path"), EMBER_CELL_NUMBER, 6, .fill = fill_change,
      .gives_way = TRUE },
    { EMBER_TREE_COLUMN_SELF_BASE, _("Self Before"), _("The baseline’s self cost on this path"),
      EMBER_CELL_NUMBER, 6, .fill = fill_change, .gives_way = TRUE, .needs_next = TRUE },
    { EMBER_TREE_COLUMN_SELF_CANDIDATE, _("After"), _("The candidate’s self cost on this path"),
      EMBER_CELL_NUMBER, 6, .fill = fill_change, .gives_way = TRUE },
  };

  rows->n_levels = LEAST_LEVELS;
  for (guint i = 0; i < G_N_ELEMENTS(costs); i++)
    ember_table_add_column(table, &costs[i], rows);
  for (guint i = 0; i < G_N_ELEMENTS(shares); i++) {
    const EmberColumn column = {
      shares[i].id,      _(shares[i].title), _(shares[i].tooltip), EMBER_CELL_NUMBER, 9,
      .fill = fill_share
    };

    ember_table_add_column(table, &column, rows);
  }
  for (guint i = 0; i < G_N_ELEMENTS(names); i++)
    ember_table_add_column(table, &names[i], rows);
}

static gboolean
filters_move_cost(const EmberQuery *query)
{
  for (guint i = 0; i < query->filters->len; i++) {
    const EmberFilterKind kind = ember_filter_get_kind(query->filters->pdata[i]);

    if (kind == EMBER_FILTER_HIDE || kind == EMBER_FILTER_FOLD || kind == EMBER_FILTER_PRUNE)
      return TRUE;
  }
  return FALSE;
}

static gboolean
is_chosen(GSettings *options, int column)
{
  g_auto(GStrv) chosen = g_settings_get_strv(options, EMBER_KEY_TREE_COLUMNS);

  return g_strv_contains((const char *const *) chosen,
                         ember_enum_to_nick(optional_column_get_type(), column));
}

void
ember_call_tree_columns_update(EmberTable *table, EmberCallTreeRows *rows)
{
  const EmberSnapshot *snapshot =
      rows->tree != NULL ? ember_tree_get_snapshot(get_tree(rows)) : NULL;
  const gboolean compares = snapshot != NULL && rows->tree->comparison != NULL;
  const gboolean plain = snapshot != NULL && !compares;

  rows->shows_locations = is_chosen(rows->options, LOCATION);
  ember_table_refresh(table);
  ember_table_set_column_visible(table, EMBER_TREE_COLUMN_INCLUSIVE, !compares);
  ember_table_set_column_visible(table, EMBER_TREE_COLUMN_SELF, !compares);
  ember_table_set_column_visible(table, EMBER_TREE_COLUMN_ABSORBED,
                                 plain && filters_move_cost(snapshot->query));
  ember_table_set_column_visible(table, EMBER_TREE_COLUMN_CALLS,
                                 plain && snapshot->has_calls &&
                                     is_chosen(rows->options, EMBER_TREE_COLUMN_CALLS));
  for (int column = EMBER_TREE_COLUMN_INCLUSIVE_CHANGE; column <= EMBER_TREE_COLUMN_SELF_CANDIDATE;
       column++)
    ember_table_set_column_visible(table, column, compares);
  for (guint i = 0; i < G_N_ELEMENTS(shares); i++)
    ember_table_set_column_visible(table, shares[i].id,
                                   plain && is_chosen(rows->options, shares[i].id));
}

static guint
count_levels(EmberTable *table)
{
  int room = gtk_widget_get_width(GTK_WIDGET(table)) - NAME_WIDTH;

  for (int column = 0; column < SHARE_COLUMN(EMBER_N_SHARE_BASES, 0); column++) {
    if (column != EMBER_TREE_COLUMN_FUNCTION && ember_table_get_column_visible(table, column))
      room -= COST_WIDTH;
  }
  return MAX(LEAST_LEVELS, room / LEVEL_WIDTH);
}

/* @current stays while it will do, so that rows seldom move under the pointer. The rows on screen
 * are between the levels @shallowest and @deepest; if not all fit, the one at @anchor does. */
static guint
choose_first_level(guint current, guint n_levels, guint shallowest, guint deepest, guint anchor)
{
  const guint span = deepest - shallowest;

  if (span > n_levels) {
    const gboolean will_do =
        current >= shallowest && anchor >= current && anchor <= current + n_levels;

    return will_do ? current : MAX(shallowest, anchor - MIN(anchor, n_levels * 3 / 4));
  }
  if (deepest <= n_levels / 2)
    return 0;
  if (shallowest >= current && shallowest <= current + n_levels / 2 &&
      deepest <= current + n_levels)
    return current;
  return shallowest - MIN(shallowest, (n_levels - span) / 4);
}

void
ember_call_tree_columns_slide(EmberTable *table, EmberCallTreeRows *rows)
{
  GtkAdjustment *scroll = ember_table_get_vadjustment(table);
  const guint length = ember_table_get_length(table);
  const double row_height = gtk_adjustment_get_upper(scroll) / MAX(length, 1);
  const guint n_levels = count_levels(table);
  guint top, bottom, anchor, first;
  guint shallowest = G_MAXUINT;
  guint deepest = 0;

  if (length == 0 || row_height <= 0)
    return;
  top = MIN(gtk_adjustment_get_value(scroll) / row_height, length - 1);
  bottom = MIN(top + gtk_adjustment_get_page_size(scroll) / row_height, length - 1);
  for (guint row = top; row <= bottom; row++) {
    shallowest = MIN(shallowest, get_node(rows, row)->depth - 1);
    deepest = MAX(deepest, get_node(rows, row)->depth - 1);
  }
  anchor = ember_table_get_selected(table);
  anchor =
      get_node(rows, anchor >= top && anchor <= bottom ? anchor : (top + bottom) / 2)->depth - 1;

  first = choose_first_level(rows->first_level, n_levels, shallowest, deepest, anchor);
  if (first != rows->first_level || n_levels != rows->n_levels) {
    rows->first_level = first;
    rows->n_levels = n_levels;
    ember_table_refresh(table);
  }
}

/* The menu */

static void
on_column_switched(GSimpleAction *action, GVariant *visible, GSettings *options)
{
  g_auto(GStrv) before = g_settings_get_strv(options, EMBER_KEY_TREE_COLUMNS);
  g_autoptr(GPtrArray) after = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  const char *name = g_action_get_name(G_ACTION(action));

  for (guint i = 0; before[i] != NULL; i++) {
    if (!g_str_equal(before[i], name))
      g_ptr_array_add(after, before[i]);
  }
  if (g_variant_get_boolean(visible))
    g_ptr_array_add(after, (gpointer) name);
  g_settings_set_strv(options, EMBER_KEY_TREE_COLUMNS, (const char *const *) after->pdata);
  g_simple_action_set_state(action, visible);
}

static void
add_item(GMenu *menu, GSettings *options, GActionMap *actions, const char *label, int column)
{
  const char *name = ember_enum_to_nick(optional_column_get_type(), column);
  g_autoptr(GSimpleAction) action =
      g_simple_action_new_stateful(name, NULL, g_variant_new_boolean(is_chosen(options, column)));
  g_autofree char *full_name = g_strconcat("tree.", name, NULL);

  g_signal_connect_object(action, "change-state", G_CALLBACK(on_column_switched), options,
                          G_CONNECT_DEFAULT);
  g_action_map_add_action(actions, G_ACTION(action));
  g_menu_append(menu, label, full_name);
}

GMenuModel *
ember_call_tree_columns_create_menu(GSettings *options, GActionMap *actions)
{
  const char *const bases[] = { _("Share of the Parent"), _("Share of the Root"),
                                _("Share of the Whole Job") };
  const char *const costs[] = { _("Inclusive"), _("Self"), _("Children") };
  g_autoptr(GMenu) section = g_menu_new();
  GMenu *menu = g_menu_new();

  add_item(menu, options, actions, _("Calls"), EMBER_TREE_COLUMN_CALLS);
  add_item(menu, options, actions, _("Location"), LOCATION);
  for (guint base = 0; base < EMBER_N_SHARE_BASES; base++) {
    g_autoptr(GMenu) submenu = g_menu_new();

    for (guint cost = 0; cost < EMBER_N_SHARE_COSTS; cost++)
      add_item(submenu, options, actions, costs[cost], SHARE_COLUMN(base, cost));
    g_menu_append_submenu(section, bases[base], G_MENU_MODEL(submenu));
  }
  add_item(section, options, actions, _("Children’s Share of Inclusive"),
           EMBER_TREE_COLUMN_CHILD_OF_INCLUSIVE);
  g_menu_append_section(menu, NULL, G_MENU_MODEL(section));
  return G_MENU_MODEL(menu);
}
