#include "ember-calls-pane.h"

#include "ember-cell-change.h"
#include "ember-table.h"

#include <glib/gi18n.h>

struct _EmberCallsPane {
  EmberView parent_instance;

  EmberTable *table;
  GtkLabel *empty_label;

  EmberDirection direction;
  EmberCallList *list;
  guint32 shown_function;
  gboolean comparing;
};

G_DEFINE_FINAL_TYPE(EmberCallsPane, ember_calls_pane, EMBER_TYPE_VIEW)

static EmberDocument *
get_document(EmberCallsPane *self)
{
  return ember_view_get_document(EMBER_VIEW(self));
}

static EmberCallInfo
get_call(EmberCallsPane *self, guint row)
{
  g_autoptr(EmberCall) call = g_list_model_get_item(G_LIST_MODEL(self->list), row);

  return *ember_call_get_info(call);
}

/* The function of @row, or EMBER_NONE if the rows are left over from another profile. */
static guint32
get_current_function(EmberCallsPane *self, guint row)
{
  if (ember_call_list_get_snapshots(self->list)->snapshot->profile !=
      ember_document_get_profile(get_document(self)))
    return EMBER_NONE;
  return get_call(self, row).function;
}

static void
mark_as_repeating(EmberCellContent *content)
{
  content->bar = 0;
  content->tone = EMBER_TONE_DIM;
  content->tooltip = _("This call is part of a recursion, and its cost counts each level again. "
                       "It is not added to any inclusive cost.");
}

static void
fill_cost(EmberCallsPane *self, const EmberSnapshot *snapshot, gint64 cost, gboolean repeats,
          EmberCellContent *content)
{
  const gint64 whole =
      ember_display_options_get_percent_of_parent(ember_document_get_display(get_document(self)))
          ? snapshot->costs[ember_call_list_get_function(self->list)].inclusive
          : snapshot->total;

  ember_cell_set_cost(content, get_document(self), snapshot->event, cost, whole);
  if (repeats)
    mark_as_repeating(content);
}

static void
fill_cost_per_call(const EmberSnapshot *snapshot, const EmberCallInfo *call,
                   EmberCellContent *content)
{
  if (call->calls <= 0)
    return;
  content->text = ember_mean_text(content->buffer, (double) call->cost / call->calls,
                                  snapshot->event, EMBER_COST_SHORT);
  if (call->repeats)
    content->tone = EMBER_TONE_DIM;
}

/* The tooltip stands in for the column that a narrow pane has no room for. */
static void
fill_calls(const EmberSnapshot *snapshot, const EmberCallInfo *call, EmberCellContent *content)
{
  fill_cost_per_call(snapshot, call, content);
  if (content->text != NULL) {
    /* Translators: %s is a cost. */
    g_string_printf(content->scratch, _("%s per call"), content->text);
    content->tooltip = content->scratch->str;
  }
  ember_cell_set_count(content, call->calls);
}

static void
fill_cell(gpointer owner, guint row, int column, EmberCellContent *content)
{
  EmberCallsPane *self = owner;
  const EmberSnapshotSet *snapshots = ember_call_list_get_snapshots(self->list);
  const EmberCallInfo call = get_call(self, row);

  if (column == EMBER_SORT_BY_NAME) {
    ember_cell_set_function(content, get_document(self), snapshots->snapshot, call.function);
    if (call.function == ember_call_list_get_function(self->list))
      /* Translators: a badge on a function that is its own caller or callee. */
      content->badge = _("itself");
    ember_cell_set_status(content, call.status);
  } else if (column >= EMBER_SORT_BY_BASE && snapshots->comparison != NULL) {
    ember_cell_set_compared(content, snapshots->comparison, &call.change, column);
    if (call.repeats)
      mark_as_repeating(content);
  } else if (column == EMBER_SORT_BY_INCLUSIVE) {
    fill_cost(self, snapshots->snapshot, call.cost, call.repeats, content);
  } else if (column == EMBER_SORT_BY_SECOND_INCLUSIVE && snapshots->second != NULL) {
    fill_cost(self, snapshots->second, call.second_cost, call.repeats, content);
  } else if (column == EMBER_SORT_BY_CALLS) {
    fill_calls(snapshots->snapshot, &call, content);
  } else if (column == EMBER_SORT_BY_COST_PER_CALL) {
    fill_cost_per_call(snapshots->snapshot, &call, content);
  }
}

