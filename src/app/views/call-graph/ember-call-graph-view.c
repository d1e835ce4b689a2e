#include "ember-call-graph-view.h"

#include "ember-chooser.h"
#include "ember-graph-canvas.h"
#include "ember-notice.h"
#include "ember-save.h"
#include "ember-settings.h"

#include <glib/gi18n.h>

#define ZOOM_STEP 1.25

/* The input of each step: choosing the nodes, laying them out, and saving them. */
typedef struct {
  EmberSnapshotSet *snapshots;
  guint32 function;
  EmberCallGraphOptions options;
  EmberCallGraph *graph;
  GStrv names;
  EmberGraphLayoutOptions layout_options;
  char *path;
} Request;

struct _EmberCallGraphView {
  EmberView parent_instance;

  GtkLabel *callers_label;
  GtkLabel *callees_label;
  GtkLabel *minimum_label;
  GtkWidget *cut_label;
  GtkWidget *candidate_label;
  GtkSpinner *spinner;
  GtkStack *stack;
  EmberGraphCanvas *canvas;
  EmberNotice *failure;

  GSettings *options;
  EmberCallGraph *graph;
  GCancellable *saving;
};

G_DEFINE_FINAL_TYPE(EmberCallGraphView, ember_call_graph_view, EMBER_TYPE_VIEW)

static const char *const zoom_actions[] = { "graph.zoom-in", "graph.zoom-out",
                                            "graph.zoom-to-fit" };
static const char *const option_keys[] = {
  "graph-caller-depth", "graph-callee-depth", "graph-min-percent",
  "graph-sideways",     "graph-overview",     NULL,
};

static void
free_request(gpointer data)
{
  Request *request = data;

  g_clear_pointer(&request->snapshots, ember_snapshot_set_unref);
  g_clear_pointer(&request->graph, ember_call_graph_unref);
  g_strfreev(request->names);
  g_free(request->path);
  g_free(request);
}

/* The graph with the names and costs that the user wants to read. */
static Request *
describe_graph(EmberCallGraphView *self)
{
  EmberDocument *document = ember_view_get_document(EMBER_VIEW(self));
  Request *request = g_new0(Request, 1);

  request->graph = ember_call_graph_ref(self->graph);
  request->layout_options.sideways = g_settings_get_boolean(self->options, "graph-sideways");
  request->layout_options.percent =
      ember_display_options_get_percent(ember_document_get_display(document));
  request->names = g_new0(char *, self->graph->n_nodes + 1);
  for (guint32 node = 0; node < self->graph->n_nodes; node++)
    request->names[node] =
        g_strdup(ember_document_get_function_name(document, self->graph->nodes[node].function));
  return request;
}

static gpointer
lay_out(gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;

  return ember_graph_layout_new(request->graph, (const char *const *) request->names,
                                request->layout_options, cancellable, error);
}

static void
set_layout(EmberCallGraphView *self, const EmberGraphLayout *layout)
{
  ember_graph_canvas_set_layout(self->canvas, layout);
  for (guint i = 0; i < G_N_ELEMENTS(zoom_actions); i++)
    gtk_widget_action_set_enabled(GTK_WIDGET(self), zoom_actions[i], layout != NULL);
}

static void
on_laid_out(gpointer owner, gpointer result, const GError *error)
{
  EmberCallGraphView *self = owner;
  g_autoptr(EmberGraphLayout) layout = result;

  gtk_spinner_stop(self->spinner);
  set_layout(self, layout);
  /* The toolbar stays, as a smaller graph may be the cure. */
  if (error != NULL)
    ember_notice_set(self->failure, "dialog-warning-symbolic", _("The Graph Cannot Be Laid Out"),
                     error->message, NULL);
  gtk_stack_set_visible_child(self->stack,
                              error != NULL ? GTK_WIDGET(self->failure) : GTK_WIDGET(self->canvas));
}

static gpointer
choose_nodes(gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;

  return ember_call_graph_new(request->snapshots->snapshot, request->function, &request->options);
}

static void
set_graph(EmberCallGraphView *self, EmberCallGraph *graph)
{
  g_clear_pointer(&self->graph, ember_call_graph_unref);
  self->graph = graph;
  gtk_widget_set_visible(self->cut_label, graph != NULL && graph->is_cut);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "graph.save-dot", graph != NULL);
}

static void
on_chosen(gpointer owner, gpointer result, const GError *error)
{
  static const EmberJobType job = { lay_out, on_laid_out, free_request,
                                    (GDestroyNotify) ember_graph_layout_unref };

  set_graph(owner, result);
  ember_view_run(owner, &job, describe_graph(owner));
}

static void
show_depth(GtkLabel *label, guint depth)
{
  g_autofree char *number = g_strdup_printf("%u", depth);

  gtk_label_set_label(label, depth == G_MAXUINT ? C_("depth", "All") : number);
}

