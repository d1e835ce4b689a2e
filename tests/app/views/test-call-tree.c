#include "ember-call-tree-columns.h"
#include "ember-call-tree-view.h"
#include "ember-harness.h"
#include "ember-my-code-button.h"
#include "ember-test.h"

static const char stacks[] = "main 5\n"
                             "main;parse 10\n"
                             "main;parse;read 25\n"
                             "main;draw 15\n"
                             "main;draw;paint 40\n"
                             "main;draw;paint;read 5\n";

static const char library[] = "main;std::sort;std::loop;std::insert;compare 30\n"
                              "main;std::sort;std::loop;compare 20\n"
                              "main;std::sort;std::loop 10\n"
                              "main;std::puts;std::write 40\n";

typedef struct {
  GtkWindow *window;
  GtkWidget *view;
  EmberTable *table;
  EmberDocument *document;
} Scene;

static void
scene_close(Scene *scene)
{
  ember_harness_close(scene->window);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scene, scene_close)

static Scene
scene_open(const char *contents)
{
  Scene scene = { .view = g_object_new(EMBER_TYPE_CALL_TREE_VIEW, NULL) };

  scene.window = ember_harness_host(scene.view, ember_harness_write("profile", contents));
  scene.table = ember_harness_find(scene.view, EMBER_TYPE_TABLE, NULL);
  scene.document = ember_harness_get_document(scene.window);
  g_object_set(ember_document_get_display(scene.document), "percent", FALSE, NULL);
  ember_harness_wait();
  return scene;
}

/* Each row as its name and inclusive cost; the selected one in brackets. */
static char *
describe_rows(const Scene *scene)
{
  GString *text = g_string_new(NULL);

  for (guint row = 0; row < ember_table_get_length(scene->table); row++) {
    g_autofree char *name = ember_table_get_text(scene->table, row, EMBER_TREE_COLUMN_FUNCTION);
    g_autofree char *cost = ember_table_get_text(scene->table, row, EMBER_TREE_COLUMN_INCLUSIVE);

    g_string_append(text, row > 0 ? ", " : "");
    g_string_append_printf(text, ember_table_is_selected(scene->table, row) ? "[%s %s]" : "%s %s",
                           name, cost);
  }
  return g_string_free(text, FALSE);
}

#define assert_rows(scene, expected)                                                               \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *rows_ = describe_rows(scene);                                                 \
    g_assert_cmpstr(rows_, ==, (expected));                                                        \
  }                                                                                                \
  G_STMT_END

static void
expand(const Scene *scene, guint row, gboolean open)
{
  g_signal_emit_by_name(scene->table, "row-expand", row, open);
  ember_harness_wait();
}

static void
press(const Scene *scene, const char *id)
{
  gtk_toggle_button_set_active(ember_harness_find(scene->view, GTK_TYPE_TOGGLE_BUTTON, id), TRUE);
  ember_harness_wait();
}

static void
add_filter(const Scene *scene, EmberFilterKind kind, const char *argument)
{
  g_autoptr(EmberFilter) filter = ember_filter_new(kind, argument, NULL);

  ember_document_add_filter(scene->document, filter);
  ember_harness_wait();
}

static void
test_opens_on_the_hot_path(void)
{
  g_auto(Scene) scene = scene_open(stacks);

  ember_harness_select(scene.window, "main");
  assert_rows(&scene, "[main 100], draw 60, paint 45, parse 35");
  g_assert_false(ember_harness_shows_text(scene.view, "estimated"));

  ember_harness_activate(scene.view, "tree.collapse-all");
  assert_rows(&scene, "[main 100]");
  ember_harness_activate(scene.view, "tree.hot-path");
  assert_rows(&scene, "main 100, draw 60, [paint 45], parse 35");
  ember_harness_click_row(scene.table, 3);
  ember_harness_activate(scene.view, "tree.hot-path-below");
  assert_rows(&scene, "main 100, draw 60, paint 45, parse 35, [read 25]");
  ember_harness_click_row(scene.table, 0);
  ember_harness_activate(scene.view, "tree.expand-below");
  assert_rows(&scene, "[main 100], draw 60, paint 45, read 5, parse 35, read 25");
}

