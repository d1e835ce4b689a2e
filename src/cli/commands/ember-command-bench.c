/* bench: records two commands in turns until the verdict is clear, and reports as diff does. */
#include "ember-cli-record.h"
#include "ember-cli-verdict.h"
#include "ember-command-line.h"
#include "ember-looks.h"
#include "ember-recording-cache.h"
#include "ember-run-folder.h"
#include "ember-verdict-picture.h"

#include <glib/gstdio.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#define DEFAULT_RUNS 30
#define DEFAULT_SECONDS 300
/* Fewer would not show their own noise, so the time budget does not cut these. */
#define LEAST_RUNS 3
/* A gate spends all of its level on one direction. Half of the usual keeps its false alarms well
 * below one in twenty, also where a machine's noise is not normal. */
#define LEVEL (EMBER_SIGNIFICANCE_LEVEL / 2)
#define KEPT_OUTPUT_BYTES 4000U
#define ERASE_LINE "\r\033[K"

static char *runs_option;
static char *time_option;
static gboolean no_warm_up_option;
static char *keep_option;
static char *flamegraph_option;

static const GOptionEntry options[] = {
  { "max-runs", 0, 0, G_OPTION_ARG_STRING, &runs_option,
    N_("Run each command at most N times; the default is 30"), N_("N") },
  { "max-time", 0, 0, G_OPTION_ARG_STRING, &time_option,
    N_("Start no further turn after this time; the default is 5m"), N_("TIME") },
  { "no-warm-up", 0, 0, G_OPTION_ARG_NONE, &no_warm_up_option,
    N_("Count the first run of each command too"), NULL },
  { "keep", 0, 0, G_OPTION_ARG_FILENAME, &keep_option,
    N_("Keep the runs in FOLDER/base and FOLDER/candidate, not in the cache"), N_("FOLDER") },
  { "flamegraph", 0, 0, G_OPTION_ARG_FILENAME, &flamegraph_option,
    N_("Also draw the differential flame graph, as SVG, PNG or PDF"), N_("FILE") },
  G_OPTION_ENTRY_NULL,
};

static const char *const side_names[] = {
  [EMBER_SIDE_BASE] = "base",
  [EMBER_SIDE_CANDIDATE] = "candidate",
};

typedef struct {
  EmberCli *cli;
  EmberRecordOptions sides[2]; /* by EmberSideId */
  EmberGate gate;
  EmberLooks looks;
  double seconds;

  char *folder;
  gint64 start_time;
  guint n_turns;
  GHashTable *warnings; /* those that have been printed */
  EmberVerdict *verdict;
} Bench;

static void
bench_clear(Bench *self)
{
  ember_record_options_clear(&self->sides[EMBER_SIDE_BASE]);
  ember_record_options_clear(&self->sides[EMBER_SIDE_CANDIDATE]);
  ember_gate_clear(&self->gate);
  g_free(self->folder);
  g_hash_table_unref(self->warnings);
  g_clear_pointer(&self->verdict, ember_verdict_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bench, bench_clear)

static gboolean
read_commands(Bench *self, GError **error)
{
  const GStrv lines = self->cli->files;
  GStrv command;

  if (lines == NULL || g_strv_length(lines) != 2) {
    g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                        _("Name two commands, the baseline and the candidate, each in quotes"));
    return FALSE;
  }
  self->sides[EMBER_SIDE_BASE].command = ember_command_line_parse(lines[0], error);
  if (self->sides[EMBER_SIDE_BASE].command == NULL ||
      !ember_cli_choose_profiler(&self->sides[EMBER_SIDE_BASE], error) ||
      (command = ember_command_line_parse(lines[1], error)) == NULL)
    return FALSE;
  ember_record_options_copy(&self->sides[EMBER_SIDE_CANDIDATE], &self->sides[EMBER_SIDE_BASE]);
  g_strfreev(self->sides[EMBER_SIDE_CANDIDATE].command);
  self->sides[EMBER_SIDE_CANDIDATE].command = command;

  for (EmberSideId side = EMBER_SIDE_BASE; side <= EMBER_SIDE_CANDIDATE; side++) {
    const char *const *words = (const char *const *) self->sides[side].command;

    if (!ember_command_line_check(words, NULL, error))
      return FALSE;
    ember_cli_protect_command(words);
  }
  return TRUE;
}

/* Finding out after minutes that the result cannot be written would lose it. */
static gboolean
check_outputs(const EmberCli *cli, GError **error)
{
  const char *const paths[] = { cli->output_path, flamegraph_option };

  if (flamegraph_option != NULL && !ember_verdict_picture_check(flamegraph_option, error))
    return FALSE;
  if (flamegraph_option != NULL && cli->output_path != NULL) {
    g_autofree char *picture = g_canonicalize_filename(flamegraph_option, NULL);
    g_autofree char *report = g_canonicalize_filename(cli->output_path, NULL);

    if (g_str_equal(picture, report)) {
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                  _("-o and --flamegraph name the same file"));
      return FALSE;
    }
  }
  for (guint i = 0; i < G_N_ELEMENTS(paths); i++) {
    g_autoptr(EmberSave) trial = NULL;

    /* Opening a pipe for a moment would end its reader. */
    if (paths[i] == NULL || (g_file_test(paths[i], G_FILE_TEST_EXISTS) &&
                             !g_file_test(paths[i], G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR)))
      continue;
    trial = ember_save_begin(paths[i], error);
    if (trial == NULL)
      return FALSE;
  }
  return TRUE;
}

