#include "ember-parts-pane.h"

#include "ember-part-totals.h"
#include "ember-part-tree.h"
#include "ember-table.h"
#include "ember-titles.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

/* More parts than this start with the largest, unless their order has a meaning. */
#define FEW_PARTS 10

struct _EmberPartsPane {
  EmberView parent_instance;

  EmberTable *table;
  GtkLabel *count_label;
  GtkPopover *range_popover;
  GtkEditable *range_entry;
  GtkLabel *range_error;
  GMenuModel *row_menu;

  EmberPartTree *tree; /* NULL at first; it may be of an earlier profile */
  GArray *rows;        /* the tree's nodes that are in sight */
  gint64 *range_costs; /* by part of the tree's profile; NULL without a time range */
  gboolean is_sorted_by_user;
};

/* What a command makes of a part, by whether its row is selected. */
typedef enum {
  TURN_OFF,
  TURN_ON,
  LEAVE,
  INVERT,
} Change;

static const struct {
  const char *action;
  Change selected;
  Change others;
} commands[] = {
  { "parts.all", TURN_ON, TURN_ON },   { "parts.none", TURN_OFF, TURN_OFF },
  { "parts.invert", INVERT, INVERT },  { "parts.only", TURN_ON, TURN_OFF },
  { "parts.include", TURN_ON, LEAVE }, { "parts.exclude", TURN_OFF, LEAVE },
};

G_DEFINE_FINAL_TYPE(EmberPartsPane, ember_parts_pane, EMBER_TYPE_VIEW)

static EmberDocument *
get_document(EmberPartsPane *self)
{
  return ember_view_get_document(EMBER_VIEW(self));
}

/* NULL while the rows are left over from another profile. */
static const EmberQuery *
get_query(EmberPartsPane *self)
{
  const EmberQuery *query =
      get_document(self) != NULL ? ember_document_get_query(get_document(self)) : NULL;

  return query != NULL && self->tree != NULL && query->profile == self->tree->profile ? query
                                                                                      : NULL;
}

/* NULL for a row that is left over. */
static EmberPartNode *
get_node(EmberPartsPane *self, guint row)
{
  if (get_query(self) == NULL || row >= self->rows->len)
    return NULL;
  return &self->tree->nodes[g_array_index(self->rows, guint32, row)];
}

static const char *
get_title(EmberPartsPane *self, const EmberPartNode *node, char buffer[EMBER_COST_TEXT_SIZE])
{
  const EmberPartInfo *part = &self->tree->profile->parts[node->part];
  const char *name = ember_part_tree_get_name(self->tree, (guint32) (node - self->tree->nodes));

  if (node->kind == EMBER_PART_NODE_PART)
    return ember_part_info_get_title(part);
  if (node->kind == EMBER_PART_NODE_RUN)
    return ember_skip_folders(part->path);
  if (node->kind != EMBER_PART_NODE_THREAD || *name != '\0')
    return *name != '\0' ? name : _("(no name)");
  /* Translators: a thread that has no name, and its id. */
  g_snprintf(buffer, EMBER_COST_TEXT_SIZE, _("Thread %lld"), (long long) part->thread);
  return buffer;
}

static void
fill_name(EmberPartsPane *self, const EmberPartNode *node, EmberCellContent *content)
{
  const EmberPartInfo *info = &self->tree->profile->parts[node->part];
  const gboolean has_groups = self->tree->n_nodes > self->tree->profile->n_parts + 1;

  content->text = get_title(self, node, content->buffer);
  content->indent = node->depth;
  if (node->kind == EMBER_PART_NODE_PART) {
    content->expander = has_groups ? EMBER_EXPANDER_LEAF : EMBER_EXPANDER_NONE;
    /* A value that is a path loses its folders first. */
    content->is_function = strchr(content->text, '=') != NULL;
    content->detail = strstr(info->name, info->trigger) == NULL ? info->trigger : NULL;
    g_string_printf(content->scratch, "%s\n%s%s%s", content->text, info->trigger,
                    *info->trigger != '\0' ? "\n" : "", info->path);
    content->tooltip = content->scratch->str;
    return;
  }
  if (node->n_processes > 1)
    g_string_printf(content->scratch, ngettext("%'u process", "%'u processes", node->n_processes),
                    node->n_processes);
  else
    g_string_printf(content->scratch, ngettext("%'u part", "%'u parts", node->n_parts),
                    node->n_parts);
  content->detail = content->scratch->str;
  content->expander = node->is_open ? EMBER_EXPANDER_OPEN : EMBER_EXPANDER_CLOSED;
}

