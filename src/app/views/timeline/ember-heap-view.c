#include "ember-heap-view.h"

#include "ember-heap-svg.h"
#include "ember-held-text.h"
#include "ember-held.h"

#include <glib/gi18n.h>

#define BUTTON_ZOOM 2.0

struct _EmberHeapView {
  EmberView parent_instance;

  EmberHeapChart *chart;
  GtkLabel *subject;
  GtkWidget *pin_button;
  GtkInscription *status;

  gboolean must_regroup; /* "my code only" has changed since the history was built */
};

G_DEFINE_FINAL_TYPE(EmberHeapView, ember_heap_view, EMBER_TYPE_VIEW)

static EmberDocument *
get_document(EmberHeapView *self)
{
  return ember_view_get_document(EMBER_VIEW(self));
}

/* NULL unless there is one of the document's present profile. */
static const EmberHeapHistory *
get_history(EmberHeapView *self)
{
  const EmberHeapHistory *history = ember_heap_chart_get_painter(self->chart).history;

  if (history == NULL || get_document(self) == NULL ||
      history->snapshot->profile != ember_document_get_profile(get_document(self)))
    return NULL;
  return history;
}

/* What is shown. */

static void
show_range(EmberHeapView *self, const EmberHeapHistory *history)
{
  const EmberQuery *query = ember_document_get_query(get_document(self));
  const gint64 end = history->origin + history->points[history->n_points - 1].time;

  ember_heap_chart_set_choice(self->chart, ember_query_has_time_range(query),
                              CLAMP(query->time_from, history->origin, end) - history->origin,
                              CLAMP(query->time_to, history->origin, end) - history->origin);
}

static void
show_active_snapshots(EmberHeapView *self, const EmberHeapHistory *history)
{
  const EmberQuery *pinned = ember_document_get_pinned_baseline(get_document(self));
  const guint32 last = ember_heap_history_find_active(
      history, ember_document_get_snapshot(get_document(self))->query->active_parts);
  const guint32 base =
      pinned != NULL ? ember_heap_history_find_active(history, pinned->active_parts) : EMBER_NONE;

  if (last == EMBER_NONE)
    ember_heap_chart_set_choice(self->chart, FALSE, 0, 0);
  else
    ember_heap_chart_set_choice(self->chart, TRUE,
                                history->points[base != EMBER_NONE ? base : last].time,
                                history->points[last].time);
}

static void
update_status(EmberHeapView *self, const EmberHeapHistory *history)
{
  const EmberSnapshot *snapshot = ember_document_get_snapshot(get_document(self));
  g_autofree char *meaning = history->has_lifetimes ? ember_describe_held_range(snapshot)
                                                    : ember_describe_held_parts(snapshot);
  const char *hint = history->has_lifetimes
                         ? _("Click to see who held what · Drag to see what was allocated and not "
                             "freed · Ctrl+scroll to zoom")
                         : _("Click a snapshot to see who held what · Drag to compare two · "
                             "Ctrl+scroll to zoom");

  gtk_inscription_set_text(self->status, meaning != NULL ? meaning : hint);
  (meaning != NULL ? gtk_widget_remove_css_class
                   : gtk_widget_add_css_class)(GTK_WIDGET(self->status), "dim-label");
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->chart), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 gtk_inscription_get_text(self->status), -1);
}

/* Among several files, the chart says whose heap it is. */
static void
update_subject(EmberHeapView *self, const EmberHeapHistory *history)
{
  const EmberProfile *profile = history->snapshot->profile;

  gtk_label_set_text(self->subject, profile->paths->len > 1 && history->clock != EMBER_CLOCK_NONE
                                        ? ember_skip_folders(profile->parts[history->part].path)
                                        : "");
}

static void
follow_document(EmberHeapView *self)
{
  EmberDocument *document = get_document(self);
  const EmberHeapHistory *history = get_history(self);
  const char *names[EMBER_HEAP_MAX_BANDS];

  if (history == NULL)
    return;
  for (guint band = 0; band < history->n_bands; band++)
    names[band] = ember_document_get_function_name(document, history->functions[band]);
  ember_heap_chart_set_style(self->chart, names,
                             ember_selection_get_function(ember_document_get_selection(document)),
                             ember_search_get_matches(ember_document_get_search(document)));
  (history->has_lifetimes ? show_range : show_active_snapshots)(self, history);
  gtk_widget_set_visible(self->pin_button,
                         ember_query_has_time_range(ember_document_get_query(document)) &&
                             ember_document_count_runs(document) == 1);
  update_status(self, history);
  update_subject(self, history);
}

typedef struct {
  EmberQuery *query;
  EmberMyCode my_code;
} Request;

static void
free_request(gpointer data)
{
  Request *request = data;

  ember_query_free(request->query);
  ember_my_code_clear(&request->my_code);
  g_free(request);
}

static gpointer
build_history(gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;
  g_autofree guint8 *libraries = NULL;

  if (!ember_my_code_find_libraries(&request->my_code, request->query->profile, &libraries,
                                    cancellable, error))
    return NULL;
  return ember_heap_history_new(request->query, libraries, cancellable, error);
}