static gboolean
make_folders(Bench *self, GError **error)
{
  self->folder = keep_option != NULL ? g_strdup(keep_option) : ember_make_cache_folder(error);
  for (guint i = 0; self->folder != NULL && i < G_N_ELEMENTS(side_names); i++) {
    g_autofree char *path = g_build_filename(self->folder, side_names[i], NULL);

    if (!ember_make_empty_folder(path, error))
      return FALSE;
  }
  return self->folder != NULL;
}

/* Says where the runs are, or takes the folders back if there are none. */
static void
leave_folders(const Bench *self)
{
  g_autofree char *name = g_filename_display_name(self->folder);

  if (self->n_turns > 0) {
    ember_cli_say(_("The runs are in %s"), name);
    return;
  }
  for (guint i = 0; i < G_N_ELEMENTS(side_names); i++) {
    g_autofree char *path = g_build_filename(self->folder, side_names[i], NULL);

    g_rmdir(path);
  }
  if (keep_option == NULL)
    g_rmdir(self->folder);
}

static double
get_elapsed(const Bench *self)
{
  return (double) (g_get_monotonic_time() - self->start_time) / G_TIME_SPAN_SECOND;
}

/* One line on a terminal, which the next replaces. NULL erases it. */
static void
show_status(const char *text)
{
  if (isatty(STDERR_FILENO))
    fprintf(stderr, ERASE_LINE "%s", text != NULL ? text : "");
}

static void
keep_output(GString *kept, const char *text)
{
  g_string_append(kept, text);
  if (kept->len > KEPT_OUTPUT_BYTES)
    g_string_erase(kept, 0,
                   g_utf8_find_next_char(kept->str + kept->len - KEPT_OUTPUT_BYTES, NULL) -
                       kept->str);
}

static void
report_failure(EmberSideId side, const char *problem, GString *output, GError **error)
{
  const char *text = g_strchomp(output->str);

  if (*text != '\0')
    ember_cli_say_lines(_("The command printed:\n%s"), text);
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_TOOL,
              side == EMBER_SIDE_BASE ? _("The baseline cannot be measured. %s")
                                      : _("The candidate cannot be measured. %s"),
              problem);
}

/* Returns FALSE without an error if it was interrupted. */
static gboolean
record(Bench *self, EmberSideId side, const char *path, EmberRecordingFlags flags, GError **error)
{
  g_autoptr(GString) output = g_string_new(NULL);
  g_autoptr(EmberRecording) recording = NULL;

  if (ember_cli_is_interrupted())
    return FALSE;
  recording = ember_recording_start(&self->sides[side], 1, path,
                                    EMBER_RECORDING_ONE_OF_MANY | flags, error);
  if (recording == NULL)
    return FALSE;
  g_signal_connect_swapped(recording, "output", G_CALLBACK(keep_output), output);
  ember_cli_wait_for(recording, 0);
  show_status(NULL);
  for (const char *const *each = ember_recording_get_warnings(recording); *each != NULL; each++) {
    if (g_hash_table_add(self->warnings, g_strdup(*each)))
      ember_cli_warn("%s", *each);
  }
  if (ember_recording_get_problem(recording) != NULL)
    report_failure(side, ember_recording_get_problem(recording), output, error);
  return ember_recording_get_problem(recording) == NULL && !ember_cli_is_interrupted();
}

static char *
name_run(const Bench *self, EmberSideId side)
{
  g_autofree char *stem = g_build_filename(self->folder, side_names[side], "/", NULL);

  return ember_name_run(stem, self->n_turns + 1, self->looks.most_runs,
                        self->sides[side].profiler->suffix);
}

/* The first run of a command fills caches, and compiles what later runs find ready. */
static gboolean
warm_up(Bench *self, GError **error)
{
  for (EmberSideId side = EMBER_SIDE_BASE; side <= EMBER_SIDE_CANDIDATE; side++) {
    g_autofree char *path = name_run(self, side);

    show_status(_("Warming up…"));
    if (!record(self, side, path, EMBER_RECORDING_DISCARD, error))
      return FALSE;
  }
  return TRUE;
}

