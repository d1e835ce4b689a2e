/* The main job with nothing but keys, which xdotool sends through the X server. */
#include "ember-call-tree-view.h"
#include "ember-export-dialog.h"
#include "ember-flame-canvas.h"
#include "ember-flame-view.h"
#include "ember-keys.h"
#include "ember-window-test.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/* GTK's file chooser leaks. The other tests look for leaks in the same code of ours. */
int
__lsan_is_turned_off(void)
{
  return 1;
}
#endif

static void
test_explore(void)
{
  GtkWindow *window = ember_open_text_by_cost("threads", TWO_THREADS);
  EmberDocument *document = ember_harness_get_document(window);

  ember_keys_give_focus(window);
  ember_keys_press("Down");
  g_assert_cmpstr(ember_test_get_selected(document), ==, "main");
  ember_keys_press("ctrl+f p a r Return");
  g_assert_cmpstr(ember_test_get_selected(document), ==, "parse");
  ember_keys_press("ctrl+f Escape alt+Left");
  g_assert_cmpstr(ember_test_get_selected(document), ==, "main");

  /* The first item of the menu is Focus. */
  ember_keys_press("Menu Return");
  ember_assert_total(ember_test_settle(document), 100);
  ember_keys_give_focus(window);
  ember_keys_press("ctrl+z");
  ember_assert_total(ember_test_settle(document), 400);

  g_assert_true(ember_focus_is_in(window, EMBER_TYPE_FUNCTION_PANE));
  ember_keys_press("F6 Down space");
  ember_assert_total(ember_test_settle(document), 100);

  ember_keys_press("F6");
  g_assert_true(ember_focus_is_in(window, EMBER_TYPE_FLAME_VIEW));
  ember_keys_press("F6 Return");
  g_assert_cmpstr(ember_test_get_selected(document), ==, "parse");

  ember_keys_press("alt+4");
  g_assert_true(ember_focus_is_in(window, EMBER_TYPE_CALL_TREE_VIEW));
  ember_keys_press("Home");
  g_assert_cmpstr(ember_test_get_selected(document), ==, "main");
  ember_keys_press("alt+1");
  g_assert_true(ember_focus_is_in(window, EMBER_TYPE_FLAME_CANVAS));
  ember_keys_press("ctrl+p");
  g_assert_false(ember_display_options_get_percent(ember_document_get_display(document)));
  ember_harness_close(window);
}

/* Types into the file chooser that the last key has opened. */
static void
choose_file(const char *path)
{
  GtkWindow *chooser;

  EMBER_HARNESS_WAIT_FOR(ember_find_window(GTK_TYPE_DIALOG) != NULL);
  ember_harness_wait();
  chooser = ember_find_window(GTK_TYPE_DIALOG);
  ember_keys_give_focus(chooser);
  ember_keys_press("ctrl+l ctrl+a");
  ember_keys_type(path);
  ember_keys_press("Return");
  EMBER_HARNESS_WAIT_FOR(ember_find_window(GTK_TYPE_DIALOG) == NULL);
  ember_harness_wait();
}

static void
test_open_and_export(void)
{
  const char *profile = ember_harness_write("stacks", RUN_BEFORE);
  g_autofree char *picture = g_strconcat(profile, ".svg", NULL);
  GtkWindow *window = ember_harness_open(NULL);
  g_autofree char *svg = NULL;

  ember_keys_give_focus(window);
  ember_keys_press("ctrl+o");
  choose_file(profile);
  ember_assert_total(ember_test_settle(ember_harness_get_document(window)), 100);

  ember_keys_give_focus(window);
  ember_keys_press("ctrl+e");
  ember_keys_give_focus(ember_find_window(EMBER_TYPE_EXPORT_DIALOG));
  ember_keys_press("alt+e");
  choose_file(picture);
  g_assert_true(g_file_get_contents(picture, &svg, NULL, NULL));
  ember_assert_contains(svg, ">work");

  ember_keys_give_focus(window);
  g_object_add_weak_pointer(G_OBJECT(window), (gpointer *) &window);
  ember_keys_press("ctrl+w");
  g_assert_null(window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/keyboard/explore", test_explore);
  g_test_add_func("/keyboard/open-and-export", test_open_and_export);
  return ember_harness_run();
}
