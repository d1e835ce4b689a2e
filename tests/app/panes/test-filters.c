/* Context menus, chips and the filter form, in the real window. */
#include "ember-filter-bar.h"
#include "ember-window-test.h"

/* Clicks the menu item that reads @label in @root. */
static void
click_item(GtkWidget *root, const char *label)
{
  g_autoptr(GPtrArray) labels = ember_harness_find_all(root, GTK_TYPE_LABEL);

  for (guint i = 0; i < labels->len; i++) {
    if (gtk_widget_get_mapped(labels->pdata[i]) &&
        g_str_has_prefix(gtk_label_get_text(labels->pdata[i]), label)) {
      g_signal_emit_by_name(gtk_widget_get_parent(labels->pdata[i]), "clicked");
      ember_harness_wait();
      return;
    }
  }
  g_error("No item reads “%s”", label);
}

static GtkWidget *
open_menu(EmberTable *table, const char *name)
{
  g_signal_emit_by_name(table, "row-menu", ember_harness_find_row(table, EMBER_SORT_BY_NAME, name),
                        9.0, 9.0);
  ember_harness_wait();
  return gtk_widget_get_last_child(gtk_widget_get_ancestor(GTK_WIDGET(table), EMBER_TYPE_VIEW));
}

static void
test_menu_and_chips(void)
{
  GtkWindow *window = ember_open_text_by_cost("stacks", RUN_BEFORE);
  EmberTable *functions = ember_find_table(window, EMBER_TYPE_FUNCTION_PANE);
  GtkWidget *bar = ember_harness_find(window, EMBER_TYPE_FILTER_BAR, NULL);

  g_assert_cmpint(gtk_widget_get_height(bar), ==, 0);
  click_item(open_menu(functions, "gone"), "Drop");
  click_item(open_menu(functions, "work"), "Hide");
  ember_assert_table(functions, EMBER_SORT_BY_SELF, "main 100.00%");
  ember_assert_shown(bar, "gone");
  ember_assert_shown(bar, "80.0% left");
  ember_assert_shown(window, "80 of 100");
  ember_harness_screenshot(window, "chips");

  g_signal_emit_by_name(ember_harness_find(bar, GTK_TYPE_BUTTON, NULL), "clicked");
  ember_harness_wait();
  ember_assert_table(functions, EMBER_SORT_BY_SELF, "main 80.00%, gone 20.00%");
  ember_harness_activate(window, "win.undo");
  ember_harness_activate(window, "win.undo");
  ember_assert_table(functions, EMBER_SORT_BY_SELF, "main 12.50%, work 87.50%");
  ember_harness_activate(window, "win.redo");
  ember_assert_shown(bar, "work");
  ember_harness_activate(window, "win.clear-filters");
  g_assert_cmpint(gtk_widget_get_height(bar), ==, 0);
  ember_harness_close(window);
}

static void
test_undo_hides_the_bar(void)
{
  GtkWindow *window = ember_open_text("stacks", RUN_BEFORE);
  GtkWidget *bar = ember_harness_find(window, EMBER_TYPE_FILTER_BAR, NULL);

  ember_test_add_filter(ember_harness_get_document(window), EMBER_FILTER_HIDE, "work");
  ember_harness_wait();
  ember_assert_shown(bar, "100.0% left");
  ember_harness_activate(window, "win.undo");
  g_assert_cmpint(gtk_widget_get_height(bar), ==, 0);
  ember_harness_close(window);
}

static void
test_more_chips_than_fit(void)
{
  GtkWindow *window = ember_open_text("stacks", RUN_BEFORE);
  GtkWidget *bar = ember_harness_find(window, EMBER_TYPE_FILTER_BAR, NULL);
  EmberDocument *document = ember_harness_get_document(window);

  for (guint i = 0; i < 18; i++)
    ember_test_add_filter(document, EMBER_FILTER_HIDE, "nothing");
  ember_test_add_filter(document, EMBER_FILTER_DROP, "work");
  ember_test_add_filter(document, EMBER_FILTER_DROP, "gone");
  ember_harness_wait();
  ember_assert_shown(bar, "gone");
  ember_assert_not_shown(bar, "work");
  ember_assert_shown(bar, "20 Filters");

  gtk_menu_button_popup(ember_harness_find(bar, GTK_TYPE_MENU_BUTTON, NULL));
  ember_harness_wait();
  click_item(bar, "Remove filter: Drop work");
  ember_assert_total(ember_test_settle(document), 80);
  ember_harness_close(window);
}

