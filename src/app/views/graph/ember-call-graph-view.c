#include "ember-call-graph-view.h"

#include "ember-call-graph-subject.h"

#include <glib/gi18n.h>

typedef struct {
  EmberSnapshotSet *snapshots;
  guint32 function;
  EmberCallGraphOptions options;
} Request;

struct _EmberCallGraphView {
  EmberGraphView parent_instance;

  GtkLabel *callers_label;
  GtkLabel *callees_label;
  GtkLabel *minimum_label;
};

G_DEFINE_FINAL_TYPE(EmberCallGraphView, ember_call_graph_view, EMBER_TYPE_GRAPH_VIEW)

static void
free_request(gpointer data)
{
  Request *request = data;

  ember_snapshot_set_unref(request->snapshots);
  g_free(request);
}

static gpointer
choose_nodes(gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;

  return ember_call_graph_new(request->snapshots->snapshot, request->function, &request->options);
}

static void
on_chosen(gpointer view, gpointer result, const GError *error)
{
  EmberDocument *document = ember_view_get_document(view);
  g_autoptr(EmberCallGraph) graph = result;
  g_autofree const char **names = g_new0(const char *, graph->n_nodes + 1);
  const EmberGraphLayoutOptions options = {
    .sideways = g_settings_get_boolean(ember_graph_view_get_options(view), "graph-sideways"),
    .percent = ember_display_options_get_percent(ember_document_get_display(document)),
  };

  for (guint32 node = 0; node < graph->n_nodes; node++)
    names[node] = ember_document_get_function_name(document, graph->nodes[node].function);
  ember_graph_view_show(view, ember_call_graph_subject_new(graph, names, options), graph->is_cut);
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
  GSettings *settings = ember_graph_view_get_options(EMBER_GRAPH_VIEW(self));
  const double percent = g_settings_get_double(settings, "graph-min-percent");
  /* Translators: a percentage. */
  g_autofree char *minimum = g_strdup_printf(_("%g%%"), percent);
  const EmberCallGraphOptions options = {
    g_settings_get_uint(settings, "graph-caller-depth"),
    g_settings_get_uint(settings, "graph-callee-depth"),
    percent / 100,
  };

  show_depth(self->callers_label, options.caller_depth);
  show_depth(self->callees_label, options.callee_depth);
  gtk_label_set_label(self->minimum_label, minimum);
  return options;
}

static void
ember_call_graph_view_load(EmberGraphView *view, guint32 function)
{
  static const EmberJobType job = { choose_nodes, on_chosen, free_request,
                                    (GDestroyNotify) ember_call_graph_unref };
  const EmberSnapshotSet *snapshots =
      ember_document_get_snapshots(ember_view_get_document(EMBER_VIEW(view)));
  Request *request = g_new(Request, 1);

  *request = (Request){ ember_snapshot_set_ref(snapshots), function,
                        read_options(EMBER_CALL_GRAPH_VIEW(view)) };
  request->options.comparison = snapshots->comparison;
  ember_view_run(EMBER_VIEW(view), &job, request);
}

static guint32
get_function(EmberGraphView *view, guint32 node)
{
  const EmberGraphLayout *layout = ember_graph_canvas_get_layout(ember_graph_view_get_canvas(view));

  return ember_call_graph_subject_get_graph(layout->subject)->nodes[node].function;
}

static char *
ember_call_graph_view_copy(EmberView *view)
{
  EmberGraphCanvas *canvas = ember_graph_view_get_canvas(EMBER_GRAPH_VIEW(view));
  const EmberGraphLayout *layout = ember_graph_canvas_get_layout(canvas);

  return layout != NULL ? g_strdup(layout->boxes[ember_graph_canvas_get_marked(canvas)].full_name)
                        : NULL;
}

static void
ember_call_graph_view_activate_node(EmberGraphView *view, guint32 node)
{
  ember_selection_set_function(
      ember_document_get_selection(ember_view_get_document(EMBER_VIEW(view))),
      get_function(view, node));
}

static void
ember_call_graph_view_pop_up_menu(EmberGraphView *view, guint32 node, double x, double y)
{
  ember_view_popup_function_menu(EMBER_VIEW(view), GTK_WIDGET(ember_graph_view_get_canvas(view)), x,
                                 y, get_function(view, node), NULL, NULL);
}

static void
ember_call_graph_view_class_init(EmberCallGraphViewClass *klass)
{
  EmberGraphViewClass *graph_class = EMBER_GRAPH_VIEW_CLASS(klass);

  EMBER_VIEW_CLASS(klass)->copy = ember_call_graph_view_copy;
  graph_class->load = ember_call_graph_view_load;
  graph_class->activate_node = ember_call_graph_view_activate_node;
  graph_class->pop_up_menu = ember_call_graph_view_pop_up_menu;
  graph_class->invitation = N_("Select a function to see its callers and callees.");
}

static void
ember_call_graph_view_init(EmberCallGraphView *self)
{
  static const char *const keys[] = {
    "graph-caller-depth", "graph-callee-depth", "graph-min-percent",
    "graph-sideways",     "graph-overview",     NULL,
  };
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource(EMBER_RESOURCE("ember-call-graph-controls.ui"));

  self->callers_label = GTK_LABEL(gtk_builder_get_object(builder, "callers_label"));
  self->callees_label = GTK_LABEL(gtk_builder_get_object(builder, "callees_label"));
  self->minimum_label = GTK_LABEL(gtk_builder_get_object(builder, "minimum_label"));
  ember_graph_view_set_up(EMBER_GRAPH_VIEW(self), _("Call Graph"),
                          GTK_WIDGET(gtk_builder_get_object(builder, "controls")),
                          G_MENU_MODEL(gtk_builder_get_object(builder, "menu")), keys);
}
