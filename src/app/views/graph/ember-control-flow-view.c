#include "ember-control-flow-view.h"

#include "ember-code-files.h"
#include "ember-control-flow-subject.h"
#include "ember-tooltip-text.h"

#include <glib/gi18n.h>

#define MAX_MENU_CALLS 12

typedef struct {
  EmberSnapshotSet *snapshots;
  guint32 function;
  EmberObjdump *objdump;
  EmberSymbolOptions search;
  EmberSyntax syntax;
  gboolean with_code;
  EmberGraphLayoutOptions options;
} Request;

typedef struct {
  EmberGraphSubject *subject; /* NULL if no block ran */
  char *problem;              /* why the instructions have no text, or NULL */
} Result;

struct _EmberControlFlowView {
  EmberGraphView parent_instance;

  GtkLabel *name;
  GtkWidget *estimated;
  GtkWidget *bare;

  EmberObjdump *objdump; /* a new one for each profile */
};

G_DEFINE_FINAL_TYPE(EmberControlFlowView, ember_control_flow_view, EMBER_TYPE_GRAPH_VIEW)

static EmberSelection *
get_selection(gpointer view)
{
  return ember_document_get_selection(ember_view_get_document(view));
}

static const EmberGraphLayout *
get_layout(gpointer view)
{
  return ember_graph_canvas_get_layout(ember_graph_view_get_canvas(view));
}

/* NULL while the graph on show is not that of the selected function. */
static const EmberControlFlow *
get_flow(gpointer view)
{
  const EmberGraphLayout *layout = get_layout(view);

  if (layout == NULL ||
      layout->subject->function != ember_selection_get_function(get_selection(view)))
    return NULL;
  return ember_control_flow_subject_get_flow(layout->subject);
}

static void
free_request(gpointer data)
{
  Request *request = data;

  ember_snapshot_set_unref(request->snapshots);
  ember_objdump_unref(request->objdump);
  ember_symbol_options_clear(&request->search);
  g_free(request);
}

static void
free_result(gpointer data)
{
  Result *result = data;

  g_clear_pointer(&result->subject, ember_graph_subject_unref);
  g_free(result->problem);
  g_free(result);
}

static gpointer
find_blocks(gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;
  const EmberSnapshot *snapshot = request->snapshots->snapshot;
  g_autoptr(EmberFileFinder) finder = ember_code_finder_new(snapshot->query, &request->search);
  g_autoptr(EmberAnnotation) annotation =
      ember_annotation_new(snapshot, request->function, EMBER_DETAIL_INSTRUCTION);
  g_autoptr(EmberDisassembly) disassembly = NULL;
  g_autoptr(EmberControlFlow) flow = NULL;
  g_autoptr(GError) problem = NULL;
  Result *result = g_new0(Result, 1);

  if (!ember_annotation_has_detail(annotation))
    return result;
  disassembly = ember_disassembly_new_or_bare(annotation, finder, request->objdump, request->syntax,
                                              cancellable, &problem);
  if (problem != NULL)
    result->problem = g_strdup(problem->message);
  flow = ember_control_flow_new(disassembly);
  if (flow->n_blocks > 0)
    result->subject = ember_control_flow_subject_new(flow, request->snapshots->comparison,
                                                     request->with_code, request->options);
  return result;
}

static void
on_found(gpointer view, gpointer data, const GError *error)
{
  EmberControlFlowView *self = view;
  EmberDocument *document = ember_view_get_document(view);
  Result *result = data;

  if (result->subject == NULL) {
    ember_graph_view_show(view, NULL, FALSE);
    ember_view_show_empty(view, "edit-find-symbolic", _("No Blocks Here"),
                          _("The profile has no instructions of the selected function, with these "
                            "parts and filters."),
                          NULL);
  } else {
    const EmberControlFlow *flow = ember_control_flow_subject_get_flow(result->subject);
    const guint32 function = result->subject->function;

    gtk_label_set_label(self->name, ember_document_get_function_name(document, function));
    ember_set_tooltip(self->name, ember_document_get_profile(document)->functions[function].name);
    gtk_widget_set_visible(self->estimated, flow->disassembly->annotation->estimated);
    gtk_widget_set_visible(self->bare, result->problem != NULL);
    ember_set_tooltip(self->bare, result->problem);
    ember_graph_view_show(view, g_steal_pointer(&result->subject), flow->is_cut);
  }
  free_result(result);
}

