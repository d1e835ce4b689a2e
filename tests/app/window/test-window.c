/* The window's pages, its files, and what it remembers. */
#include "ember-call-tree-view.h"
#include "ember-export-dialog.h"
#include "ember-preferences.h"
#include "ember-recent.h"
#include "ember-window-test.h"

#include <librsvg/rsvg.h>

static void
test_start_page(void)
{
  const char *path = ember_harness_write("last <time>.folded", RUN_BEFORE);
  GtkWindow *window;

  gtk_window_destroy(ember_harness_open(path));
  window = ember_harness_open(NULL);
  ember_harness_resize(window, 1024, 640);
  ember_assert_shown(window, "last <time>.folded");
  ember_harness_screenshot(window, "start-page");

  gtk_widget_activate(ember_harness_find(
      ember_harness_find(window, GTK_TYPE_LIST_BOX, "recent_list"), ADW_TYPE_ACTION_ROW, NULL));
  ember_harness_wait();
  ember_assert_total(ember_test_settle(ember_harness_get_document(window)), 100);
  ember_harness_close(window);
}

static void
test_demo_in_every_view(void)
{
  GtkWindow *window = ember_harness_open(NULL);
  const char *const stacks[] = { "views", "details" };

  ember_harness_resize(window, 1024, 640);
  ember_harness_activate(window, "win.open-demo");
  g_assert_cmpuint(ember_document_count_active_parts(ember_harness_get_document(window)), ==, 4);
  for (guint i = 0; i < G_N_ELEMENTS(stacks); i++) {
    GtkStack *stack = ember_harness_find(window, GTK_TYPE_STACK, stacks[i]);

    for (GtkWidget *page = gtk_widget_get_first_child(GTK_WIDGET(stack)); page != NULL;
         page = gtk_widget_get_next_sibling(page)) {
      if (!gtk_widget_get_visible(page))
        continue;
      gtk_stack_set_visible_child(stack, page);
      ember_harness_wait();
      g_assert_cmpint(gtk_widget_get_width(GTK_WIDGET(window)), <=, 1024);
      g_assert_cmpint(gtk_widget_get_height(GTK_WIDGET(window)), <=, 640);
      ember_harness_screenshot(window, gtk_stack_get_visible_child_name(stack));
    }
  }
  ember_harness_close(window);
}

static void
test_error_page(void)
{
  const char *path = ember_harness_write("broken", RUN_BEFORE);
  g_auto(GStrv) recent = NULL;
  GtkWindow *window;

  ember_recent_add(path);
  ember_harness_write("broken", "this is no profile\n");
  window = ember_harness_open(path);
  ember_assert_shown(window, "Could Not Open");
  ember_assert_shown(window, path);
  ember_harness_screenshot(window, "error-page");
  recent = ember_recent_list();
  g_assert_null(recent[0]);

  ember_harness_write("broken", RUN_BEFORE);
  ember_harness_activate(window, "win.reload");
  ember_assert_shown(window, "work");
  ember_harness_close(window);
}

static void
test_warning_and_reload(void)
{
  GtkWindow *window = ember_open_text("damaged", "events: Ir\nfn=main\n1 10\n1 oops\n1 5\n");
  EmberDocument *document = ember_harness_get_document(window);
  GtkWindow *dialog;

  ember_assert_shown(window, ember_document_get_profile(document)->warnings->pdata[0]);
  ember_harness_write("damaged", RUN_AFTER);
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(window, "changed on disk"));
  ember_harness_screenshot(window, "banners");
  ember_harness_activate(window, "win.reload");
  ember_assert_shown(window, "fresh");
  ember_assert_not_shown(window, "changed on disk");
  ember_assert_not_shown(window, "line 4");

  ember_harness_write("damaged", "torn");
  ember_harness_activate(window, "win.reload");
  dialog = ember_find_other_window(window);
  ember_assert_shown(dialog, "damaged");
  ember_assert_shown(window, "fresh");
  ember_harness_screenshot(dialog, "reload-failed");
  gtk_window_destroy(dialog);
  ember_harness_close(window);
}

static void
test_second_window_remembers(void)
{
  GtkWindow *window = ember_open_text("one", RUN_BEFORE);
  GtkWindow *second;

  ember_harness_show_view(window, EMBER_TYPE_CALL_TREE_VIEW);
  gtk_paned_set_position(ember_harness_find(window, GTK_TYPE_PANED, "columns"), 333);
  ember_harness_wait();
  ember_window_use_files(EMBER_WINDOW(window), EMBER_USE_OPEN,
                         (const char *const[]){ ember_harness_write("two", RUN_AFTER), NULL });
  ember_harness_wait();
  second = ember_find_other_window(window);
  ember_assert_total(ember_test_settle(ember_harness_get_document(window)), 100);
  ember_assert_total(ember_test_settle(ember_harness_get_document(second)), 160);
  g_assert_true(gtk_widget_get_mapped(ember_harness_find(second, EMBER_TYPE_CALL_TREE_VIEW, NULL)));
  g_assert_cmpfloat_with_epsilon(
      gtk_paned_get_position(ember_harness_find(second, GTK_TYPE_PANED, "columns")), 333, 12);

  ember_harness_resize(second, 1100, 700);
  gtk_window_close(second);
  g_assert_cmpint(g_settings_get_int(ember_settings_get(), "window-height"), ==, 700);
  ember_harness_close(window);
}

