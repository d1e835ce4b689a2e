#include "ember-function-pane.h"

#include "ember-function-list.h"
#include "ember-notice.h"
#include "ember-settings.h"
#include "ember-table.h"

#include <glib/gi18n.h>

typedef enum {
  SCROLL_NOWHERE,
  SCROLL_TO_TOP,
  SCROLL_TO_SELECTION,
} Scroll;

struct _EmberFunctionPane {
  EmberView parent_instance;

  GtkEditable *search_entry;
  EmberTable *table;
  EmberNotice *notice;

  EmberFunctionList *list;
  GSimpleAction *sort_action;
  Scroll scroll; /* once the rows are arranged */
};

/* The values of the "sort-by" setting. */
static const char *const sort_names[] = {
  [EMBER_BY_INCLUSIVE] = "inclusive", [EMBER_BY_SELF] = "self",
  [EMBER_BY_CALLS] = "calls",         [EMBER_BY_NAME] = "name",
  [EMBER_BY_LOCATION] = "location",
};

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
  const EmberFigures *figures = ember_function_list_get_figures(self->list);

  return figures != NULL &&
         figures->snapshot->profile == ember_document_get_profile(get_document(self));
}

static void
fill_cycle_name(const EmberCycle *cycle, EmberCellContent *content)
{
  g_autofree char *name = ember_cycle_get_name(cycle);

  g_strlcpy(content->buffer, name, sizeof content->buffer);
  g_string_printf(content->scratch,
                  ngettext("%'u function that calls itself", "%'u functions that call each other",
                           cycle->n_members),
                  cycle->n_members);
  content->text = content->buffer;
  content->tone = EMBER_TONE_STRONG;
  content->detail = content->scratch->str;
  content->tooltip =
      _("A cycle is a group of functions that call each other. Their inclusive costs would count "
        "the same work again and again, so each member shows only its own cost and its calls out "
        "of the cycle, and this row is their sum.");
}

static void
fill_words(gpointer owner, guint row, int column, EmberCellContent *content)
{
  EmberFunctionPane *self = owner;
  g_autoptr(EmberFunction) function = g_list_model_get_item(G_LIST_MODEL(self->list), row);
  const EmberSnapshot *snapshot = ember_function_list_get_figures(self->list)->snapshot;
  const guint32 id = ember_function_get_id(function);

  if (id == EMBER_NONE && column == EMBER_BY_NAME)
    fill_cycle_name(ember_function_get_cycle(function), content);
  else if (id != EMBER_NONE && column == EMBER_BY_NAME)
    ember_cell_set_function(content, get_document(self), snapshot, id);
  else if (id != EMBER_NONE)
    ember_cell_set_location(content, &snapshot->profile->functions[id]);
}

static void
fill_number(gpointer owner, guint row, int column, EmberCellContent *content)
{
  EmberFunctionPane *self = owner;
  g_autoptr(EmberFunction) function = g_list_model_get_item(G_LIST_MODEL(self->list), row);
  const EmberFigures *figures = ember_function_list_get_figures(self->list);
  const gboolean second = column == EMBER_BY_SECOND_INCLUSIVE || column == EMBER_BY_SECOND_SELF;
  const EmberSnapshot *snapshot = second ? figures->second : figures->snapshot;
  const EmberCosts costs =
      second ? ember_function_get_second_costs(function) : ember_function_get_costs(function);

  if (column == EMBER_BY_CALLS)
    ember_cell_set_count(content, costs.calls);
  else if (snapshot != NULL)
    ember_cell_set_cost(content, get_document(self), snapshot->event,
                        column == EMBER_BY_SELF || column == EMBER_BY_SECOND_SELF ? costs.self
                                                                                  : costs.inclusive,
                        snapshot->total);
}

