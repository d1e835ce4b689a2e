/* Visits the main views of the real window, on the demo profile. build-aux/take-screenshots runs
 * it to make the pictures in docs/images. */
#include "ember-call-graph-view.h"
#include "ember-document-runs.h"
#include "ember-flame-view.h"
#include "ember-harness.h"
#include "ember-locations.h"
#include "ember-source-view.h"
#include "ember-test.h"
#include "ember-timeline-view.h"

static GtkWindow *
open_window(const char *path)
{
  GtkWindow *window = ember_harness_open(path);

  ember_harness_resize(window, 1280, 800);
  return window;
}

static void
visit(GtkWindow *window, GType type, const char *picture)
{
  g_assert_null(ember_view_get_empty_title(ember_harness_show_view(window, type)));
  ember_harness_screenshot(window, picture);
}

static void
test_demo(void)
{
  g_autofree char *demo = ember_find_demo();
  GtkWindow *window = open_window(demo);

  ember_harness_select(window, "search_boxes");
  visit(window, EMBER_TYPE_FLAME_VIEW, "flame-graph");
  visit(window, EMBER_TYPE_CALL_GRAPH_VIEW, "call-graph");
  visit(window, EMBER_TYPE_SOURCE_VIEW, "source");
  g_assert_true(ember_harness_shows_text(window, "Hot spot 1 of"));
  g_assert_false(ember_harness_shows_text(window, "not found"));
  g_assert_false(ember_harness_shows_text(window, "newer than"));
  ember_harness_close(window);
}

/* Two of the demo's threads, which render different bands of its picture. */
static void
test_comparison(void)
{
  g_autofree char *demo = ember_find_demo();
  GtkWindow *window = open_window(demo);
  EmberDocument *document = ember_harness_get_document(window);

  ember_document_pin_baseline(document, (const guint8[]){ 0, 0, 0, 1 }, G_MININT64, G_MAXINT64);
  ember_document_set_active_parts(document, (const guint8[]){ 0, 0, 1, 0 });
  ember_harness_wait();
  ember_harness_select(window, "search_boxes");
  g_assert_nonnull(ember_document_get_comparison(document));
  visit(window, EMBER_TYPE_FLAME_VIEW, "comparison");
  visit(window, EMBER_TYPE_SOURCE_VIEW, "compared-source");
  ember_harness_close(window);
}

static void
test_timeline(void)
{
  g_autofree char *path = ember_test_get_path("trace/clang.json");
  GtkWindow *window = open_window(path);

  visit(window, EMBER_TYPE_TIMELINE_VIEW, "timeline");
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/gallery/demo", test_demo);
  g_test_add_func("/gallery/comparison", test_comparison);
  g_test_add_func("/gallery/timeline", test_timeline);
  return ember_harness_run();
}