static void
test_object_and_copy(void)
{
  GtkWindow *window = ember_open_text_by_cost("threads", TWO_THREADS);
  EmberTable *functions = ember_find_table(window, EMBER_TYPE_FUNCTION_PANE);
  GtkWidget *menu = open_menu(functions, "parse");
  g_auto(GValue) copied = G_VALUE_INIT;

  ember_harness_screenshot(window, "function-menu");
  click_item(menu, "Copy Name");
  g_value_init(&copied, G_TYPE_STRING);
  gdk_content_provider_get_value(
      gdk_clipboard_get_content(gtk_widget_get_clipboard(GTK_WIDGET(window))), &copied, NULL);
  g_assert_cmpstr(g_value_get_string(&copied), ==, "parse");

  menu = open_menu(functions, "draw");
  click_item(menu, "Object “libdraw.so”");
  click_item(menu, "Fold");
  ember_harness_activate(window, "win.percent");
  ember_assert_table(functions, EMBER_SORT_BY_SELF, "worker 300, main 40, parse 60");
  ember_assert_shown(window, "estimated");
  ember_harness_close(window);
}

static GtkWidget *
enter(GtkWindow *window, const char *id, const char *text)
{
  GtkWidget *entry = ember_harness_find(window, GTK_TYPE_ENTRY, id);

  gtk_editable_set_text(GTK_EDITABLE(entry), text);
  g_signal_emit_by_name(entry, "activate");
  ember_harness_wait();
  return entry;
}

static void
test_form(void)
{
  GtkWindow *window = ember_open_text("stacks", "main;f;g;f 90\nmain;tiny 0.5\nmain;h 9.5\n");
  EmberDocument *document = ember_harness_get_document(window);

  ember_harness_activate(window, "win.filter");
  ember_harness_screenshot(
      gtk_widget_get_native(ember_harness_find(window, GTK_TYPE_ENTRY, "pattern_entry")),
      "filter-form");
  gtk_check_button_set_active(ember_harness_find(window, GTK_TYPE_CHECK_BUTTON, "collapse_check"),
                              TRUE);
  gtk_check_button_set_active(ember_harness_find(window, GTK_TYPE_CHECK_BUTTON, "prune_check"),
                              TRUE);
  ember_assert_inclusive(ember_test_settle(document), "g", 0);
  ember_assert_inclusive(ember_test_settle(document), "tiny", 0);

  g_assert_true(gtk_widget_has_css_class(enter(window, "pattern_entry", "("), "error"));
  g_assert_cmpuint(ember_document_get_query(document)->filters->len, ==, 2);
  enter(window, "pattern_entry", "^h$");
  ember_assert_shown(window, "9.5% left");
  ember_harness_close(window);
}

static void
test_time_range(void)
{
  GtkWindow *window = ember_open_text("spans", TWO_SPANS);
  EmberTable *functions = ember_find_table(window, EMBER_TYPE_FUNCTION_PANE);
  GtkWidget *bar = ember_harness_find(window, EMBER_TYPE_FILTER_BAR, NULL);

  ember_harness_activate(window, "win.filter");
  enter(window, "time_entry", "30us..70us");
  ember_assert_table(functions, EMBER_SORT_BY_SELF, "late 75.00%, early 25.00%");
  ember_assert_shown(bar, "Time");
  ember_assert_shown(bar, "40.0% left");

  g_signal_emit_by_name(ember_harness_find(bar, GTK_TYPE_BUTTON, NULL), "clicked");
  ember_harness_wait();
  ember_assert_table(functions, EMBER_SORT_BY_SELF, "late 60.00%, early 40.00%");
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/filters/menu-and-chips", test_menu_and_chips);
  g_test_add_func("/filters/undo-hides-the-bar", test_undo_hides_the_bar);
  g_test_add_func("/filters/more-chips-than-fit", test_more_chips_than_fit);
  g_test_add_func("/filters/object-and-copy", test_object_and_copy);
  g_test_add_func("/filters/form", test_form);
  g_test_add_func("/filters/time-range", test_time_range);
  return ember_harness_run();
}
