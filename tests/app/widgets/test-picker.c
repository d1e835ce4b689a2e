/* Menus whose length comes from the profile. */
#include "ember-picker.h"
#include "ember-source-view.h"
#include "ember-window-test.h"

/* A list view has widgets for about 200 rows, whatever its length. */
#define MOST_ROWS 250

static EmberPicker *
open_picker(gpointer root, const char *button)
{
  EmberPicker *picker;

  gtk_menu_button_popup(ember_harness_find(root, GTK_TYPE_MENU_BUTTON, button));
  ember_harness_wait();
  picker = ember_harness_find(root, EMBER_TYPE_PICKER, NULL);

  g_autoptr(GPtrArray) rows = ember_harness_find_all(picker, GTK_TYPE_CHECK_BUTTON);

  g_assert_cmpuint(rows->len, <, MOST_ROWS);
  return picker;
}

static guint
search(EmberPicker *picker, const char *text)
{
  GtkListView *list = ember_harness_find(picker, GTK_TYPE_LIST_VIEW, NULL);

  gtk_editable_set_text(ember_harness_find(picker, GTK_TYPE_SEARCH_ENTRY, NULL), text);
  ember_harness_wait();
  return g_list_model_get_n_items(G_LIST_MODEL(gtk_list_view_get_model(list)));
}

static void
press_enter(EmberPicker *picker)
{
  g_signal_emit_by_name(ember_harness_find(picker, GTK_TYPE_SEARCH_ENTRY, NULL), "activate");
  ember_harness_wait();
}

static void
test_files(void)
{
  g_autoptr(GString) text = g_string_new("events: Ir\nfl=main.c\nfn=main\n1 1\n");

  for (int file = 1; file < 5000; file++)
    g_string_append_printf(text, "fi=/src/dir%d/in_line%d.h\n1 %d\n", file % 10, file, file);

  GtkWidget *view = g_object_new(EMBER_TYPE_SOURCE_VIEW, NULL);
  GtkWindow *window = ember_harness_host(view, ember_harness_write("inlined", text->str));

  ember_harness_select(window, "main");
  ember_assert_shown(view, "main.c and 4999 more files");

  EmberPicker *picker = open_picker(view, NULL);

  ember_harness_screenshot(window, "picker-files");
  g_assert_true(
      gtk_check_button_get_active(ember_harness_find(picker, GTK_TYPE_CHECK_BUTTON, NULL)));
  g_assert_cmpuint(search(picker, ""), ==, 5000);
  g_assert_cmpuint(search(picker, "/DIR7/"), ==, 500);
  g_assert_cmpuint(search(picker, "no such file"), ==, 0);
  ember_assert_shown(picker, "Nothing Matches");
  press_enter(picker);
  g_assert_cmpuint(search(picker, "line77.h dir7"), ==, 1);
  ember_assert_shown(picker, "in_line77.h · ");
  press_enter(picker);
  g_assert_false(gtk_widget_get_visible(GTK_WIDGET(picker)));
  ember_assert_shown(view, "in_line77.h and 4999 more files");
  ember_harness_close(window);
}

static GtkWindow *
open_events(int n_events)
{
  g_autoptr(GString) text = g_string_new("events:");

  for (int event = 0; event < n_events; event++)
    g_string_append_printf(text, " E%d_", event);
  g_string_append(text, "\nfn=main\n1");
  for (int event = 0; event < n_events; event++)
    g_string_append_printf(text, " %d", event + 1);
  g_string_append_c(text, '\n');
  return ember_open_text("events", text->str);
}

static void
test_events(void)
{
  GtkWindow *window = open_events(1000);
  EmberDocument *document = ember_harness_get_document(window);
  EmberPicker *picker = open_picker(window, "event_button");

  g_assert_cmpuint(search(picker, "e777_"), ==, 2);
  ember_harness_screenshot(window, "picker-events");
  press_enter(picker);
  g_assert_cmpint(ember_document_get_snapshot(document)->total, ==, 778);

  picker = open_picker(window, "event_button");
  g_assert_cmpuint(search(picker, "second e5_"), ==, 1);
  press_enter(picker);
  g_assert_cmpint(ember_document_get_snapshots(document)->second->total, ==, 6);
  ember_harness_close(window);
}

static void
test_few_events(void)
{
  GtkWindow *window = open_events(20);
  GtkMenuButton *button = ember_harness_find(window, GTK_TYPE_MENU_BUTTON, "event_button");

  gtk_menu_button_popup(button);
  ember_harness_wait();
  g_assert_true(GTK_IS_POPOVER_MENU(gtk_menu_button_get_popover(button)));
  gtk_menu_button_popdown(button);
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/picker/files", test_files);
  g_test_add_func("/picker/events", test_events);
  g_test_add_func("/picker/few-events", test_few_events);
  return ember_harness_run();
}
