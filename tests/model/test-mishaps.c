/* What goes wrong while a document is open. These prove most under AddressSanitizer. */
#include "ember-model-test.h"

#include <glib/gstdio.h>

static void
keep_message(EmberDocument *document, const char *message, char **kept)
{
  g_free(*kept);
  *kept = g_strdup(message);
}

static void
forbid_change(EmberDocument *document, EmberChanges changes)
{
  g_assert_not_reached();
}

static void
test_bad_file(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document =
      ember_test_open_document(folder, "profile", "this is no profile\n");
  g_autofree char *message = NULL;

  g_assert_cmpint(ember_document_get_state(document), ==, EMBER_DOCUMENT_FAILED);
  g_object_get(document, "error-message", &message, NULL);
  ember_assert_contains(message, folder->path);
  g_assert_null(ember_document_get_snapshot(document));

  g_free(ember_test_folder_write(folder, "profile", RUN_BEFORE, -1));
  ember_document_reload(document);
  ember_assert_total(ember_test_settle(document), 100);
}

static void
test_file_rewritten_or_deleted(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(folder, "profile", TWO_THREADS);
  g_autofree char *path = ember_test_folder_write(folder, "profile", "torn", -1);
  g_autofree char *message = NULL;

  g_signal_connect(document, "failed", G_CALLBACK(keep_message), &message);
  ember_document_reload(document);
  ember_assert_total(ember_test_settle(document), 400);
  ember_assert_contains(message, path);

  g_assert_cmpint(g_unlink(path), ==, 0);
  g_assert_null(ember_inputs_describe_changes(ember_document_get_inputs(document)));
  ember_document_reload(document);
  ember_document_set_active_parts(document, (const guint8[]){ 0, 1 });
  ember_assert_total(ember_test_settle(document), 300);
}

static void
test_failed_query_is_taken_back(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document =
      ember_test_open_document(folder, "profile", "events: Ir\nfn=main\n1 4000000000000000000\n");
  g_autofree char *message = NULL;

  g_signal_connect(document, "failed", G_CALLBACK(keep_message), &message);
  g_object_set(document, "definitions", (const char *const[]){ "Huge = 1000 Ir", NULL }, NULL);
  ember_document_set_event(document, "Huge");
  ember_test_add_filter(document, EMBER_FILTER_HIDE, "nothing");

  g_assert_cmpstr(ember_test_settle(document)->event->name, ==, "Ir");
  g_assert_nonnull(message);
  g_assert_cmpstr(ember_document_get_query(document)->metric->event.name, ==, "Ir");
  g_assert_false(ember_document_is_filtered(document));
  g_assert_false(ember_document_can_undo(document));
}

/* Stops the load after each number of steps of the main loop that it can take. */
static void
test_cancel_or_close_midway(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *path = ember_test_folder_write(folder, "profile", TWO_THREADS, -1);

  for (guint round = 0; round < 6; round++) {
    g_autoptr(EmberDocument) document = ember_document_new();
    gboolean finished;

    ember_document_open(document, (const char *const[]){ path, NULL });
    for (guint step = 0; step < round / 2 && ember_job_any_running(); step++)
      g_main_context_iteration(NULL, TRUE);
    finished = ember_document_get_state(document) == EMBER_DOCUMENT_READY;

    if (round % 2 == 0) {
      ember_document_cancel(document);
      g_assert_cmpint(ember_document_get_state(document), ==,
                      finished ? EMBER_DOCUMENT_READY : EMBER_DOCUMENT_EMPTY);
    }
    g_signal_connect(document, "changed", G_CALLBACK(forbid_change), NULL);
    if (round % 2 == 1)
      g_clear_object(&document);
    ember_test_finish_jobs();
  }
}

static void
test_close_while_searching_or_checking(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();

  for (guint round = 0; round < 2; round++) {
    EmberDocument *document = ember_test_open_document(folder, "profile", TWO_THREADS);

    /* Left alone, it soon checks whether its files have changed. */
    if (round == 0)
      ember_search_set_text(ember_document_get_search(document), "work");
    while (!ember_job_any_running())
      g_main_context_iteration(NULL, TRUE);
    g_signal_connect(document, "changed", G_CALLBACK(forbid_change), NULL);
    g_object_unref(document);
    ember_test_finish_jobs();
  }
}

static void
test_cancelled_reload(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(folder, "profile", RUN_BEFORE);

  g_free(ember_test_folder_write(folder, "profile", RUN_AFTER, -1));
  for (guint steps = 0; steps < 2; steps++) {
    ember_document_reload(document);
    if (steps > 0)
      g_main_context_iteration(NULL, TRUE);
    ember_test_add_filter(document, EMBER_FILTER_DROP, "work");
    ember_document_cancel(document);
    ember_assert_total(ember_test_settle(document), 30);
    ember_document_undo(document);
    ember_assert_total(ember_test_settle(document), 100);
  }
}

/* Whenever figures are swapped in, they must be those of the parts that are active then. */
static void
check_figures(EmberDocument *document, EmberChanges changes, const gint64 *expected)
{
  if (changes & EMBER_CHANGED_SNAPSHOT)
    ember_assert_total(ember_document_get_snapshot(document), *expected);
}

static void
test_storm_of_toggles(void)
{
  static const gint64 costs[] = { 100, 300 };
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(folder, "profile", TWO_THREADS);
  g_autoptr(GRand) random = g_rand_new_with_seed(8);
  guint8 active[] = { TRUE, TRUE };
  gint64 expected = 400;

  g_signal_connect(document, "changed", G_CALLBACK(check_figures), &expected);
  for (guint i = 0; i < 1000; i++) {
    const guint index = g_rand_int_range(random, 0, 2);

    expected += active[index] ? -costs[index] : costs[index];
    active[index] = !active[index];
    ember_document_set_active_parts(document, active);
    if (g_rand_int_range(random, 0, 40) == 0)
      ember_document_reload(document);
    if (g_rand_int_range(random, 0, 10) == 0)
      ember_search_set_text(ember_document_get_search(document),
                            g_rand_boolean(random) ? "dr" : "");
    for (int steps = g_rand_int_range(random, 0, 3); steps > 0 && ember_job_any_running(); steps--)
      g_main_context_iteration(NULL, TRUE);
  }
  ember_assert_total(ember_test_settle(document), expected);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/mishaps/bad-file", test_bad_file);
  g_test_add_func("/mishaps/file-rewritten-or-deleted", test_file_rewritten_or_deleted);
  g_test_add_func("/mishaps/failed-query-is-taken-back", test_failed_query_is_taken_back);
  g_test_add_func("/mishaps/cancel-or-close-midway", test_cancel_or_close_midway);
  g_test_add_func("/mishaps/close-while-searching-or-checking",
                  test_close_while_searching_or_checking);
  g_test_add_func("/mishaps/cancelled-reload", test_cancelled_reload);
  g_test_add_func("/mishaps/storm-of-toggles", test_storm_of_toggles);
  return g_test_run();
}