static void
on_built(gpointer view, gpointer result, const GError *error)
{
  EmberHeapView *self = view;
  g_autoptr(EmberHeapHistory) history = result;
  g_autoptr(GVariant) state = ember_view_take_pending_state(view);

  self->must_regroup = FALSE;
  ember_heap_chart_set_history(self->chart, history);
  ember_time_axis_restore(ember_heap_chart_get_axis(self->chart), state);
  follow_document(self);
  if (history == NULL)
    ember_view_show_empty(view, "dialog-warning-symbolic", _("The Timeline Cannot Be Shown"),
                          error->message, NULL);
  else if (history->highest == 0)
    ember_view_show_empty(view, "edit-find-symbolic", _("Nothing Is Left"),
                          _("The filters have removed all memory that was held."), NULL);
  else
    ember_view_show_content(view);
}

static void
ember_heap_view_refresh(EmberView *view, EmberChanges changes)
{
  static const EmberJobType job = { build_history, on_built, free_request,
                                    (GDestroyNotify) ember_heap_history_unref };
  EmberHeapView *self = EMBER_HEAP_VIEW(view);
  const EmberQuery *query = ember_document_get_snapshot(get_document(self))->query;
  const EmberHeapHistory *history = get_history(self);

  self->must_regroup |= (changes & EMBER_CHANGED_MY_CODE) != 0;
  if (!ember_query_has_heap_history(query)) {
    ember_view_cancel(view);
    ember_heap_chart_set_history(self->chart, NULL);
    return;
  }
  follow_document(self);
  if (!(changes & (EMBER_CHANGED_SNAPSHOT | EMBER_CHANGED_MY_CODE)))
    return;
  if (!self->must_regroup && history != NULL && history->highest > 0 &&
      ember_heap_history_answers(history, query)) {
    ember_view_cancel(view);
    return;
  }

  Request *request = g_new0(Request, 1);

  request->query = ember_query_copy(query);
  ember_my_code_assign(&request->my_code,
                       &ember_document_get_analysis(get_document(self))->my_code);
  ember_view_run(view, &job, request);
}

static void
ember_heap_view_save_state(EmberView *view, GVariantDict *state)
{
  ember_time_axis_save(ember_heap_chart_get_axis(EMBER_HEAP_VIEW(view)->chart), state);
}

/* The legend, as text. */
static char *
ember_heap_view_copy(EmberView *view)
{
  EmberHeapView *self = EMBER_HEAP_VIEW(view);
  const EmberHeapHistory *history = get_history(self);
  const EmberHeapPainter painter = ember_heap_chart_get_painter(self->chart);
  char size[EMBER_COST_TEXT_SIZE];

  if (history == NULL)
    return NULL;

  const EmberEvent *event = history->snapshot->event;
  const guint32 index = ember_heap_painter_get_legend_point(&painter);
  const EmberHeapPoint *point = &history->points[index];
  g_autofree char *when = ember_heap_painter_describe_legend(&painter);
  GString *text = g_string_new(NULL);

  g_string_printf(text, "%s\t%s\n", when, ember_cost_text(size, point->total, event, 0));
  for (guint band = history->n_bands; band-- > 0;)
    g_string_append_printf(text, "%s\t%s\n", painter.names[band],
                           ember_cost_text(size, point->bands[band], event, 0));
  return g_string_free(text, FALSE);
}

static EmberPicture *
ember_heap_view_get_picture(EmberView *view)
{
  EmberHeapView *self = EMBER_HEAP_VIEW(view);
  const EmberHeapPainter painter = ember_heap_chart_get_painter(self->chart);

  if (get_history(self) == NULL || ember_view_get_empty_title(view) != NULL)
    return NULL;
  return ember_heap_picture_new(&painter);
}

/* Choosing. */

static void
set_event(EmberAnalysis *analysis, const EmberHeapHistory *history, EmberEventKind kind)
{
  const EmberProfile *profile = history->snapshot->profile;
  const guint32 event = ember_part_find_event(profile, history->part, kind);

  if (event != EMBER_NONE)
    ember_analysis_set_text(&analysis->event, profile->events[event].name);
}

/* A count of allocations means something in a range, so that event stays. */
static void
choose_times(EmberHeapView *self, EmberAnalysis *analysis, gint64 from, gint64 to)
{
  const EmberHeapHistory *history = get_history(self);

  analysis->scope.range = (EmberTimeRange){ from, to };
  if (from == to)
    set_event(analysis, history, EMBER_EVENT_PEAK);
  else if (ember_document_get_query(get_document(self))->metric->event.kind == EMBER_EVENT_PEAK)
    set_event(analysis, history, EMBER_EVENT_LEAKED);
}

static void
choose_snapshot(EmberHeapView *self, EmberScope *scope, guint32 point)
{
  const EmberQuery *query = ember_document_get_query(get_document(self));
  g_autofree guint8 *active = g_memdup2(query->active_parts, query->profile->n_parts);

  ember_heap_history_activate(get_history(self), point, active);
  ember_scope_choose_parts(scope, query->profile, active);
}

