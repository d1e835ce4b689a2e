#include "ember-inputs.h"

#include "ember-deferred.h"
#include "ember-file-set.h"
#include "ember-find-runs.h"
#include "ember-load.h"
#include "ember-reader.h"
#include "ember-rename-rules.h"
#include "ember-runs.h"
#include "ember-save.h"
#include "ember-source-mapping.h"
#include "ember-split.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdint.h>

struct _EmberLoadedRun {
  EmberProfile *profile; /* as it was read */
  char *stamp;           /* of its files, just before that */
};

/* The name, size and time of each file that @run stands for; "" if none is there. */
static char *
make_stamp(EmberSetFinder *finder, const EmberRun *run)
{
  GString *stamp = g_string_new(NULL);

  for (GStrv path = run->paths; *path != NULL; path++) {
    g_autoptr(GPtrArray) sets =
        ember_set_finder_find(finder, (const char *const[]){ *path, NULL }, NULL);
    const EmberFileSet *set = sets != NULL && sets->len > 0 ? sets->pdata[0] : NULL;

    for (guint i = 0; set != NULL && i < set->files->len; i++) {
      const char *file = set->files->pdata[i];
      GStatBuf status;

      if (g_stat(file, &status) == 0 && S_ISREG(status.st_mode))
        g_string_append_printf(stamp, "%s %jd %jd.%ld\n", file, (intmax_t) status.st_size,
                               (intmax_t) status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    }
  }
  return g_string_free(stamp, FALSE);
}

static gboolean
is_from_pipe(const EmberInputs *self, guint index)
{
  return g_strcmp0(self->runs[index].stamp, "") == 0 ||
         g_strv_contains((const char *const *) ember_analysis_get_run(self->analysis, index)->paths,
                         "-");
}

static GStrv
list_named_paths(const EmberAnalysis *analysis)
{
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

  for (guint i = 0; i < analysis->runs->len; i++)
    g_strv_builder_addv(paths, (const char **) ember_analysis_get_run(analysis, i)->paths);
  return g_strv_builder_end(paths);
}

static gboolean
sort_runs(EmberAnalysis *analysis, GError **error)
{
  g_auto(GStrv) named = list_named_paths(analysis);

  for (guint i = 0; i < analysis->runs->len; i++) {
    const EmberRun *run = ember_analysis_get_run(analysis, i);
    g_autoptr(GPtrArray) runs = NULL;

    if (!run->is_unsorted)
      continue;
    runs = ember_find_runs((const char *const *) run->paths, (const char *const *) named, error);
    if (runs == NULL)
      return FALSE;
    ember_analysis_split_run(analysis, i, runs);
  }
  return TRUE;
}

/* Whether a folder or a family brought a file into @profile that another run now names. */
static gboolean
overlaps_other_run(const EmberProfile *profile, const EmberRun *run, GHashTable *named)
{
  g_autoptr(GHashTable) own = g_hash_table_new(g_str_hash, g_str_equal);

  for (GStrv path = run->paths; *path != NULL; path++)
    g_hash_table_add(own, *path);
  for (guint i = 0; i < profile->paths->len; i++) {
    if (g_hash_table_contains(named, profile->paths->pdata[i]) &&
        !g_hash_table_contains(own, profile->paths->pdata[i]))
      return TRUE;
  }
  return FALSE;
}

static void
reuse_runs(EmberInputs *self, const EmberInputs *earlier, gboolean rereads, GStrv named_paths)
{
  g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);

  rereads |=
      (ember_analysis_compare(self->analysis, earlier->analysis) & EMBER_ASPECT_READING) != 0;
  for (; *named_paths != NULL; named_paths++)
    g_hash_table_add(named, *named_paths);

  for (guint i = 0; i < self->analysis->runs->len; i++) {
    const EmberRun *run = ember_analysis_get_run(self->analysis, i);
    const guint old = ember_analysis_find_run(earlier->analysis, run->id);

    if (old == EMBER_NONE || run->saved != ember_analysis_get_run(earlier->analysis, old)->saved ||
        !g_strv_equal((const char *const *) run->paths,
                      (const char *const *) ember_analysis_get_run(earlier->analysis, old)->paths))
      continue;
    if (is_from_pipe(earlier, old) ||
        !(rereads || overlaps_other_run(earlier->runs[old].profile, run, named)))
      self->runs[i] = (EmberLoadedRun){ ember_profile_ref(earlier->runs[old].profile),
                                        g_strdup(earlier->runs[old].stamp) };
  }
}

