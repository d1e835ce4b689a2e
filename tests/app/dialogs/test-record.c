#include "ember-harness.h"
#include "ember-machine-code-view.h"
#include "ember-profiler.h"
#include "ember-record-dialog.h"
#include "ember-test.h"
#include "ember-tool-harness.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>

static char *recorded;
static gboolean recorded_again;

static void
on_recorded(GtkWindow *parent, const char *const *runs, gboolean again)
{
  recorded = g_strdup(runs[0]);
  recorded_again = again;
  ember_document_open(ember_harness_get_document(parent), runs);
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

static void
choose_profiler(GtkWindow *dialog, const EmberProfiler *profiler)
{
  guint index = 0;

  while (ember_profilers[index] != profiler)
    index++;
  adw_combo_row_set_selected(ember_harness_find(dialog, ADW_TYPE_COMBO_ROW, "profiler_row"), index);
  ember_harness_wait();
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

  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(dialog, "“./no-such-program” was not found"));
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
  g_assert_false(ember_harness_shows_text(dialog, "Recording"));
  choose_profiler(dialog, &ember_profiler_perf);
  g_assert_true(ember_harness_shows_text(dialog, "Install perf"));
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

/* perf is run as "perf record -o FILE ... -- true TEXT". This one writes TEXT to FILE, as a profile
 * is known by its content. */
static void
record_text(GtkWindow *window, const char *text)
{
  g_autofree char *command = g_strdup_printf("true '%s'", text);

  ember_harness_fake_tool("PERF", "for last; do :; done; printf \"$last\" >\"$3\"");
  g_settings_set_string(ember_settings_get(), "record-profiler", "perf");
  g_settings_set_string(ember_settings_get(), "record-command", command);
  gtk_widget_activate_action(GTK_WIDGET(window), "win.record-again", NULL);
}

#define COSTING(cost) "events: Ir\\nfn=main\\n1 " #cost "\\n"

static void
assert_sides(EmberDocument *document, guint n_runs, double base, double candidate)
{
  const EmberComparison *comparison = ember_document_get_comparison(document);

  g_assert_nonnull(comparison);
  g_assert_cmpuint(comparison->sides[EMBER_SIDE_BASE].n_runs, ==, n_runs);
  g_assert_cmpuint(comparison->sides[EMBER_SIDE_CANDIDATE].n_runs, ==, n_runs);
  g_assert_cmpfloat(comparison->total.base, ==, base);
  g_assert_cmpfloat(comparison->total.candidate, ==, candidate);
}

/* The loop of editing, measuring and comparing, in the application's own window. */
static void
test_record_again_compares(gconstpointer data)
{
  const guint n_runs = GPOINTER_TO_UINT(data);
  GtkWindow *window = ember_harness_open(NULL);
  EmberDocument *document = ember_harness_get_document(window);

  g_settings_set_uint(ember_settings_get(), "record-runs", n_runs);
  record_text(window, "nonsense");
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(window, "Could Not Open"));

  record_text(window, COSTING(100));
  EMBER_HARNESS_WAIT_FOR(ember_document_count_runs(document) == n_runs);
  ember_harness_wait();
  ember_harness_screenshot(window, "record-first-runs");

  record_text(window, COSTING(80));
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(window, "-20.0%"));
  assert_sides(document, n_runs, 100, 80);

  record_text(window, COSTING(120));
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(window, "+50.0%"));
  assert_sides(document, n_runs, 80, 120);
  g_unsetenv("PERF");
  ember_harness_close(window);
}

