/* It keeps one Snapshot for each event, so that another selection needs no work. */
#include "ember-events-view.h"

#include "ember-cell-change.h"
#include "ember-event-editor.h"
#include "ember-table.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

typedef struct {
  EmberMetric *metric;
  EmberSnapshot *snapshot; /* NULL until it is computed, and if that failed */
  char *problem;
} EventRow;

typedef struct {
  EmberSnapshot *shown;
  GPtrArray *metrics;
} Request;

struct _EmberEventsView {
  EmberView parent_instance;

  GArray *rows; /* EventRow; NULL while there are none */
  EmberTable *table;
  EmberEventEditor *editor;
};

G_DEFINE_FINAL_TYPE(EmberEventsView, ember_events_view, EMBER_TYPE_VIEW)

static void
event_row_clear(gpointer data)
{
  EventRow *row = data;

  ember_metric_unref(row->metric);
  g_clear_pointer(&row->snapshot, ember_snapshot_unref);
  g_free(row->problem);
}

static void
request_free(gpointer data)
{
  Request *request = data;

  ember_snapshot_unref(request->shown);
  g_ptr_array_unref(request->metrics);
  g_free(request);
}

static gpointer
measure_events(gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;
  g_autoptr(EmberQuery) query = ember_query_copy(request->shown->query);
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(EventRow));

  g_array_set_clear_func(rows, event_row_clear);
  for (guint i = 0; i < request->metrics->len; i++) {
    EventRow row = { ember_metric_ref(request->metrics->pdata[i]) };
    g_autoptr(GError) failure = NULL;

    ember_query_set_metric(query, row.metric);
    row.snapshot = row.metric == request->shown->query->metric
                       ? ember_snapshot_ref(request->shown)
                       : ember_snapshot_new(query, cancellable, &failure);
    row.problem = failure != NULL ? g_strdup(failure->message) : NULL;
    g_array_append_val(rows, row);
  }
  return rows;
}

static const EventRow *
get_row(const EmberEventsView *self, guint row)
{
  return &g_array_index(self->rows, EventRow, row);
}

static guint
find_new_row(const EmberEventsView *self, const GArray *before)
{
  guint row = 0;

  while (row < before->len && g_str_equal(g_array_index(before, EventRow, row).metric->event.name,
                                          get_row(self, row)->metric->event.name))
    row++;
  return row;
}

/* Takes @result. */
static void
set_rows(gpointer owner, gpointer result, const GError *error)
{
  EmberEventsView *self = owner;
  g_autoptr(GArray) before = self->rows;
  const guint selected = ember_table_get_selected(self->table);

  self->rows = result;
  ember_table_set_length(self->table, self->rows != NULL ? self->rows->len : 0);
  if (before != NULL && self->rows != NULL && before->len == self->rows->len)
    ember_table_select(self->table, selected);
  if (before != NULL && self->rows != NULL && before->len < self->rows->len)
    ember_table_scroll_to(self->table, find_new_row(self, before));
}

static void
ember_events_view_refresh(EmberView *view, EmberChanges changes)
{
  static const EmberJobType job = { measure_events, set_rows, request_free,
                                    (GDestroyNotify) g_array_unref };
  EmberEventsView *self = EMBER_EVENTS_VIEW(view);
  EmberDocument *document = ember_view_get_document(view);

  if (changes & EMBER_CHANGED_PROFILE) {
    set_rows(self, NULL, NULL);
    ember_event_editor_refresh(self->editor);
  }
  if (changes & EMBER_CHANGED_SNAPSHOT) {
    const GPtrArray *metrics = ember_document_get_metrics(document);
    Request *request = g_new(Request, 1);

    request->shown = ember_snapshot_ref(ember_document_get_snapshot(document));
    request->metrics = g_ptr_array_new_with_free_func((GDestroyNotify) ember_metric_unref);
    for (guint i = 0; i < metrics->len; i++)
      g_ptr_array_add(request->metrics, ember_metric_ref(metrics->pdata[i]));
    ember_view_run(view, &job, request);
  }
  ember_table_refresh(self->table);
}

static void
fill_cost(gpointer owner, guint row, int column, EmberCellContent *content)
{
  EmberDocument *document = ember_view_get_document(owner);
  const EmberSnapshot *snapshot = get_row(owner, row)->snapshot;
  const guint32 function = ember_selection_get_function(ember_document_get_selection(document));
  const EmberCycle *cycle;
  const EmberCosts *costs;

  if (snapshot == NULL || snapshot->profile != ember_document_get_profile(document))
    return;
  if (column == EMBER_EVENTS_TOTAL) {
    ember_cell_set_mean_amount(content, document, snapshot->event, snapshot->total);
  } else if (function != EMBER_NONE) {
    cycle = ember_selection_get_cycle(ember_document_get_selection(document)) != NULL
                ? ember_snapshot_get_cycle(snapshot, function)
                : NULL;
    costs = cycle != NULL ? &cycle->costs : &snapshot->costs[function];
    ember_cell_set_mean_cost(content, document, snapshot->event,
                             column == EMBER_EVENTS_SELF ? costs->self : costs->inclusive,
                             snapshot->total);
  }
}

