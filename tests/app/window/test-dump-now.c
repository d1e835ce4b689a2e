/* Dump Now, on programs that the test starts under Callgrind. */
#include "ember-keys.h"
#include "ember-record-dialog.h"
#include "ember-test-callgrind.h"
#include "ember-tool-harness.h"
#include "ember-window-test.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>

#define RUNNING "still running under Callgrind"

static gint64
count_walks(GtkWindow *window)
{
  return ember_test_get_costs(ember_document_get_snapshot(ember_harness_get_document(window)),
                              "walk")
      .calls;
}

static gboolean
can_dump(GtkWindow *window)
{
  return g_action_group_get_action_enabled(G_ACTION_GROUP(window), "dump-now");
}

static void
test_open_files(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  EmberTestCallgrind *run = ember_test_callgrind_start(folder, NULL);
  g_autofree char *path = g_strdup_printf("%s/callgrind.out.%d", folder->path, run->pid);
  g_autofree char *first_dump = g_strconcat(path, ".1", NULL);
  GtkWindow *window = ember_harness_open(path);
  GtkWindow *dialog;

  /* The file is still empty. */
  ember_assert_shown(window, RUNNING);
  ember_assert_not_shown(window, "Could Not Open");
  ember_harness_screenshot(window, "dump-now-empty");
  ember_keys_give_focus(window);
  ember_keys_press("ctrl+u");
  EMBER_HARNESS_WAIT_FOR(ember_document_get_snapshot(ember_harness_get_document(window)) != NULL);
  ember_harness_wait();
  g_assert_cmpint(count_walks(window), ==, 1);
  ember_harness_screenshot(window, "dump-now");

  ember_test_callgrind_walk(run);
  ember_harness_activate(window, "win.dump-now");
  g_assert_cmpint(count_walks(window), ==, 2);
  ember_harness_close(window);

  window = ember_harness_open(first_dump);
  g_assert_cmpint(count_walks(window), ==, 1);
  ember_test_callgrind_walk(run);
  ember_harness_activate(window, "win.dump-now");
  g_assert_cmpint(count_walks(window), ==, 3);

  ember_harness_fake_tool("VGDB", "echo 'out of order' >&2; exit 1");
  ember_harness_activate(window, "win.dump-now");
  g_unsetenv("VGDB");
  dialog = ember_find_window(ADW_TYPE_MESSAGE_DIALOG);
  ember_assert_shown(dialog, "out of order");
  gtk_window_destroy(dialog);
  g_assert_true(can_dump(window));

  ember_test_callgrind_end(run);
  EMBER_HARNESS_WAIT_FOR(!can_dump(window));
  ember_harness_close(window);
}

static gboolean
has_walked(GtkWindow *dialog, int times)
{
  return gtk_text_buffer_get_char_count(gtk_text_view_get_buffer(
             ember_harness_find(dialog, GTK_TYPE_TEXT_VIEW, "output"))) >= times;
}

static GtkWindow *
dump_recording(GtkWindow *dialog)
{
  ember_keys_give_focus(dialog);
  ember_keys_press("ctrl+u");
  ember_harness_wait();
  for (const GList *window =
           gtk_application_get_windows(GTK_APPLICATION(g_application_get_default()));
       window != NULL; window = window->next)
    if (EMBER_IS_WINDOW(window->data) && window->data != gtk_window_get_transient_for(dialog))
      return window->data;
  g_error("No dump: %s", gtk_label_get_text(ember_harness_find(dialog, GTK_TYPE_LABEL, "status")));
}

/* The command is a shell with a child, so there are two processes to ask. */
static void
test_recording(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  G_GNUC_UNUSED g_autofree char *program = ember_test_build_branches(folder);
  g_autofree char *fifo = g_build_filename(folder->path, "input", NULL);
  GtkWindow *window = ember_harness_open(NULL);
  GtkWindow *dialog;
  GtkWindow *dump;
  int input;

  g_assert_no_errno(mkfifo(fifo, 0600));
  input = g_open(fifo, O_RDWR | O_CLOEXEC, 0);
  g_settings_set_string(ember_settings_get(), "record-profiler", "callgrind");
  g_settings_set_string(ember_settings_get(), "record-folder", folder->path);
  ember_harness_activate(window, "win.record");
  dialog = ember_find_window(EMBER_TYPE_RECORD_DIALOG);
  ember_assert_not_shown(dialog, "Dump Now");
  gtk_editable_set_text(ember_harness_find(dialog, ADW_TYPE_ENTRY_ROW, "command"),
                        "./branches < input; true");
  ember_harness_activate(dialog, "record.start");
  EMBER_HARNESS_WAIT_FOR(has_walked(dialog, 1));
  ember_assert_shown(dialog, "Dump Now");
  ember_harness_screenshot(dialog, "dump-now-recording");

  dump = dump_recording(dialog);
  g_assert_cmpint(count_walks(dump), ==, 1);
  ember_assert_no_warnings(ember_document_get_profile(ember_harness_get_document(dump)));
  g_assert_cmpint(write(input, "..", 2), ==, 2);
  EMBER_HARNESS_WAIT_FOR(has_walked(dialog, 3));
  g_assert_true(dump_recording(dialog) == dump);
  g_assert_cmpint(count_walks(dump), ==, 3);
  gtk_window_destroy(dump);

  /* The dumps take nothing from the recording. */
  g_assert_cmpint(write(input, ".", 1), ==, 1);
  g_close(input, NULL);
  EMBER_HARNESS_WAIT_FOR(ember_document_get_snapshot(ember_harness_get_document(window)) != NULL);
  ember_harness_wait();
  g_assert_cmpint(count_walks(window), ==, 4);
  g_assert_false(can_dump(window));
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/dump-now/open-files", test_open_files);
  g_test_add_func("/dump-now/recording", test_recording);
  return ember_harness_run();
}