/* The first profile comes through a pipe, so it is loading for as long as the test likes. */
static void
test_record_again_while_loading(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *path = g_build_filename(folder->path, "first", NULL);
  g_autofree char *ready = g_build_filename(folder->path, "ready", NULL);
  GtkWindow *window = ember_harness_open(NULL);
  EmberDocument *document = ember_harness_get_document(window);
  GListModel *windows = gtk_window_get_toplevels();
  const guint n_windows = g_list_model_get_n_items(windows);
  int writer;

  g_assert_cmpint(mkfifo(path, 0600), ==, 0);
  writer = open(path, O_RDWR | O_CLOEXEC);
  ember_harness_ignore_jobs(TRUE);
  ember_document_open(document, (const char *const[]){ path, NULL });
  record_text(window, COSTING(80));
  EMBER_HARNESS_WAIT_FOR(g_list_model_get_n_items(windows) == n_windows + 1);
  /* A load that starts later finds a plain file, and one that has started finds the pipe's end. */
  g_assert_true(g_file_set_contents(ready, "events: Ir\nfn=main\n1 100\n", -1, NULL));
  g_assert_cmpint(g_rename(ready, path), ==, 0);
  EMBER_HARNESS_WAIT_FOR(g_list_model_get_n_items(windows) == n_windows);
  close(writer);
  ember_harness_ignore_jobs(FALSE);
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(window, "-20.0%"));
  assert_sides(document, 1, 100, 80);
  g_unsetenv("PERF");
  ember_harness_close(window);
}

static void
test_pipeline(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  GtkWindow *window = open_window();
  const EmberProfile *profile;
  guint n_named = 0;

  build_program(folder);
  record(window, "'./100% sieve' 1000 | cat");
  wait_for_profile();
  g_assert_cmpint(get_self_cost(window, "churn"), >, 1000);
  profile = ember_document_get_profile(ember_harness_get_document(window));
  for (guint32 i = 0; i < profile->n_parts; i++)
    n_named += g_str_has_prefix(profile->parts[i].name, "100% sieve, process ") ||
               g_str_has_prefix(profile->parts[i].name, "cat, process ");
  g_assert_cmpuint(n_named, ==, 2);
  ember_harness_close(window);
}

static void
set_entry(GtkWindow *dialog, const char *id, const char *text)
{
  gtk_editable_set_text(ember_harness_find(dialog, ADW_TYPE_ENTRY_ROW, id), text);
}

static void
test_perf_options(void)
{
  GtkWindow *window = open_window();
  GtkWindow *dialog;

  ember_harness_fake_tool("PERF", "echo \"$@\"");
  dialog = ember_record_dialog_present(window, FALSE, on_recorded);
  set_entry(dialog, "arguments", "--separate-threads=yes");
  choose_profiler(dialog, &ember_profiler_node);
  ember_harness_screenshot(dialog, "record-form-node");
  g_assert_false(ember_harness_shows_text(dialog, "Call Stacks"));
  choose_profiler(dialog, &ember_profiler_perf);
  g_assert_false(ember_harness_shows_text(dialog, "Caches and Branches"));
  set_entry(dialog, "command", "true");
  ember_harness_screenshot(dialog, "record-form-perf");

  adw_combo_row_set_selected(ember_harness_find(dialog, ADW_TYPE_COMBO_ROW, "unwinding_row"),
                             EMBER_UNWIND_DWARF);
  gtk_switch_set_active(ember_harness_find(dialog, GTK_TYPE_SWITCH, "waits"), TRUE);
  gtk_editable_set_text(ember_harness_find(dialog, GTK_TYPE_SPIN_BUTTON, "frequency"), "123");
  set_entry(dialog, "events", "page-faults");
  set_entry(dialog, "arguments", "-m '64'");
  ember_harness_activate(dialog, "record.start");
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(dialog, "No profile was written"));
  g_assert_true(has_output(dialog, " --call-graph=dwarf"));
  g_assert_true(has_output(dialog, " --freq=123 -e page-faults --switch-events"));
  g_assert_true(has_output(dialog, " -m 64 "));
  g_assert_false(has_output(dialog, "--separate-threads"));
  g_unsetenv("PERF");
  ember_harness_close(window);
}

