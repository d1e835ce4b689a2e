#include "ember-function-pane.h"

#include "ember-enum.h"
#include "ember-function-columns.h"
#include "ember-group-pane.h"
#include "ember-notice.h"
#include "ember-settings.h"

#include <glib/gi18n.h>

/* A profile opens at the top of its list, so the focus starts in a row that is surely on screen. */
#define FIRST_ROWS 12

typedef enum {
  SCROLL_NOWHERE,
  SCROLL_TO_TOP,
  SCROLL_TO_SELECTION,
} Scroll;

struct _EmberFunctionPane {
  EmberView parent_instance;

  GtkEditable *search_entry;
  GtkWidget *measure_box;
  GtkToggleButton *self_button;
  EmberGroupPane *group_pane;
  EmberTable *table;
  EmberNotice *notice;

  EmberFunctionList *list;
  EmberFunctionColumns columns;
  gboolean comparing;
  gboolean setting_search; /* the entry is being made to follow the document */
  GSimpleAction *sort_action;
  /* These wait until the rows are arranged. */
  gboolean has_new_snapshots;
  Scroll scroll;
  gboolean wants_focus;
};

static GType ember_order_key_get_type(void);

/* The orders that the "sort-by" setting and the menu have. */
#define SORT_TYPE (ember_order_key_get_type())
G_DEFINE_ENUM_TYPE(EmberOrderKey, ember_order_key, G_DEFINE_ENUM_VALUE(EMBER_SORT_BY_HEAT, "heat"),
                   G_DEFINE_ENUM_VALUE(EMBER_SORT_BY_INCLUSIVE, "inclusive"),
                   G_DEFINE_ENUM_VALUE(EMBER_SORT_BY_SELF, "self"),
                   G_DEFINE_ENUM_VALUE(EMBER_SORT_BY_CALLS, "calls"),
                   G_DEFINE_ENUM_VALUE(EMBER_SORT_BY_NAME, "name"),
                   G_DEFINE_ENUM_VALUE(EMBER_SORT_BY_LOCATION, "location"))

G_DEFINE_FINAL_TYPE(EmberFunctionPane, ember_function_pane, EMBER_TYPE_VIEW)

static EmberDocument *
get_document(EmberFunctionPane *self)
{
  return ember_view_get_document(EMBER_VIEW(self));
}

/* Whether the ids in the rows mean anything to the document. */
static gboolean
is_current(EmberFunctionPane *self)
{
  const EmberSnapshotSet *snapshots = ember_function_list_get_snapshots(self->list);

  return snapshots != NULL &&
         snapshots->snapshot->profile == ember_document_get_profile(get_document(self));
}

static guint
show_selection(EmberFunctionPane *self)
{
  const EmberCycle *cycle =
      ember_selection_get_cycle(ember_document_get_selection(get_document(self)));
  guint row = EMBER_NO_ROW;

  if (is_current(self) && cycle != NULL)
    row = ember_function_list_find_cycle(self->list, cycle->number);
  else if (is_current(self))
    row = ember_function_list_find(
        self->list, ember_selection_get_function(ember_document_get_selection(get_document(self))));
  ember_table_select(self->table, row);
  return row;
}

static void
explain_empty_list(EmberFunctionPane *self)
{
  const gboolean searching =
      *ember_search_get_text(ember_document_get_search(get_document(self))) != '\0';
  const char *problem = ember_search_get_problem(ember_document_get_search(get_document(self)));
  const char *searched =
      problem != NULL ? problem
      : ember_group_pane_has_choice(self->group_pane)
          ? _("Only the chosen group is searched. Choose “All functions” to search the rest.")
          : _("Names, files and objects are searched, for this text or regular expression.");

  gtk_widget_set_visible(GTK_WIDGET(self->notice), ember_table_get_length(self->table) == 0);
  ember_notice_set(self->notice, searching ? "edit-find-symbolic" : NULL,
                   searching ? _("No Function Matches") : _("No Function Has a Cost"),
                   searching ? searched : _("Try another event, other parts or fewer filters."),
                   NULL);
}

static void
on_arranged(EmberFunctionPane *self)
{
  const EmberSnapshotSet *snapshots;
  guint row;

  if (get_document(self) == NULL)
    return;
  snapshots = ember_function_list_get_snapshots(self->list);
  self->columns.parent_cost = ember_group_pane_measure(self->group_pane, snapshots->snapshot);
  self->columns.second_parent_cost = ember_group_pane_measure(self->group_pane, snapshots->second);
  ember_function_columns_choose(&self->columns);
  if (self->has_new_snapshots)
    ember_table_refresh(self->table);
  else
    ember_table_reorder(self->table);
  self->has_new_snapshots = FALSE;
  explain_empty_list(self);
  row = show_selection(self);
  if (self->scroll != SCROLL_NOWHERE)
    ember_table_scroll_to(self->table, self->scroll == SCROLL_TO_TOP ? 0 : row);
  self->scroll = SCROLL_NOWHERE;
  if (self->wants_focus)
    ember_table_move_focus_to(self->table, row < FIRST_ROWS ? row : 0);
  self->wants_focus = FALSE;
}

