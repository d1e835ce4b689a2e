#include "ember-group-pane.h"

#include "ember-cell-change.h"
#include "ember-enum.h"
#include "ember-function-menu.h"
#include "ember-group-rows.h"
#include "ember-names.h"
#include "ember-resolution.h"
#include "ember-settings.h"
#include "ember-table.h"

#include <glib/gi18n.h>

/* The first row stands for all functions, and the groups follow. */
#define ALL_ROW 0

struct _EmberGroupPane {
  EmberView parent_instance;

  EmberTable *table;
  EmberGroupBy by;
  EmberGroupRows *rows;
  char *chosen_name; /* it outlasts the ids; NULL for all */
  guint32 chosen;    /* an id of the rows' groups, or EMBER_NONE */

  /* A process is chosen by making only its parts active. Meanwhile the rows keep showing the parts
   * from before. */
  GBytes *chosen_parts; /* a byte for each part; NULL unless a process is chosen */
  EmberScope before;
};

typedef struct {
  EmberSnapshotSet *snapshots;
  EmberGroupBy by;
  EmberRowOrder order;
  EmberRequest *request; /* if not NULL, its Snapshots are the ones to group */
} Wish;

static const struct {
  const char *title;
  const char *nameless;
} kinds[] = {
  [EMBER_GROUP_BY_CLASS] = { N_("Class"), N_("(no class)") },
  [EMBER_GROUP_BY_FILE] = { N_("Source File"), N_("(unknown file)") },
  [EMBER_GROUP_BY_OBJECT] = { N_("Object"), N_("(unknown object)") },
  [EMBER_GROUP_BY_CYCLE] = { N_("Cycle"), N_("(in no cycle)") },
  [EMBER_GROUP_BY_PROCESS] = { N_("Process"), N_("(no name)") },
  [EMBER_GROUP_BY_PROGRAM] = { N_("Program"), N_("(no name)") },
};

G_DEFINE_FINAL_TYPE(EmberGroupPane, ember_group_pane, EMBER_TYPE_VIEW)

static EmberDocument *
get_document(EmberGroupPane *self)
{
  return ember_view_get_document(EMBER_VIEW(self));
}

static gboolean
is_current(EmberGroupPane *self)
{
  return self->rows != NULL && gtk_widget_get_visible(GTK_WIDGET(self)) &&
         self->rows->snapshots->snapshot->profile == ember_document_get_profile(get_document(self));
}

static guint32
get_group(EmberGroupPane *self, guint row)
{
  return row == ALL_ROW ? EMBER_NONE : self->rows->order[row - 1];
}

static void
fill_name(EmberGroupPane *self, const EmberGroup *group, EmberCellContent *content)
{
  const EmberGroupBy by = self->rows->by;
  const char *slash = strrchr(group->name, '/');

  content->text = group->name;
  if (*group->name == '\0') {
    content->text = _(kinds[by].nameless);
    content->tone = EMBER_TONE_DIM;
  } else if (ember_group_by_takes_parts(by)) {
    g_snprintf(content->buffer, sizeof content->buffer, "×%'u", group->n_processes);
    content->detail = group->n_processes > 1 && self->rows->base == NULL ? content->buffer : NULL;
  } else if (by == EMBER_GROUP_BY_CYCLE) {
    g_snprintf(content->buffer, sizeof content->buffer, _("Cycle %s"), group->name);
    content->text = content->buffer;
  } else if (by == EMBER_GROUP_BY_CLASS && ember_display_options_get_short_names(
                                               ember_document_get_display(get_document(self)))) {
    g_autofree char *shortened = ember_name_shorten(group->name);

    content->text = g_string_assign(content->scratch, shortened)->str;
    content->tooltip = group->name;
  } else if (by != EMBER_GROUP_BY_CLASS && slash != NULL && slash[1] != '\0') {
    content->text = slash + 1;
    content->detail = g_string_append_len(content->scratch, group->name, slash - group->name)->str;
    content->tooltip = group->name;
  }
}

