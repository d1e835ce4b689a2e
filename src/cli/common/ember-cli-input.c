/* From the files and options on the command line to a Snapshot. */
#include "ember-cli-saved.h"
#include "ember-escape.h"
#include "ember-file-finder.h"
#include "ember-my-code.h"
#include "ember-resolution.h"

#include <stdio.h>
#include <unistd.h>

#define PROGRESS_DELAY (300 * G_TIME_SPAN_MILLISECOND)
#define PROGRESS_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)
#define ERASE_LINE "\r\033[K"

typedef struct {
  gint64 next_time;
  gboolean shown;
} Progress;

static void
show_progress(guint64 done, guint64 total, gpointer user_data)
{
  Progress *progress = user_data;
  const gint64 now = g_get_monotonic_time();
  char percent[EMBER_COST_TEXT_SIZE];
  g_autofree char *size = NULL;

  if (now < progress->next_time)
    return;
  progress->next_time = now + PROGRESS_INTERVAL;
  progress->shown = TRUE;

  size = g_format_size(done);
  fputs(ERASE_LINE, stderr);
  /* Translators: %s is a percentage, or a size such as “12.3 MB”. */
  fprintf(stderr, _("Reading… %s"),
          total > 0 ? ember_percent_text(percent, done, total, EMBER_COST_SHORT) : size);
}

static void
show_download(const char *object, guint64 done, guint64 total, gpointer user_data)
{
  g_autoptr(GString) name = g_string_new(NULL);
  g_autofree char *size = g_format_size(done);
  char percent[EMBER_COST_TEXT_SIZE];

  fputs(ERASE_LINE, stderr);
  if (object == NULL)
    return;

  g_autofree char *valid = g_filename_display_name(ember_skip_folders(object));

  ember_escape_terminal_lines(name, g_strdelimit(valid, "\n", ' '));
  /* Translators: a program or library, and a percentage or a size such as “12.3 MB”. */
  fprintf(stderr, _("Downloading the symbols of %s… %s"), name->str,
          total > 0 ? ember_percent_text(percent, done, total, EMBER_COST_SHORT) : size);
}

/* Shows progress on a terminal, and prints the profile's warnings. */
static const EmberProfile *
load(EmberCli *self, GError **error)
{
  Progress progress = { .next_time = g_get_monotonic_time() + PROGRESS_DELAY };
  EmberInputsOptions options = self->load;
  g_autoptr(EmberInputs) earlier = g_steal_pointer(&self->inputs);
  const char *executable = self->analysis->executable;
  const EmberProfile *profile;

  options.earlier = options.for_reuse ? earlier : NULL;
  if (!ember_symbol_options_check(&self->analysis->symbols, error))
    return NULL;
  if (executable != NULL && !g_file_test(executable, G_FILE_TEST_IS_REGULAR)) {
    g_autofree char *name = g_filename_display_name(executable);

    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE, _("There is no program at %s"), name);
    return NULL;
  }
  if (isatty(STDERR_FILENO)) {
    options.progress = show_progress;
    options.download_progress = show_download;
    options.progress_data = &progress;
  }
  self->inputs = ember_inputs_load(self->analysis, &options, NULL, error);
  if (progress.shown)
    fputs(ERASE_LINE, stderr);
  if (self->inputs == NULL || !ember_save_check(self->output_path, error))
    return NULL;

  profile = self->inputs->profile;
  ember_analysis_take(self->analysis, self->inputs->analysis, EMBER_ASPECT_RUNS);
  for (guint i = 0; i < profile->warnings->len; i++) {
    const char *warning = profile->warnings->pdata[i];

    if (earlier == NULL ||
        !g_ptr_array_find_with_equal_func(earlier->profile->warnings, warning, g_str_equal, NULL))
      ember_cli_warn("%s", warning);
  }
  return profile;
}

/* Patterns are matched against names, and a verdict must not depend on the format. */
static void
demangle_unless_chosen(EmberCli *self)
{
  if (!self->demangling_is_chosen)
    self->analysis->renaming |= EMBER_RENAME_DEMANGLE;
}