static void
fill_cell(gpointer owner, guint row, int column, EmberCellContent *content)
{
  EmberPartsPane *self = owner;
  const EmberPartNode *node = get_node(self, row);

  if (node == NULL)
    return;
  if (column == EMBER_PARTS_COLUMN_NAME)
    fill_name(self, node, content);
  else if (column == EMBER_PARTS_COLUMN_COST)
    ember_cell_set_cost(content, get_document(self),
                        ember_document_get_snapshot(get_document(self))->event, node->cost,
                        self->tree->nodes[EMBER_ROOT].cost);
  else if (node->kind == EMBER_PART_NODE_PART)
    ember_cell_set_count(content, node->part + 1);
  if (column == EMBER_PARTS_COLUMN_NUMBER || node->n_active == 0)
    content->tone = EMBER_TONE_DIM;
}

static gboolean
is_on(EmberPartsPane *self, guint row)
{
  return ember_part_tree_is_on(self->tree, g_array_index(self->rows, guint32, row),
                               get_query(self)->active_parts);
}

static void
on_check_toggled(GtkCheckButton *check, EmberPartsPane *self)
{
  const guint row = ember_table_get_cell_row(GTK_WIDGET(check));

  if (get_node(self, row) == NULL)
    return;

  g_autofree guint8 *active =
      g_memdup2(get_query(self)->active_parts, self->tree->profile->n_parts);

  ember_part_tree_switch(self->tree, g_array_index(self->rows, guint32, row),
                         gtk_check_button_get_active(check), active);
  ember_document_set_active_parts(get_document(self), active);
}

static GtkWidget *
create_check(gpointer self)
{
  GtkWidget *check = gtk_check_button_new();

  /* The row takes the focus, and Space on it switches the part. */
  gtk_widget_set_focusable(check, FALSE);
  gtk_widget_set_halign(check, GTK_ALIGN_END);
  g_signal_connect(check, "toggled", G_CALLBACK(on_check_toggled), self);
  return check;
}

static void
bind_check(gpointer self, guint row, int column, GtkWidget *check)
{
  const EmberPartNode *node = get_node(self, row);
  char title[EMBER_COST_TEXT_SIZE];

  if (node == NULL)
    return;

  const gboolean on = is_on(self, row);

  g_signal_handlers_block_by_func(check, on_check_toggled, self);
  gtk_check_button_set_active(GTK_CHECK_BUTTON(check), on);
  gtk_check_button_set_inconsistent(GTK_CHECK_BUTTON(check), !on && node->n_active > 0);
  g_signal_handlers_unblock_by_func(check, on_check_toggled, self);
  gtk_accessible_update_property(GTK_ACCESSIBLE(check), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 get_title(self, node, title), -1);
}

/* The selection stays if the rows do. */
static void
list_rows(EmberPartsPane *self)
{
  g_autoptr(GArray) old = self->rows;

  self->rows = ember_part_tree_list_rows(self->tree);
  if (old->len > 0 && old->len == self->rows->len &&
      memcmp(old->data, self->rows->data, old->len * sizeof(guint32)) == 0)
    ember_table_refresh(self->table);
  else
    ember_table_set_length(self->table, self->rows->len);
}

static void
arrange_rows(EmberPartsPane *self)
{
  gboolean reversed;
  const int column = ember_table_get_sort(self->table, &reversed);

  ember_part_tree_measure(self->tree,
                          ember_document_get_snapshot(get_document(self))->query->metric,
                          self->range_costs, get_query(self)->active_parts);
  ember_part_tree_sort(self->tree,
                       column == EMBER_PARTS_COLUMN_COST   ? EMBER_PART_ORDER_COST
                       : column == EMBER_PARTS_COLUMN_NAME ? EMBER_PART_ORDER_NAME
                                                           : EMBER_PART_ORDER_NUMBER,
                       reversed);
  list_rows(self);
}

static gpointer
measure_range(gpointer snapshot, GCancellable *cancellable, GError **error)
{
  return ember_query_measure_parts_in_range(((const EmberSnapshot *) snapshot)->query);
}

static void
on_range_measured(gpointer owner, gpointer costs, const GError *error)
{
  EmberPartsPane *self = owner;

  g_free(self->range_costs);
  self->range_costs = costs;
  if (get_query(self) != NULL)
    arrange_rows(self);
}