static void
ember_control_flow_view_load(EmberGraphView *view, guint32 function)
{
  static const EmberJobType job = { find_blocks, on_found, free_request, free_result };
  EmberDocument *document = ember_view_get_document(EMBER_VIEW(view));
  GSettings *options = ember_graph_view_get_options(view);
  Request *request = g_new(Request, 1);

  *request = (Request){
    .snapshots = ember_snapshot_set_ref(ember_document_get_snapshots(document)),
    .function = function,
    .objdump = ember_objdump_ref(EMBER_CONTROL_FLOW_VIEW(view)->objdump),
    .search = ember_symbol_options_copy(&ember_document_get_analysis(document)->symbols),
    .syntax =
        g_settings_get_boolean(options, "intel-syntax") ? EMBER_SYNTAX_INTEL : EMBER_SYNTAX_ATT,
    .with_code = g_settings_get_boolean(options, "flow-instructions"),
    .options.percent = ember_display_options_get_percent(ember_document_get_display(document)),
  };
  ember_view_run(EMBER_VIEW(view), &job, request);
}

/* The block that holds the selection's position, or EMBER_NONE. */
static guint32
find_pointed_block(gpointer view)
{
  const EmberPosition *position = ember_selection_get_position(get_selection(view));

  return position != NULL && get_flow(view) != NULL
             ? ember_control_flow_find(get_flow(view), position)
             : EMBER_NONE;
}

static void
on_pointed(EmberGraphView *view)
{
  const guint32 block = find_pointed_block(view);

  if (block != EMBER_NONE && gtk_widget_get_mapped(GTK_WIDGET(view)) &&
      gtk_widget_get_focus_child(GTK_WIDGET(view)) == NULL)
    ember_graph_canvas_reveal(ember_graph_view_get_canvas(view), block);
}

static void
ember_control_flow_view_refresh(EmberView *view, EmberChanges changes)
{
  EmberControlFlowView *self = EMBER_CONTROL_FLOW_VIEW(view);

  if (self->objdump == NULL)
    g_signal_connect_object(get_selection(view), "pointed", G_CALLBACK(on_pointed), self,
                            G_CONNECT_SWAPPED);
  if (changes & EMBER_CHANGED_PROFILE) {
    g_clear_pointer(&self->objdump, ember_objdump_unref);
    self->objdump = ember_objdump_new();
  }
  EMBER_VIEW_CLASS(ember_control_flow_view_parent_class)->refresh(view, changes);
}

static void
point_at(gpointer view, guint32 block)
{
  ember_selection_set_position(get_selection(view),
                               &get_flow(view)->blocks[block].instructions->entry.position);
}

static void
ember_control_flow_view_activate_node(EmberGraphView *view, guint32 block)
{
  const gboolean is_again = find_pointed_block(view) == block;

  if (get_flow(view) == NULL)
    return;
  point_at(view, block);
  if (is_again)
    gtk_widget_activate_action(GTK_WIDGET(view), "win.page", "s", "machine-code");
}

static void
append_calls(GMenu *menu, EmberDocument *document, const EmberBlock *block)
{
  g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);

  for (guint32 i = 0; i < block->n_instructions; i++) {
    const EmberAnnotationEntry *entry = &block->instructions[i].entry;

    for (guint32 call = 0; call < entry->n_calls; call++) {
      const guint32 callee = entry->calls[call].callee;

      if (g_hash_table_size(listed) < MAX_MENU_CALLS &&
          g_hash_table_add(listed, GUINT_TO_POINTER(callee))) {
        g_autofree char *name =
            ember_menu_label(ember_document_get_function_name(document, callee));
        g_autofree char *label = g_strdup_printf(_("Go to %s"), name);

        ember_menu_append(menu, label, "flow.follow", g_variant_new_uint32(callee));
      }
    }
  }
}