static void
test_arrows(void)
{
  g_auto(Scene) scene = scene_open(stacks);

  ember_harness_select(scene.window, "paint");
  expand(&scene, 2, TRUE);
  assert_rows(&scene, "main 100, draw 60, [paint 45], read 5, parse 35");
  expand(&scene, 2, TRUE);
  assert_rows(&scene, "main 100, draw 60, paint 45, [read 5], parse 35");
  expand(&scene, 3, FALSE);
  assert_rows(&scene, "main 100, draw 60, [paint 45], read 5, parse 35");
  expand(&scene, 1, FALSE);
  assert_rows(&scene, "main 100, [draw 60], parse 35");
}

static void
test_follows_the_selection(void)
{
  g_auto(Scene) scene = scene_open(stacks);
  const EmberProfile *profile = ember_document_get_profile(scene.document);

  ember_harness_select(scene.window, "read");
  assert_rows(&scene, "main 100, draw 60, paint 45, parse 35, [read 25]");
  ember_harness_activate(scene.view, "tree.collapse-all");
  assert_rows(&scene, "main 100");
  ember_harness_activate(scene.view, "tree.reveal");
  assert_rows(&scene, "main 100, draw 60, parse 35, [read 25]");

  ember_harness_click_row(scene.table, 1);
  g_assert_cmpuint(ember_selection_get_function(ember_document_get_selection(scene.document)), ==,
                   ember_test_find_function(profile, "draw"));
}

static void
test_bottom_up(void)
{
  g_auto(Scene) scene = scene_open(stacks);

  ember_harness_select(scene.window, "read");
  press(&scene, "bottom_up");
  expand(&scene, 1, TRUE);
  assert_rows(&scene, "paint 45, [read 30], parse 25, paint 5, draw 60, parse 35, main 100");
  ember_assert_cell(scene.table, 0, EMBER_TREE_COLUMN_SELF, "40");
  press(&scene, "top_down");
  assert_rows(&scene, "main 100, draw 60, paint 45, parse 35, [read 25]");
}

static void
test_filters_and_reloads_keep_it_open(void)
{
  g_auto(Scene) scene = scene_open(stacks);

  ember_harness_select(scene.window, "paint");
  expand(&scene, 2, TRUE);
  ember_harness_click_row(scene.table, 3);
  add_filter(&scene, EMBER_FILTER_FOLD, "parse");
  assert_rows(&scene, "main 100, draw 60, paint 45, [read 5]");
  ember_assert_cell(scene.table, 0, EMBER_TREE_COLUMN_SELF, "40");
  ember_assert_cell(scene.table, 0, EMBER_TREE_COLUMN_ABSORBED, "35");
  g_assert_true(ember_harness_shows_text(scene.view, "Absorbed"));

  add_filter(&scene, EMBER_FILTER_DROP, "main");
  g_assert_cmpstr(ember_view_get_empty_title(EMBER_VIEW(scene.view)), ==, "No Cost to Show");
  ember_document_clear_filters(scene.document);
  ember_harness_wait();
  assert_rows(&scene, "main 100, draw 60, paint 45, [read 5], parse 35");
  g_assert_false(ember_harness_shows_text(scene.view, "Absorbed"));

  ember_harness_write("profile", "idle;wait 90\nmain;draw;paint;read 7\n");
  ember_document_reload(scene.document);
  ember_harness_wait();
  assert_rows(&scene, "idle 90, main 7, draw 7, paint 7, [read 7]");
}