/* The sides take turns at going first, so that a machine that drifts favours neither. */
static gboolean
take_turn(Bench *self, GError **error)
{
  for (guint i = 0; i < G_N_ELEMENTS(self->sides); i++) {
    const EmberSideId side = (self->n_turns + i) % 2;
    g_autofree char *path = name_run(self, side);
    g_autofree char *status = g_strdup_printf(
        side == EMBER_SIDE_BASE ? _("Baseline, run %u of at most %u, after %.0f s…")
                                : _("Candidate, run %u of at most %u, after %.0f s…"),
        self->n_turns + 1, self->looks.most_runs, get_elapsed(self));

    show_status(status);
    if (!record(self, side, path, 0, error))
      return FALSE;
    ember_analysis_add_run(self->cli->analysis, (const char *const[]){ path, NULL }, side);
  }
  self->n_turns++;
  return TRUE;
}

static gboolean
look(Bench *self, double level, GError **error)
{
  g_autoptr(EmberComparison) comparison = ember_cli_take_comparison(self->cli, error);

  g_clear_pointer(&self->verdict, ember_verdict_free);
  self->gate.level = level;
  if (comparison != NULL)
    self->verdict = ember_verdict_new(comparison, &self->gate, error);
  return self->verdict != NULL;
}

/* Whether more runs would change neither the verdict nor the gate's outcome. */
static gboolean
is_clear(const EmberVerdict *verdict)
{
  const EmberChange *change = &verdict->finding.change;

  if (verdict->outcome == EMBER_GATE_EXCEEDED || verdict->outcome == EMBER_GATE_DAMAGED)
    return TRUE;
  if (verdict->kind != EMBER_VERDICT_SLOWER || !verdict->gate.has_threshold)
    return verdict->kind != EMBER_VERDICT_INCONCLUSIVE;
  /* It is slower by less than the threshold, which must be sure too. */
  return verdict->n_subjects == 1 &&
         change->delta + ember_comparison_get_margin(verdict->comparison, change) <=
             verdict->gate.threshold * fabs(change->base);
}

/* Returns FALSE without an error if it was interrupted. */
static gboolean
measure(Bench *self, GError **error)
{
  ember_cli_say(_("Recording with %s until the verdict is clear"),
                _(self->sides[EMBER_SIDE_BASE].profiler->title));
  self->start_time = g_get_monotonic_time();
  if (!no_warm_up_option && !warm_up(self, error))
    return FALSE;
  while (take_turn(self, error)) {
    const gboolean is_last = self->n_turns == self->looks.most_runs ||
                             (self->n_turns >= LEAST_RUNS && get_elapsed(self) >= self->seconds);
    const double level = ember_looks_take(&self->looks, self->n_turns, is_last);

    if (level == 0)
      continue;
    if (!look(self, level, error))
      return FALSE;
    if (is_clear(self->verdict))
      return TRUE;
    if (is_last) {
      ember_cli_say(self->n_turns == self->looks.most_runs
                        ? _("Stopped at %u runs a side, as --max-runs allows no more")
                        : _("Stopped at %u runs a side, as --max-time is spent"),
                    self->n_turns);
      return TRUE;
    }
    ember_cli_say(_("Not clear after %u runs a side"), self->n_turns);
  }
  return FALSE;
}

static gboolean
run(EmberCli *cli, GError **error)
{
  g_auto(Bench) self = {
    .cli = cli,
    .looks = { LEVEL, DEFAULT_RUNS },
    .seconds = DEFAULT_SECONDS,
    .warnings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
  };
  gboolean is_measured;

  if (!ember_cli_parse_gate(&self.gate, error) ||
      !ember_cli_parse_count("--max-runs", runs_option, EMBER_MAX_RUNS, &self.looks.most_runs,
                             error) ||
      !ember_cli_parse_seconds("--max-time", time_option, &self.seconds, error) ||
      !read_commands(&self, error) || !make_folders(&self, error))
    return FALSE;
  cli->load.for_reuse = TRUE;

  ember_cli_catch_signals();
  is_measured = check_outputs(cli, error) && measure(&self, error);
  show_status(NULL);
  leave_folders(&self);
  ember_cli_release_signals(TRUE);
  return is_measured &&
         (flamegraph_option == NULL ||
          ember_verdict_picture_save(self.verdict, flamegraph_option, error)) &&
         ember_cli_report_verdict(cli, self.verdict, error);
}

const EmberCommand ember_command_bench = {
  .name = "bench",
  .summary = N_("Run two commands in turns under a profiler, until it is clear which is slower"),
  .synopsis = N_("'BASELINE COMMAND' 'CANDIDATE COMMAND'"),
  .examples =
      N_("Examples:\n"
         "  emberscope-cli bench ./old/shop ./new/shop --fail-above 5%\n"
         "  emberscope-cli bench 'python3 old.py' 'python3 new.py' --flamegraph change.svg\n"),
  .options = options,
  .more_options = { ember_profiler_option_entries, ember_gate_option_entries },
  .flags = EMBER_COMMAND_REPORTS | EMBER_COMMAND_MAKES_RUNS,
  .default_limit = 25,
  .run = run,
};