static void
add_columns(EmberCallsPane *self)
{
  const char *cost = _("The inclusive cost of these calls.");
  const EmberColumn columns[] = {
    { EMBER_SORT_BY_NAME, self->direction == EMBER_CALLERS ? _("Callers") : _("Callees"),
      _("Double-click a function to go to it."), EMBER_CELL_TEXT, 12, TRUE, TRUE, fill_cell },
    { EMBER_SORT_BY_INCLUSIVE, _("Cost"), cost, EMBER_CELL_NUMBER, 7, FALSE, TRUE, fill_cell },
    { EMBER_SORT_BY_SECOND_INCLUSIVE, "", cost, EMBER_CELL_NUMBER, 7, FALSE, TRUE, fill_cell },
    { EMBER_SORT_BY_CALLS, _("Calls"), NULL, EMBER_CELL_NUMBER, 4, FALSE, TRUE, fill_cell,
      .gives_way = TRUE },
    { EMBER_SORT_BY_COST_PER_CALL, _("Per Call"), _("The mean cost of one call."),
      EMBER_CELL_NUMBER, 4, FALSE, TRUE, fill_cell, .gives_way = TRUE },
    { EMBER_SORT_BY_CHANGE, _("Change"), _("The candidate’s cost less the baseline’s."),
      EMBER_CELL_NUMBER, 6, FALSE, TRUE, fill_cell },
    { EMBER_SORT_BY_RELATIVE_CHANGE, _("Relative"), _("The change as a share of the baseline."),
      EMBER_CELL_NUMBER, 6, FALSE, TRUE, fill_cell, .gives_way = TRUE },
    { EMBER_SORT_BY_BASE, _("Baseline"), NULL, EMBER_CELL_NUMBER, 6, FALSE, TRUE, fill_cell,
      .gives_way = TRUE, .needs_next = TRUE },
    { EMBER_SORT_BY_CANDIDATE, _("Candidate"), NULL, EMBER_CELL_NUMBER, 6, FALSE, TRUE, fill_cell,
      .gives_way = TRUE },
  };

  for (guint i = 0; i < G_N_ELEMENTS(columns); i++) {
    ember_table_add_column(self->table, &columns[i], self);
    ember_table_set_column_visible(self->table, columns[i].id, columns[i].id == EMBER_SORT_BY_NAME);
  }
  ember_table_set_sort(self->table, EMBER_SORT_BY_INCLUSIVE, FALSE);
}

static void
choose_columns(EmberCallsPane *self, const EmberSnapshotSet *snapshots)
{
  const gboolean plain = snapshots->comparison == NULL;
  const gboolean calls = plain && snapshots->snapshot->has_calls;
  const gboolean second = plain && snapshots->second != NULL;

  ember_table_set_column_visible(self->table, EMBER_SORT_BY_INCLUSIVE, plain);
  ember_table_set_column_visible(self->table, EMBER_SORT_BY_CALLS, calls);
  ember_table_set_column_visible(self->table, EMBER_SORT_BY_COST_PER_CALL, calls);
  ember_table_set_column_visible(self->table, EMBER_SORT_BY_SECOND_INCLUSIVE, second);
  for (int column = EMBER_SORT_BY_BASE; column <= EMBER_SORT_BY_RELATIVE_CHANGE; column++)
    ember_table_set_column_visible(self->table, column, !plain);
  if (second)
    ember_table_set_column_title(self->table, EMBER_SORT_BY_SECOND_INCLUSIVE,
                                 snapshots->second->event->name);
}