static void
test_shares(void)
{
  g_auto(Scene) scene = scene_open(stacks);
  const int of_parent = EMBER_TREE_COLUMN_SHARES;
  const int of_job = EMBER_TREE_COLUMN_SHARES + EMBER_SHARE_OF_JOB * EMBER_N_SHARE_COSTS;

  g_assert_false(ember_harness_shows_text(scene.view, "Incl./Parent"));
  ember_harness_activate(scene.view, "tree.inclusive-of-parent");
  g_assert_true(ember_harness_shows_text(scene.view, "Incl./Parent"));
  ember_assert_cell(scene.table, 2, of_parent + EMBER_SHARE_INCLUSIVE, "75.00%");
  ember_assert_cell(scene.table, 2, of_job + EMBER_SHARE_CHILD, "5.00%");
  ember_assert_cell(scene.table, 1, EMBER_TREE_COLUMN_CHILD_OF_INCLUSIVE, "75.00%");

  g_object_set(ember_document_get_display(scene.document), "percent", TRUE, "percent-of-parent",
               TRUE, NULL);
  ember_harness_wait();
  ember_assert_cell(scene.table, 2, EMBER_TREE_COLUMN_INCLUSIVE, "75.00%");
  ember_harness_activate(scene.view, "tree.inclusive-of-parent");
  g_assert_false(ember_harness_shows_text(scene.view, "Incl./Parent"));
}

static void
test_graph_is_estimated(void)
{
  g_auto(Scene) scene = scene_open("events: Ir\nfn=main\n1 10\ncfn=work\ncalls=3 1\n1 90\n"
                                   "fn=work\n1 90\n");

  g_assert_true(ember_harness_shows_text(scene.view, "estimated"));
  ember_assert_cell(scene.table, 1, EMBER_TREE_COLUMN_CALLS, "3");
}

static void
test_my_code(void)
{
  g_auto(Scene) scene = scene_open(library);

  ember_harness_select(scene.window, "main");
  ember_harness_activate(scene.view, "tree.collapse-all");
  expand(&scene, 0, TRUE);
  press(&scene, "toggle");
  expand(&scene, 1, TRUE);
  assert_rows(&scene, "[main 100], std::sort 60, compare 50, std::puts 40");
  ember_assert_cell(scene.table, 1, EMBER_TREE_COLUMN_SELF, "10");

  /* A group that calls nothing of the user's opens by its arrow. */
  expand(&scene, 3, TRUE);
  assert_rows(&scene, "main 100, std::sort 60, compare 50, [std::puts 40], std::write 40");

  g_signal_emit_by_name(scene.table, "row-activated", 1);
  ember_harness_wait();
  assert_rows(&scene, "main 100, [std::sort 60], std::loop 60, std::insert 30, compare 30, "
                      "compare 20, std::puts 40, std::write 40");
  ember_harness_activate(scene.view, "tree.toggle-group");
  assert_rows(&scene, "main 100, [std::sort 60], compare 50, std::puts 40, std::write 40");
}

static void
test_reveals_through_groups(void)
{
  g_auto(Scene) scene = scene_open(library);

  press(&scene, "toggle");
  ember_harness_select(scene.window, "main");
  ember_harness_activate(scene.view, "tree.collapse-all");
  ember_harness_select(scene.window, "std::insert");
  assert_rows(&scene, "main 100, [std::sort 60], std::puts 40");
  ember_harness_select(scene.window, "compare");
  assert_rows(&scene, "main 100, std::sort 60, [compare 50], std::puts 40");
}

static void
test_my_code_patterns(void)
{
  g_auto(Scene) scene = scene_open(library);
  GtkWidget *button = ember_harness_find(scene.view, EMBER_TYPE_MY_CODE_BUTTON, NULL);
  GtkEditable *entry = ember_harness_find(button, GTK_TYPE_ENTRY, "hide_entry");
  GtkWidget *apply = ember_harness_find(button, GTK_TYPE_BUTTON, "apply");

  gtk_editable_set_text(entry, "unused (");
  g_assert_false(gtk_widget_get_sensitive(apply));
  gtk_editable_set_text(entry, " unused  ^compare");
  g_signal_emit_by_name(apply, "clicked");
  ember_harness_select(scene.window, "main");
  assert_rows(&scene, "[main 100], std::sort 60, std::puts 40");
  ember_assert_cell(scene.table, 1, EMBER_TREE_COLUMN_SELF, "60");
}