static void
test_attach(void)
{
  g_autoptr(GSubprocess) sleeper =
      g_subprocess_new(G_SUBPROCESS_FLAGS_NONE, NULL, "sleep", "600", NULL);
  g_autofree char *name = g_strdup_printf("sleep (%s)", g_subprocess_get_identifier(sleeper));
  g_autofree char *option = g_strdup_printf(" --pid=%s ", g_subprocess_get_identifier(sleeper));
  GtkWindow *window = open_window();
  GtkDropDown *process;
  GtkWindow *dialog;
  guint index = 0;

  ember_harness_fake_tool("PERF", "printf '" COSTING(7) "' >\"$3\"; echo \"$@\"; exec sleep 600");
  g_settings_set_string(ember_settings_get(), "record-command", "true");
  dialog = ember_record_dialog_present(window, FALSE, on_recorded);
  choose_profiler(dialog, &ember_profiler_perf);
  process = ember_harness_find(dialog, GTK_TYPE_DROP_DOWN, "process");
  while (!g_str_equal(
      gtk_string_list_get_string(GTK_STRING_LIST(gtk_drop_down_get_model(process)), index), name))
    index++;
  gtk_drop_down_set_selected(process, index);
  ember_harness_wait();
  ember_harness_screenshot(dialog, "record-form-attach");
  g_assert_false(ember_harness_shows_text(dialog, "Run In"));
  gtk_widget_activate_action(GTK_WIDGET(dialog), "record.start", NULL);
  EMBER_HARNESS_WAIT_FOR(has_output(dialog, option));
  gtk_widget_activate_action(GTK_WIDGET(dialog), "record.stop", NULL);
  wait_for_profile();
  g_assert_cmpint(get_self_cost(window, "main"), ==, 7);
  g_assert_nonnull(g_subprocess_get_identifier(sleeper));

  /* Once the process is gone, Record Again does not run the command in its place. */
  g_subprocess_force_exit(sleeper);
  g_subprocess_wait(sleeper, NULL, NULL);
  dialog = ember_record_dialog_present(window, TRUE, on_recorded);
  ember_harness_wait();
  g_assert_true(ember_harness_shows_text(dialog, "A New Command"));

  /* Starting the command from the form makes that the recording to repeat. */
  ember_harness_fake_tool("PERF", "printf '" COSTING(9) "' >\"$3\"");
  g_clear_pointer(&recorded, g_free);
  gtk_widget_activate_action(GTK_WIDGET(dialog), "record.start", NULL);
  wait_for_profile();
  g_assert_cmpint(get_self_cost(window, "main"), ==, 9);
  g_unsetenv("PERF");
  ember_harness_close(window);
}

static void
test_advice_offers_dwarf(void)
{
  GtkWindow *window = ember_harness_open(ember_harness_write(
      "orphans.txt", "a 5 1.5: 1 cycles:\n\t 1 f (/a)\n\t 2 [unknown] ([unknown])\n"));
  g_autofree char *profiler = NULL;

  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(window, "has no frame pointers"));
  ember_harness_screenshot(window, "record-advice");
  g_assert_true(ember_harness_shows_text(window, "DWARF…"));
  ember_harness_activate(window, "win.record-better");
  profiler = g_settings_get_string(ember_settings_get(), "record-profiler");
  g_assert_cmpstr(profiler, ==, "perf");
  g_assert_cmpint(g_settings_get_enum(ember_settings_get(), "record-unwinding"), ==,
                  EMBER_UNWIND_DWARF);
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
  g_test_add_data_func("/record/again/one-run", GUINT_TO_POINTER(1), test_record_again_compares);
  g_test_add_data_func("/record/again/three-runs", GUINT_TO_POINTER(3), test_record_again_compares);
  g_test_add_func("/record/again/while-loading", test_record_again_while_loading);
  g_test_add_func("/record/pipeline", test_pipeline);
  g_test_add_func("/record/perf-options", test_perf_options);
  g_test_add_func("/record/advice-offers-dwarf", test_advice_offers_dwarf);
  g_test_add_func("/record/attach", test_attach);
  return ember_harness_run();
}
