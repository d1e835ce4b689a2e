/* What happens to a view while its job is under way. A job's result arrives through the main loop,
 * so until that runs again the job counts as running, however quick it was. */
#include "ember-call-graph-view.h"
#include "ember-call-tree-columns.h"
#include "ember-call-tree-view.h"
#include "ember-document-runs.h"
#include "ember-flame-harness.h"
#include "ember-graph-canvas.h"
#include "ember-machine-code-view.h"
#include "ember-pages.h"
#include "ember-source-view.h"
#include "ember-test.h"
#include "ember-timeline-chart.h"
#include "ember-timeline-page.h"
#include "ember-timeline-view.h"
#include "ember-tool-harness.h"
#include "ember-trend-view.h"

static const char graph[] = "positions: instr line\nevents: Ir\nob=app\nfl=main.c\n"
                            "fn=main\n0x10 1 10\ncfn=parse\ncalls=1 0x20 2\n0x11 1 30\n"
                            "cfn=draw\ncalls=1 0x30 3\n0x12 1 60\n"
                            "fn=parse\n0x20 2 30\nfn=draw\n0x30 3 60\n";
/* The same program later, where the ids stand for other functions. */
static const char smaller_graph[] = "positions: instr line\nevents: Ir\nob=app\nfl=main.c\n"
                                    "fn=draw\n0x30 3 7\nfn=other\n0x40 4 1\n";

#define SPAN(name, start, length)                                                                  \
  "{\"ph\":\"X\",\"name\":\"" name "\",\"ts\":" #start ",\"dur\":" #length "}"
static const char trace[] =
    "[" SPAN("main", 0, 100) "," SPAN("parse", 10, 30) "," SPAN("draw", 40, 60) "]";
static const char smaller_trace[] = "[" SPAN("draw", 0, 7) "," SPAN("other", 7, 1) "]";

typedef struct {
  GtkWindow *window;
  EmberView *view;
  EmberDocument *document;
} Scene;

static const char *gate; /* the file that holds a tool back */

static Scene
open_painter(GType type)
{
  const char *text = type == EMBER_TYPE_TIMELINE_VIEW ? trace : graph;
  Scene self = { .view = g_object_new(type, NULL) };

  self.window = ember_harness_host(GTK_WIDGET(self.view), ember_harness_write("profile", text));
  self.document = ember_harness_get_document(self.window);
  if (type == EMBER_TYPE_TREND_VIEW) {
    ember_document_add_runs(self.document,
                            (const char *[]){ ember_harness_write("base", text), NULL },
                            EMBER_SIDE_BASE);
    ember_harness_wait();
  }
  ember_harness_select(self.window, "draw");
  return self;
}

/* Unlike ember_harness_select(), it does not wait. */
static void
select_function(const Scene *self, const char *name)
{
  ember_selection_set_function(
      ember_document_get_selection(self->document),
      ember_test_find_function(ember_document_get_profile(self->document), name));
}

static const char *
get_selected(const Scene *self)
{
  return ember_document_get_function_name(
      self->document, ember_selection_get_function(ember_document_get_selection(self->document)));
}

static void
add_filter(const Scene *self, EmberFilterKind kind, const char *name)
{
  g_autoptr(EmberFilter) filter = ember_filter_new_exact(kind, EMBER_FIELD_NAME, name);

  ember_document_add_filter(self->document, filter);
}

/* Returns once the document has the new profile, and the view has begun on it. */
static void
begin_reload(const Scene *self, const char *text)
{
  const EmberProfile *before = ember_document_get_profile(self->document);

  ember_harness_write("profile", text);
  ember_harness_write("base", text);
  ember_document_reload(self->document);
  EMBER_HARNESS_WAIT_FOR(ember_document_get_profile(self->document) != before);
  EMBER_HARNESS_WAIT_FOR(ember_view_is_running(self->view));
}

/* Makes @variable stand for @tool, whose next run alone hangs until release_tool(). */
static void
hold_tool(const char *variable, const char *tool)
{
  g_autofree char *commands = NULL;

  gate = ember_harness_write("gate", "shut");
  commands = g_strdup_printf("gate='%s'\n"
                             "if grep -q shut \"$gate\"; then\n"
                             "  echo reached >\"$gate\"\n"
                             "  while grep -q reached \"$gate\"; do sleep 0.02; done\n"
                             "fi\n"
                             "exec %s \"$@\"",
                             gate, tool);
  ember_harness_fake_tool(variable, commands);
}

