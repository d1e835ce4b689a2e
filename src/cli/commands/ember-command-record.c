/* record: runs a command under a profiler, or attaches to a process, and keeps the profile. */
#include "ember-cli-record.h"

static char *output_option;
static gboolean force_option;
static char *runs_option;
static char *pid_option;
static char *duration_option;

static const GOptionEntry options[] = {
  { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output_option,
    N_("Keep the recording as OUT: a file, or a folder if there are several"), N_("OUT") },
  { "force", 0, 0, G_OPTION_ARG_NONE, &force_option, N_("Replace an earlier recording"), NULL },
  { "runs", 0, 0, G_OPTION_ARG_STRING, &runs_option,
    N_("Run the command N times, and keep the runs in the folder OUT"), N_("N") },
  { "pid", 0, 0, G_OPTION_ARG_STRING, &pid_option,
    N_("perf: attach to this process of yours, until it ends or you press Ctrl+C"), N_("PID") },
  { "duration", 0, 0, G_OPTION_ARG_STRING, &duration_option,
    N_("Stop after this time, such as 30s"), N_("TIME") },
  G_OPTION_ENTRY_NULL,
};

static const char *
find_mistake(const EmberCli *cli, guint n_runs)
{
  if (cli->files == NULL && pid_option == NULL)
    return _("Name a command to run after “--”, or a process with --pid");
  if (cli->files != NULL && pid_option != NULL)
    return _("Name either a command or a process with --pid, not both");
  if (output_option == NULL || *output_option == '\0' || g_str_equal(output_option, "-"))
    return _("Name the recording with -o");
  if (n_runs > 1 && (pid_option != NULL || duration_option != NULL))
    return _("--runs repeats a whole command, so it goes with neither --pid nor --duration");
  return NULL;
}

static void
announce_run(EmberRecording *recording, gpointer n_runs)
{
  ember_cli_say(_("Run %u of %u"), g_strv_length((GStrv) ember_recording_get_runs(recording)) + 1,
                GPOINTER_TO_UINT(n_runs));
}

static void
tell_outcome(EmberCli *cli, EmberRecording *recording, const EmberProfiler *profiler, guint n_runs)
{
  const guint n_kept = g_strv_length((GStrv) ember_recording_get_runs(recording));
  const char *problem = ember_recording_get_problem(recording);
  g_autofree char *name = g_filename_display_name(output_option);

  for (const char *const *each = ember_recording_get_warnings(recording); *each != NULL; each++)
    ember_cli_warn("%s", *each);
  if (problem != NULL) {
    ember_cli_say("%s", problem);
    cli->status = EMBER_EXIT_FAILED;
  }
  if (n_kept > 0 && n_runs > 1)
    /* Translators: a number, a profiler and a folder. */
    ember_cli_say(
        ngettext("Recorded %u run with %s in %s", "Recorded %u runs with %s in %s", n_kept), n_kept,
        _(profiler->title), name);
  else if (n_kept > 0)
    /* Translators: a profiler, then a file. */
    ember_cli_say(_("Recorded with %s in %s"), _(profiler->title), name);
}

static gboolean
record(EmberCli *cli, const EmberRecordOptions *what, guint n_runs, double seconds, GError **error)
{
  g_autoptr(EmberRecording) recording = ember_recording_start(
      what, n_runs, output_option,
      EMBER_RECORDING_SHARE_STREAMS | (force_option ? EMBER_RECORDING_REPLACE : 0), error);

  if (recording == NULL)
    return FALSE;
  if (what->pid != 0 && seconds == 0)
    ember_cli_say(_("Recording process %d. Press Ctrl+C to stop."), what->pid);
  g_signal_connect(recording, "next-run", G_CALLBACK(announce_run), GUINT_TO_POINTER(n_runs));
  ember_cli_wait_for(recording, seconds);
  tell_outcome(cli, recording, what->profiler, n_runs);
  return TRUE;
}

static gboolean
run(EmberCli *cli, GError **error)
{
  g_auto(EmberRecordOptions) what = { .command = g_strdupv(cli->files) };
  guint n_runs = 1;
  guint pid = 0;
  double seconds = 0;
  gboolean started;

  if (!ember_cli_parse_count("--runs", runs_option, EMBER_MAX_RUNS, &n_runs, error) ||
      !ember_cli_parse_count("--pid", pid_option, G_MAXINT, &pid, error) ||
      !ember_cli_parse_seconds("--duration", duration_option, &seconds, error))
    return FALSE;
  if (find_mistake(cli, n_runs) != NULL) {
    g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, find_mistake(cli, n_runs));
    return FALSE;
  }
  what.pid = (GPid) pid;
  if (what.command != NULL)
    ember_cli_protect_command((const char *const *) what.command);
  if (!ember_cli_choose_profiler(&what, error) || !ember_save_check(output_option, error))
    return FALSE;

  ember_cli_catch_signals();
  started = record(cli, &what, n_runs, seconds, error);
  /* Ctrl+C is the usual end of recording a process that runs on. */
  ember_cli_release_signals(pid == 0);
  return started;
}

const EmberCommand ember_command_record = {
  .name = "record",
  .summary = N_("Run a command under a profiler, and keep the profile of all its processes"),
  .synopsis = N_("-o OUT -- COMMAND…"),
  .examples = N_("Examples:\n"
                 "  emberscope-cli record -o shop.data -- ./shop --fast\n"
                 "  emberscope-cli record --with callgrind -o shop.callgrind -- ./shop\n"
                 "  emberscope-cli record --runs 5 -o before -- python3 job.py\n"),
  .options = options,
  .more_options = { ember_profiler_option_entries },
  .flags = EMBER_COMMAND_RUNS_PROGRAM,
  .run = run,
};