/* A run keeps what its maps say now, as the next build will replace them. A saved one has been
 * mapped, and the maps that lie about now may be of another build. */
static EmberProfile *
map_sources(const EmberAnalysis *analysis, const EmberProfile *profile, GCancellable *cancellable,
            GError **error)
{
  if (g_strcmp0(profile->reader, EMBER_SAVED_FORMAT_ID) == 0 && analysis->source_maps[0] == NULL)
    return ember_profile_ref(profile);
  return ember_profile_apply_source_maps(profile, (const char *const *) analysis->source_maps,
                                         &analysis->symbols, cancellable, error);
}

static EmberKeep
get_keep(const EmberInputs *self, const EmberInputsOptions *options)
{
  return options->keep | (self->analysis->split_by != NULL ? EMBER_KEEP_SPANS : 0);
}

static gboolean
read_saved_runs(EmberInputs *self, const EmberInputsOptions *options, GCancellable *cancellable,
                GError **error)
{
  for (guint i = 0; i < self->analysis->runs->len; i++) {
    const EmberRun *run = ember_analysis_get_run(self->analysis, i);

    if (run->saved == NULL || self->runs[i].profile != NULL)
      continue;

    g_autofree char *name = ember_describe_path(run->paths[0]);
    g_autoptr(EmberProfile) profile =
        ember_saved_file_read_run(run->saved, run->saved_run, run->paths[0],
                                  get_keep(self, options), options->keep_order, cancellable, error);

    if (profile == NULL) {
      g_prefix_error(error, "%s: ", name);
      return FALSE;
    }
    if (!run->is_restored && run->saved_run + 1 == ember_saved_file_count_runs(run->saved))
      ember_saved_file_warn_of_unused(run->saved, run->paths[0], profile);
    self->runs[i].profile = map_sources(self->analysis, profile, cancellable, error);
    if (self->runs[i].profile == NULL)
      return FALSE;
  }
  return TRUE;
}

static gboolean
can_read_twice(GStrv paths)
{
  for (; *paths != NULL; paths++) {
    if (g_str_equal(*paths, "-") ||
        !g_file_test(*paths, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
      return FALSE;
  }
  return TRUE;
}

static gboolean
read_runs(EmberInputs *self, const EmberInputsOptions *options, GCancellable *cancellable,
          GError **error)
{
  const EmberAnalysis *analysis = self->analysis;
  g_auto(GStrv) named = list_named_paths(analysis);
  EmberLoadOptions load = {
    .keep = get_keep(self, options),
    .may_defer_positions = options->may_defer_positions && can_read_twice(named),
    .granularity = analysis->granularity,
    .tags = analysis->tags,
    .split_by = analysis->split_by,
    .executable = analysis->executable,
    .keep_order = options->keep_order,
    .named_elsewhere = analysis->runs->len > 1 ? (const char *const *) named : NULL,
    .progress = options->progress,
    .progress_data = options->progress_data,
    .symbols = analysis->symbols,
  };
  g_autoptr(EmberSetFinder) finder = ember_set_finder_new(NULL);
  g_autoptr(GPtrArray) missing = g_ptr_array_new();
  g_autoptr(GPtrArray) profiles = NULL;

  load.symbols.download_progress = options->download_progress;
  load.symbols.download_data = options->progress_data;
  if (options->earlier != NULL)
    reuse_runs(self, options->earlier, options->rereads, named);
  if (!read_saved_runs(self, options, cancellable, error))
    return FALSE;
  for (guint i = 0; i < analysis->runs->len; i++) {
    if (self->runs[i].profile != NULL)
      continue;
    g_ptr_array_add(missing, ember_analysis_get_run(analysis, i)->paths);
    if (options->for_reuse)
      self->runs[i].stamp = make_stamp(finder, ember_analysis_get_run(analysis, i));
  }
  if (missing->len == 0)
    return TRUE;

  profiles = ember_load_runs(missing, &load, cancellable, error);
  for (guint i = 0, n_taken = 0; profiles != NULL && i < analysis->runs->len; i++) {
    if (self->runs[i].profile != NULL)
      continue;
    self->runs[i].profile = map_sources(analysis, profiles->pdata[n_taken++], cancellable, error);
    if (self->runs[i].profile == NULL)
      return FALSE;
  }
  return profiles != NULL;
}

/* The user's rules come last, so that they see the names that are on show. */
static EmberProfile *
rename_functions(const EmberAnalysis *analysis, const EmberProfile *profile, GError **error)
{
  g_autoptr(EmberProfile) plain = ember_profile_rename(profile, analysis->renaming, error);

  return plain != NULL ? ember_profile_apply_rename_rules(
                             plain, (const char *const *) analysis->rename_rules, error)
                       : NULL;
}

static EmberProfile *
join_runs(EmberInputs *self, gboolean keeps_runs, GCancellable *cancellable, GError **error)
{
  g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify) ember_profile_unref);

  for (guint i = 0; i < self->analysis->runs->len; i++) {
    EmberProfile *renamed;

    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;

    g_autoptr(EmberProfile) split =
        ember_profile_split_spans(self->runs[i].profile, self->analysis->split_by, error);

    renamed = split != NULL ? rename_functions(self->analysis, split, error) : NULL;
    if (renamed == NULL)
      return NULL;
    g_ptr_array_add(runs, renamed);
    if (!keeps_runs)
      g_clear_pointer(&self->runs[i].profile, ember_profile_unref);
  }
  if (runs->len == 1)
    return ember_profile_ref(runs->pdata[0]);
  return ember_runs_join((const EmberProfile *const *) runs->pdata, runs->len, error);
}