static EmberRequest *
make_request(EmberCli *self, gboolean uses_own_baseline, GError **error)
{
  EmberAnalysis *analysis = self->analysis;
  const EmberProfile *profile;

  if (!ember_cli_open_saved(self, error))
    return NULL;
  if (ember_analysis_compares(analysis))
    demangle_unless_chosen(self);
  profile = load(self, error);
  if (profile == NULL || !ember_analysis_check(analysis, profile, error))
    return NULL;
  if (uses_own_baseline && analysis->base_scope.parts == NULL)
    ember_analysis_use_own_baseline(analysis, profile);
  return ember_analysis_resolve(analysis, profile, error);
}

EmberQuery *
ember_cli_take_query(EmberCli *self, GError **error)
{
  g_autoptr(EmberRequest) request = make_request(self, FALSE, error);

  if (request == NULL)
    return NULL;
  if (request->hide_machinery)
    ember_query_hide_machinery(request->query);
  return ember_query_copy(request->query);
}

EmberSaving *
ember_cli_take_saving(EmberCli *self, GError **error)
{
  self->load.keep = EMBER_KEEP_ALL;
  self->load.for_reuse = TRUE;

  g_autoptr(EmberRequest) request = make_request(self, FALSE, error);
  g_autoptr(GArray) no_notes = ember_user_notes_new();
  const EmberSavedRecord *restored = self->restored;

  if (request == NULL)
    return NULL;
  /* The file is for people too, and keeps the mangled names in any case. */
  demangle_unless_chosen(self);
  return ember_saving_new(self->inputs, self->analysis,
                          restored != NULL ? restored->notes : no_notes,
                          restored != NULL ? restored->window : NULL);
}

static gboolean
check_units(const EmberCli *self, const EmberComparison *comparison, GError **error)
{
  const EmberEvent *other = comparison->sides[EMBER_SIDE_BASE].sum->event;

  if (comparison->units_agree || self->analysis->normalized)
    return TRUE;
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
              _("The runs do not all measure the same thing: the baseline has “%s” (%s) and the "
                "candidate “%s” (%s). "
                "Choose an event that all have with --event, or compare shares of the total with "
                "--normalize."),
              other->name, other->unit, comparison->event->name, comparison->event->unit);
  return FALSE;
}

EmberSnapshotSet *
ember_cli_take_snapshots(EmberCli *self, gboolean uses_own_baseline, GError **error)
{
  g_autoptr(EmberRequest) request = make_request(self, uses_own_baseline, error);
  g_autoptr(EmberSnapshotSet) snapshots =
      request != NULL ? ember_snapshot_set_new(request, NULL, error) : NULL;

  if (snapshots == NULL ||
      (snapshots->comparison != NULL && !check_units(self, snapshots->comparison, error)))
    return NULL;
  if (snapshots->comparison == NULL && self->analysis->per != NULL) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE, _("--per needs a baseline to compare with"));
    return NULL;
  }
  return g_steal_pointer(&snapshots);
}

EmberSnapshot *
ember_cli_take_snapshot(EmberCli *self, GError **error)
{
  g_autoptr(EmberSnapshotSet) snapshots = ember_cli_take_snapshots(self, FALSE, error);

  return snapshots != NULL ? ember_snapshot_ref(snapshots->snapshot) : NULL;
}

EmberComparison *
ember_cli_take_comparison(EmberCli *self, GError **error)
{
  demangle_unless_chosen(self);

  g_autoptr(EmberSnapshotSet) snapshots = ember_cli_take_snapshots(self, TRUE, error);

  if (snapshots == NULL)
    return NULL;
  if (snapshots->comparison == NULL) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("There is nothing to compare with. Put --vs between the baseline’s runs and the "
                  "candidate’s, or name a baseline with --base FILE."));
    return NULL;
  }
  return ember_comparison_ref(snapshots->comparison);
}
