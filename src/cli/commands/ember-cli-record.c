#include "ember-cli-record.h"

#include "ember-command-line.h"

#include <glib-unix.h>
#include <signal.h>

#define MAX_SECONDS (30 * 24 * 3600.0) /* its milliseconds fit a timer */

static char *with_option;
static char *call_graph_option;
static char *frequency_option;
static char *events_option;
static gboolean waits_option;
static gboolean instructions_option;
static gboolean caches_option;
static char *arguments_option;

const GOptionEntry ember_profiler_option_entries[] = {
  { "with", 0, 0, G_OPTION_ARG_STRING, &with_option,
    N_("Use perf, callgrind, node, cprofile, java or heaptrack; by default the one that suits the "
       "program"),
    N_("PROFILER") },
  { "call-graph", 0, 0, G_OPTION_ARG_STRING, &call_graph_option,
    N_("perf: find callers by frame pointers (the default), DWARF, or DWARF for deep stacks"),
    "fp|dwarf|deep" },
  { "frequency", 0, 0, G_OPTION_ARG_STRING, &frequency_option,
    N_("perf, node: take this many samples a second"), N_("N") },
  { "events", 0, 0, G_OPTION_ARG_STRING, &events_option,
    N_("perf: sample these events, such as cycles,cache-misses"), N_("LIST") },
  { "waits", 0, 0, G_OPTION_ARG_NONE, &waits_option, N_("perf: also record the time off the CPU"),
    NULL },
  { "instructions", 0, 0, G_OPTION_ARG_NONE, &instructions_option,
    N_("callgrind: keep costs by instruction, and jumps"), NULL },
  { "caches", 0, 0, G_OPTION_ARG_NONE, &caches_option,
    N_("callgrind: simulate caches and branch prediction"), NULL },
  { "profiler-args", 0, 0, G_OPTION_ARG_FILENAME, &arguments_option,
    N_("perf, callgrind: give the profiler these further arguments"), N_("WORDS") },
  G_OPTION_ENTRY_NULL,
};

gboolean
ember_cli_parse_count(const char *option, const char *value, guint most, guint *number,
                      GError **error)
{
  guint64 parsed = *number;

  if (value != NULL && !g_ascii_string_to_unsigned(value, 10, 1, most, &parsed, NULL)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("%s takes a whole number from 1 to %u, not “%s”"), option, most, value);
    return FALSE;
  }
  *number = parsed;
  return TRUE;
}

gboolean
ember_cli_parse_seconds(const char *option, const char *value, double *seconds, GError **error)
{
  static const struct {
    const char *name;
    double seconds;
  } units[] = { { "", 1 }, { "ms", 0.001 }, { "s", 1 }, { "m", 60 }, { "min", 60 }, { "h", 3600 } };
  char *unit = NULL;
  const double number = value != NULL ? g_ascii_strtod(value, &unit) : 0;

  if (value == NULL)
    return TRUE;
  for (guint i = 0; i < G_N_ELEMENTS(units) && number > 0; i++) {
    if (g_str_equal(unit, units[i].name)) {
      *seconds = MIN(number * units[i].seconds, MAX_SECONDS);
      return TRUE;
    }
  }
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
              _("%s takes a time such as 30s or 5m, not “%s”"), option, value);
  return FALSE;
}

static const EmberProfiler *
find_profiler(const EmberRecordOptions *options, GError **error)
{
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_autofree char *wanted = NULL;
  g_auto(GStrv) ids = NULL;
  guint index;

  if (with_option == NULL && options->command == NULL)
    return &ember_profiler_perf;
  if (with_option == NULL) {
    g_autofree char *program =
        ember_command_line_get_program((const char *const *) options->command);

    return ember_profiler_choose(program);
  }
  for (const EmberProfiler *const *each = ember_profilers; *each != NULL; each++)
    g_strv_builder_add(builder, (*each)->id);
  ids = g_strv_builder_end(builder);
  wanted = g_ascii_strdown(with_option, -1);
  return ember_cli_parse_choice("--with", wanted, (const char *const *) ids, &index, error)
             ? ember_profilers[index]
             : NULL;
}

static gboolean
check_profiler_takes(const EmberRecordOptions *options, GError **error)
{
  const struct {
    const char *name;
    gboolean is_given;
    EmberProfilerOptions option;
  } all[] = {
    { "--pid", options->pid != 0, EMBER_TAKES_PID },
    { "--call-graph", call_graph_option != NULL, EMBER_TAKES_UNWINDING },
    { "--frequency", frequency_option != NULL, EMBER_TAKES_FREQUENCY },
    { "--events", events_option != NULL, EMBER_TAKES_EVENTS },
    { "--waits", waits_option, EMBER_TAKES_WAITS },
    { "--instructions", instructions_option, EMBER_TAKES_INSTRUCTIONS },
    { "--caches", caches_option, EMBER_TAKES_CACHES },
    { "--profiler-args", arguments_option != NULL, EMBER_TAKES_ARGUMENTS },
  };

  for (guint i = 0; i < G_N_ELEMENTS(all); i++) {
    if (all[i].is_given && !(options->profiler->takes & all[i].option)) {
      /* Translators: a profiler, then an option. */
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                  _("%s does not take %s. Choose another profiler with --with."),
                  _(options->profiler->title), all[i].name);
      return FALSE;
    }
  }
  return TRUE;
}