/* The paths that the user named count too, as the loader may have passed one over. */
static void
for_each_file(const EmberInputs *self, void (*call)(const char *path))
{
  g_auto(GStrv) named = list_named_paths(self->analysis);

  for (GStrv path = named; *path != NULL; path++)
    call(*path);
  for (guint i = 0; i < self->profile->paths->len; i++)
    call(self->profile->paths->pdata[i]);
}

EmberInputs *
ember_inputs_load(const EmberAnalysis *analysis, const EmberInputsOptions *options,
                  GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberInputs) self = NULL;

  g_return_val_if_fail(analysis != NULL && analysis->runs->len > 0, NULL);
  g_return_val_if_fail(options != NULL, NULL);

  self = g_atomic_rc_box_new0(EmberInputs);
  self->analysis = ember_analysis_copy(analysis);
  if (!ember_analysis_find_saved_record(analysis, &self->restored, cancellable, error))
    return NULL;
  if (self->restored != NULL)
    ember_analysis_take(self->analysis, self->restored->analysis, EMBER_ASPECTS_SAVED);
  if (!sort_runs(self->analysis, error) ||
      !ember_analysis_open_saved_runs(self->analysis, cancellable, error))
    return NULL;
  self->runs = g_new0(EmberLoadedRun, self->analysis->runs->len);
  if (!read_runs(self, options, cancellable, error))
    return NULL;
  self->profile = join_runs(self, options->for_reuse, cancellable, error);
  if (self->profile == NULL)
    return NULL;
  for_each_file(self, ember_save_protect);
  return g_steal_pointer(&self);
}

/* Inputs for the same Analysis that have every run of @self but the one at @skipped. */
static EmberInputs *
copy_runs(const EmberInputs *self, guint skipped)
{
  EmberInputs *copy = g_atomic_rc_box_new0(EmberInputs);

  copy->analysis = ember_analysis_copy(self->analysis);
  copy->runs = g_new0(EmberLoadedRun, self->analysis->runs->len);
  for (guint i = 0; i < self->analysis->runs->len; i++) {
    if (i != skipped)
      copy->runs[i] = (EmberLoadedRun){ ember_profile_ref(self->runs[i].profile),
                                        g_strdup(self->runs[i].stamp) };
  }
  return copy;
}

static gboolean
is_unchanged(const EmberInputs *self, guint index)
{
  g_autoptr(EmberSetFinder) finder = ember_set_finder_new(NULL);
  g_autofree char *stamp = make_stamp(finder, ember_analysis_get_run(self->analysis, index));

  return g_str_equal(stamp, self->runs[index].stamp);
}

/* NULL with no error if the files of the run are no longer those that were read. The stamp is from
 * before the first reading, so if it holds after the second, both saw one state. */
static EmberProfile *
reread_run(const EmberInputs *self, guint index, GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberInputs) again = copy_runs(self, index);
  const EmberInputsOptions options = { .keep = EMBER_KEEP_ALL };

  if (!is_unchanged(self, index) || !read_runs(again, &options, cancellable, error) ||
      !is_unchanged(self, index))
    return NULL;
  return ember_profile_add_positions(self->runs[index].profile, again->runs[index].profile);
}

static EmberProfile *
forgo_positions(const EmberProfile *profile, const char *name, const GError *cause)
{
  g_autofree char *warning =
      cause != NULL
          /* Translators: %s is a message that names a file and what is wrong with it. */
          ? g_strdup_printf(_("The costs by line and instruction could not be read: %s"),
                            cause->message)
          : g_strdup_printf(_("%s: it changed before its costs by line and instruction were read. "
                              "Reload it to see them."),
                            name);

  return ember_profile_forgo_positions(profile, warning);
}

