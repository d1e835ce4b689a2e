/* From the files and options on the command line to a Snapshot. */
#include "ember-cli.h"
#include "ember-my-code.h"

#include <glib/gstdio.h>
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

/* A report or a picture must not take the place of a profile that it is made from. */
static gboolean
check_output_path(const EmberCli *self, const EmberProfile *profile, GError **error)
{
  GStatBuf output;
  GStatBuf input;

  if ((self->command->flags & EMBER_COMMAND_REWRITES) || self->output_path == NULL ||
      g_stat(self->output_path, &output) != 0 || !S_ISREG(output.st_mode))
    return TRUE;
  for (guint i = 0; i < profile->paths->len; i++) {
    const char *path = profile->paths->pdata[i];

    if (g_stat(path, &input) == 0 && input.st_dev == output.st_dev &&
        input.st_ino == output.st_ino) {
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE, _("-o would overwrite the profile %s"),
                  path);
      return FALSE;
    }
  }
  return TRUE;
}

static EmberLoadOptions
begin_progress(const EmberCli *self, Progress *progress)
{
  EmberLoadOptions options = self->load;

  *progress = (Progress){ .next_time = g_get_monotonic_time() + PROGRESS_DELAY };
  if (isatty(STDERR_FILENO)) {
    options.progress = show_progress;
    options.progress_data = progress;
  }
  return options;
}

static void
end_progress(const Progress *progress)
{
  if (progress->shown)
    fputs(ERASE_LINE, stderr);
}

/* Prints its warnings, and returns it with the names that the options ask for. */
static EmberProfile *
accept_profile(const EmberCli *self, const EmberProfile *profile, GError **error)
{
  if (!check_output_path(self, profile, error))
    return NULL;
  for (guint i = 0; i < profile->warnings->len; i++)
    ember_cli_warn("%s", (const char *) profile->warnings->pdata[i]);
  return ember_profile_rename(profile, self->renaming, error);
}

EmberProfile *
ember_cli_load(const EmberCli *self, const char *const *paths, GError **error)
{
  Progress progress;
  const EmberLoadOptions options = begin_progress(self, &progress);
  g_autoptr(EmberProfile) profile = ember_load(paths, &options, NULL, error);

  end_progress(&progress);
  return profile != NULL ? accept_profile(self, profile, error) : NULL;
}

GPtrArray *
ember_cli_load_apart(const EmberCli *self, const char *const *paths, GError **error)
{
  Progress progress;
  const EmberLoadOptions options = begin_progress(self, &progress);
  g_autoptr(GPtrArray) profiles = ember_load_apart(paths, &options, NULL, error);

  end_progress(&progress);
  for (guint i = 0; profiles != NULL && i < profiles->len; i++) {
    EmberProfile *accepted = accept_profile(self, profiles->pdata[i], error);

    if (accepted == NULL)
      return NULL;
    ember_profile_unref(profiles->pdata[i]);
    profiles->pdata[i] = accepted;
  }
  return g_steal_pointer(&profiles);
}

/* Also those that --event does not use, so that a mistake in one is not passed over. */
static gboolean
check_definitions(const EmberCli *self, const EmberProfile *profile, GError **error)
{
  const char *const *definitions = (const char *const *) self->definitions->pdata;

  for (guint i = 0; i < self->definitions->len; i++) {
    g_autoptr(GPtrArray) others = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autofree char *name = NULL;

    for (guint other = 0; other < self->definitions->len; other++) {
      if (other != i)
        g_ptr_array_add(others, (gpointer) definitions[other]);
    }
    name = ember_metric_check_definition(profile, definitions[i],
                                         (const char *const *) others->pdata, error);
    if (name == NULL) {
      g_prefix_error(error, "--define “%s”: ", definitions[i]);
      return FALSE;
    }
  }
  return TRUE;
}

EmberQuery *
ember_cli_make_query(const EmberCli *self, const EmberProfile *profile, GError **error)
{
  const char *const *definitions = (const char *const *) self->definitions->pdata;
  g_autoptr(EmberQuery) query = ember_query_new(profile);
  g_autoptr(EmberMetric) metric = NULL;

  if (!check_definitions(self, profile, error))
    return NULL;
  metric = ember_metric_new(profile, self->event, definitions, error);
  if (metric == NULL)
    return NULL;
  ember_query_set_metric(query, metric);

  if (self->parts != NULL && !ember_query_parse_parts(query, self->parts, error))
    return NULL;
  if (self->time != NULL && !ember_query_parse_time(query, self->time, error))
    return NULL;
  query->find_cycles = !self->no_cycles;
  query->cycle_cut = self->cycle_cut;
  for (guint i = 0; i < self->filters->len; i++)
    ember_query_add_filter(query, self->filters->pdata[i]);
  if (self->my_code)
    ember_query_hide_machinery(query);
  return g_steal_pointer(&query);
}

EmberSnapshot *
ember_cli_take_snapshot(EmberCli *self, GError **error)
{
  g_autoptr(EmberProfile) profile = ember_cli_load(self, (const char *const *) self->files, error);
  g_autoptr(EmberQuery) query = profile != NULL ? ember_cli_make_query(self, profile, error) : NULL;

  return query != NULL ? ember_snapshot_new(query, NULL, error) : NULL;
}

gboolean
ember_cli_find_libraries(const EmberCli *self, const EmberProfile *profile, guint8 **libraries,
                         GError **error)
{
  *libraries = NULL;
  if (self->my_code)
    *libraries =
        ember_profile_find_libraries(profile, (const char *const *) self->my_code_show,
                                     (const char *const *) self->my_code_hide, NULL, error);
  return !self->my_code || *libraries != NULL;
}