static void
test_menu_and_copying(void)
{
  g_auto(Scene) scene = scene_open(stacks);
  g_autofree char *copied = NULL;

  ember_harness_click_row(scene.table, 2);
  copied = EMBER_VIEW_GET_CLASS(scene.view)->copy(EMBER_VIEW(scene.view));
  g_assert_cmpstr(copied, ==, "Inclusive\tSelf\tFunction\n45\t40\t    paint\n");

  g_signal_emit_by_name(scene.table, "row-menu", 2, 10.0, 10.0);
  ember_harness_wait();
  g_assert_true(ember_harness_shows_text(scene.view, "Expand All Below"));
  g_assert_true(ember_harness_shows_text(scene.view, "Copy Stack"));
  gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_last_child(scene.view)));
  ember_harness_wait();
}

static void
test_comparison(void)
{
  g_auto(Scene) scene = scene_open("main;big 100 101\nmain;small 10 20\nmain;gone 4 0\n");
  static const char *const cells[][5] = {
    { "main", "+7", "+6.1%", "114", "121" },
    { "small", "+10", "+100.0%", "10", "20" },
    { "gone", "-4", "-100.0%", "4", "0" },
    { "big", "+1", "+1.0%", "100", "101" },
  };

  g_assert_cmpuint(ember_table_get_length(scene.table), ==, G_N_ELEMENTS(cells));
  for (guint row = 0; row < G_N_ELEMENTS(cells); row++) {
    ember_assert_cell(scene.table, row, EMBER_TREE_COLUMN_FUNCTION, cells[row][0]);
    for (int i = 0; i < 4; i++)
      ember_assert_cell(scene.table, row, EMBER_TREE_COLUMN_INCLUSIVE_CHANGE + i,
                        cells[row][i + 1]);
  }
  ember_assert_cell(scene.table, 0, EMBER_TREE_COLUMN_SELF_CHANGE, "0");
  g_assert_false(ember_table_get_column_visible(scene.table, EMBER_TREE_COLUMN_INCLUSIVE));

  press(&scene, "bottom_up");
  ember_assert_cell(scene.table, 0, EMBER_TREE_COLUMN_FUNCTION, "small");
  ember_assert_cell(scene.table, 0, EMBER_TREE_COLUMN_SELF_CHANGE, "+10");
}

static void
test_deep_stack(void)
{
  g_autoptr(GString) text = g_string_new("f0");

  for (int depth = 1; depth < 30000; depth++)
    g_string_append_printf(text, ";f%d", depth);
  g_string_append(text, " 1\n");

  g_auto(Scene) scene = scene_open(text->str);

  ember_harness_select(scene.window, "f29999");
  g_assert_cmpuint(ember_table_get_selected(scene.table), ==, 29999);
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(scene.view, "f29998"));
  press(&scene, "bottom_up");
  ember_harness_activate(scene.view, "tree.hot-path");
  g_assert_cmpuint(ember_table_get_length(scene.table), ==, 2 * 30000 - 1);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/call-tree/opens-on-the-hot-path", test_opens_on_the_hot_path);
  g_test_add_func("/call-tree/arrows", test_arrows);
  g_test_add_func("/call-tree/follows-the-selection", test_follows_the_selection);
  g_test_add_func("/call-tree/bottom-up", test_bottom_up);
  g_test_add_func("/call-tree/filters-and-reloads-keep-it-open",
                  test_filters_and_reloads_keep_it_open);
  g_test_add_func("/call-tree/shares", test_shares);
  g_test_add_func("/call-tree/graph-is-estimated", test_graph_is_estimated);
  g_test_add_func("/call-tree/my-code", test_my_code);
  g_test_add_func("/call-tree/reveals-through-groups", test_reveals_through_groups);
  g_test_add_func("/call-tree/my-code-patterns", test_my_code_patterns);
  g_test_add_func("/call-tree/menu-and-copying", test_menu_and_copying);
  g_test_add_func("/call-tree/comparison", test_comparison);
  g_test_add_func("/call-tree/deep-stack", test_deep_stack);
  return ember_harness_run();
}
