#include "ember-inputs.h"

#include "ember-runs.h"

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

EmberInputs *
ember_inputs_new(void)
{
  EmberInputs *self = g_new0(EmberInputs, 1);

  self->runs = g_array_new(FALSE, TRUE, sizeof(EmberRun));
  g_array_set_clear_func(self->runs, clear_run);
  return self;
}

EmberInputs *
ember_inputs_copy(const EmberInputs *self)
{
  EmberInputs *copy = ember_inputs_new();

  for (guint i = 0; i < self->runs->len; i++) {
    EmberRun run = *ember_inputs_get_run(self, i);

    run.name = g_strdup(run.name);
    run.paths = g_strdupv(run.paths);
    run.stamp = g_strdup(run.stamp);
    if (run.profile != NULL)
      ember_profile_ref(run.profile);
    g_array_append_val(copy->runs, run);
  }
  copy->granularity = self->granularity;
  copy->tags = self->tags;
  copy->renaming = self->renaming;
  copy->split_by = g_strdup(self->split_by);
  return copy;
}

void
ember_inputs_free(EmberInputs *self)
{
  g_array_unref(self->runs);
  g_free(self->split_by);
  g_clear_pointer(&self->profile, ember_profile_unref);
  g_free(self);
}

static char *
name_after_path(const char *path, guint n_folders)
{
  g_autofree char *whole = g_canonicalize_filename(path, NULL);
  const char *start = whole + strlen(whole);

  if (g_str_equal(path, "-"))
    return g_strdup(_("Standard Input"));
  while (start > whole && (start[-1] != '/' || n_folders-- > 0))
    start--;
  return g_filename_display_name(start);
}

/* Runs are often files of one name in different folders, such as before/perf.data. */
static void
tell_names_apart(EmberInputs *self, EmberRun *added)
{
  g_autofree char *plain = g_strdup(added->name);

  for (guint i = 0; i < self->runs->len; i++) {
    EmberRun *run = ember_inputs_get_run(self, i);
    g_autofree char *other = name_after_path(run->paths[0], 0);

    if (!g_str_equal(other, plain))
      continue;
    g_free(added->name);
    added->name = name_after_path(added->paths[0], 1);
    if (g_str_equal(run->name, plain)) {
      g_free(run->name);
      run->name = name_after_path(run->paths[0], 1);
    }
  }
}

void
ember_inputs_add_run(EmberInputs *self, const char *const *paths, EmberSideId side)
{
  static guint last_serial;
  EmberRun run = {
    .serial = ++last_serial,
    .name = name_after_path(paths[0], 0),
    .side = side,
    .paths = g_strdupv((GStrv) paths),
  };
  guint index = self->runs->len;

  tell_names_apart(self, &run);
  while (side == EMBER_SIDE_BASE && index > 0 &&
         ember_inputs_get_run(self, index - 1)->side != EMBER_SIDE_BASE)
    index--;
  g_array_insert_val(self->runs, index, run);
}

guint
ember_inputs_find_run(const EmberInputs *self, guint serial)
{
  for (guint i = 0; i < self->runs->len; i++)
    if (ember_inputs_get_run(self, i)->serial == serial)
      return i;
  return EMBER_NONE;
}

guint
ember_inputs_find_last_candidate(const EmberInputs *self)
{
  for (guint i = self->runs->len; i-- > 0;)
    if (ember_inputs_get_run(self, i)->side == EMBER_SIDE_CANDIDATE)
      return i;
  return self->runs->len - 1;
}

void
ember_inputs_adopt(EmberInputs *self, EmberInputs *loaded)
{
  for (guint i = 0; i < self->runs->len; i++) {
    EmberRun *run = ember_inputs_get_run(self, i);
    EmberRun *read = ember_inputs_get_run(loaded, i);

    if (run->profile != NULL)
      continue;
    run->profile = g_steal_pointer(&read->profile);
    g_free(run->stamp);
    run->stamp = g_steal_pointer(&read->stamp);
  }
  self->profile = g_steal_pointer(&loaded->profile);
}

gboolean
ember_run_is_rereadable(const EmberRun *run)
{
  const gboolean was_pipe = run->profile != NULL && *run->stamp == '\0';

  return !was_pipe && !g_strv_contains((const char *const *) run->paths, "-");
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

char *
ember_inputs_describe_changes(const EmberInputs *self)
{
  GString *changes = g_string_new(NULL);

  for (guint i = 0; i < self->runs->len; i++) {
    const EmberRun *run = ember_inputs_get_run(self, i);
    g_autofree char *stamp = make_stamp(run);

    /* Once the files are gone, what is on screen is all that is left. */
    if (*stamp != '\0' && g_strcmp0(stamp, run->stamp) != 0)
      g_string_append(changes, stamp);
  }
  return g_string_free(changes, changes->len == 0);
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
read_runs(EmberInputs *self, Progress *progress, GCancellable *cancellable, GError **error)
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
    progress->runs_to_read += ember_inputs_get_run(self, i)->profile == NULL;

  for (guint i = 0; i < self->runs->len; i++) {
    EmberRun *run = ember_inputs_get_run(self, i);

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

static EmberProfile *
join_runs(const EmberInputs *self, GCancellable *cancellable, GError **error)
{
  g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify) ember_profile_unref);

  for (guint i = 0; i < self->runs->len; i++) {
    EmberProfile *renamed;

    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    renamed = ember_profile_rename(ember_inputs_get_run(self, i)->profile, self->renaming, error);
    if (renamed == NULL)
      return NULL;
    g_ptr_array_add(runs, renamed);
  }
  if (runs->len == 1)
    return ember_profile_ref(runs->pdata[0]);
  return ember_runs_join((const EmberProfile *const *) runs->pdata, runs->len, error);
}

gboolean
ember_inputs_load(EmberInputs *self, gint *progress, GCancellable *cancellable, GError **error)
{
  if (!read_runs(self, &(Progress){ .thousandths = progress }, cancellable, error))
    return FALSE;
  self->profile = join_runs(self, cancellable, error);
  return self->profile != NULL;
}