static EmberCallGraphOptions
read_options(EmberCallGraphView *self)
{
  const double percent = g_settings_get_double(self->options, "graph-min-percent");
  /* Translators: a percentage. */
  g_autofree char *minimum = g_strdup_printf(_("%g%%"), percent);
  const EmberCallGraphOptions options = {
    g_settings_get_uint(self->options, "graph-caller-depth"),
    g_settings_get_uint(self->options, "graph-callee-depth"),
    percent / 100,
  };

  show_depth(self->callers_label, options.caller_depth);
  show_depth(self->callees_label, options.callee_depth);
  gtk_label_set_label(self->minimum_label, minimum);
  return options;
}

static void
ember_call_graph_view_refresh(EmberView *view, EmberChanges changes)
{
  static const EmberJobType job = { choose_nodes, on_chosen, free_request,
                                    (GDestroyNotify) ember_call_graph_unref };
  EmberCallGraphView *self = EMBER_CALL_GRAPH_VIEW(view);
  EmberDocument *document = ember_view_get_document(view);
  const guint32 function = ember_selection_get_function(ember_document_get_selection(document));
  const EmberComparison *comparison = ember_document_get_snapshots(document)->comparison;
  Request *request;

  if (changes & EMBER_CHANGED_PROFILE || function == EMBER_NONE) {
    set_graph(self, NULL);
    set_layout(self, NULL);
  }
  ember_graph_canvas_set_style(
      self->canvas, ember_display_options_get_color_by(ember_document_get_display(document)),
      ember_search_get_matches(ember_document_get_search(document)));
  if (!(changes & (EMBER_CHANGED_SNAPSHOT | EMBER_CHANGED_SELECTION | EMBER_CHANGED_DISPLAY)))
    return;
  if (function == EMBER_NONE) {
    ember_view_cancel(view);
    ember_view_show_empty(view, "edit-find-symbolic", _("No Function Selected"),
                          _("Select a function to see its callers and callees."), NULL);
    return;
  }

  request = g_new0(Request, 1);
  request->snapshots = ember_snapshot_set_ref(ember_document_get_snapshots(document));
  request->function = function;
  request->options = read_options(self);
  request->options.comparison = comparison;
  gtk_widget_set_visible(self->candidate_label, comparison != NULL);
  ember_view_show_content(view);
  gtk_spinner_start(self->spinner);
  ember_view_run(view, &job, request);
}

static char *
ember_call_graph_view_copy(EmberView *view)
{
  EmberGraphCanvas *canvas = EMBER_CALL_GRAPH_VIEW(view)->canvas;
  const EmberGraphLayout *layout = ember_graph_canvas_get_layout(canvas);

  if (layout == NULL)
    return NULL;
  return g_strdup(
      layout->graph->snapshot->profile->functions[ember_graph_canvas_get_marked_function(canvas)]
          .name);
}

static EmberPicture *
ember_call_graph_view_get_picture(EmberView *view)
{
  const EmberGraphLayout *layout =
      ember_graph_canvas_get_layout(EMBER_CALL_GRAPH_VIEW(view)->canvas);
  const EmberPalette palette = { ember_display_options_get_color_by(
      ember_document_get_display(ember_view_get_document(view))) };

  return layout != NULL ? ember_graph_picture_new(layout, &palette) : NULL;
}

static gpointer
write_dot(gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;
  g_autoptr(GBytes) bytes = ember_call_graph_write_dot(
      request->graph, (const char *const *) request->names, request->layout_options);

  return ember_save_bytes(request->path, bytes, cancellable, error)
             ? g_filename_display_basename(request->path)
             : NULL;
}

static void
on_saved(gpointer owner, gpointer result, const GError *error)
{
  g_autofree char *name = result;

  if (error != NULL)
    ember_show_toast(owner, "%s", error->message);
  else
    ember_show_toast(owner, _("Saved “%s”"), name);
}

void
ember_call_graph_view_save_dot(EmberCallGraphView *self, const char *path)
{
  g_return_if_fail(EMBER_IS_CALL_GRAPH_VIEW(self));

  static const EmberJobType job = { write_dot, on_saved, free_request, g_free };
  Request *request = describe_graph(self);

  request->path = g_strdup(path);
  ember_job_start(&self->saving, &job, self, request);
}

static void
on_file_chosen(GtkWidget *widget, const char *path, const GError *error)
{
  EmberCallGraphView *self = EMBER_CALL_GRAPH_VIEW(widget);

  if (path == NULL)
    on_saved(self, NULL, error);
  else if (self->graph != NULL)
    ember_call_graph_view_save_dot(self, path);
}