gboolean
ember_cli_choose_profiler(EmberRecordOptions *options, GError **error)
{
  g_autoptr(GError) cause = NULL;

  options->profiler = find_profiler(options, error);
  options->events = g_strdup(events_option);
  options->waits = waits_option;
  options->instructions = instructions_option;
  options->caches = caches_option;
  if (options->profiler == NULL || !check_profiler_takes(options, error))
    return FALSE;
  if (arguments_option != NULL && *g_strstrip(arguments_option) != '\0' &&
      !g_shell_parse_argv(arguments_option, NULL, &options->arguments, &cause)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE, "--profiler-args: %s", cause->message);
    return FALSE;
  }
  return ember_cli_parse_count("--frequency", frequency_option, G_MAXINT, &options->frequency,
                               error) &&
         (call_graph_option == NULL ||
          ember_cli_parse_enum("--call-graph", call_graph_option, EMBER_TYPE_UNWINDING,
                               &options->unwinding, error));
}

void
ember_cli_protect_command(const char *const *command)
{
  g_autofree char *program = g_find_program_in_path(command[0]);

  if (program != NULL)
    ember_save_protect(program);
  for (; *command != NULL; command++) {
    g_auto(GStrv) words = NULL;

    if (g_file_test(*command, G_FILE_TEST_IS_REGULAR))
      ember_save_protect(*command);
    /* It may be a line for a shell. */
    g_shell_parse_argv(*command, NULL, &words, NULL);
    for (GStrv word = words; word != NULL && *word != NULL; word++) {
      if (g_file_test(*word, G_FILE_TEST_IS_REGULAR))
        ember_save_protect(*word);
    }
  }
}

static const int caught_signals[] = { SIGINT, SIGTERM, SIGHUP };

static struct {
  guint sources[G_N_ELEMENTS(caught_signals)];
  int first_signal; /* 0 until one comes */
  EmberRecording *recording;
} waiting;

static gboolean
on_signal(gpointer number)
{
  if (waiting.first_signal == 0) {
    waiting.first_signal = GPOINTER_TO_INT(number);
    if (waiting.recording != NULL)
      ember_cli_say("%s", _("Stopping. A second Ctrl+C kills the command, and loses its profile."));
  }
  if (waiting.recording != NULL)
    ember_recording_stop(waiting.recording);
  return G_SOURCE_CONTINUE;
}

void
ember_cli_catch_signals(void)
{
  for (guint i = 0; i < G_N_ELEMENTS(caught_signals); i++) {
    struct sigaction before;

    /* Under nohup(1), a hangup is to change nothing. */
    sigaction(caught_signals[i], NULL, &before);
    if (caught_signals[i] != SIGHUP || before.sa_handler != SIG_IGN)
      waiting.sources[i] =
          g_unix_signal_add(caught_signals[i], on_signal, GINT_TO_POINTER(caught_signals[i]));
  }
}

gboolean
ember_cli_is_interrupted(void)
{
  while (g_main_context_iteration(NULL, FALSE))
    continue;
  return waiting.first_signal != 0;
}

void
ember_cli_release_signals(gboolean passes_on)
{
  const gboolean is_interrupted = ember_cli_is_interrupted();

  for (guint i = 0; i < G_N_ELEMENTS(caught_signals); i++)
    g_clear_handle_id(&waiting.sources[i], g_source_remove);
  if (is_interrupted && passes_on)
    raise(waiting.first_signal);
}

static gboolean
on_time_up(gpointer source)
{
  *(guint *) source = 0;
  if (waiting.first_signal == 0)
    ember_recording_stop(waiting.recording);
  return G_SOURCE_REMOVE;
}

void
ember_cli_wait_for(EmberRecording *recording, double seconds)
{
  g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, FALSE);
  guint timer = 0;

  if (seconds > 0)
    timer = g_timeout_add((guint) (seconds * 1000), on_time_up, &timer);
  g_signal_connect_swapped(recording, "finished", G_CALLBACK(g_main_loop_quit), loop);
  waiting.recording = recording;
  g_main_loop_run(loop);
  waiting.recording = NULL;
  g_clear_handle_id(&timer, g_source_remove);
}