static void
fill_cell(gpointer owner, guint row, int column, EmberCellContent *content)
{
  EmberGroupPane *self = owner;
  const EmberSnapshotSet *snapshots = self->rows->snapshots;
  const EmberSnapshot *snapshot = snapshots->snapshot;
  const guint32 id = get_group(self, row);
  const EmberGroup all = { ember_group_by_takes_parts(self->rows->by) ? _("All processes")
                                                                      : _("All functions"),
                           { snapshot->total, snapshot->total } };
  const EmberGroup *group = id != EMBER_NONE ? &self->rows->groups->groups[id] : &all;

  if (column == EMBER_SORT_BY_NAME && id == EMBER_NONE) {
    content->text = all.name;
    content->tone = EMBER_TONE_STRONG;
  } else if (column == EMBER_SORT_BY_NAME) {
    fill_name(self, group, content);
  } else if (column == EMBER_SORT_BY_CHANGE && snapshots->comparison != NULL) {
    const EmberChange change = id != EMBER_NONE ? ember_group_rows_get_change(self->rows, id)
                                                : snapshots->comparison->total;

    ember_cell_set_change(content, snapshots->comparison, &change);
  } else if (column != EMBER_SORT_BY_CHANGE) {
    const gint64 cost = column == EMBER_SORT_BY_SELF ? group->costs.self : group->costs.inclusive;

    ember_cell_set_mean_cost(content, get_document(self), snapshot->event, cost, snapshot->total);
  }
}

static guint
show_choice(EmberGroupPane *self)
{
  guint row = ALL_ROW;

  self->chosen = EMBER_NONE;
  for (guint32 i = 0; self->chosen_name != NULL && i < self->rows->length; i++) {
    if (g_str_equal(self->rows->groups->groups[self->rows->order[i]].name, self->chosen_name)) {
      self->chosen = self->rows->order[i];
      row = i + 1;
    }
  }
  ember_table_select(self->table, row);
  g_signal_emit_by_name(self, "changed");
  return row;
}

static void
choose(EmberGroupPane *self, guint32 group)
{
  g_free(self->chosen_name);
  self->chosen_name = group != EMBER_NONE ? g_strdup(self->rows->groups->groups[group].name) : NULL;
  ember_table_scroll_to(self->table, show_choice(self));
}

static void
forget_process(EmberGroupPane *self)
{
  g_clear_pointer(&self->chosen_parts, g_bytes_unref);
  g_clear_pointer(&self->chosen_name, g_free);
  ember_scope_clear(&self->before);
}

static EmberAnalysis *
edit_without_process(EmberGroupPane *self)
{
  EmberAnalysis *analysis = ember_document_edit(get_document(self));

  ember_scope_copy_parts(&analysis->scope, &self->before);
  return analysis;
}

static void
leave_process(EmberGroupPane *self)
{
  if (self->chosen_parts == NULL || get_document(self) == NULL)
    return;

  g_autoptr(EmberAnalysis) analysis = edit_without_process(self);

  forget_process(self);
  ember_document_apply(get_document(self), analysis);
}

static void
enter_process(EmberGroupPane *self, guint32 group)
{
  const EmberQuery *all = self->rows->snapshots->query;
  guint8 *active = g_malloc(all->profile->n_parts);

  for (guint32 part = 0; part < all->profile->n_parts; part++)
    active[part] = all->active_parts[part] && self->rows->groups->group_of_part[part] == group;
  if (self->chosen_parts == NULL)
    ember_scope_copy_parts(&self->before, &ember_document_get_analysis(get_document(self))->scope);
  g_clear_pointer(&self->chosen_parts, g_bytes_unref);
  self->chosen_parts = g_bytes_new_take(active, all->profile->n_parts);
  ember_document_set_active_parts(get_document(self), active);
}

/* Returns what the rows should show while a process is chosen, else NULL. A choice of parts that
 * was made elsewhere ends that of a process. */
static EmberRequest *
follow_parts(EmberGroupPane *self)
{
  if (self->chosen_parts == NULL)
    return NULL;

  const EmberQuery *query = ember_document_get_query(get_document(self));
  g_autoptr(GBytes) active = g_bytes_new_static(query->active_parts, query->profile->n_parts);
  g_autoptr(EmberAnalysis) analysis = edit_without_process(self);

  if (g_bytes_equal(active, self->chosen_parts))
    return ember_analysis_resolve(analysis, query->profile, NULL);
  forget_process(self);
  return NULL;
}

