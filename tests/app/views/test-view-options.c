/* Two views of one kind stand side by side on one document, each with its own options. */
#include "ember-call-graph-view.h"
#include "ember-call-tree-view.h"
#include "ember-flame-harness.h"
#include "ember-flame-panels.h"
#include "ember-machine-code-view.h"

static const char stacks[] = "main;parse;read 60\nmain;draw 30\nmain 10\n";

typedef struct {
  GtkWindow *window;
  GtkWidget *left;
  GtkWidget *right;
} Pair;

static Pair
open_pair(GType type)
{
  Pair self = { .left = g_object_new(type, NULL), .right = g_object_new(type, NULL) };
  GtkBox *box = g_object_new(GTK_TYPE_BOX, "homogeneous", TRUE, NULL);

  /* The box takes the place of the view that the harness needs. */
  self.window = ember_harness_host(g_object_new(type, NULL), ember_harness_write("stacks", stacks));
  g_object_set(self.left, "document", ember_harness_get_document(self.window), NULL);
  g_object_set(self.right, "document", ember_harness_get_document(self.window), NULL);
  adw_window_set_content(ADW_WINDOW(self.window), GTK_WIDGET(box));
  gtk_box_append(box, self.left);
  gtk_box_append(box, self.right);
  ember_harness_resize(self.window, 1300, 400);
  return self;
}

static EmberFlameCanvas *
get_canvas(GtkWidget *view)
{
  return ember_flame_panels_get_current(ember_harness_find(view, EMBER_TYPE_FLAME_PANELS, NULL));
}

static const EmberLayout *
get_layout(GtkWidget *view)
{
  return ember_flame_canvas_get_layout(get_canvas(view));
}

static void
test_flame_graphs(void)
{
  const Pair pair = open_pair(EMBER_TYPE_FLAME_VIEW);

  ember_harness_activate(pair.left, "flame.flame-order::name");
  ember_harness_activate(pair.left, "flame.flame-upward");
  ember_harness_activate(pair.right, "flame.direction::bottom-up");
  ember_harness_screenshot(pair.window, "two-flame-graphs");

  g_assert_cmpfloat(ember_flame_harness_find_box(get_canvas(pair.left), "main;draw")->bounds.x, ==,
                    0);
  g_assert_true(get_layout(pair.left)->viewport.upward);
  ember_assert_share(get_canvas(pair.right), "read;parse", 0.6);
  g_assert_cmpint(get_layout(pair.right)->order, ==, EMBER_ORDER_HEAVIEST);
  g_assert_false(get_layout(pair.right)->viewport.upward);

  /* They share the selection, but not the zoom. */
  ember_flame_harness_click(get_canvas(pair.left), "main;draw", 2);
  ember_assert_zoom(get_canvas(pair.left), "main;draw");
  ember_assert_focus(get_canvas(pair.right), "draw");
  ember_assert_zoom(get_canvas(pair.right), "");
  ember_harness_close(pair.window);
}

static void
test_last_choice_is_remembered(void)
{
  g_autofree char *stored = NULL;
  Pair first;
  Pair second;

  g_settings_set_boolean(ember_settings_get(), "flame-upward", TRUE);
  first = open_pair(EMBER_TYPE_FLAME_VIEW);
  g_assert_true(get_layout(first.right)->viewport.upward);
  ember_harness_activate(first.left, "flame.flame-order::name");
  stored = g_settings_get_string(ember_settings_get(), "flame-order");
  g_assert_cmpstr(stored, ==, "name");

  second = open_pair(EMBER_TYPE_FLAME_VIEW);
  g_assert_cmpint(get_layout(second.right)->order, ==, EMBER_ORDER_NAME);
  g_assert_cmpint(get_layout(first.right)->order, ==, EMBER_ORDER_HEAVIEST);
  ember_harness_close(second.window);
  ember_harness_close(first.window);
}

static void
test_call_trees(void)
{
  const Pair pair = open_pair(EMBER_TYPE_CALL_TREE_VIEW);

  ember_harness_activate(pair.right, "tree.inclusive-of-parent");
  g_assert_true(ember_harness_shows_text(pair.right, "Incl./Parent"));
  g_assert_false(ember_harness_shows_text(pair.left, "Incl./Parent"));
  ember_harness_close(pair.window);
}

static void
test_call_graphs(void)
{
  const Pair pair = open_pair(EMBER_TYPE_CALL_GRAPH_VIEW);

  ember_harness_activate(pair.left, "graph.graph-min-percent(20.0)");
  ember_harness_select(pair.window, "parse");
  g_assert_cmpstr(
      gtk_label_get_text(ember_harness_find(pair.left, GTK_TYPE_LABEL, "minimum_label")), ==,
      "20%");
  g_assert_cmpstr(
      gtk_label_get_text(ember_harness_find(pair.right, GTK_TYPE_LABEL, "minimum_label")), ==,
      "5%");
  ember_harness_close(pair.window);
}

static gboolean
shows_jumps(GtkWidget *view)
{
  gboolean shown;

  g_object_get(ember_code_view_get_listing_view(EMBER_CODE_VIEW(view)), "show-jumps", &shown, NULL);
  return shown;
}

static void
test_code(void)
{
  const Pair pair = open_pair(EMBER_TYPE_MACHINE_CODE_VIEW);

  ember_harness_activate(pair.left, "code.show-jumps");
  g_assert_false(shows_jumps(pair.left));
  g_assert_true(shows_jumps(pair.right));
  ember_harness_close(pair.window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/view-options/flame-graphs", test_flame_graphs);
  g_test_add_func("/view-options/last-choice-is-remembered", test_last_choice_is_remembered);
  g_test_add_func("/view-options/call-trees", test_call_trees);
  g_test_add_func("/view-options/call-graphs", test_call_graphs);
  g_test_add_func("/view-options/code", test_code);
  return ember_harness_run();
}
