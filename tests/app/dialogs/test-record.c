#include "ember-harness.h"
#include "ember-machine-code-view.h"
#include "ember-record-dialog.h"
#include "ember-test.h"
#include "ember-tool-harness.h"

#include <signal.h>

static char *recorded;
static gboolean recorded_again;

static void
on_recorded(GtkWindow *parent, const char *path, gboolean again)
{
  recorded = g_strdup(path);
  recorded_again = again;
  ember_document_open(ember_harness_get_document(parent), (const char *const[]){ path, NULL });
}

static GtkWindow *
open_window(void)
{
  g_clear_pointer(&recorded, g_free);
  return ember_harness_host(g_object_new(EMBER_TYPE_MACHINE_CODE_VIEW, NULL), NULL);
}

static GtkWindow *
record(GtkWindow *window, const char *command)
{
  GtkWindow *dialog = ember_record_dialog_present(window, FALSE, on_recorded);

  gtk_editable_set_text(ember_harness_find(dialog, ADW_TYPE_ENTRY_ROW, "command"), command);
  ember_harness_wait();
  ember_harness_screenshot(dialog, "record-form");
  gtk_widget_activate_action(GTK_WIDGET(dialog), "record.start", NULL);
  return dialog;
}

static char *
get_text(gpointer root)
{
  char *text;

  g_object_get(gtk_text_view_get_buffer(ember_harness_find(root, GTK_TYPE_TEXT_VIEW, NULL)), "text",
               &text, NULL);
  return text;
}

static gboolean
has_output(gpointer root, const char *words)
{
  g_autofree char *text = get_text(root);

  return strstr(text, words) != NULL;
}

static void
wait_for_profile(void)
{
  EMBER_HARNESS_WAIT_FOR(recorded != NULL);
  ember_harness_wait();
}

/* Builds the test program, and makes its folder the one that commands run in. */
static void
build_program(const EmberTestFolder *folder)
{
  g_autofree char *sieve = ember_test_get_path("annotate/sieve.c");
  g_autofree char *churn = ember_test_get_path("annotate/churn.c");
  g_autofree char *program = g_build_filename(folder->path, "100% sieve", NULL);
  g_autoptr(GSubprocess) compiler = g_subprocess_new(
      G_SUBPROCESS_FLAGS_NONE, NULL, "cc", "-gdwarf-4", sieve, churn, "-o", program, NULL);

  g_assert_true(g_subprocess_wait_check(compiler, NULL, NULL));
  g_settings_set_string(ember_settings_get(), "record-folder", folder->path);
}

static gint64
get_self_cost(GtkWindow *window, const char *name)
{
  return ember_test_get_costs(ember_document_get_snapshot(ember_harness_get_document(window)), name)
      .self;
}

static void
test_callgrind(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  GtkWindow *window = open_window();
  g_autofree char *first = NULL;
  gint64 cost;

  build_program(folder);
  record(window, "'./100% sieve' 1000");
  wait_for_profile();
  g_assert_false(recorded_again);
  cost = get_self_cost(window, "churn");
  g_assert_cmpint(cost, >, 1000);
  ember_harness_select(window, "churn");
  g_assert_true(has_output(window, "div"));
  g_assert_true(has_output(window, "/* divides */"));

  first = g_steal_pointer(&recorded);
  g_assert_true(ember_record_has_command());
  ember_record_dialog_present(window, TRUE, on_recorded);
  wait_for_profile();
  g_assert_true(recorded_again);
  g_assert_cmpstr(recorded, !=, first);
  g_assert_true(g_file_test(first, G_FILE_TEST_EXISTS));
  g_assert_cmpint(get_self_cost(window, "churn"), ==, cost);
  ember_harness_close(window);
}

static void
test_perf(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *probe_path = g_build_filename(folder->path, "probe.data", NULL);
  g_autoptr(GSubprocess) probe = g_subprocess_new(G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL, "perf",
                                                  "record", "-o", probe_path, "true", NULL);
  GtkWindow *window;

  if (probe == NULL || !g_subprocess_wait_check(probe, NULL, NULL)) {
    g_test_skip("perf is missing, or the kernel does not let it record");
    return;
  }
  window = open_window();
  build_program(folder);
  g_settings_set_string(ember_settings_get(), "record-profiler", "perf");
  record(window, "'./100% sieve' 30000000");
  wait_for_profile();
  g_assert_cmpint(get_self_cost(window, "churn"), >, 0);
  ember_harness_select(window, "churn");
  g_assert_true(has_output(window, "/* divides */"));
  ember_harness_close(window);
}