static gpointer
make_rows(gpointer input, GCancellable *cancellable, GError **error)
{
  const Wish *wish = input;
  g_autoptr(EmberSnapshotSet) own =
      wish->request != NULL ? ember_snapshot_set_new(wish->request, cancellable, NULL) : NULL;

  return ember_group_rows_new(own != NULL ? own : wish->snapshots, wish->by, wish->order);
}

static void
rows_made(gpointer owner, gpointer rows, const GError *error)
{
  EmberGroupPane *self = owner;

  g_clear_pointer(&self->rows, ember_group_rows_free);
  self->rows = rows;
  ember_table_set_length(self->table, self->rows->length + 1);
  ember_table_set_column_title(self->table, EMBER_SORT_BY_NAME, _(kinds[self->rows->by].title));
  ember_table_set_column_visible(self->table, EMBER_SORT_BY_CHANGE, self->rows->base != NULL);
  ember_table_set_column_visible(self->table, EMBER_SORT_BY_INCLUSIVE,
                                 !ember_group_by_takes_parts(self->rows->by));
  show_choice(self);
}

static void
free_wish(gpointer data)
{
  Wish *wish = data;

  ember_snapshot_set_unref(wish->snapshots);
  g_clear_pointer(&wish->request, ember_request_free);
  g_free(wish);
}

/* A function that is selected elsewhere must not be hidden from the list. */
static void
follow_selection(EmberGroupPane *self)
{
  const guint32 function =
      ember_selection_get_function(ember_document_get_selection(get_document(self)));

  if (ember_group_pane_has_choice(self) && function != EMBER_NONE &&
      self->rows->groups->group_of[function] != self->chosen)
    choose(self, self->rows->groups->group_of[function]);
}

static void
ember_group_pane_refresh(EmberView *view, EmberChanges changes)
{
  static const EmberJobType job = { make_rows, rows_made, free_wish,
                                    (GDestroyNotify) ember_group_rows_free };
  EmberGroupPane *self = EMBER_GROUP_PANE(view);

  if (changes & EMBER_CHANGED_SNAPSHOT) {
    Wish wish = { ember_snapshot_set_ref(ember_document_get_snapshots(get_document(self))),
                  self->by };

    wish.order.key = MAX(0, ember_table_get_sort(self->table, &wish.order.reversed));
    wish.request = follow_parts(self);
    ember_view_run(view, &job, g_memdup2(&wish, sizeof wish));
  } else if (changes & EMBER_CHANGED_DISPLAY) {
    ember_table_refresh(self->table);
  }
  if (changes & EMBER_CHANGED_SELECTION)
    follow_selection(self);
}

GBytes *
ember_group_pane_list_members(EmberGroupPane *self)
{
  g_return_val_if_fail(EMBER_IS_GROUP_PANE(self), NULL);

  guint32 n_functions;
  guint8 *members;

  if (!ember_group_pane_has_choice(self))
    return NULL;
  n_functions = self->rows->snapshots->snapshot->profile->n_functions;
  members = g_malloc(n_functions);
  for (guint32 i = 0; i < n_functions; i++)
    members[i] = self->rows->groups->group_of[i] == self->chosen;
  return g_bytes_new_take(members, n_functions);
}

gboolean
ember_group_pane_has_choice(EmberGroupPane *self)
{
  g_return_val_if_fail(EMBER_IS_GROUP_PANE(self), FALSE);

  return is_current(self) && self->chosen != EMBER_NONE && self->rows->groups->group_of != NULL;
}

gint64
ember_group_pane_measure(EmberGroupPane *self, const EmberSnapshot *snapshot)
{
  g_return_val_if_fail(EMBER_IS_GROUP_PANE(self), 0);

  double cost = 0;

  if (snapshot == NULL || !ember_group_pane_has_choice(self) ||
      snapshot->profile != self->rows->snapshots->snapshot->profile)
    return 0;
  for (guint32 i = 0; i < snapshot->n_listed; i++) {
    if (self->rows->groups->group_of[snapshot->listed[i]] == self->chosen)
      cost += (double) snapshot->costs[snapshot->listed[i]].self;
  }
  return (gint64) CLAMP(cost, -0x1p62, 0x1p62);
}