static void
add_columns(EmberFunctionPane *self)
{
  const char *inclusive = _("Inclusive cost: that of the function and of all that it calls.");
  const char *own = _("Self cost: that of the function’s own code, without what it calls.");
  const EmberColumn columns[] = {
    /* Translators: short for "inclusive cost", above a narrow column. */
    { EMBER_BY_INCLUSIVE, _("Incl."), inclusive, EMBER_CELL_NUMBER, 7, FALSE, TRUE, fill_number },
    { EMBER_BY_SELF, _("Self"), own, EMBER_CELL_NUMBER, 7, FALSE, TRUE, fill_number },
    { EMBER_BY_SECOND_INCLUSIVE, "", inclusive, EMBER_CELL_NUMBER, 7, FALSE, TRUE, fill_number },
    { EMBER_BY_SECOND_SELF, "", own, EMBER_CELL_NUMBER, 7, FALSE, TRUE, fill_number },
    { EMBER_BY_CALLS, _("Calls"), _("How often it was called, by itself too."), EMBER_CELL_NUMBER,
      4, FALSE, TRUE, fill_number },
    { EMBER_BY_NAME, _("Function"), NULL, EMBER_CELL_TEXT, 18, TRUE, TRUE, fill_words },
    { EMBER_BY_LOCATION, _("Location"), _("Its source file, and its program or library."),
      EMBER_CELL_TEXT, 12, FALSE, TRUE, fill_words },
  };

  for (guint i = 0; i < G_N_ELEMENTS(columns); i++)
    ember_table_add_column(self->table, &columns[i], self);
}

static gboolean
has_locations(const EmberSnapshot *snapshot)
{
  for (guint32 i = 0; i < snapshot->n_listed; i++) {
    const EmberFunctionInfo *function = &snapshot->profile->functions[snapshot->listed[i]];

    if (*function->file != '\0' || *function->object != '\0')
      return TRUE;
  }
  return FALSE;
}

static void
choose_columns(EmberFunctionPane *self, const EmberFigures *figures)
{
  ember_table_set_column_visible(self->table, EMBER_BY_CALLS, figures->snapshot->has_calls);
  ember_table_set_column_visible(self->table, EMBER_BY_LOCATION, has_locations(figures->snapshot));
  ember_table_set_column_visible(self->table, EMBER_BY_SECOND_INCLUSIVE, figures->second != NULL);
  ember_table_set_column_visible(self->table, EMBER_BY_SECOND_SELF, figures->second != NULL);
  if (figures->second != NULL) {
    /* Translators: %s is an event, as in "D1mr Incl.". */
    g_autofree char *inclusive = g_strdup_printf(_("%s Incl."), figures->second->event->name);
    /* Translators: %s is an event, as in "D1mr Self". */
    g_autofree char *own = g_strdup_printf(_("%s Self"), figures->second->event->name);

    ember_table_set_column_title(self->table, EMBER_BY_SECOND_INCLUSIVE, inclusive);
    ember_table_set_column_title(self->table, EMBER_BY_SECOND_SELF, own);
  }
}

static guint
show_selection(EmberFunctionPane *self)
{
  const EmberCycle *cycle = ember_document_get_selected_cycle(get_document(self));
  guint row = EMBER_NO_ROW;

  if (is_current(self) && cycle != NULL)
    row = ember_function_list_find_cycle(self->list, cycle->number);
  else if (is_current(self))
    row = ember_function_list_find(self->list,
                                   ember_document_get_selected_function(get_document(self)));
  ember_table_select(self->table, row);
  return row;
}

static void
explain_empty_list(EmberFunctionPane *self)
{
  const gboolean searching = *ember_document_get_search_text(get_document(self)) != '\0';

  gtk_widget_set_visible(GTK_WIDGET(self->notice), ember_table_get_length(self->table) == 0);
  ember_notice_set(self->notice, searching ? "edit-find-symbolic" : NULL,
                   searching ? _("No Function Matches") : _("No Function Has a Cost"),
                   searching ? _("Names, files and objects are searched.")
                             : _("Try another event, other parts or fewer filters."),
                   NULL);
}

static void
on_arranged(EmberFunctionPane *self)
{
  guint row;

  if (get_document(self) == NULL)
    return;
  choose_columns(self, ember_function_list_get_figures(self->list));
  ember_table_refresh(self->table);
  explain_empty_list(self);
  row = show_selection(self);
  if (self->scroll != SCROLL_NOWHERE)
    ember_table_scroll_to(self->table, self->scroll == SCROLL_TO_TOP ? 0 : row);
  self->scroll = SCROLL_NOWHERE;
}