/* A table that no column sorts is in the order of heat. */
static EmberOrderKey
get_sort(EmberFunctionPane *self, gboolean *reversed)
{
  const int column = ember_table_get_sort(self->table, reversed);

  return column >= 0 ? (EmberOrderKey) column : EMBER_SORT_BY_HEAT;
}

static void
set_sort_by_name(EmberFunctionPane *self, const char *name)
{
  int column;

  if (ember_enum_from_nick(SORT_TYPE, name, &column))
    ember_table_set_sort(self->table, column != EMBER_SORT_BY_HEAT ? column : -1, FALSE);
}

/* A comparison has other columns, and starts with the largest changes. */
static void
set_comparing(EmberFunctionPane *self, gboolean comparing)
{
  g_autofree char *usual = NULL;

  if (self->comparing == comparing)
    return;
  self->comparing = comparing;
  self->scroll = SCROLL_TO_TOP;
  gtk_widget_set_visible(self->measure_box, comparing);
  g_simple_action_set_enabled(self->sort_action, !comparing);
  usual = g_settings_get_string(ember_settings_get(), "sort-by");
  if (comparing)
    ember_table_set_sort(self->table, EMBER_SORT_BY_CHANGE, FALSE);
  else
    set_sort_by_name(self, usual);
}

static void
rearrange(EmberFunctionPane *self)
{
  EmberDocument *document = get_document(self);
  const EmberSnapshotSet *snapshots =
      document != NULL ? ember_document_get_snapshots(document) : NULL;
  g_autoptr(GBytes) members = NULL;
  EmberRowOrder order;

  if (snapshots == NULL)
    return;
  set_comparing(self, snapshots->comparison != NULL);
  order.key = get_sort(self, &order.reversed);
  order.measure = gtk_toggle_button_get_active(self->self_button) ? EMBER_MEASURE_SELF
                                                                  : EMBER_MEASURE_INCLUSIVE;
  self->columns.document = document;
  self->columns.measure = order.measure;
  members = ember_group_pane_list_members(self->group_pane);
  ember_function_list_arrange(self->list, snapshots,
                              ember_search_get_matches(ember_document_get_search(document)),
                              members, order);
}

static void
ember_function_pane_refresh(EmberView *view, EmberChanges changes)
{
  EmberFunctionPane *self = EMBER_FUNCTION_PANE(view);
  const char *text = ember_search_get_text(ember_document_get_search(get_document(self)));

  if (!g_str_equal(text, gtk_editable_get_text(self->search_entry)) &&
      (changes & EMBER_CHANGED_SEARCH)) {
    self->setting_search = TRUE;
    gtk_editable_set_text(self->search_entry, text);
    self->setting_search = FALSE;
  }

  if (changes & (EMBER_CHANGED_SNAPSHOT | EMBER_CHANGED_SEARCH)) {
    self->has_new_snapshots |= (changes & (EMBER_CHANGED_SNAPSHOT | EMBER_CHANGED_DISPLAY)) != 0;
    if ((changes & EMBER_CHANGED_SEARCH) && !(changes & EMBER_CHANGED_PROFILE))
      self->scroll = *text != '\0' ? SCROLL_TO_TOP : SCROLL_TO_SELECTION;
    rearrange(self);
  } else if (changes & EMBER_CHANGED_DISPLAY) {
    ember_table_refresh(self->table);
  }
  if (changes & EMBER_CHANGED_SELECTION)
    ember_table_scroll_to(self->table, show_selection(self));
}

static void
on_row_selected(EmberFunctionPane *self, guint row)
{
  g_autoptr(EmberFunction) function = g_list_model_get_item(G_LIST_MODEL(self->list), row);
  const EmberCycle *cycle = ember_function_get_cycle(function);

  if (!is_current(self))
    return;
  if (cycle != NULL)
    ember_selection_set_cycle(ember_document_get_selection(get_document(self)), cycle);
  else
    ember_selection_set_function(ember_document_get_selection(get_document(self)),
                                 ember_function_get_id(function));
}

static void
on_row_menu(EmberFunctionPane *self, guint row, double x, double y)
{
  g_autoptr(EmberFunction) function = g_list_model_get_item(G_LIST_MODEL(self->list), row);

  if (is_current(self))
    ember_view_popup_function_menu(EMBER_VIEW(self), GTK_WIDGET(self->table), x, y,
                                   ember_function_get_id(function), NULL, NULL);
}

static void
on_sort_changed(EmberFunctionPane *self)
{
  const char *name = ember_enum_to_nick(SORT_TYPE, (int) get_sort(self, NULL));

  g_simple_action_set_state(self->sort_action, g_variant_new_string(name != NULL ? name : ""));
  if (name != NULL)
    g_settings_set_string(ember_settings_get(), "sort-by", name);
  self->scroll = SCROLL_TO_TOP;
  rearrange(self);
}