static void
test_stop_keeps_the_profile(void)
{
  GtkWindow *window = open_window();
  GtkWindow *dialog = record(window, "sh -c 'echo started; while :; do :; done'");

  EMBER_HARNESS_WAIT_FOR(has_output(dialog, "started"));
  ember_harness_screenshot(dialog, "record-running");
  gtk_widget_activate_action(GTK_WIDGET(dialog), "record.stop", NULL);
  wait_for_profile();
  g_assert_cmpint(ember_document_get_state(ember_harness_get_document(window)), ==,
                  EMBER_DOCUMENT_READY);
  ember_harness_close(window);
}

static void
test_force_stop(void)
{
  GtkWindow *window = open_window();
  GtkWindow *dialog =
      record(window, "sh -c 'trap \"\" INT; echo started; while :; do echo more; done'");

  EMBER_HARNESS_WAIT_FOR(has_output(dialog, "more"));
  /* The output never rests, so there is no waiting for the window to. */
  gtk_widget_activate_action(GTK_WIDGET(dialog), "record.stop", NULL);
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(dialog, "Force Stop"));
  gtk_widget_activate_action(GTK_WIDGET(dialog), "record.stop", NULL);
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(dialog, "No profile was written"));
  g_assert_null(recorded);
  ember_harness_close(window);
}

static void
test_closing_ends_the_command(void)
{
  GtkWindow *window = open_window();
  GtkWindow *dialog = record(window, "sh -c 'echo $$ started; while :; do :; done'");
  g_autofree char *text = NULL;
  pid_t pid;

  EMBER_HARNESS_WAIT_FOR(has_output(dialog, "started"));
  text = get_text(dialog);
  pid = (pid_t) g_ascii_strtoll(text, NULL, 10);
  g_assert_cmpint(pid, >, 0);
  gtk_window_close(dialog);
  EMBER_HARNESS_WAIT_FOR(kill(pid, 0) != 0);
  g_assert_null(recorded);
  ember_harness_close(window);
}

static void
test_failing_command(void)
{
  GtkWindow *window = open_window();
  GtkWindow *dialog = record(window, "sh -c 'printf \"<b>b\\303\\266se\\377\" >&2; exit 3'");

  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(dialog, "exit status 3"));
  g_assert_true(has_output(dialog, "<b>böse\uFFFD"));
  ember_harness_screenshot(dialog, "record-failed");
  g_assert_null(recorded);
  gtk_widget_activate_action(GTK_WIDGET(dialog), "record.open", NULL);
  wait_for_profile();
  ember_harness_close(window);
}

static void
test_missing_command(void)
{
  GtkWindow *window = open_window();
  GtkWindow *dialog = record(window, "./no-such-program");

  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(dialog, "No profile was written"));
  g_assert_true(has_output(dialog, "no-such-program"));
  ember_harness_activate(dialog, "record.edit");
  gtk_editable_set_text(ember_harness_find(dialog, ADW_TYPE_ENTRY_ROW, "command"), "echo 'open");
  ember_harness_activate(dialog, "record.start");
  g_assert_true(ember_harness_shows_text(dialog, "quote"));
  ember_harness_close(window);
}

static void
test_missing_profilers(void)
{
  GtkWindow *window = open_window();
  GtkWindow *dialog;

  g_setenv("VALGRIND", "/no/valgrind", TRUE);
  g_setenv("PERF", "/no/perf", TRUE);
  dialog = record(window, "true");
  ember_harness_wait();
  g_assert_true(ember_harness_shows_text(dialog, "Install Valgrind"));
  g_assert_true(ember_harness_shows_text(dialog, "Install perf"));
  g_assert_false(ember_harness_shows_text(dialog, "Running"));
  g_unsetenv("VALGRIND");
  g_unsetenv("PERF");
  ember_harness_close(window);
}

static void
test_broken_profiler(gconstpointer name)
{
  const char *variable = g_str_equal(name, "perf") ? "PERF" : "VALGRIND";
  GtkWindow *window = open_window();
  GtkWindow *dialog;

  g_settings_set_string(ember_settings_get(), "record-profiler", name);
  ember_harness_fake_tool(variable, "echo '<no> permission' >&2; exit 255");
  dialog = record(window, "true");
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(dialog, "No profile was written"));
  g_assert_true(has_output(dialog, "<no> permission"));
  g_assert_false(ember_harness_shows_text(dialog, "Open Profile"));

  ember_harness_fake_tool(variable, "trap '' INT; echo hanging; exec sleep 600");
  ember_harness_activate(dialog, "record.start");
  EMBER_HARNESS_WAIT_FOR(has_output(dialog, "hanging"));
  ember_harness_activate(dialog, "record.stop");
  ember_harness_activate(dialog, "record.stop");
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(dialog, "No profile was written"));

  /* It can be found, and cannot be started. */
  g_settings_set_string(ember_settings_get(), "record-folder", "/no/such/folder");
  ember_harness_activate(dialog, "record.start");
  g_assert_true(ember_harness_shows_text(dialog, "/no/such/folder"));
  g_assert_null(recorded);
  g_unsetenv(variable);
  ember_harness_close(window);
}