static void
ember_control_flow_view_pop_up_menu(EmberGraphView *view, guint32 block, double x, double y)
{
  g_autoptr(GMenu) whole = g_menu_new();
  GMenu *menu = ember_menu_append_section(whole, NULL);

  if (get_flow(view) == NULL)
    return;
  point_at(view, block);
  g_menu_append(menu, _("Show _Source"), "win.page::source");
  g_menu_append(menu, _("Show _Machine Code"), "win.page::machine-code");
  append_calls(ember_menu_append_section(whole, NULL), ember_view_get_document(EMBER_VIEW(view)),
               &get_flow(view)->blocks[block]);
  ember_view_popup(EMBER_VIEW(view), GTK_WIDGET(ember_graph_view_get_canvas(view)), x, y,
                   gtk_popover_menu_new_from_model(G_MENU_MODEL(whole)));
}

static void
follow(GtkWidget *view, const char *action, GVariant *function)
{
  ember_selection_set_function(get_selection(view), g_variant_get_uint32(function));
}

/* The marked block's figures, and all of its instructions. */
static char *
ember_control_flow_view_copy(EmberView *view)
{
  const guint32 id =
      ember_graph_canvas_get_marked(ember_graph_view_get_canvas(EMBER_GRAPH_VIEW(view)));

  if (get_flow(view) == NULL)
    return NULL;

  const EmberBlock *block = &get_flow(view)->blocks[id];
  g_autofree char *figures = get_layout(view)->subject->kind->explain_box(get_layout(view), id);
  GString *text = g_string_new(figures);

  for (guint32 i = 0; i < block->n_instructions; i++)
    g_string_append_printf(text, "\n%" G_GINT64_MODIFIER "x\t%s",
                           block->instructions[i].entry.position.address,
                           block->instructions[i].text);
  return g_string_free(text, FALSE);
}

static void
ember_control_flow_view_finalize(GObject *object)
{
  g_clear_pointer(&EMBER_CONTROL_FLOW_VIEW(object)->objdump, ember_objdump_unref);
  G_OBJECT_CLASS(ember_control_flow_view_parent_class)->finalize(object);
}

static void
ember_control_flow_view_class_init(EmberControlFlowViewClass *klass)
{
  EmberGraphViewClass *graph_class = EMBER_GRAPH_VIEW_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_control_flow_view_finalize;
  EMBER_VIEW_CLASS(klass)->refresh = ember_control_flow_view_refresh;
  EMBER_VIEW_CLASS(klass)->copy = ember_control_flow_view_copy;
  graph_class->load = ember_control_flow_view_load;
  graph_class->activate_node = ember_control_flow_view_activate_node;
  graph_class->pop_up_menu = ember_control_flow_view_pop_up_menu;
  graph_class->invitation = N_("Select a function to see its basic blocks.");
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "flow.follow", "u", follow);
}

static void
ember_control_flow_view_init(EmberControlFlowView *self)
{
  static const char *const keys[] = { "flow-instructions", "intel-syntax", "graph-overview", NULL };
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource(EMBER_RESOURCE("ember-control-flow-controls.ui"));

  self->name = GTK_LABEL(gtk_builder_get_object(builder, "name"));
  self->estimated = GTK_WIDGET(gtk_builder_get_object(builder, "estimated"));
  self->bare = GTK_WIDGET(gtk_builder_get_object(builder, "bare"));
  ember_graph_view_set_up(EMBER_GRAPH_VIEW(self), _("Control Flow"),
                          GTK_WIDGET(gtk_builder_get_object(builder, "controls")),
                          G_MENU_MODEL(gtk_builder_get_object(builder, "menu")), keys);
}