static gboolean
is_tool_held(void)
{
  g_autofree char *text = NULL;

  return g_file_get_contents(gate, &text, NULL, NULL) && g_str_has_prefix(text, "reached");
}

static void
release_tool(const char *variable)
{
  ember_harness_write("gate", "open");
  ember_harness_wait();
  g_unsetenv(variable);
}

static void
assert_closes(const Scene *self)
{
  gpointer view = self->view;

  g_object_add_weak_pointer(view, &view);
  ember_harness_close(self->window);
  g_assert_null(view);
}

static void
test_closed_while_working(gconstpointer data)
{
  const GType type = ((const EmberPageInfo *) data)->get_type();
  /* The Timeline page leaves the work to a view inside it. */
  const Scene painter =
      open_painter(type == EMBER_TYPE_TIMELINE_PAGE ? EMBER_TYPE_TIMELINE_VIEW : type);

  add_filter(&painter, EMBER_FILTER_HIDE, "parse");
  EMBER_HARNESS_WAIT_FOR(ember_view_is_running(painter.view));
  assert_closes(&painter);
}

static void
test_closed_while_saving_dot(void)
{
  const Scene painter = open_painter(EMBER_TYPE_CALL_GRAPH_VIEW);

  ember_graph_view_save_dot(EMBER_GRAPH_VIEW(painter.view), ember_harness_write("out.gv", ""));
  assert_closes(&painter);
}

static void
test_closed_while_finding(void)
{
  const Scene painter = open_painter(EMBER_TYPE_TIMELINE_VIEW);

  gtk_widget_activate_action(GTK_WIDGET(painter.view), "timeline.find", "s", "next");
  assert_closes(&painter);
}

/* A new size leaves each of these something to do once the main loop is idle. */
static void
test_closed_after_layout(void)
{
  const GType types[] = { EMBER_TYPE_FLAME_VIEW, EMBER_TYPE_CALL_TREE_VIEW,
                          EMBER_TYPE_SOURCE_VIEW };

  for (guint i = 0; i < G_N_ELEMENTS(types); i++) {
    const Scene painter = open_painter(types[i]);

    gtk_widget_measure(GTK_WIDGET(painter.view), GTK_ORIENTATION_VERTICAL, 800, NULL, NULL, NULL,
                       NULL);
    gtk_widget_allocate(GTK_WIDGET(painter.view), 800, 400, -1, NULL);
    assert_closes(&painter);
  }
}

static void
test_flame_during_reload(void)
{
  const Scene painter = open_painter(EMBER_TYPE_FLAME_VIEW);
  EmberFlameCanvas *canvas = ember_flame_harness_get_canvas(painter.window);

  begin_reload(&painter, smaller_graph);
  g_signal_emit_by_name(canvas, "frame-chosen",
                        ember_flame_harness_find_box(canvas, "main;parse")->node);
  ember_harness_wait();
  g_assert_cmpstr(get_selected(&painter), ==, "draw");
  ember_assert_share(canvas, "draw", 7.0 / 8);
  assert_closes(&painter);
}

static void
test_flame_follows_selection(void)
{
  const Scene painter = open_painter(EMBER_TYPE_FLAME_VIEW);

  ember_harness_activate(painter.view, "flame.direction::around");
  select_function(&painter, "main");
  EMBER_HARNESS_WAIT_FOR(ember_view_is_running(painter.view));
  ember_harness_select(painter.window, "parse");
  ember_assert_share(ember_flame_harness_get_canvas(painter.window), "parse", 1);
  assert_closes(&painter);
}

static void
test_tree_during_reload(void)
{
  const Scene painter = open_painter(EMBER_TYPE_CALL_TREE_VIEW);
  EmberTable *table = ember_harness_find(painter.view, EMBER_TYPE_TABLE, NULL);

  begin_reload(&painter, smaller_graph);
  g_assert_cmpuint(ember_table_get_length(table), ==, 0);
  select_function(&painter, "other");
  ember_harness_wait();
  ember_assert_cell(table, ember_table_get_selected(table), EMBER_TREE_COLUMN_FUNCTION, "other");
  assert_closes(&painter);
}

static const EmberGraphLayout *
get_graph(const Scene *self)
{
  return ember_graph_canvas_get_layout(
      ember_harness_find(self->view, EMBER_TYPE_GRAPH_CANVAS, NULL));
}