static void
test_windows_demangle_apart(void)
{
  GtkWindow *first = ember_open_text("mangled", "_ZN4shop3addEi 5\n");
  GtkWindow *second = ember_open_text("mangled-too", "_ZN4shop3addEi 7\n");
  const EmberProfile *untouched = ember_document_get_profile(ember_harness_get_document(second));

  ember_harness_activate(first, "win.demangle");
  ember_assert_self(ember_test_settle(ember_harness_get_document(first)), "_ZN4shop3addEi", 5);
  g_assert_true(ember_test_settle(ember_harness_get_document(second))->profile == untouched);
  ember_assert_self(ember_test_settle(ember_harness_get_document(second)), "shop::add(int)", 7);
  g_assert_false(g_settings_get_boolean(ember_settings_get(), "demangle"));
  ember_harness_close(second);
  ember_harness_close(first);
}

static void
test_drop(void)
{
  GtkWindow *window = ember_open_text("after", RUN_AFTER);
  EmberDocument *document = ember_harness_get_document(window);
  GtkWidget *area = ember_harness_find(window, ADW_TYPE_TOAST_OVERLAY, "toasts");
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(area);
  g_autoptr(GObject) target = g_list_model_get_item(controllers, 0);
  g_autoptr(GFile) file = g_file_new_for_path(ember_harness_write("before", RUN_BEFORE));
  const double y = gtk_widget_get_height(area) - 10;
  g_auto(GValue) files = G_VALUE_INIT;
  GdkDragAction action;
  gboolean accepted;

  g_signal_emit_by_name(target, "motion", 10.0, y, &action);
  ember_harness_wait();
  ember_assert_shown(window, "Compare as the Baseline");
  ember_harness_screenshot(window, "drop-zones");
  g_value_take_boxed(g_value_init(&files, GDK_TYPE_FILE_LIST),
                     gdk_file_list_new_from_array(&file, 1));
  g_signal_emit_by_name(target, "drop", &files, 10.0, y, &accepted);
  ember_test_settle(document);
  ember_assert_total(ember_document_get_base_snapshot(document), 100);
  ember_harness_close(window);
}

static void
test_export_follows_the_parts(void)
{
  GtkWindow *window = ember_open_text("threads", TWO_THREADS);
  const char *path = ember_harness_write("picture.svg", "");
  g_autoptr(GObject) handle = NULL;
  g_autofree char *svg = NULL;

  ember_document_set_active_parts(ember_harness_get_document(window), (const guint8[]){ 1, 0 });
  ember_harness_wait();
  ember_harness_activate(window, "win.export");
  ember_export_dialog_save(ember_find_other_window(window), path);
  ember_harness_wait();
  ember_assert_shown(window, "picture.svg");

  g_assert_true(g_file_get_contents(path, &svg, NULL, NULL));
  ember_assert_contains(svg, ">parse");
  g_assert_null(strstr(svg, ">worker"));
  handle = G_OBJECT(rsvg_handle_new_from_file(path, NULL));
  g_assert_nonnull(handle);
  ember_harness_close(window);
}

static void
test_other_readings(void)
{
  g_autofree char *dart = ember_test_get_path("dart/orders.json");
  g_autofree char *go = ember_test_get_path("pprof/cpu.pb.gz");
  GtkWindow *window = ember_harness_open(dart);
  GtkWidget *button = ember_harness_find(window, GTK_TYPE_MENU_BUTTON, "reading_button");
  EmberDocument *document = ember_harness_get_document(window);

  g_assert_true(gtk_widget_get_mapped(button));
  ember_harness_activate(window, "win.granularity::code");
  ember_harness_activate(window, "win.tags::user");
  ember_assert_inclusive(ember_test_settle(document), "Checkout", 39);
  ember_assert_shown(window, "[Optimized] Cart.total");
  ember_harness_close(window);

  window = ember_harness_open(go);
  ember_assert_not_shown(window, "job=mix");
  ember_harness_activate(window, "win.split-by::job");
  ember_assert_shown(ember_harness_find(window, EMBER_TYPE_PARTS_PANE, NULL), "job=mix");
  ember_harness_activate(window, "win.split-by::");
  g_assert_cmpuint(ember_document_count_active_parts(ember_harness_get_document(window)), ==, 1);
  ember_harness_close(window);
}

static void
test_dialogs(void)
{
  GtkWindow *window = ember_open_text("threads", TWO_THREADS);
  const char *const actions[] = { "win.shortcuts", "app.about", "app.preferences" };

  for (guint i = 0; i < G_N_ELEMENTS(actions); i++) {
    GtkWindow *dialog;

    ember_harness_activate(window, actions[i]);
    dialog = ember_find_other_window(window);
    ember_harness_screenshot(dialog, actions[i]);
    if (EMBER_IS_PREFERENCES(dialog)) {
      adw_combo_row_set_selected(ember_harness_find(dialog, ADW_TYPE_COMBO_ROW, "color_row"), 1);
      g_assert_cmpint(ember_display_options_get_color_by(
                          ember_document_get_display(ember_harness_get_document(window))),
                      ==, EMBER_COLOR_BY_OBJECT);
    }
    gtk_window_destroy(dialog);
  }
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/window/start-page", test_start_page);
  g_test_add_func("/window/demo-in-every-view", test_demo_in_every_view);
  g_test_add_func("/window/error-page", test_error_page);
  g_test_add_func("/window/warning-and-reload", test_warning_and_reload);
  g_test_add_func("/window/second-window-remembers", test_second_window_remembers);
  g_test_add_func("/window/drop", test_drop);
  g_test_add_func("/window/export-follows-the-parts", test_export_follows_the_parts);
  g_test_add_func("/window/other-readings", test_other_readings);
  g_test_add_func("/window/dialogs", test_dialogs);
  g_test_add_func("/window/windows-demangle-apart", test_windows_demangle_apart);
  return ember_harness_run();
}