static void
on_arranged(EmberCallsPane *self)
{
  const guint32 function = ember_call_list_get_function(self->list);

  if (get_document(self) == NULL)
    return;
  choose_columns(self, ember_call_list_get_snapshots(self->list));
  ember_table_select(self->table, EMBER_NO_ROW);
  ember_table_refresh(self->table);
  gtk_label_set_text(self->empty_label, function == EMBER_NONE ? _("No Function Selected")
                                        : self->direction == EMBER_CALLERS ? _("No callers")
                                                                           : _("No callees"));
  gtk_widget_set_visible(GTK_WIDGET(self->empty_label), ember_table_get_length(self->table) == 0);
  if (function != self->shown_function) {
    /* Selecting the first row lets repeated Enter follow the heaviest calls. */
    if (gtk_widget_get_focus_child(GTK_WIDGET(self->table)) != NULL)
      ember_table_select(self->table, 0);
    ember_table_scroll_to(self->table, 0);
  }
  self->shown_function = function;
}

static void
ember_calls_pane_refresh(EmberView *view, EmberChanges changes)
{
  EmberCallsPane *self = EMBER_CALLS_PANE(view);
  const gboolean comparing = ember_document_get_snapshots(get_document(self))->comparison != NULL;
  EmberRowOrder order = { 0 };

  if (comparing != self->comparing)
    ember_table_set_sort(self->table, comparing ? EMBER_SORT_BY_CHANGE : EMBER_SORT_BY_INCLUSIVE,
                         FALSE);
  self->comparing = comparing;
  order.key = MAX(0, ember_table_get_sort(self->table, &order.reversed));
  if (changes & (EMBER_CHANGED_SNAPSHOT | EMBER_CHANGED_SELECTION))
    ember_call_list_arrange(
        self->list, ember_document_get_snapshots(get_document(self)),
        ember_selection_get_function(ember_document_get_selection(get_document(self))), order);
  else if (changes & EMBER_CHANGED_DISPLAY)
    ember_table_refresh(self->table);
}

static void
on_row_activated(EmberCallsPane *self, guint row)
{
  const guint32 function = get_current_function(self, row);

  if (function != EMBER_NONE)
    ember_selection_set_function(ember_document_get_selection(get_document(self)), function);
}

static void
on_row_menu(EmberCallsPane *self, guint row, double x, double y)
{
  ember_view_popup_function_menu(EMBER_VIEW(self), GTK_WIDGET(self->table), x, y,
                                 get_current_function(self, row), NULL, NULL);
}

static void
on_sort_changed(EmberCallsPane *self)
{
  self->shown_function = EMBER_NONE;
  ember_view_invalidate(EMBER_VIEW(self), EMBER_CHANGED_SELECTION);
}

static void
ember_calls_pane_finalize(GObject *object)
{
  g_clear_object(&EMBER_CALLS_PANE(object)->list);
  G_OBJECT_CLASS(ember_calls_pane_parent_class)->finalize(object);
}

static void
ember_calls_pane_class_init(EmberCallsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_calls_pane_finalize;
  EMBER_VIEW_CLASS(klass)->refresh = ember_calls_pane_refresh;
  EMBER_VIEW_CLASS(klass)->works_without_parts = TRUE;

  g_type_ensure(EMBER_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-calls-pane.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberCallsPane, table);
  gtk_widget_class_bind_template_child(widget_class, EmberCallsPane, empty_label);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_row_menu);
  gtk_widget_class_bind_template_callback(widget_class, on_sort_changed);
}

static void
ember_calls_pane_init(EmberCallsPane *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->shown_function = EMBER_NONE;
}

GtkWidget *
ember_calls_pane_new(EmberDirection direction)
{
  EmberCallsPane *self = g_object_new(EMBER_TYPE_CALLS_PANE, NULL);
  const gboolean callers = direction == EMBER_CALLERS;

  self->direction = direction;
  self->list = ember_call_list_new(direction);
  g_signal_connect_object(self->list, "arranged", G_CALLBACK(on_arranged), self, G_CONNECT_SWAPPED);
  ember_table_set_model(self->table, G_LIST_MODEL(self->list));
  add_columns(self);
  g_object_set(self->table, "label", callers ? _("Callers") : _("Callees"), NULL);
  return GTK_WIDGET(self);
}