static void
test_graph_during_reload(void)
{
  const Scene painter = open_painter(EMBER_TYPE_CALL_GRAPH_VIEW);

  begin_reload(&painter, smaller_graph);
  g_assert_null(get_graph(&painter));
  ember_harness_wait();
  g_assert_cmpuint(get_graph(&painter)->subject->n_boxes, ==, 1);
  assert_closes(&painter);
}

static void
test_graph_follows_selection(void)
{
  const Scene painter = open_painter(EMBER_TYPE_CALL_GRAPH_VIEW);

  hold_tool("GRAPHVIZ_DOT", "dot");
  select_function(&painter, "main");
  EMBER_HARNESS_WAIT_FOR(is_tool_held());
  select_function(&painter, "parse");
  EMBER_HARNESS_WAIT_FOR(g_str_equal(get_graph(&painter)->boxes[0].name, "parse"));
  release_tool("GRAPHVIZ_DOT");
  g_assert_cmpstr(get_graph(&painter)->boxes[0].name, ==, "parse");

  hold_tool("GRAPHVIZ_DOT", "dot");
  select_function(&painter, "main");
  EMBER_HARNESS_WAIT_FOR(is_tool_held());
  ember_selection_set_function(ember_document_get_selection(painter.document), EMBER_NONE);
  release_tool("GRAPHVIZ_DOT");
  g_assert_null(get_graph(&painter));
  g_assert_cmpstr(ember_view_get_empty_title(painter.view), ==, "No Function Selected");
  assert_closes(&painter);
}

static const EmberListing *
get_listing(const Scene *self)
{
  return ember_listing_view_get_listing(
      ember_code_view_get_listing_view(EMBER_CODE_VIEW(self->view)));
}

static void
test_source_during_reload(void)
{
  const Scene painter = open_painter(EMBER_TYPE_SOURCE_VIEW);

  begin_reload(&painter, smaller_graph);
  g_assert_null(get_listing(&painter));
  ember_selection_set_function(ember_document_get_selection(painter.document), EMBER_NONE);
  ember_harness_wait();
  g_assert_cmpstr(ember_view_get_empty_title(painter.view), ==, "No Function Selected");
  assert_closes(&painter);
}

static void
test_machine_code_follows_selection(void)
{
  Scene painter;

  ember_harness_fake_tool("OBJDUMP", "exit 1");
  painter = open_painter(EMBER_TYPE_MACHINE_CODE_VIEW);
  g_assert_true(ember_harness_shows_text(painter.view, "failed"));

  /* What went wrong for one function is not said of the next. */
  hold_tool("OBJDUMP", "false");
  select_function(&painter, "parse");
  EMBER_HARNESS_WAIT_FOR(is_tool_held() && ember_harness_shows_text(painter.view, "parse"));
  g_assert_false(ember_harness_shows_text(painter.view, "failed"));

  select_function(&painter, "main");
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(painter.view, "failed"));
  release_tool("OBJDUMP");
  g_assert_cmphex(ember_listing_get_row(get_listing(&painter), 0)->position.address, ==, 0x10);
  assert_closes(&painter);
}

static EmberTimelineChart *
get_chart(const Scene *self)
{
  return ember_harness_find(self->view, EMBER_TYPE_TIMELINE_CHART, NULL);
}

static void
test_timeline_during_reload(void)
{
  const Scene painter = open_painter(EMBER_TYPE_TIMELINE_VIEW);
  EmberSlice parse;

  g_assert_true(ember_slice_find(
      ember_timeline_chart_get_timeline(get_chart(&painter)),
      ember_test_find_function(ember_document_get_profile(painter.document), "parse"),
      EMBER_FIND_LONGEST, NULL, &parse));
  begin_reload(&painter, smaller_trace);
  ember_timeline_chart_pick(get_chart(&painter), &parse, FALSE);
  ember_harness_wait();
  g_assert_cmpstr(get_selected(&painter), ==, "draw");
  g_assert_cmpint(ember_timeline_chart_get_timeline(get_chart(&painter))->end, ==, 8000);
  assert_closes(&painter);
}

static void
test_timeline_finds_too_late(void)
{
  const Scene painter = open_painter(EMBER_TYPE_TIMELINE_VIEW);

  gtk_widget_activate_action(GTK_WIDGET(painter.view), "timeline.find", "s", "next");
  ember_harness_select(painter.window, "parse");
  g_assert_cmpstr(get_selected(&painter), ==, "parse");
  g_assert_null(ember_timeline_chart_get_cursor(get_chart(&painter)));
  assert_closes(&painter);
}