static void
measure_rows(EmberPartsPane *self)
{
  static const EmberJobType job = { measure_range, on_range_measured,
                                    (GDestroyNotify) ember_snapshot_unref, g_free };
  const EmberSnapshot *snapshot = ember_document_get_snapshot(get_document(self));

  if (ember_query_has_time_range(snapshot->query)) {
    ember_view_run(EMBER_VIEW(self), &job, ember_snapshot_ref(snapshot));
  } else {
    ember_view_cancel(EMBER_VIEW(self));
    g_clear_pointer(&self->range_costs, g_free);
  }
  arrange_rows(self);
}

static gpointer
make_tree(gpointer profile, GCancellable *cancellable, GError **error)
{
  return ember_part_tree_new(profile);
}

static void
on_tree_made(gpointer owner, gpointer tree, const GError *error)
{
  EmberPartsPane *self = owner;

  g_clear_pointer(&self->tree, ember_part_tree_free);
  g_clear_pointer(&self->range_costs, g_free);
  self->tree = tree;
  g_array_set_size(self->rows, 0);
  if (!self->is_sorted_by_user && !self->tree->is_sequence &&
      self->tree->profile->n_parts > FEW_PARTS)
    ember_table_set_sort(self->table, EMBER_PARTS_COLUMN_COST, FALSE);
  if (get_query(self) != NULL)
    measure_rows(self);
}

static void
ember_parts_pane_refresh(EmberView *view, EmberChanges changes)
{
  static const EmberJobType job = { make_tree, on_tree_made, (GDestroyNotify) ember_profile_unref,
                                    (GDestroyNotify) ember_part_tree_free };
  EmberPartsPane *self = EMBER_PARTS_PANE(view);
  const guint32 n_parts = ember_document_get_profile(get_document(self))->n_parts;
  const guint32 n_active = ember_document_count_active_parts(get_document(self));
  /* Translators: how many of a profile's parts are active, such as "3 of 8". */
  g_autofree char *count = g_strdup_printf(_("%'u of %'u"), n_active, n_parts);

  if (get_query(self) == NULL &&
      (!ember_view_is_running(view) || (changes & EMBER_CHANGED_SNAPSHOT)))
    ember_view_run(view, &job, ember_profile_ref(ember_document_get_profile(get_document(self))));
  else if (get_query(self) != NULL && (changes & (EMBER_CHANGED_SNAPSHOT | EMBER_CHANGED_QUERY)))
    measure_rows(self);
  else if (changes & EMBER_CHANGED_DISPLAY)
    ember_table_refresh(self->table);
  gtk_label_set_text(self->count_label, count);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "parts.all", n_active < n_parts);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "parts.none", n_active > 0);
}

void
ember_parts_pane_set_least_rows(EmberPartsPane *self, guint n_rows)
{
  g_return_if_fail(EMBER_IS_PARTS_PANE(self));

  ember_table_set_least_rows(self->table, n_rows);
}

static void
change_parts(EmberPartsPane *self, Change selected, Change others)
{
  const EmberQuery *query = get_query(self);

  if (query == NULL)
    return;

  g_autofree guint8 *active = g_memdup2(query->active_parts, query->profile->n_parts);

  for (guint32 part = 0; others != LEAVE && part < query->profile->n_parts; part++)
    active[part] = others == INVERT ? !active[part] : others == TURN_ON;
  for (guint row = 0; selected != others && row < self->rows->len; row++) {
    if (ember_table_is_selected(self->table, row))
      ember_part_tree_switch(self->tree, g_array_index(self->rows, guint32, row),
                             selected == TURN_ON, active);
  }
  ember_document_set_active_parts(get_document(self), active);
}

static void
run_command(GtkWidget *widget, const char *action, GVariant *parameter)
{
  for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
    if (g_str_equal(commands[i].action, action))
      change_parts(EMBER_PARTS_PANE(widget), commands[i].selected, commands[i].others);
}

/* All the selected rows follow the one that was activated. */
static void
on_row_activated(EmberPartsPane *self, guint row)
{
  if (get_node(self, row) != NULL && ember_table_is_selected(self->table, row))
    change_parts(self, is_on(self, row) ? TURN_OFF : TURN_ON, LEAVE);
}

/* With nothing to open or close, Right goes to the first child and Left to the parent. */
static void
on_row_expand(EmberPartsPane *self, guint row, gboolean open)
{
  EmberPartNode *node = get_node(self, row);

  if (node == NULL)
    return;
  if (node->kind != EMBER_PART_NODE_PART && node->is_open != open) {
    node->is_open = open;
    list_rows(self);
  } else if (open) {
    row += node->is_open;
  } else if (node->parent != EMBER_ROOT) {
    while (g_array_index(self->rows, guint32, row) != node->parent)
      row--;
  }
  ember_table_select(self->table, row);
  ember_table_move_focus_to(self->table, row);
}

