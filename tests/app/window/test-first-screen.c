#include "ember-flame-harness.h"
#include "ember-kind-legend.h"
#include "ember-machine-code-view.h"
#include "ember-order.h"
#include "ember-source-view.h"
#include "ember-tool-harness.h"
#include "ember-window-test.h"

/* main, serve, route and handle pass their cost on; route also calls log. */
static const char trunk[] = "main;serve;route;handle;price;total 60\n"
                            "main;serve;route;handle;price;copy;memmove 37\n"
                            "main;serve;route;log 3\n";

#define PRICE "main;serve;route;handle;price"

static int
get_row(EmberFlameCanvas *canvas, const char *path)
{
  const EmberBox *box = ember_flame_harness_find_box(canvas, path);

  return box != NULL ? (int) (box->bounds.y / box->bounds.height) : -1;
}

static void
click_frame(EmberFlameCanvas *canvas, const char *path, double x, int n_clicks)
{
  const double y = ember_flame_harness_find_box(canvas, path)->bounds.y + 4;

  for (int n_press = 1; n_press <= n_clicks; n_press++)
    g_signal_emit_by_name(ember_harness_find_controller(canvas, "click"), "released", n_press, x,
                          y);
  ember_harness_wait();
}

static void
test_folds_by_pointer(void)
{
  GtkWindow *window = ember_harness_open(ember_harness_write("trunk.folded", trunk));
  EmberFlameCanvas *canvas = ember_flame_harness_get_canvas(window);

  g_assert_cmpint(get_row(canvas, "main"), ==, 1);
  g_assert_cmpint(get_row(canvas, "main;serve"), ==, -1);
  g_assert_cmpint(get_row(canvas, PRICE), ==, 2);
  g_assert_cmpint(get_row(canvas, "main;serve;route;log"), ==, 2);
  ember_assert_share(canvas, PRICE, 0.97);
  ember_harness_screenshot(window, "fold-closed");

  click_frame(canvas, "main", 8, 1);
  g_assert_cmpint(get_row(canvas, PRICE), ==, 5);
  g_assert_cmpint(get_row(canvas, "main;serve;route;log"), ==, 4);
  ember_harness_screenshot(window, "fold-open");
  click_frame(canvas, "main", 8, 1);
  g_assert_cmpint(get_row(canvas, PRICE), ==, 2);

  click_frame(canvas, "main", 100, 2);
  ember_assert_zoom(canvas, "");
  g_assert_cmpint(get_row(canvas, PRICE), ==, 5);

  /* It stays open in a new tree. */
  ember_harness_activate(canvas, "flame.flame-order::name");
  g_assert_cmpint(get_row(canvas, PRICE), ==, 5);
  ember_harness_activate(canvas, "flame.toggle-fold");
  g_assert_cmpint(get_row(canvas, PRICE), ==, 2);
  ember_harness_activate(canvas, "flame.flame-fold");
  g_assert_cmpint(get_row(canvas, PRICE), ==, 5);
  ember_harness_close(window);
}

static void
test_folds_by_keyboard(void)
{
  GtkWindow *window = ember_harness_open(ember_harness_write("trunk.folded", trunk));
  EmberFlameCanvas *canvas = ember_flame_harness_get_canvas(window);

  ember_assert_focus(canvas, PRICE ";total");
  ember_flame_harness_press(canvas, GDK_KEY_Return);
  g_assert_cmpint(get_row(canvas, PRICE ";total"), ==, 3);
  ember_flame_harness_press(canvas, GDK_KEY_Up);
  ember_flame_harness_press(canvas, GDK_KEY_Up);
  ember_assert_focus(canvas, "main");
  ember_flame_harness_press(canvas, GDK_KEY_Down);
  ember_assert_focus(canvas, PRICE);
  ember_flame_harness_press(canvas, GDK_KEY_Home);
  ember_flame_harness_press(canvas, GDK_KEY_Up);
  ember_flame_harness_press(canvas, GDK_KEY_Return);
  ember_flame_harness_press(canvas, GDK_KEY_Down);
  ember_assert_focus(canvas, "main;serve");

  /* A fold can close over the zoomed frame. */
  ember_flame_harness_press(canvas, GDK_KEY_Return);
  ember_flame_harness_press(canvas, GDK_KEY_space);
  g_assert_cmpint(get_row(canvas, "main"), ==, 1);
  g_assert_cmpint(get_row(canvas, PRICE), ==, 2);

  ember_harness_select(window, "route");
  ember_assert_focus(canvas, "main;serve;route");
  ember_harness_close(window);
}