/* Any search that ends first is picked, and then forgotten with its timeline. */
static void
test_timeline_rebuilt_while_finding(void)
{
  const Scene painter = open_painter(EMBER_TYPE_TIMELINE_VIEW);

  add_filter(&painter, EMBER_FILTER_HIDE, "main");
  EMBER_HARNESS_WAIT_FOR(ember_view_is_running(painter.view));
  while (ember_view_is_running(painter.view)) {
    gtk_widget_activate_action(GTK_WIDGET(painter.view), "timeline.find", "s", "next");
    g_main_context_iteration(NULL, FALSE);
  }
  ember_harness_wait();
  g_assert_null(ember_timeline_chart_get_cursor(get_chart(&painter)));
  assert_closes(&painter);
}

/* The timeline on show is right again before the one for the filter is ready. */
static void
test_timeline_filter_undone(void)
{
  const Scene painter = open_painter(EMBER_TYPE_TIMELINE_VIEW);
  g_autoptr(GString) text = g_string_new("[" SPAN("main", 0, 99999) "," SPAN("draw", 1, 1));

  for (int i = 1; i < 20000; i++)
    g_string_append_printf(text, ",{\"ph\":\"X\",\"name\":\"parse\",\"ts\":%d,\"dur\":1}", 2 * i);
  begin_reload(&painter, g_string_append_c(text, ']')->str);
  ember_harness_wait();

  gtk_widget_hide(GTK_WIDGET(painter.view));
  add_filter(&painter, EMBER_FILTER_HIDE, "main");
  ember_harness_wait();
  ember_document_undo(painter.document);
  g_main_context_iteration(NULL, FALSE);
  g_usleep(G_USEC_PER_SEC / 5);
  gtk_widget_show(GTK_WIDGET(painter.view));
  ember_harness_wait();
  g_assert_cmpuint(ember_timeline_chart_get_painter(get_chart(&painter)).layout->n_rows[0], ==, 2);
  assert_closes(&painter);
}

static void
test_runs_during_reload(void)
{
  const Scene painter = open_painter(EMBER_TYPE_TREND_VIEW);
  EmberTable *table = ember_harness_find(painter.view, EMBER_TYPE_TABLE, NULL);

  begin_reload(&painter, smaller_graph);
  for (guint row = 0; row < ember_table_get_length(table); row++) {
    g_signal_emit_by_name(table, "row-selected", row);
    g_assert_cmpstr(get_selected(&painter), ==, "draw");
  }
  ember_harness_wait();
  g_assert_cmpuint(ember_table_get_length(table), ==, 2);
  assert_closes(&painter);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  ember_harness_write("app", "a binary");
  for (const EmberPageInfo *page = ember_view_pages; page->name != NULL; page++) {
    g_autofree char *path = g_strconcat("/view-jobs/closed-while-working/", page->name, NULL);

    g_test_add_data_func(path, page, test_closed_while_working);
  }
  g_test_add_func("/view-jobs/closed-while-saving-dot", test_closed_while_saving_dot);
  g_test_add_func("/view-jobs/closed-while-finding", test_closed_while_finding);
  g_test_add_func("/view-jobs/closed-after-layout", test_closed_after_layout);
  g_test_add_func("/view-jobs/flame-during-reload", test_flame_during_reload);
  g_test_add_func("/view-jobs/flame-follows-selection", test_flame_follows_selection);
  g_test_add_func("/view-jobs/tree-during-reload", test_tree_during_reload);
  g_test_add_func("/view-jobs/graph-during-reload", test_graph_during_reload);
  g_test_add_func("/view-jobs/graph-follows-selection", test_graph_follows_selection);
  g_test_add_func("/view-jobs/source-during-reload", test_source_during_reload);
  g_test_add_func("/view-jobs/machine-code-follows-selection", test_machine_code_follows_selection);
  g_test_add_func("/view-jobs/timeline-during-reload", test_timeline_during_reload);
  g_test_add_func("/view-jobs/timeline-finds-too-late", test_timeline_finds_too_late);
  g_test_add_func("/view-jobs/timeline-rebuilt-while-finding", test_timeline_rebuilt_while_finding);
  g_test_add_func("/view-jobs/timeline-filter-undone", test_timeline_filter_undone);
  g_test_add_func("/view-jobs/runs-during-reload", test_runs_during_reload);
  return ember_harness_run();
}