/* The columns' headers cannot be reached from the keyboard, so a menu sorts too. */
static void
sort_from_menu(EmberFunctionPane *self, GVariant *name)
{
  set_sort_by_name(self, g_variant_get_string(name, NULL));
  on_sort_changed(self);
}

static void
on_search_changed(EmberFunctionPane *self)
{
  if (get_document(self) != NULL && !self->setting_search)
    ember_search_set_text(ember_document_get_search(get_document(self)),
                          gtk_editable_get_text(self->search_entry));
}

static void
on_search_activated(EmberFunctionPane *self)
{
  if (ember_table_get_length(self->table) == 0)
    return;
  if (ember_table_get_selected(self->table) == EMBER_NO_ROW) {
    ember_table_select(self->table, 0);
    on_row_selected(self, 0);
  }
  gtk_widget_grab_focus(GTK_WIDGET(self->table));
}

static void
on_search_stopped(EmberFunctionPane *self)
{
  gtk_editable_set_text(self->search_entry, "");
  gtk_widget_grab_focus(GTK_WIDGET(self->table));
}

void
ember_function_pane_focus_search(EmberFunctionPane *self)
{
  g_return_if_fail(EMBER_IS_FUNCTION_PANE(self));

  gtk_widget_grab_focus(GTK_WIDGET(self->search_entry));
  gtk_editable_select_region(self->search_entry, 0, -1);
}

static gboolean
ember_function_pane_grab_focus(GtkWidget *widget)
{
  EmberFunctionPane *self = EMBER_FUNCTION_PANE(widget);

  self->wants_focus = !is_current(self);
  return self->wants_focus || gtk_widget_grab_focus(GTK_WIDGET(self->table));
}

static void
ember_function_pane_finalize(GObject *object)
{
  EmberFunctionPane *self = EMBER_FUNCTION_PANE(object);

  g_object_unref(self->list);
  g_object_unref(self->sort_action);
  G_OBJECT_CLASS(ember_function_pane_parent_class)->finalize(object);
}

static void
ember_function_pane_class_init(EmberFunctionPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_function_pane_finalize;
  EMBER_VIEW_CLASS(klass)->refresh = ember_function_pane_refresh;
  EMBER_VIEW_CLASS(klass)->is_minor = TRUE;
  widget_class->grab_focus = ember_function_pane_grab_focus;

  g_type_ensure(EMBER_TYPE_GROUP_PANE);
  g_type_ensure(EMBER_TYPE_NOTICE);
  g_type_ensure(EMBER_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              EMBER_RESOURCE("ember-function-pane.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberFunctionPane, search_entry);
  gtk_widget_class_bind_template_child(widget_class, EmberFunctionPane, measure_box);
  gtk_widget_class_bind_template_child(widget_class, EmberFunctionPane, self_button);
  gtk_widget_class_bind_template_child(widget_class, EmberFunctionPane, group_pane);
  gtk_widget_class_bind_template_child(widget_class, EmberFunctionPane, table);
  gtk_widget_class_bind_template_child(widget_class, EmberFunctionPane, notice);
  gtk_widget_class_bind_template_callback(widget_class, rearrange);
  gtk_widget_class_bind_template_callback(widget_class, on_row_selected);
  gtk_widget_class_bind_template_callback(widget_class, on_row_menu);
  gtk_widget_class_bind_template_callback(widget_class, on_sort_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_search_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_search_stopped);
}

static void
ember_function_pane_init(EmberFunctionPane *self)
{
  g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
  g_autofree char *sort = g_settings_get_string(ember_settings_get(), "sort-by");

  gtk_widget_init_template(GTK_WIDGET(self));
  g_object_set(self->search_entry, "placeholder-text", _("Search"), NULL);
  gtk_search_entry_set_key_capture_widget(GTK_SEARCH_ENTRY(self->search_entry),
                                          GTK_WIDGET(self->table));

  self->list = ember_function_list_new();
  g_signal_connect_object(self->list, "arranged", G_CALLBACK(on_arranged), self, G_CONNECT_SWAPPED);
  ember_table_set_model(self->table, G_LIST_MODEL(self->list));
  self->columns = (EmberFunctionColumns){ .table = self->table, .list = self->list };
  ember_function_columns_add(&self->columns);
  set_sort_by_name(self, sort);

  self->sort_action =
      g_simple_action_new_stateful("sort", G_VARIANT_TYPE_STRING, g_variant_new_string(sort));
  g_signal_connect_swapped(self->sort_action, "activate", G_CALLBACK(sort_from_menu), self);
  g_action_map_add_action(G_ACTION_MAP(actions), G_ACTION(self->sort_action));
  gtk_widget_insert_action_group(GTK_WIDGET(self), "functions", G_ACTION_GROUP(actions));
}
