/* What a user of Java or of bundled JavaScript does in the window. */
#include "ember-source-view.h"
#include "ember-test.h"
#include "ember-window-test.h"

static gboolean
shows_source(GtkWindow *window, const char *words)
{
  GtkWidget *view = ember_harness_show_view(window, EMBER_TYPE_SOURCE_VIEW);
  GtkTextBuffer *buffer =
      gtk_text_view_get_buffer(ember_harness_find(view, GTK_TYPE_TEXT_VIEW, NULL));
  g_autofree char *text = NULL;

  g_object_get(buffer, "text", &text, NULL);
  return strstr(text, words) != NULL;
}

static void
test_finding_a_lock(void)
{
  g_autofree char *path = ember_test_get_path("jfr/shop.jfr.gz");
  GtkWindow *window = ember_harness_open(path);

  ember_harness_activate(window, "win.event::monitor-enter");
  g_assert_true(ember_harness_shows_text(window, "Shop.book()"));
  g_assert_true(ember_harness_shows_text(window, "Shop.serve()"));
  ember_harness_screenshot(window, "java-lock");
  ember_harness_activate(window, "win.split-by::class");
  ember_harness_select(window, "Shop.book()");
  g_assert_true(shows_source(window, "synchronized (ledger)"));
  ember_harness_screenshot(window, "java-lock-source");
  ember_harness_close(window);
}

static void
test_embedded_source(void)
{
  g_autofree char *path = ember_test_get_path("source-maps/esbuild/run.cpuprofile");
  GtkWindow *window = ember_harness_open(path);

  ember_harness_select(window, "checksum");
  g_assert_true(shows_source(window, "export const checksum = (values: number[])"));
  ember_harness_screenshot(window, "source-map");
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/runtimes/finding-a-lock", test_finding_a_lock);
  g_test_add_func("/runtimes/embedded-source", test_embedded_source);
  return ember_harness_run();
}
