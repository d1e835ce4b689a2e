/* The main job with nothing but keys, which xdotool sends through the X server. */
#include "ember-call-tree-view.h"
#include "ember-export-dialog.h"
#include "ember-flame-canvas.h"
#include "ember-flame-view.h"
#include "ember-window-test.h"

#include <gdk/x11/gdkx.h>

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
run_xdotool(const char *command, const char *argument)
{
  g_autoptr(GError) error = NULL;
  int status;

  g_spawn_sync(NULL, (char **) (const char *[]){ "xdotool", command, argument, NULL }, NULL,
               G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status, &error);
  g_assert_no_error(error);
  g_assert_cmpint(status, ==, 0);
  gdk_display_sync(gdk_display_get_default());
  ember_harness_wait();
}

static void
press(const char *keys)
{
  g_auto(GStrv) each = g_strsplit(keys, " ", -1);

  for (GStrv key = each; *key != NULL; key++)
    run_xdotool("key", *key);
}

/* There is no window manager to do this. */
static void
give_focus(GtkWindow *window)
{
  g_autofree char *id =
      g_strdup_printf("%lu", gdk_x11_surface_get_xid(gtk_native_get_surface(GTK_NATIVE(window))));

  run_xdotool("windowfocus", id);
  EMBER_HARNESS_WAIT_FOR(gtk_window_is_active(window));
}

static gboolean
focus_is_in(GtkWindow *window, GType type)
{
  return gtk_widget_get_ancestor(gtk_window_get_focus(window), type) != NULL;
}

static void
test_explore(void)
{
  GtkWindow *window = ember_open_text("threads", TWO_THREADS);
  EmberDocument *document = ember_harness_get_document(window);

  give_focus(window);
  press("Down");
  g_assert_cmpstr(ember_test_get_selected(document), ==, "main");
  press("ctrl+f p a r Return");
  g_assert_cmpstr(ember_test_get_selected(document), ==, "parse");
  press("ctrl+f Escape alt+Left");
  g_assert_cmpstr(ember_test_get_selected(document), ==, "main");

  /* The first item of the menu is Focus. */
  press("Menu Return");
  ember_assert_total(ember_test_settle(document), 100);
  give_focus(window);
  press("ctrl+z");
  ember_assert_total(ember_test_settle(document), 400);

  g_assert_true(focus_is_in(window, EMBER_TYPE_FUNCTION_PANE));
  press("F6 Down space");
  ember_assert_total(ember_test_settle(document), 100);

  press("F6");
  g_assert_true(focus_is_in(window, EMBER_TYPE_FLAME_VIEW));
  press("F6 Return");
  g_assert_cmpstr(ember_test_get_selected(document), ==, "parse");

  press("alt+3");
  g_assert_true(focus_is_in(window, EMBER_TYPE_CALL_TREE_VIEW));
  press("Home");
  g_assert_cmpstr(ember_test_get_selected(document), ==, "main");
  press("alt+1");
  g_assert_true(focus_is_in(window, EMBER_TYPE_FLAME_CANVAS));
  press("ctrl+p");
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
  give_focus(chooser);
  press("ctrl+l ctrl+a");
  run_xdotool("type", path);
  press("Return");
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

  give_focus(window);
  press("ctrl+o");
  choose_file(profile);
  ember_assert_total(ember_test_settle(ember_harness_get_document(window)), 100);

  give_focus(window);
  press("ctrl+e");
  give_focus(ember_find_window(EMBER_TYPE_EXPORT_DIALOG));
  press("alt+e");
  choose_file(picture);
  g_assert_true(g_file_get_contents(picture, &svg, NULL, NULL));
  ember_assert_contains(svg, ">work");

  give_focus(window);
  g_object_add_weak_pointer(G_OBJECT(window), (gpointer *) &window);
  press("ctrl+w");
  g_assert_null(window);
}

/* The summary is rebuilt for the comparison while one of its labels has the focus. */
static void
test_summary_after_export(void)
{
  GtkWindow *window = ember_open_text("after", RUN_AFTER);
  const char *before = ember_harness_write("before", RUN_BEFORE);
  GtkWindow *summary;

  give_focus(window);
  press("ctrl+i");
  summary = ember_find_other_window(window);
  give_focus(summary);
  while (!GTK_IS_LABEL(gtk_window_get_focus(summary)))
    press("Tab");
  press("Escape");

  ember_window_use_files(EMBER_WINDOW(window), EMBER_USE_BASELINE,
                         (const char *const[]){ before, NULL });
  give_focus(window);
  press("ctrl+e");
  give_focus(ember_find_window(EMBER_TYPE_EXPORT_DIALOG));
  press("Escape");
  give_focus(window);
  press("F6 ctrl+i");
  ember_assert_shown(summary, "before");
  g_assert_true(gtk_window_get_focus(summary) == NULL ||
                gtk_widget_get_root(gtk_window_get_focus(summary)) == GTK_ROOT(summary));
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/keyboard/explore", test_explore);
  g_test_add_func("/keyboard/open-and-export", test_open_and_export);
  g_test_add_func("/keyboard/summary-after-export", test_summary_after_export);
  return ember_harness_run();
}