static void
test_endless_nonsense(void)
{
  GtkWindow *window = open_window();
  GtkWindow *dialog;
  g_autofree char *text = NULL;

  ember_harness_fake_tool("VALGRIND",
                          "for i in 1 2 3 4; do yes \"$(printf 'a\\377ä')\" | head -n 9000;"
                          "sleep 0.15; done; echo the end");
  dialog = record(window, "true");
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(dialog, "No profile was written"));
  text = get_text(dialog);
  g_assert_true(g_str_has_suffix(text, "the end\n"));
  g_assert_cmpint(g_utf8_strlen(text, -1), <=, 40000);
  g_unsetenv("VALGRIND");
  ember_harness_close(window);
}

static gboolean
quit_loop(gpointer loop)
{
  g_main_loop_quit(loop);
  return G_SOURCE_REMOVE;
}

/* The window goes while output waits to be shown. */
static void
test_close_window_while_recording(void)
{
  GtkWindow *window = open_window();
  GtkWindow *dialog;
  g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, FALSE);
  gint64 closed;

  ember_harness_fake_tool("VALGRIND", "exec yes");
  dialog = record(window, "true");
  EMBER_HARNESS_WAIT_FOR(has_output(dialog, "y"));
  /* Output is read at this priority. */
  g_idle_add_full(G_PRIORITY_LOW, quit_loop, loop, NULL);
  g_main_loop_run(loop);
  g_object_add_weak_pointer(G_OBJECT(dialog), (gpointer *) &dialog);
  ember_harness_close(window);
  g_assert_null(dialog);
  closed = g_get_monotonic_time();
  EMBER_HARNESS_WAIT_FOR(g_get_monotonic_time() - closed > G_TIME_SPAN_SECOND / 5);
  g_assert_null(recorded);
  g_unsetenv("VALGRIND");
}

/* The loop of editing, measuring and comparing, in the application's own window. */
static void
test_record_again_compares(void)
{
  GtkWindow *window = ember_harness_open(NULL);
  EmberDocument *document = ember_harness_get_document(window);
  GSettings *settings = ember_settings_get();

  /* It is run as "perf record -g -o FILE -- demo TEXT", and a profile is known by its content. */
  ember_harness_fake_tool("PERF", "printf \"$7\" >\"$4\"");
  g_settings_set_string(settings, "record-profiler", "perf");
  g_settings_set_string(settings, "record-command", "demo nonsense");
  ember_harness_activate(window, "win.record-again");
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(window, "Could Not Open"));

  g_settings_set_string(settings, "record-command", "demo 'events: Ir\\nfn=main\\n1 100\\n'");
  ember_harness_activate(window, "win.record-again");
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(window, "100 Ir"));

  g_settings_set_string(settings, "record-command", "demo 'events: Ir\\nfn=main\\n1 80\\n'");
  ember_harness_activate(window, "win.record-again");
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(window, "-20.0%"));
  ember_assert_total(ember_document_get_base_snapshot(document), 100);
  g_unsetenv("PERF");
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  g_autoptr(EmberTestFolder) cache = ember_test_folder_new();

  g_setenv("XDG_CACHE_HOME", cache->path, TRUE);
  /* perf keeps a copy of each program under the home folder. */
  g_setenv("HOME", cache->path, TRUE);
  ember_harness_init(&argc, &argv);
  g_test_add_func("/record/callgrind", test_callgrind);
  g_test_add_func("/record/perf", test_perf);
  g_test_add_func("/record/stop-keeps-the-profile", test_stop_keeps_the_profile);
  g_test_add_func("/record/force-stop", test_force_stop);
  g_test_add_func("/record/closing-ends-the-command", test_closing_ends_the_command);
  g_test_add_func("/record/failing-command", test_failing_command);
  g_test_add_func("/record/missing-command", test_missing_command);
  g_test_add_func("/record/missing-profilers", test_missing_profilers);
  g_test_add_data_func("/record/broken-callgrind", "callgrind", test_broken_profiler);
  g_test_add_data_func("/record/broken-perf", "perf", test_broken_profiler);
  g_test_add_func("/record/endless-nonsense", test_endless_nonsense);
  g_test_add_func("/record/close-window-while-recording", test_close_window_while_recording);
  g_test_add_func("/record/record-again-compares", test_record_again_compares);
  return ember_harness_run();
}