static void
test_hottest_place_is_in_sight(void)
{
  g_autoptr(GString) stacks = g_string_new(NULL);
  g_autoptr(GString) path = g_string_new("main");
  GtkWindow *window;
  EmberFlameCanvas *canvas;
  const EmberBox *box;

  /* Each frame keeps too much to be folded. */
  for (int depth = 0; depth < 60; depth++) {
    g_string_append_printf(stacks, "%s 100\n", path->str);
    g_string_append_printf(path, ";step%d", depth);
  }
  g_string_append_printf(stacks, "%s;copy;memmove 500\n", path->str);
  g_string_append(path, ";copy");
  window = ember_harness_open(ember_harness_write("deep.folded", stacks->str));
  canvas = ember_flame_harness_get_canvas(window);
  ember_assert_focus(canvas, path->str);
  g_string_append(path, ";memmove");
  box = ember_flame_harness_find_box(canvas, path->str);
  g_assert_nonnull(box);
  g_assert_cmpfloat(box->bounds.y + box->bounds.height, <=,
                    gtk_widget_get_height(GTK_WIDGET(canvas)));
  ember_harness_close(window);
}

static void
test_list_starts_with_the_hottest(void)
{
  GtkWindow *window = ember_harness_open(ember_harness_write("trunk.folded", trunk));
  EmberTable *table = ember_find_table(window, EMBER_TYPE_FUNCTION_PANE);

  ember_assert_cell(table, 0, EMBER_SORT_BY_NAME, "total");
  ember_assert_cell(table, 1, EMBER_SORT_BY_NAME, "copy");
  ember_assert_cell(table, 2, EMBER_SORT_BY_NAME, "memmove");
  g_assert_cmpuint(ember_table_get_selected(table), ==, 0);
  ember_harness_activate(table, "functions.sort::inclusive");
  ember_assert_cell(table, 0, EMBER_SORT_BY_NAME, "main");
  ember_harness_activate(table, "functions.sort::heat");
  ember_assert_cell(table, 0, EMBER_SORT_BY_NAME, "total");
  ember_harness_close(window);
}

static void
test_legend(void)
{
  GtkWindow *window = ember_harness_open(ember_harness_write(
      "kinds.folded",
      "main;work 40\nmain;work;memcpy 15\nmain;work;malloc 15\nmain;save;vfs_write_[k] 15\n"
      "main;pthread_mutex_lock 15\n"));
  GtkWidget *legend = ember_harness_find(window, EMBER_TYPE_KIND_LEGEND, NULL);

  for (EmberFunctionKind kind = 0; kind < EMBER_N_KINDS; kind++)
    g_assert_cmpint(ember_harness_shows_text(legend, ember_function_kind_get_title(kind)), ==,
                    kind != EMBER_KIND_UNKNOWN);
  ember_harness_screenshot(window, "kinds");
  ember_harness_activate(legend, "flame.color-by::name");
  g_assert_false(gtk_widget_get_mapped(legend));
  ember_harness_close(window);
}

static void
assert_advice(GType view, const char *name, const char *contents, const char *words)
{
  GtkWindow *window =
      ember_harness_host(g_object_new(view, NULL), ember_harness_write(name, contents));

  g_assert_true(ember_harness_shows_text(window, words));
  g_assert_cmpint(ember_harness_shows_text(window, "valgrind"), ==,
                  g_str_has_prefix(words, "--dump"));
  ember_harness_close(window);
}

static void
test_advice_fits(void)
{
  static const char python[] = "<module> (app.py);work (app.py) 3\n";
  static const char trace[] =
      "[{\"name\":\"read\",\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":1,\"dur\":5}]";

  assert_advice(EMBER_TYPE_SOURCE_VIEW, "spy.folded", python, "py-spy record");
  assert_advice(EMBER_TYPE_MACHINE_CODE_VIEW, "spy.folded", python, "interpreter");
  assert_advice(EMBER_TYPE_SOURCE_VIEW, "trace.json", trace, "The timeline shows");
  assert_advice(EMBER_TYPE_MACHINE_CODE_VIEW, "trace.json", trace, "The timeline shows");
  assert_advice(EMBER_TYPE_MACHINE_CODE_VIEW, "callgrind.out", "events: Ir\nfl=a.c\nfn=main\n1 5\n",
                "--dump-instr=yes");
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/first-screen/folds-by-pointer", test_folds_by_pointer);
  g_test_add_func("/first-screen/folds-by-keyboard", test_folds_by_keyboard);
  g_test_add_func("/first-screen/hottest-place-is-in-sight", test_hottest_place_is_in_sight);
  g_test_add_func("/first-screen/list-starts-with-the-hottest", test_list_starts_with_the_hottest);
  g_test_add_func("/first-screen/legend", test_legend);
  g_test_add_func("/first-screen/advice-fits", test_advice_fits);
  return ember_harness_run();
}