static void
on_row_menu(EmberPartsPane *self, guint row, double x, double y)
{
  ember_view_popup(EMBER_VIEW(self), GTK_WIDGET(self->table), x, y,
                   gtk_popover_menu_new_from_model(self->row_menu));
}

static void
on_sort_changed(EmberPartsPane *self)
{
  self->is_sorted_by_user = TRUE;
  ember_view_invalidate(EMBER_VIEW(self), EMBER_CHANGED_SNAPSHOT);
}

/* The columns' headers cannot be reached from the keyboard, so the menu sorts too. */
static void
sort_from_menu(GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberPartsPane *self = EMBER_PARTS_PANE(widget);
  const char *key = g_variant_get_string(parameter, NULL);

  ember_table_set_sort(self->table,
                       g_str_equal(key, "cost")   ? EMBER_PARTS_COLUMN_COST
                       : g_str_equal(key, "name") ? EMBER_PARTS_COLUMN_NAME
                                                  : EMBER_PARTS_COLUMN_NUMBER,
                       FALSE);
  on_sort_changed(self);
}

static void
apply_range(EmberPartsPane *self)
{
  g_autoptr(EmberQuery) query = ember_query_copy(ember_document_get_query(get_document(self)));
  g_autoptr(GError) error = NULL;

  if (ember_query_parse_parts(query, gtk_editable_get_text(self->range_entry), &error)) {
    ember_document_set_active_parts(get_document(self), query->active_parts);
    gtk_popover_popdown(self->range_popover);
  }
  ember_show_entry_error(GTK_WIDGET(self->range_entry), self->range_error, error);
}

static void
ember_parts_pane_finalize(GObject *object)
{
  EmberPartsPane *self = EMBER_PARTS_PANE(object);

  g_clear_pointer(&self->tree, ember_part_tree_free);
  g_array_unref(self->rows);
  g_free(EMBER_PARTS_PANE(object)->range_costs);
  G_OBJECT_CLASS(ember_parts_pane_parent_class)->finalize(object);
}

static void
ember_parts_pane_class_init(EmberPartsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_parts_pane_finalize;
  EMBER_VIEW_CLASS(klass)->refresh = ember_parts_pane_refresh;
  EMBER_VIEW_CLASS(klass)->works_without_parts = TRUE;

  for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
    gtk_widget_class_install_action(widget_class, commands[i].action, NULL, run_command);
  gtk_widget_class_install_action(widget_class, "parts.sort", "s", sort_from_menu);

  g_type_ensure(EMBER_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-parts-pane.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberPartsPane, table);
  gtk_widget_class_bind_template_child(widget_class, EmberPartsPane, count_label);
  gtk_widget_class_bind_template_child(widget_class, EmberPartsPane, range_popover);
  gtk_widget_class_bind_template_child(widget_class, EmberPartsPane, range_entry);
  gtk_widget_class_bind_template_child(widget_class, EmberPartsPane, range_error);
  gtk_widget_class_bind_template_child(widget_class, EmberPartsPane, row_menu);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_row_expand);
  gtk_widget_class_bind_template_callback(widget_class, on_row_menu);
  gtk_widget_class_bind_template_callback(widget_class, on_sort_changed);
  gtk_widget_class_bind_template_callback(widget_class, apply_range);
}

static void
ember_parts_pane_init(EmberPartsPane *self)
{
  const EmberColumn columns[] = {
    { EMBER_PARTS_COLUMN_ACTIVE, "", .width = 1, .create = create_check, .bind = bind_check },
    /* Translators: the title of the column of the parts' numbers. */
    { EMBER_PARTS_COLUMN_NUMBER, _("#"), NULL, EMBER_CELL_NUMBER, 2, .sortable = TRUE,
      .fill = fill_cell },
    { EMBER_PARTS_COLUMN_NAME, _("Part"),
      _("A thread, process, dump or file of the profile. Only the checked ones count."),
      EMBER_CELL_TEXT, 12, .expand = TRUE, .sortable = TRUE, .fill = fill_cell },
    { EMBER_PARTS_COLUMN_COST, _("Cost"), _("The whole cost of the part, before any filter."),
      EMBER_CELL_NUMBER, 10, .sortable = TRUE, .fill = fill_cell },
  };

  self->rows = g_array_new(FALSE, FALSE, sizeof(guint32));
  gtk_widget_init_template(GTK_WIDGET(self));
  for (guint i = 0; i < G_N_ELEMENTS(columns); i++)
    ember_table_add_column(self->table, &columns[i], self);
}
