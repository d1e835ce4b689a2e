#include "ember-call-graph-view.h"
#include "ember-document-runs.h"
#include "ember-graph-canvas.h"
#include "ember-test.h"
#include "ember-tool-harness.h"

static const char stacks[] = "start;main;parse;read 60\n"
                             "start;main;draw 38\n"
                             "start;main;log 2\n";

static GtkWindow *
open_view(void)
{
  GtkWindow *window = ember_harness_host(g_object_new(EMBER_TYPE_CALL_GRAPH_VIEW, NULL),
                                         ember_harness_write("stacks.folded", stacks));

  ember_harness_select(window, "main");
  return window;
}

static EmberGraphCanvas *
get_canvas(GtkWindow *window)
{
  return ember_harness_find(window, EMBER_TYPE_GRAPH_CANVAS, NULL);
}

static const EmberGraphLayout *
get_layout(GtkWindow *window)
{
  return ember_graph_canvas_get_layout(get_canvas(window));
}

#define assert_nodes(window, expected)                                                             \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *names_ = list_nodes(window);                                                  \
    g_assert_cmpstr(names_, ==, (expected));                                                       \
  }                                                                                                \
  G_STMT_END

static char *
list_nodes(GtkWindow *window)
{
  GString *names = g_string_new(NULL);

  for (guint32 node = 0; node < get_layout(window)->subject->n_boxes; node++)
    g_string_append_printf(names, "%s%s", node > 0 ? " " : "",
                           get_layout(window)->boxes[node].name);
  return g_string_free(names, FALSE);
}

static EmberGraphPoint
locate_centre(GtkWindow *window)
{
  return ember_graph_canvas_to_widget(get_canvas(window), get_layout(window)->boxes[0].centre);
}

static void
drag(GtkWindow *window, EmberGraphPoint from, double dx, double dy)
{
  GtkGestureDrag *gesture = ember_harness_get_controller(get_canvas(window), GTK_TYPE_GESTURE_DRAG);

  g_signal_emit_by_name(gesture, "drag-begin", from.x, from.y);
  g_signal_emit_by_name(gesture, "drag-update", dx, dy);
  g_signal_emit_by_name(gesture, "drag-end", dx, dy);
  ember_harness_wait();
}

static void
test_controls(void)
{
  GtkWindow *window = open_view();

  assert_nodes(window, "main parse read draw start");
  ember_harness_activate(get_canvas(window), "graph.graph-min-percent(1.0)");
  assert_nodes(window, "main parse read draw log start");
  ember_harness_activate(get_canvas(window), "graph.graph-callee-depth(uint32 1)");
  ember_harness_activate(get_canvas(window), "graph.graph-caller-depth(uint32 0)");
  assert_nodes(window, "main parse draw log");
  ember_harness_activate(get_canvas(window), "graph.graph-sideways");
  g_assert_cmpfloat(get_layout(window)->boxes[1].centre.x, >,
                    get_layout(window)->boxes[0].centre.x + 50);
  ember_harness_close(window);
}

static void
test_navigating(void)
{
  GtkWindow *window = open_view();

  drag(window,
       ember_graph_canvas_to_widget(get_canvas(window), get_layout(window)->boxes[1].centre), 1, 0);
  assert_nodes(window, "parse read main start");
  ember_harness_press_key(get_canvas(window), GDK_KEY_Down);
  ember_harness_press_key(get_canvas(window), GDK_KEY_Return);
  assert_nodes(window, "read parse main");
  ember_harness_close(window);
}

static double
measure_zoom(EmberGraphCanvas *canvas)
{
  return ember_graph_canvas_to_widget(canvas, (EmberGraphPoint){ 1, 0 }).x -
         ember_graph_canvas_to_widget(canvas, (EmberGraphPoint){ 0, 0 }).x;
}

static void
test_pan_and_zoom(void)
{
  GtkWindow *window = open_view();
  EmberGraphCanvas *canvas = get_canvas(window);
  const double zoom = measure_zoom(canvas);
  const EmberGraphPoint corner = { gtk_widget_get_width(GTK_WIDGET(canvas)) - 14,
                                   gtk_widget_get_height(GTK_WIDGET(canvas)) - 14 };
  EmberGraphPoint before;

  for (int i = 0; i < 4; i++)
    ember_harness_activate(canvas, "graph.zoom-in");
  g_assert_cmpfloat(measure_zoom(canvas), >, 2 * zoom);
  before = locate_centre(window);
  drag(window, before, 0, 30);
  g_assert_cmpfloat_with_epsilon(locate_centre(window).y, before.y + 30, 0.01);
  /* A click at the foot of the overview goes to the foot of the graph. */
  drag(window, corner, 0, 0);
  g_assert_cmpfloat(locate_centre(window).y, <, before.y - 50);
  assert_nodes(window, "main parse read draw start");

  ember_harness_activate(canvas, "graph.zoom-to-fit");
  g_assert_cmpfloat_with_epsilon(measure_zoom(canvas), zoom, 1e-6);
  ember_harness_close(window);
}