static void
choose_snapshots(EmberHeapView *self, EmberAnalysis *analysis, gint64 from, gint64 to)
{
  const guint32 first = ember_heap_history_find(get_history(self), from);
  const guint32 last = ember_heap_history_find(get_history(self), to);

  choose_snapshot(self, &analysis->scope, last);
  if (analysis->runs->len > 1)
    return;
  analysis->has_base_scope = first != last;
  if (analysis->has_base_scope)
    choose_snapshot(self, &analysis->base_scope, first);
}

static void
on_chosen(EmberHeapView *self, gint64 from, gint64 to)
{
  if (get_history(self) == NULL)
    return;

  g_autoptr(EmberAnalysis) analysis = ember_document_edit(get_document(self));

  (get_history(self)->has_lifetimes ? choose_times : choose_snapshots)(self, analysis, from, to);
  ember_document_apply(get_document(self), analysis);
  follow_document(self);
}

static void
activate_peak(GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberHeapView *self = EMBER_HEAP_VIEW(widget);
  const EmberHeapHistory *history = get_history(self);

  if (history == NULL)
    return;
  if (!history->has_lifetimes) {
    on_chosen(self, history->points[history->peak].time, history->points[history->peak].time);
    return;
  }

  g_autoptr(EmberAnalysis) analysis = ember_document_edit(get_document(self));

  analysis->scope.range = EMBER_WHOLE_TIME;
  set_event(analysis, history, EMBER_EVENT_PEAK);
  ember_document_apply(get_document(self), analysis);
}

static void
on_picked(EmberHeapView *self, guint function)
{
  if (get_history(self) != NULL)
    ember_selection_set_function(ember_document_get_selection(get_document(self)), function);
}

static void
on_menu(EmberHeapView *self, guint function, double x, double y)
{
  if (get_history(self) != NULL)
    ember_view_popup_function_menu(EMBER_VIEW(self), GTK_WIDGET(self->chart), x, y, function, NULL,
                                   NULL);
}

static void
activate_zoom_in(GtkWidget *widget, const char *action, GVariant *parameter)
{
  ember_heap_chart_zoom(EMBER_HEAP_VIEW(widget)->chart, 1 / BUTTON_ZOOM);
}

static void
activate_zoom_out(GtkWidget *widget, const char *action, GVariant *parameter)
{
  ember_heap_chart_zoom(EMBER_HEAP_VIEW(widget)->chart, BUTTON_ZOOM);
}

static void
activate_show_all(GtkWidget *widget, const char *action, GVariant *parameter)
{
  ember_time_axis_show_all(ember_heap_chart_get_axis(EMBER_HEAP_VIEW(widget)->chart));
}

/* The type. */

static void
ember_heap_view_class_init(EmberHeapViewClass *klass)
{
  static const struct {
    const char *name;
    GtkWidgetActionActivateFunc activate;
    guint keys[3];
  } actions[] = {
    { "heap.zoom-in", activate_zoom_in, { GDK_KEY_plus, GDK_KEY_equal, GDK_KEY_KP_Add } },
    { "heap.zoom-out", activate_zoom_out, { GDK_KEY_minus, GDK_KEY_KP_Subtract } },
    { "heap.show-all", activate_show_all, { GDK_KEY_0, GDK_KEY_KP_0 } },
    { "heap.peak", activate_peak, { GDK_KEY_p, GDK_KEY_Escape } },
  };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  EMBER_VIEW_CLASS(klass)->refresh = ember_heap_view_refresh;
  EMBER_VIEW_CLASS(klass)->copy = ember_heap_view_copy;
  EMBER_VIEW_CLASS(klass)->save_state = ember_heap_view_save_state;
  EMBER_VIEW_CLASS(klass)->get_picture = ember_heap_view_get_picture;
  for (gsize i = 0; i < G_N_ELEMENTS(actions); i++) {
    gtk_widget_class_install_action(widget_class, actions[i].name, NULL, actions[i].activate);
    for (gsize key = 0; key < G_N_ELEMENTS(actions[i].keys) && actions[i].keys[key] != 0; key++)
      gtk_widget_class_add_binding_action(widget_class, actions[i].keys[key], 0, actions[i].name,
                                          NULL);
  }

  g_type_ensure(EMBER_TYPE_HEAP_CHART);
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-heap-view.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberHeapView, chart);
  gtk_widget_class_bind_template_child(widget_class, EmberHeapView, subject);
  gtk_widget_class_bind_template_child(widget_class, EmberHeapView, pin_button);
  gtk_widget_class_bind_template_child(widget_class, EmberHeapView, status);
  gtk_widget_class_bind_template_callback(widget_class, on_chosen);
  gtk_widget_class_bind_template_callback(widget_class, on_picked);
  gtk_widget_class_bind_template_callback(widget_class, on_menu);
}

static void
ember_heap_view_init(EmberHeapView *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
