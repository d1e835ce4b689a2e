#include "ember-sources.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdint.h>

typedef struct {
  gint *thousandths;
  guint runs_done;
  guint runs_to_read;
} Progress;

static void
clear_run(gpointer data)
{
  EmberRun *run = data;

  g_free(run->name);
  g_strfreev(run->paths);
  g_free(run->stamp);
  g_clear_pointer(&run->profile, ember_profile_unref);
}

EmberSources *
ember_sources_new(void)
{
  EmberSources *self = g_new0(EmberSources, 1);

  self->runs = g_array_new(FALSE, TRUE, sizeof(EmberRun));
  g_array_set_clear_func(self->runs, clear_run);
  return self;
}

EmberSources *
ember_sources_copy(const EmberSources *self)
{
  EmberSources *copy = ember_sources_new();

  for (guint i = 0; i < self->runs->len; i++) {
    EmberRun run = *ember_sources_get_run(self, i);

    run.name = g_strdup(run.name);
    run.paths = g_strdupv(run.paths);
    run.stamp = g_strdup(run.stamp);
    if (run.profile != NULL)
      ember_profile_ref(run.profile);
    g_array_append_val(copy->runs, run);
  }
  copy->granularity = self->granularity;
  copy->tags = self->tags;
  copy->split_by = g_strdup(self->split_by);
  return copy;
}

void
ember_sources_free(EmberSources *self)
{
  g_array_unref(self->runs);
  g_free(self->split_by);
  g_clear_pointer(&self->profile, ember_profile_unref);
  g_free(self);
}

EmberRun *
ember_sources_add_run(EmberSources *self, const char *const *paths)
{
  const EmberRun run = {
    .name = g_str_equal(paths[0], "-") ? g_strdup(_("Standard Input"))
                                       : g_filename_display_basename(paths[0]),
    .paths = g_strdupv((GStrv) paths),
  };

  g_array_append_val(self->runs, run);
  return ember_sources_get_run(self, self->runs->len - 1);
}

gboolean
ember_run_is_rereadable(const EmberRun *run)
{
  return !g_strv_contains((const char *const *) run->paths, "-");
}

void
ember_run_forget(EmberRun *run)
{
  if (ember_run_is_rereadable(run))
    g_clear_pointer(&run->profile, ember_profile_unref);
}

/* The name, size and time of each file that @run stands for; "" if none is there. */
static char *
make_stamp(const EmberRun *run)
{
  GString *stamp = g_string_new(NULL);

  for (GStrv path = run->paths; *path != NULL; path++) {
    g_auto(GStrv) files = ember_load_list_files(*path, NULL);

    for (GStrv file = files; file != NULL && *file != NULL; file++) {
      GStatBuf status;

      if (g_stat(*file, &status) == 0 && S_ISREG(status.st_mode))
        g_string_append_printf(stamp, "%s %jd %jd.%ld\n", *file, (intmax_t) status.st_size,
                               (intmax_t) status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    }
  }
  return g_string_free(stamp, FALSE);
}

gboolean
ember_sources_are_outdated(const EmberSources *self)
{
  for (guint i = 0; i < self->runs->len; i++) {
    const EmberRun *run = ember_sources_get_run(self, i);
    g_autofree char *stamp = make_stamp(run);

    /* Once the files are gone, what is on screen is all that is left. */
    if (*stamp != '\0' && g_strcmp0(stamp, run->stamp) != 0)
      return TRUE;
  }
  return FALSE;
}

static void
report_progress(guint64 done, guint64 total, gpointer data)
{
  const Progress *progress = data;
  const double share = total > 0 ? MIN(1, (double) done / total) : 0;

  g_atomic_int_set(progress->thousandths,
                   total > 0 ? (int) (1000 * (progress->runs_done + share) / progress->runs_to_read)
                             : -1);
}

static gboolean
read_runs(EmberSources *self, Progress *progress, GCancellable *cancellable, GError **error)
{
  const EmberLoadOptions options = {
    .keep = EMBER_KEEP_ALL,
    .granularity = self->granularity,
    .tags = self->tags,
    .split_by = self->split_by,
    .progress = report_progress,
    .progress_data = progress,
  };

  for (guint i = 0; i < self->runs->len; i++)
    progress->runs_to_read += ember_sources_get_run(self, i)->profile == NULL;

  for (guint i = 0; i < self->runs->len; i++) {
    EmberRun *run = ember_sources_get_run(self, i);

    if (run->profile != NULL)
      continue;
    g_free(run->stamp);
    run->stamp = make_stamp(run);
    run->profile = ember_load((const char *const *) run->paths, &options, cancellable, error);
    if (run->profile == NULL)
      return FALSE;
    progress->runs_done++;
  }
  return TRUE;
}

gboolean
ember_sources_load(EmberSources *self, gint *progress, GCancellable *cancellable, GError **error)
{
  if (!read_runs(self, &(Progress){ .thousandths = progress }, cancellable, error))
    return FALSE;
  self->profile = ember_profile_ref(ember_sources_get_run(self, 0)->profile);
  return TRUE;
}
