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

  visit(window, EMBER_TYPE_FLAME_VIEW, "flame-graph");
  ember_harness_select(window, "search_boxes");
  visit(window, EMBER_TYPE_CALL_GRAPH_VIEW, "call-graph");
  visit(window, EMBER_TYPE_SOURCE_VIEW, "source");
  g_assert_true(ember_harness_shows_text(window, "Hot spot 1 of"));
  g_assert_false(ember_harness_shows_text(window, "not found"));
  g_assert_false(ember_harness_shows_text(window, "newer than"));

  /* The tutorial quotes these numbers. */
  ember_harness_select(window, "crosses_box");
  visit(window, EMBER_TYPE_SOURCE_VIEW, "tutorial-cause");
  g_assert_true(ember_harness_shows_text(window, "57.14%"));
  g_assert_true(ember_harness_shows_text(window, "38.50%"));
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
run_steps(const EmberTestFolder *folder, const char *script)
{
  g_autofree char *path = g_strconcat("PATH=", g_getenv("PATH"), NULL);
  g_autoptr(GError) error = NULL;
  int status;

  g_spawn_sync(folder->path, (char **) (const char *[]){ "/bin/sh", "-ec", script, NULL },
               (char *[]){ path, NULL }, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, NULL, NULL,
               &status, &error);
  g_assert_no_error(error);
  g_assert_cmpint(status, ==, 0);
}

/* The lines of the tutorial's block of code that starts with @start. */
static char *
find_block(const char *page, const char *start)
{
  const char *from = strstr(page, start);

  g_assert_nonnull(from);
  return g_strndup(from, strstr(from, "```") - from);
}

/* Builds, records, mends and records again, with the tutorial's own commands and its own fix. */
static void
test_tutorial(void)
{
  g_autofree char *valgrind = g_find_program_in_path("valgrind");

  if (valgrind == NULL) {
    g_test_skip("It needs Valgrind");
    return;
  }

  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *page = NULL;
  g_autofree char *source = NULL;

  g_assert_true(g_file_get_contents(
      g_test_get_filename(G_TEST_DIST, "..", "docs", "tutorial.md", NULL), &page, NULL, NULL));
  g_assert_true(g_file_get_contents(
      g_test_get_filename(G_TEST_DIST, "..", "data", "demo", "raytracer.c", NULL), &source, NULL,
      NULL));

  g_autofree char *first = find_block(page, "cc -g");
  g_autofree char *fix = find_block(page, "#define fmin");
  g_autofree char *second = find_block(strstr(page, fix), "cc -g");
  g_autofree char *before = g_build_filename(folder->path, "before.callgrind", NULL);
  g_autofree char *after = g_build_filename(folder->path, "after.callgrind", NULL);
  g_autoptr(GString) mended = g_string_new(source);

  g_free(ember_test_folder_write(folder, "raytracer.c", source, -1));
  run_steps(folder, first);
  g_string_insert(mended, strstr(source, "#define WIDTH") - source, fix);
  g_free(ember_test_folder_write(folder, "raytracer.c", mended->str, -1));
  run_steps(folder, second);

  GtkWindow *window = open_window(after);
  EmberDocument *document = ember_harness_get_document(window);

  ember_document_add_runs(document, (const char *[]){ before, NULL }, EMBER_SIDE_BASE);
  ember_harness_wait();
  ember_harness_select(window, "crosses_box");
  visit(window, EMBER_TYPE_FLAME_VIEW, "tutorial-comparison");
#ifdef __x86_64__
  /* Other processors have instructions that do just what fmin() and fmax() do. */
  g_assert_cmpint(ember_document_get_snapshot(document)->total, <,
                  ember_document_get_base_snapshot(document)->total * 3 / 4);
#endif
  g_assert_true(ember_harness_shows_text(window, "crosses_box"));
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
  g_test_add_func("/gallery/tutorial", test_tutorial);
  g_test_add_func("/gallery/timeline", test_timeline);
  return ember_harness_run();
}