/* The formula comes first, as the menu of events has the title too. */
static const char *
describe(const EmberMetric *metric, GString *text)
{
  const char *title = metric->event.title;

  if (metric->formula == NULL)
    return title;
  g_string_printf(text, "= %s%s%s", metric->formula, *title != '\0' ? " · " : "", title);
  return text->str;
}

static void
fill_name(gpointer owner, guint row, int column, EmberCellContent *content)
{
  EmberDocument *document = ember_view_get_document(owner);
  const EmberSnapshot *shown = ember_document_get_snapshot(document);
  const EventRow *event = get_row(owner, row);

  content->text = event->metric->event.name;
  content->detail =
      event->problem != NULL ? event->problem : describe(event->metric, content->scratch);
  if (shown != NULL && g_str_equal(shown->event->name, content->text)) {
    /* Translators: a badge behind the name of the event that the views measure. */
    content->badge = C_("event", "shown");
    content->tone = EMBER_TONE_STRONG;
  } else if (g_strcmp0(ember_document_get_analysis(document)->second_event, content->text) == 0) {
    /* Translators: a badge behind the name of the event that has extra columns. */
    content->badge = C_("event", "second");
  }
}

static void
on_row_selected(EmberEventsView *self, guint row)
{
  ember_event_editor_offer(self->editor, get_row(self, row)->metric->event.name);
}

static void
on_row_activated(EmberEventsView *self, guint row)
{
  ember_document_set_event(ember_view_get_document(EMBER_VIEW(self)),
                           get_row(self, row)->metric->event.name);
}

static void
on_row_menu(EmberEventsView *self, guint row, double x, double y)
{
  const char *name = get_row(self, row)->metric->event.name;
  const char *second =
      ember_document_get_analysis(ember_view_get_document(EMBER_VIEW(self)))->second_event;
  g_autoptr(GMenu) menu = g_menu_new();

  ember_menu_append(menu, _("Show This Event"), "events.show", g_variant_new_string(name));
  if (g_strcmp0(second, name) == 0)
    ember_menu_append(menu, _("Remove Its Extra Columns"), "events.second",
                      g_variant_new_string(""));
  else
    ember_menu_append(menu, _("Show as Extra Columns"), "events.second",
                      g_variant_new_string(name));
  ember_view_popup(EMBER_VIEW(self), GTK_WIDGET(self->table), x, y,
                   gtk_popover_menu_new_from_model(G_MENU_MODEL(menu)));
}

static void
activate_show(GtkWidget *widget, const char *action, GVariant *name)
{
  ember_document_set_event(ember_view_get_document(EMBER_VIEW(widget)),
                           g_variant_get_string(name, NULL));
}

static void
activate_second(GtkWidget *widget, const char *action, GVariant *parameter)
{
  const char *name = g_variant_get_string(parameter, NULL);

  ember_document_set_second_event(ember_view_get_document(EMBER_VIEW(widget)),
                                  *name != '\0' ? name : NULL);
}

static void
ember_events_view_finalize(GObject *object)
{
  EmberEventsView *self = EMBER_EVENTS_VIEW(object);

  g_clear_pointer(&self->rows, g_array_unref);
  G_OBJECT_CLASS(ember_events_view_parent_class)->finalize(object);
}

static void
ember_events_view_class_init(EmberEventsViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_events_view_finalize;
  EMBER_VIEW_CLASS(klass)->refresh = ember_events_view_refresh;
  EMBER_VIEW_CLASS(klass)->is_minor = TRUE;

  g_type_ensure(EMBER_TYPE_EVENT_EDITOR);
  g_type_ensure(EMBER_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-events-view.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberEventsView, table);
  gtk_widget_class_bind_template_child(widget_class, EmberEventsView, editor);
  gtk_widget_class_bind_template_callback(widget_class, on_row_selected);
  gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_row_menu);
  gtk_widget_class_install_action(widget_class, "events.show", "s", activate_show);
  gtk_widget_class_install_action(widget_class, "events.second", "s", activate_second);
}

static void
ember_events_view_init(EmberEventsView *self)
{
  const EmberColumn columns[] = {
    { EMBER_EVENTS_INCLUSIVE, _("Inclusive"), _("The cost of the selection and all that it calls"),
      EMBER_CELL_NUMBER, 7, .fill = fill_cost },
    { EMBER_EVENTS_SELF, _("Self"), _("The cost of the selection’s own code"), EMBER_CELL_NUMBER, 7,
      .fill = fill_cost },
    { EMBER_EVENTS_TOTAL, _("Total"), _("The cost of all functions together"), EMBER_CELL_NUMBER, 7,
      .fill = fill_cost },
    { EMBER_EVENTS_NAME, _("Event"), _("Double-click an event to show it in all views"),
      EMBER_CELL_TEXT, 20, .expand = TRUE, .fill = fill_name },
  };

  gtk_widget_init_template(GTK_WIDGET(self));
  for (guint i = 0; i < G_N_ELEMENTS(columns); i++)
    ember_table_add_column(self->table, &columns[i], self);
}
