/* Recordings among the recent profiles of the start page. */
#include "ember-keys.h"
#include "ember-recent.h"
#include "ember-recording-cache.h"
#include "ember-recording.h"
#include "ember-test.h"
#include "ember-window-test.h"

static void
set_true(gboolean *flag)
{
  *flag = TRUE;
}

/* A recording of one run, as EmberRecording leaves it. Returns its folder. */
static char *
make_recording(const char *command)
{
  char *folder = ember_make_cache_folder(NULL);
  g_autofree char *run = g_build_filename(folder, "run.folded", NULL);

  g_assert_true(g_file_set_contents(run, RUN_BEFORE, -1, NULL));
  g_assert_true(ember_cached_recording_note(folder, command, "perf",
                                            (const char *const[]){ run, NULL }, NULL));
  return folder;
}

static GtkWidget *
find_row(GtkWindow *window, int index)
{
  return GTK_WIDGET(gtk_list_box_get_row_at_index(
      ember_harness_find(window, GTK_TYPE_LIST_BOX, "recent_list"), index));
}

static void
answer_deletion(GtkWindow *window, const char *response)
{
  AdwMessageDialog *dialog;

  ember_keys_give_focus(window);
  gtk_widget_grab_focus(find_row(window, 0));
  ember_keys_press("Tab Return");
  EMBER_HARNESS_WAIT_FOR(ember_find_window(ADW_TYPE_MESSAGE_DIALOG) != NULL);
  dialog = ember_find_window(ADW_TYPE_MESSAGE_DIALOG);
  ember_harness_screenshot(dialog, "delete-recording");
  adw_message_dialog_response(dialog, response);
  gtk_window_destroy(GTK_WINDOW(dialog));
  ember_harness_wait();
}

static void
test_record_open_and_delete(void)
{
  const EmberRecordOptions options = { .profiler = &ember_profiler_callgrind,
                                       .command =
                                           (GStrv) (const char *[]){ "true", "a <b>", NULL } };
  g_autoptr(EmberRecording) recording = ember_recording_start(&options, 2, NULL, 0, NULL);
  g_autofree char *folder = NULL;
  gboolean finished = FALSE;
  GtkWindow *window;

  g_assert_nonnull(recording);
  g_signal_connect_swapped(recording, "finished", G_CALLBACK(set_true), &finished);
  EMBER_HARNESS_WAIT_FOR(g_atomic_int_get(&finished));
  folder = g_path_get_dirname(ember_recording_get_runs(recording)[0]);

  window = ember_harness_open(NULL);
  ember_assert_shown(window, "true 'a <b>'");
  ember_assert_shown(window, "Callgrind · 2 runs");
  ember_keys_give_focus(window);
  gtk_widget_grab_focus(find_row(window, 0));
  ember_keys_press("Return");
  g_assert_cmpuint(ember_document_count_runs(ember_harness_get_document(window)), ==, 2);
  ember_harness_close(window);

  window = ember_harness_open(NULL);
  answer_deletion(window, "cancel");
  g_assert_true(g_file_test(ember_recording_get_runs(recording)[1], G_FILE_TEST_EXISTS));
  answer_deletion(window, "delete");
  EMBER_HARNESS_WAIT_FOR(find_row(window, 0) == NULL);
  g_assert_false(g_file_test(folder, G_FILE_TEST_EXISTS));
  ember_harness_close(window);
}

static void
test_other_files_stay(void)
{
  g_autofree char *folder = make_recording("./shop");
  g_autofree char *mine = g_build_filename(folder, "notes.txt", NULL);
  g_autofree char *run = g_build_filename(folder, "run.folded", NULL);
  GtkWindow *window;

  g_assert_true(g_file_set_contents(mine, "keep", -1, NULL));
  window = ember_harness_open(NULL);
  answer_deletion(window, "delete");
  EMBER_HARNESS_WAIT_FOR(find_row(window, 0) == NULL);
  g_assert_false(g_file_test(run, G_FILE_TEST_EXISTS));
  g_assert_true(g_file_test(mine, G_FILE_TEST_EXISTS));
  ember_harness_close(window);
}

static void
test_show_more(void)
{
  GtkWindow *window;

  for (int i = 0; i < 4; i++)
    g_free(make_recording("./shop --orders 5000 | sort"));
  window = ember_harness_open(NULL);
  ember_recent_add(ember_harness_write("stacks", RUN_BEFORE));
  ember_harness_wait();
  ember_harness_screenshot(window, "recent-recordings");
  ember_assert_shown(find_row(window, 0), "stacks");
  g_assert_null(find_row(window, 3));
  ember_keys_give_focus(window);
  ember_keys_press("alt+m");
  EMBER_HARNESS_WAIT_FOR(find_row(window, 4) != NULL);
  ember_assert_not_shown(window, "Show More");
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  g_autoptr(EmberTestFolder) cache = ember_test_folder_new();

  g_setenv("XDG_CACHE_HOME", cache->path, TRUE);
  ember_harness_init(&argc, &argv);
  g_test_add_func("/recent/record-open-and-delete", test_record_open_and_delete);
  g_test_add_func("/recent/other-files-stay", test_other_files_stay);
  g_test_add_func("/recent/show-more", test_show_more);
  return ember_harness_run();
}