static void
assert_saves_dot(GtkWindow *window)
{
  const char *path = ember_harness_write("graph.gv", "");
  g_autofree char *text = NULL;

  ember_graph_view_save_dot(ember_harness_find(window, EMBER_TYPE_CALL_GRAPH_VIEW, NULL), path);
  ember_harness_wait();
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  ember_assert_contains(text, "label=\"parse\\n");
  ember_assert_contains(text, "n0 -> n1");
}

static void
test_export(void)
{
  GtkWindow *window = open_view();
  EmberView *view = ember_harness_find(window, EMBER_TYPE_CALL_GRAPH_VIEW, NULL);
  g_autoptr(EmberPicture) picture = EMBER_VIEW_GET_CLASS(view)->get_picture(view);
  g_autoptr(GBytes) svg =
      ember_picture_write_svg(picture, &(EmberPictureSetup){ "Calls" }, NULL, NULL);

  g_assert_nonnull(
      g_strstr_len(g_bytes_get_data(svg, NULL), (gssize) g_bytes_get_size(svg), ">parse</text>"));
  assert_saves_dot(window);
  ember_harness_close(window);
}

static void
test_full_disk(void)
{
  GtkWindow *window = ember_harness_open(ember_harness_write("stacks.folded", stacks));
  const char *path = ember_harness_write("kept.gv", "older");
  EmberGraphView *view = ember_harness_show_view(window, EMBER_TYPE_CALL_GRAPH_VIEW);

  ember_harness_set_disk_full(TRUE);
  ember_graph_view_save_dot(view, path);
  ember_harness_wait();
  ember_harness_set_disk_full(FALSE);
  g_assert_true(ember_harness_shows_text(window, path));
  ember_assert_file(path, "older");
  ember_harness_close(window);
}

static void
test_comparison(void)
{
  GtkWindow *window = open_view();
  const char *base =
      ember_harness_write("base.folded", "start;main;parse 40\nstart;main;draw 38\n");

  ember_document_add_runs(ember_harness_get_document(window), (const char *const[]){ base, NULL },
                          EMBER_SIDE_BASE);
  ember_harness_wait();
  assert_nodes(window, "main parse read draw start");
  g_assert_cmpstr(get_layout(window)->boxes[1].costs, ==, "60.0% · change +50.0%");
  g_assert_cmpstr(get_layout(window)->boxes[2].costs, ==, "60.0% · new");
  ember_harness_screenshot(window, "call-graph-compared");
  ember_harness_close(window);
}

static void
test_comparison_shows_means(void)
{
  GtkWindow *window = open_view();
  EmberDocument *document = ember_harness_get_document(window);
  const char *const candidates[] = { ember_harness_write("a.folded", "main;parse 400\n"),
                                     ember_harness_write("b.folded", "main;parse 800\n"), NULL };

  ember_document_open_runs(
      document,
      (const char *const[]){ ember_harness_write("base.folded", "main;parse 300\n"), NULL },
      candidates);
  ember_harness_wait();
  ember_harness_select(window, "main");
  g_object_set(ember_document_get_display(document), "percent", FALSE, NULL);
  ember_harness_wait();
  g_assert_cmpstr(get_layout(window)->arrows[0].text, ==, "600");
  g_object_set(ember_document_get_display(document), "percent", TRUE, NULL);
  ember_harness_close(window);
}

static void
check_failure(const char *message)
{
  GtkWindow *window = open_view();

  g_assert_true(ember_harness_shows_text(window, message));
  g_assert_false(gtk_widget_is_sensitive(ember_harness_find(window, GTK_TYPE_BUTTON, "zoom_in")));
  assert_saves_dot(window);

  g_unsetenv("GRAPHVIZ_DOT");
  g_unsetenv("EMBERSCOPE_TOOL_TIMEOUT");
  ember_harness_select(window, "draw");
  g_assert_false(ember_harness_shows_text(window, message));
  assert_nodes(window, "draw main start");
  ember_harness_close(window);
}

static void
test_broken_dot(void)
{
  ember_harness_break_tool("GRAPHVIZ_DOT", check_failure);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/call-graph-view/controls", test_controls);
  g_test_add_func("/call-graph-view/navigating", test_navigating);
  g_test_add_func("/call-graph-view/pan-and-zoom", test_pan_and_zoom);
  g_test_add_func("/call-graph-view/export", test_export);
  g_test_add_func("/call-graph-view/full-disk", test_full_disk);
  g_test_add_func("/call-graph-view/comparison", test_comparison);
  g_test_add_func("/call-graph-view/comparison-shows-means", test_comparison_shows_means);
  g_test_add_func("/call-graph-view/broken-dot", test_broken_dot);
  return ember_harness_run();
}