static void
on_row_selected(EmberGroupPane *self, guint row)
{
  const guint32 group = get_group(self, row);

  choose(self, group);
  if (!is_current(self) || !ember_group_by_takes_parts(self->rows->by))
    return;
  if (group != EMBER_NONE)
    enter_process(self, group);
  else
    leave_process(self);
}

static void
on_row_menu(EmberGroupPane *self, guint row, double x, double y)
{
  const EmberGroupBy by = self->rows->by;

  if (row == ALL_ROW || (by != EMBER_GROUP_BY_FILE && by != EMBER_GROUP_BY_OBJECT))
    return;
  ember_view_popup(
      EMBER_VIEW(self), GTK_WIDGET(self->table), x, y,
      ember_field_menu_new(get_document(self),
                           by == EMBER_GROUP_BY_FILE ? EMBER_FIELD_FILE : EMBER_FIELD_OBJECT,
                           self->rows->groups->groups[get_group(self, row)].name));
}

static void
on_sort_changed(EmberGroupPane *self)
{
  ember_view_invalidate(EMBER_VIEW(self), EMBER_CHANGED_SNAPSHOT);
}

static void
follow_setting(EmberGroupPane *self)
{
  g_autofree char *setting = g_settings_get_string(ember_settings_get(), "group-by");
  int by = self->by;
  const gboolean groups = ember_enum_from_nick(EMBER_TYPE_GROUP_BY, setting, &by);

  self->by = by;
  leave_process(self);
  g_clear_pointer(&self->chosen_name, g_free);
  self->chosen = EMBER_NONE;
  gtk_widget_set_visible(GTK_WIDGET(self), groups);
  ember_view_invalidate(EMBER_VIEW(self), EMBER_CHANGED_SNAPSHOT);
  g_signal_emit_by_name(self, "changed");
}

static void
ember_group_pane_finalize(GObject *object)
{
  EmberGroupPane *self = EMBER_GROUP_PANE(object);

  g_clear_pointer(&self->rows, ember_group_rows_free);
  forget_process(self);
  G_OBJECT_CLASS(ember_group_pane_parent_class)->finalize(object);
}

static void
ember_group_pane_class_init(EmberGroupPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_group_pane_finalize;
  EMBER_VIEW_CLASS(klass)->refresh = ember_group_pane_refresh;
  g_signal_new("changed", EMBER_TYPE_GROUP_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);

  g_type_ensure(EMBER_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-group-pane.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberGroupPane, table);
  gtk_widget_class_bind_template_callback(widget_class, on_row_selected);
  gtk_widget_class_bind_template_callback(widget_class, on_row_menu);
  gtk_widget_class_bind_template_callback(widget_class, on_sort_changed);
}

static void
ember_group_pane_init(EmberGroupPane *self)
{
  const EmberColumn columns[] = {
    { EMBER_SORT_BY_INCLUSIVE, _("Incl."),
      _("The cost of the group’s functions and of all that they call, once per stack. For a call "
        "graph it is estimated."),
      EMBER_CELL_NUMBER, 7, FALSE, TRUE, fill_cell },
    { EMBER_SORT_BY_SELF, _("Self"), _("The cost of the group’s own code."), EMBER_CELL_NUMBER, 7,
      FALSE, TRUE, fill_cell },
    { EMBER_SORT_BY_CHANGE, _("Change"), _("How the cost of the group’s own code has changed."),
      EMBER_CELL_NUMBER, 7, FALSE, TRUE, fill_cell },
    { EMBER_SORT_BY_NAME, "", NULL, EMBER_CELL_TEXT, 12, TRUE, TRUE, fill_cell },
  };

  gtk_widget_init_template(GTK_WIDGET(self));
  for (guint i = 0; i < G_N_ELEMENTS(columns); i++)
    ember_table_add_column(self->table, &columns[i], self);
  ember_table_set_sort(self->table, EMBER_SORT_BY_SELF, FALSE);
  g_signal_connect_object(ember_settings_get(), "changed::group-by", G_CALLBACK(follow_setting),
                          self, G_CONNECT_SWAPPED);
  follow_setting(self);
}