static EmberProfile *
complete_run(const EmberInputs *self, guint index, GCancellable *cancellable)
{
  g_autoptr(GError) cause = NULL;
  EmberProfile *profile = reread_run(self, index, cancellable, &cause);

  return profile != NULL
             ? profile
             : forgo_positions(self->runs[index].profile,
                               ember_analysis_get_run(self->analysis, index)->name, cause);
}

EmberInputs *
ember_inputs_read_positions(const EmberInputs *self, GCancellable *cancellable, GError **error)
{
  g_return_val_if_fail(self != NULL && (self->profile->features & EMBER_DEFERS_POSITIONS), NULL);

  g_autoptr(EmberInputs) result = copy_runs(self, EMBER_NONE);
  g_autoptr(EmberProfile) joined = NULL;
  g_autoptr(GError) cause = NULL;

  for (guint i = 0; i < self->analysis->runs->len; i++) {
    if (!(self->runs[i].profile->features & EMBER_DEFERS_POSITIONS))
      continue;
    ember_profile_unref(result->runs[i].profile);
    result->runs[i].profile = complete_run(self, i, cancellable);
  }
  joined = join_runs(result, TRUE, cancellable, &cause);
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;

  /* A lone run that needs no renaming is the profile itself. */
  if (ember_profile_shares_ids(joined, self->profile))
    result->profile = g_steal_pointer(&joined);
  else if (joined != NULL)
    result->profile = ember_profile_add_positions(self->profile, joined);
  if (result->profile == NULL)
    result->profile =
        forgo_positions(self->profile, ember_analysis_get_run(self->analysis, 0)->name, cause);
  for_each_file(result, ember_save_protect);
  return g_steal_pointer(&result);
}

EmberInputs *
ember_inputs_ref(const EmberInputs *self)
{
  return g_atomic_rc_box_acquire((gpointer) self);
}

static void
clear_inputs(gpointer data)
{
  EmberInputs *self = data;

  if (self->profile != NULL)
    for_each_file(self, ember_save_unprotect);
  for (guint i = 0; self->runs != NULL && i < self->analysis->runs->len; i++) {
    g_clear_pointer(&self->runs[i].profile, ember_profile_unref);
    g_free(self->runs[i].stamp);
  }
  g_free(self->runs);
  g_clear_pointer(&self->profile, ember_profile_unref);
  g_clear_pointer(&self->restored, ember_saved_record_free);
  ember_analysis_free(self->analysis);
}

void
ember_inputs_unref(EmberInputs *self)
{
  g_atomic_rc_box_release_full(self, clear_inputs);
}

const EmberProfile *
ember_inputs_get_run(const EmberInputs *self, guint index)
{
  g_return_val_if_fail(index < self->analysis->runs->len, NULL);

  return self->runs[index].profile;
}

const char *
ember_inputs_get_saved_path(const EmberInputs *self)
{
  for (guint i = 0; i < self->analysis->runs->len; i++) {
    if (ember_analysis_get_run(self->analysis, i)->is_restored)
      return ember_analysis_get_run(self->analysis, i)->paths[0];
  }
  return NULL;
}

gboolean
ember_inputs_can_reread(const EmberInputs *self)
{
  gboolean has_recording = FALSE;

  g_return_val_if_fail(self != NULL, FALSE);

  for (guint i = 0; i < self->analysis->runs->len; i++) {
    if (is_from_pipe(self, i))
      return FALSE;
    has_recording |= ember_analysis_get_run(self->analysis, i)->saved == NULL;
  }
  return has_recording;
}

char *
ember_inputs_describe_changes(const EmberInputs *self)
{
  g_return_val_if_fail(self != NULL, NULL);

  g_autoptr(EmberSetFinder) finder = ember_set_finder_new(NULL);
  GString *changes = g_string_new(NULL);

  for (guint i = 0; i < self->analysis->runs->len; i++) {
    g_autofree char *stamp = make_stamp(finder, ember_analysis_get_run(self->analysis, i));

    /* Once the files are gone, what is on screen is all that is left. */
    if (*stamp != '\0' && ember_analysis_get_run(self->analysis, i)->saved == NULL &&
        g_strcmp0(stamp, self->runs[i].stamp) != 0)
      g_string_append(changes, stamp);
  }
  return g_string_free(changes, changes->len == 0);
}