static void
choose_file(GtkWidget *widget, const char *action, GVariant *parameter)
{
  ember_choose_to_save(widget, _("Save as DOT"),
                       ember_document_get_title(ember_view_get_document(EMBER_VIEW(widget))), ".gv",
                       on_file_chosen);
}

static void
zoom(GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberGraphCanvas *canvas = EMBER_CALL_GRAPH_VIEW(widget)->canvas;

  if (g_str_equal(action, "graph.zoom-to-fit"))
    ember_graph_canvas_zoom_to_fit(canvas);
  else
    ember_graph_canvas_zoom_by(canvas,
                               g_str_equal(action, "graph.zoom-in") ? ZOOM_STEP : 1 / ZOOM_STEP);
}

static void
on_node_activated(EmberView *view, guint function)
{
  ember_selection_set_function(ember_document_get_selection(ember_view_get_document(view)),
                               function);
}

static void
on_node_menu(EmberView *view, guint function, double x, double y, GtkWidget *canvas)
{
  ember_view_popup_function_menu(view, canvas, x, y, function, NULL, NULL);
}

static void
on_option_changed(EmberView *view, const char *key)
{
  if (!g_str_equal(key, "graph-overview"))
    ember_view_invalidate(view, EMBER_CHANGED_DISPLAY);
}

static gboolean
ember_call_graph_view_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(GTK_WIDGET(EMBER_CALL_GRAPH_VIEW(widget)->canvas));
}

static void
ember_call_graph_view_dispose(GObject *object)
{
  EmberCallGraphView *self = EMBER_CALL_GRAPH_VIEW(object);

  ember_job_cancel(&self->saving);
  g_clear_object(&self->options);
  g_clear_pointer(&self->graph, ember_call_graph_unref);
  gtk_widget_dispose_template(GTK_WIDGET(object), EMBER_TYPE_CALL_GRAPH_VIEW);
  G_OBJECT_CLASS(ember_call_graph_view_parent_class)->dispose(object);
}

static void
ember_call_graph_view_class_init(EmberCallGraphViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  EmberViewClass *view_class = EMBER_VIEW_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_call_graph_view_dispose;
  widget_class->grab_focus = ember_call_graph_view_grab_focus;
  view_class->refresh = ember_call_graph_view_refresh;
  view_class->copy = ember_call_graph_view_copy;
  view_class->get_picture = ember_call_graph_view_get_picture;

  g_type_ensure(EMBER_TYPE_GRAPH_CANVAS);
  g_type_ensure(EMBER_TYPE_NOTICE);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              EMBER_RESOURCE("ember-call-graph-view.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberCallGraphView, callers_label);
  gtk_widget_class_bind_template_child(widget_class, EmberCallGraphView, callees_label);
  gtk_widget_class_bind_template_child(widget_class, EmberCallGraphView, minimum_label);
  gtk_widget_class_bind_template_child(widget_class, EmberCallGraphView, cut_label);
  gtk_widget_class_bind_template_child(widget_class, EmberCallGraphView, candidate_label);
  gtk_widget_class_bind_template_child(widget_class, EmberCallGraphView, spinner);
  gtk_widget_class_bind_template_child(widget_class, EmberCallGraphView, stack);
  gtk_widget_class_bind_template_child(widget_class, EmberCallGraphView, canvas);
  gtk_widget_class_bind_template_child(widget_class, EmberCallGraphView, failure);
  gtk_widget_class_bind_template_callback(widget_class, on_node_activated);
  gtk_widget_class_bind_template_callback(widget_class, on_node_menu);

  for (guint i = 0; i < G_N_ELEMENTS(zoom_actions); i++)
    gtk_widget_class_install_action(widget_class, zoom_actions[i], NULL, zoom);
  gtk_widget_class_install_action(widget_class, "graph.save-dot", NULL, choose_file);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_plus, 0, "graph.zoom-in", NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_equal, 0, "graph.zoom-in", NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_minus, 0, "graph.zoom-out", NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_0, 0, "graph.zoom-to-fit", NULL);
}

static void
ember_call_graph_view_init(EmberCallGraphView *self)
{
  g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();

  gtk_widget_init_template(GTK_WIDGET(self));
  self->options = ember_settings_new_for_view(option_keys);
  for (guint i = 0; option_keys[i] != NULL; i++)
    ember_settings_add_action(self->options, option_keys[i], G_ACTION_MAP(actions));
  gtk_widget_insert_action_group(GTK_WIDGET(self), "graph", G_ACTION_GROUP(actions));
  g_settings_bind(self->options, "graph-overview", self->canvas, "show-overview",
                  G_SETTINGS_BIND_GET);
  g_signal_connect_object(self->options, "changed", G_CALLBACK(on_option_changed), self,
                          G_CONNECT_SWAPPED);
  set_graph(self, NULL);
  set_layout(self, NULL);
}