static void
rearrange(EmberFunctionPane *self)
{
  EmberDocument *document = get_document(self);
  const EmberFigures *figures = document != NULL ? ember_document_get_figures(document) : NULL;
  EmberOrder order;

  if (figures == NULL)
    return;
  order.key = MAX(0, ember_table_get_sort(self->table, &order.reversed));
  ember_function_list_arrange(self->list, figures, ember_document_get_search_matches(document),
                              NULL, order);
}

static void
ember_function_pane_refresh(EmberView *view, EmberChanges changes)
{
  EmberFunctionPane *self = EMBER_FUNCTION_PANE(view);
  const char *text = ember_document_get_search_text(get_document(self));

  if (!g_str_equal(text, gtk_editable_get_text(self->search_entry)) &&
      (changes & EMBER_CHANGED_SEARCH))
    gtk_editable_set_text(self->search_entry, text);

  if (changes & (EMBER_CHANGED_SNAPSHOT | EMBER_CHANGED_SEARCH)) {
    if (changes & EMBER_CHANGED_PROFILE)
      self->scroll = SCROLL_NOWHERE;
    else if (changes & EMBER_CHANGED_SEARCH)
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
    ember_document_select_cycle(get_document(self), cycle);
  else
    ember_document_select_function(get_document(self), ember_function_get_id(function));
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
  const int column = ember_table_get_sort(self->table, NULL);
  const gboolean named = column >= 0 && column < (int) G_N_ELEMENTS(sort_names);

  g_simple_action_set_state(self->sort_action,
                            g_variant_new_string(named ? sort_names[column] : ""));
  if (named)
    g_settings_set_string(ember_settings_get(), "sort-by", sort_names[column]);
  self->scroll = SCROLL_TO_TOP;
  rearrange(self);
}

static void
set_sort_by_name(EmberFunctionPane *self, const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS(sort_names); i++)
    if (g_str_equal(sort_names[i], name))
      ember_table_set_sort(self->table, (int) i, FALSE);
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
  if (get_document(self) != NULL)
    ember_document_set_search_text(get_document(self), gtk_editable_get_text(self->search_entry));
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
  gtk_widget_grab_focus(GTK_WIDGET(self->search_entry));
  gtk_editable_select_region(self->search_entry, 0, -1);
}

static gboolean
ember_function_pane_grab_focus(GtkWidget *widget)
{
  EmberFunctionPane *self = EMBER_FUNCTION_PANE(widget);

  return gtk_widget_grab_focus(GTK_WIDGET(self->table)) ||
         gtk_widget_grab_focus(GTK_WIDGET(self->search_entry));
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

  g_type_ensure(EMBER_TYPE_NOTICE);
  g_type_ensure(EMBER_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              EMBER_RESOURCE("ember-function-pane.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberFunctionPane, search_entry);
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
  g_object_set(self->search_entry, "placeholder-text", _("Search functions"), NULL);
  gtk_search_entry_set_key_capture_widget(GTK_SEARCH_ENTRY(self->search_entry),
                                          GTK_WIDGET(self->table));

  self->list = ember_function_list_new();
  g_signal_connect_object(self->list, "arranged", G_CALLBACK(on_arranged), self, G_CONNECT_SWAPPED);
  ember_table_set_model(self->table, G_LIST_MODEL(self->list));
  add_columns(self);
  ember_table_set_column_visible(self->table, EMBER_BY_SECOND_INCLUSIVE, FALSE);
  ember_table_set_column_visible(self->table, EMBER_BY_SECOND_SELF, FALSE);
  set_sort_by_name(self, sort);

  self->sort_action =
      g_simple_action_new_stateful("sort", G_VARIANT_TYPE_STRING, g_variant_new_string(sort));
  g_signal_connect_swapped(self->sort_action, "activate", G_CALLBACK(sort_from_menu), self);
  g_action_map_add_action(G_ACTION_MAP(actions), G_ACTION(self->sort_action));
  gtk_widget_insert_action_group(GTK_WIDGET(self), "functions", G_ACTION_GROUP(actions));
}
