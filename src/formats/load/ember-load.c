#include "ember-load.h"

#include "ember-file-set.h"
#include "ember-formats.h"
#include "ember-load-file.h"
#include "ember-merge.h"

#include <glib/gi18n.h>

/* One file, and what came of it. */
typedef struct {
  const char *path;
  gboolean finished;
  EmberBuilder *builder;
  GError *error;
} Job;

/* The files of a load. Workers take them in order, and the caller's thread joins them in order. */
typedef struct {
  EmberLoading loading;
  Job *jobs;
  guint n_jobs;
  gboolean may_repeat_files;
  GPtrArray *workers;

  GMutex lock;
  GCond changed;
  guint n_taken;
  guint n_joined;
} Queue;

/* A finished file waits with all its names in memory, so workers do not run far ahead. */
#define MAX_FILES_AHEAD 16U

static gboolean
queue_can_take(const Queue *self)
{
  return self->n_taken < MIN(self->n_jobs, self->n_joined + MAX_FILES_AHEAD);
}

/* Called with the lock held, which it gives up while it reads. */
static void
queue_run_next(Queue *self)
{
  Job *job = &self->jobs[self->n_taken++];

  g_mutex_unlock(&self->lock);
  job->builder = ember_load_file(&self->loading, job->path, &job->error);
  g_mutex_lock(&self->lock);
  job->finished = TRUE;
  g_cond_broadcast(&self->changed);
}

static gpointer
queue_work(gpointer data)
{
  Queue *self = data;
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

  while (self->n_taken < self->n_jobs && !g_atomic_int_get(&self->loading.abandoned)) {
    if (queue_can_take(self))
      queue_run_next(self);
    else
      g_cond_wait(&self->changed, &self->lock);
  }
  return NULL;
}

/* Returns the next job in order, finished. Rather than wait, the caller reads a file too. */
static Job *
queue_collect(Queue *self)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

  while (!self->jobs[self->n_joined].finished) {
    if (queue_can_take(self))
      queue_run_next(self);
    else
      g_cond_wait(&self->changed, &self->lock);
  }
  g_cond_broadcast(&self->changed);
  return &self->jobs[self->n_joined++];
}

static void
queue_start(Queue *self, const GPtrArray *runs)
{
  g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(Job));
  const guint n_cores = g_get_num_processors();
  gboolean sizes_known = TRUE;

  g_autoptr(GPtrArray) sets = g_ptr_array_new();

  for (guint i = 0; i < runs->len; i++)
    g_ptr_array_extend(sets, runs->pdata[i], NULL, NULL);
  for (guint i = 0; i < sets->len; i++) {
    const EmberFileSet *set = g_ptr_array_index(sets, i);

    for (guint j = 0; j < set->files->len; j++) {
      const Job job = { .path = g_ptr_array_index(set->files, j) };
      const goffset size = ember_file_get_size(job.path);

      g_array_append_val(jobs, job);
      self->loading.total += MAX(size, 0);
      sizes_known &= size >= 0;
    }
  }
  if (!sizes_known)
    self->loading.total = 0;
  self->n_jobs = jobs->len;
  self->jobs = g_array_steal(jobs, NULL);
  self->loading.n_threads = MAX(1, n_cores / MAX(1, self->n_jobs));

  self->workers = g_ptr_array_new();
  /* Two threads must not read one pipe. */
  if (self->may_repeat_files && !sizes_known)
    return;
  for (guint i = 1; i < MIN(n_cores, MIN(self->n_jobs, MAX_FILES_AHEAD)); i++) {
    GThread *worker = g_thread_try_new("load", queue_work, self, NULL);

    if (worker != NULL)
      g_ptr_array_add(self->workers, worker);
  }
}

static void
queue_stop(Queue *self)
{
  g_mutex_lock(&self->lock);
  g_atomic_int_set(&self->loading.abandoned, TRUE);
  g_cond_broadcast(&self->changed);
  g_mutex_unlock(&self->lock);
  for (guint i = 0; i < self->workers->len; i++)
    g_thread_join(g_ptr_array_index(self->workers, i));
  g_ptr_array_unref(self->workers);

  for (guint i = 0; i < self->n_jobs; i++) {
    g_clear_pointer(&self->jobs[i].builder, ember_builder_free);
    g_clear_error(&self->jobs[i].error);
  }
  g_free(self->jobs);
}

static void
join(EmberBuilder **into, EmberBuilder *builder)
{
  if (*into == NULL)
    *into = builder;
  else
    ember_builder_absorb(*into, builder, EMBER_PARTS_APART);
}

static gboolean
rows_have_cost(const EmberRows *rows)
{
  for (guint32 event = 0; event < rows->n_costs; event++) {
    for (guint32 row = 0; rows->costs[event] != NULL && row < rows->length; row++) {
      if (rows->costs[event][row] != 0)
        return TRUE;
    }
  }
  return FALSE;
}

static gboolean
require_cost(EmberBuilder *builder, const char *path, GError **error)
{
  const EmberProfile *profile = ember_builder_get_profile(builder);
  const EmberFormat *format = ember_formats_find(profile->format);
  g_autofree char *name = NULL;
  g_autoptr(GString) message = NULL;

  for (guint32 i = 0; i < profile->n_parts; i++) {
    if (rows_have_cost(&profile->parts[i].samples) || rows_have_cost(&profile->parts[i].self_costs))
      return TRUE;
  }
  name = ember_describe_path(path);
  message = g_string_new(NULL);
  /* Translators: a file name, then the name of a format, such as "Callgrind". */
  g_string_printf(message, _("%s: it seems to be a profile (%s), but it holds no cost at all."),
                  name, format != NULL ? _(format->title) : profile->format);
  for (guint i = 0; i < profile->warnings->len; i++)
    g_string_append_printf(message, "\n%s", (const char *) g_ptr_array_index(profile->warnings, i));
  if (profile->warnings->len == 0)
    g_string_append_printf(message, " %s",
                           _("The run may have been too short, or stopped before it was written."));
  g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_EMPTY, message->str);
  return FALSE;
}

/* Whether the other files of @set are still of use after @error in one of them. */
static gboolean
can_go_on(const EmberFileSet *set, const GError *error)
{
  return set->kind != EMBER_FILES_SINGLE &&
         !g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED) &&
         !g_error_matches(error, EMBER_ERROR, EMBER_ERROR_LIMIT) &&
         !g_error_matches(error, EMBER_ERROR, EMBER_ERROR_OVERFLOW) &&
         !g_error_matches(error, EMBER_ERROR, EMBER_ERROR_USAGE);
}

/* An empty member, or a file in a folder that was never meant as a profile, needs no mention. */
static gboolean
is_bystander(const GError *error)
{
  return g_error_matches(error, EMBER_ERROR, EMBER_ERROR_EMPTY) ||
         g_error_matches(error, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT) ||
         g_error_matches(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED);
}

static void
refuse_set(const EmberFileSet *set, const GPtrArray *failures, GError **error)
{
  g_autofree char *name = ember_describe_path(set->path);

  if (failures->len > 0)
    g_propagate_error(error, g_error_copy(g_ptr_array_index(failures, 0)));
  else if (set->kind == EMBER_FILES_FOLDER)
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_EMPTY,
                _("%s: this folder holds no profile that can be read."), name);
  else
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_EMPTY,
                _("%s: it is empty, as are the other files of its run. The profiler may still be "
                  "running."),
                name);
}

/* The files of a set so far. Notes and logs whose lines end in numbers read as folded stacks of one
 * frame, so in a folder with profiles of another format, such lists are left out. */
typedef struct {
  EmberBuilder *builder;
  EmberBuilder *lists; /* not yet joined */
  gboolean has_other_format;
} Gathering;

static void
gathering_clear(Gathering *self)
{
  g_clear_pointer(&self->builder, ember_builder_free);
  g_clear_pointer(&self->lists, ember_builder_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gathering, gathering_clear)

static gboolean
has_callers(const EmberProfile *profile)
{
  for (guint32 node = 1; node < profile->nodes.length; node++) {
    if (profile->nodes.nodes[node].parent != EMBER_ROOT)
      return TRUE;
  }
  return FALSE;
}

static void
settle_lists(Gathering *self)
{
  if (self->lists != NULL && !self->has_other_format)
    join(&self->builder, g_steal_pointer(&self->lists));
  g_clear_pointer(&self->lists, ember_builder_free);
}

static void
gather(Gathering *self, const char *path, EmberBuilder *builder)
{
  const EmberProfile *profile = ember_builder_get_profile(builder);
  const gboolean is_folded = g_str_equal(profile->format, "folded");

  if (is_folded && !has_callers(profile) && !g_str_has_suffix(path, ".folded")) {
    join(&self->lists, builder);
    return;
  }
  self->has_other_format |= !is_folded;
  settle_lists(self);
  join(&self->builder, builder);
}

static void
mark_damaged_parts(EmberBuilder *builder)
{
  const EmberProfile *profile = ember_builder_get_profile(builder);

  for (guint32 part = 0; part < profile->n_parts; part++)
    profile->parts[part].is_damaged |= profile->damage->len > 0;
}

static EmberBuilder *
collect_set(Queue *queue, const EmberFileSet *set, GError **error)
{
  g_autoptr(GPtrArray) failures = g_ptr_array_new();
  g_autoptr(EmberBuilder) builder = NULL;
  g_auto(Gathering) gathering = { 0 };
  gboolean all_callgrind = TRUE;

  for (guint i = 0; i < set->files->len; i++) {
    Job *job = queue_collect(queue);

    if (job->builder != NULL) {
      all_callgrind &= g_str_equal(ember_builder_get_profile(job->builder)->format, "callgrind");
      gather(&gathering, job->path, g_steal_pointer(&job->builder));
    } else if (!can_go_on(set, job->error)) {
      g_propagate_error(error, g_steal_pointer(&job->error));
      return NULL;
    } else if (!is_bystander(job->error)) {
      g_ptr_array_add(failures, job->error);
    }
  }
  settle_lists(&gathering);
  builder = g_steal_pointer(&gathering.builder);
  if (builder == NULL) {
    refuse_set(set, failures, error);
    return NULL;
  }
  for (guint i = 0; i < failures->len; i++) {
    const GError *failure = g_ptr_array_index(failures, i);
    /* Translators: an error message that begins with the name of a file. */
    g_autofree char *warning = g_strdup_printf(_("%s (the file was skipped)"), failure->message);

    ember_builder_add_damage(builder, warning);
  }
  mark_damaged_parts(builder);
  if (all_callgrind && set->files->len > 1)
    ember_builder_sort_parts(builder);
  return require_cost(builder, set->path, error) ? g_steal_pointer(&builder) : NULL;
}

static EmberBuilder *
collect_sets(Queue *queue, const GPtrArray *sets, GError **error)
{
  g_autoptr(EmberBuilder) all = NULL;

  for (guint i = 0; i < sets->len; i++) {
    EmberBuilder *builder = collect_set(queue, g_ptr_array_index(sets, i), error);

    if (builder == NULL)
      return NULL;
    join(&all, builder);
  }
  return g_steal_pointer(&all);
}

/* What fails only now, such as the sum of all costs, is the fault of all files together. */
static EmberProfile *
finish(EmberBuilder *builder, const char *const *paths, GError **error)
{
  EmberProfile *profile = ember_builder_finish(builder, error);
  g_autofree char *name = profile == NULL ? ember_describe_path(paths[0]) : NULL;

  if (profile == NULL && paths[1] == NULL)
    g_prefix_error(error, "%s: ", name);
  else if (profile == NULL)
    /* Translators: the cause follows. */
    g_prefix_error(error, _("%s and the other files: "), name);
  return profile;
}

/* For each run, its file sets. */
static GPtrArray *
find_files(const GPtrArray *runs, const EmberLoadOptions *options, GError **error)
{
  g_autoptr(EmberSetFinder) finder = ember_set_finder_new(options->named_elsewhere);
  g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify) g_ptr_array_unref);

  for (guint i = 0; runs->len > 1 && i < runs->len; i++)
    ember_set_finder_reserve(finder, runs->pdata[i]);
  for (guint i = 0; i < runs->len; i++) {
    GPtrArray *sets = ember_set_finder_find(finder, runs->pdata[i], error);

    if (sets == NULL)
      return NULL;
    g_ptr_array_add(found, sets);
  }
  return g_steal_pointer(&found);
}

GPtrArray *
ember_load_runs(const GPtrArray *runs, const EmberLoadOptions *options, GCancellable *cancellable,
                GError **error)
{
  Queue queue = { .loading = { .options = options, .cancellable = cancellable } };
  g_autoptr(GPtrArray) profiles = NULL;
  g_autoptr(GPtrArray) found = NULL;

  g_return_val_if_fail(runs != NULL && runs->len > 0, NULL);

  found = find_files(runs, options, error);
  if (found == NULL)
    return NULL;
  profiles = g_ptr_array_new_with_free_func((GDestroyNotify) ember_profile_unref);
  queue.may_repeat_files = runs->len > 1;
  queue_start(&queue, found);
  for (guint i = 0; i < runs->len; i++) {
    EmberBuilder *builder = collect_sets(&queue, found->pdata[i], error);
    EmberProfile *profile = builder != NULL ? finish(builder, runs->pdata[i], error) : NULL;

    if (profile == NULL)
      break;
    g_ptr_array_add(profiles, profile);
  }
  queue_stop(&queue);
  if (profiles->len < runs->len || g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  return g_steal_pointer(&profiles);
}

EmberProfile *
ember_load(const char *const *paths, const EmberLoadOptions *options, GCancellable *cancellable,
           GError **error)
{
  g_autoptr(GPtrArray) runs = NULL;
  g_autoptr(GPtrArray) profiles = NULL;

  g_return_val_if_fail(paths != NULL && paths[0] != NULL, NULL);

  runs = g_ptr_array_new();
  g_ptr_array_add(runs, (gpointer) paths);
  profiles = ember_load_runs(runs, options, cancellable, error);
  return profiles != NULL ? g_ptr_array_steal_index(profiles, 0) : NULL;
}

GPtrArray *
ember_load_apart(const char *const *paths, const EmberLoadOptions *options,
                 GCancellable *cancellable, GError **error)
{
  g_autoptr(GPtrArray) runs = NULL;

  g_return_val_if_fail(paths != NULL && paths[0] != NULL, NULL);

  runs = g_ptr_array_new_with_free_func(g_free);
  for (; *paths != NULL; paths++)
    g_ptr_array_add(runs, g_memdup2((const char *[]){ *paths, NULL }, 2 * sizeof *paths));
  return ember_load_runs(runs, options, cancellable, error);
}

EmberProfile *
ember_load_bytes(const char *name, GBytes *bytes, const EmberLoadOptions *options, GError **error)
{
  EmberLoading loading = { .options = options, .total = g_bytes_get_size(bytes) };
  g_autoptr(GInputStream) input = g_memory_input_stream_new_from_bytes(bytes);
  g_autoptr(EmberStream) stream = ember_stream_new(input, NULL);
  g_autoptr(EmberBuilder) builder = ember_load_stream(&loading, name, stream, error);

  if (builder == NULL || !require_cost(builder, name, error))
    return NULL;
  mark_damaged_parts(builder);
  return finish(g_steal_pointer(&builder), (const char *const[]){ name, NULL }, error);
}

GStrv
ember_load_list_files(const char *path, GError **error)
{
  const char *const paths[] = { path, NULL };
  g_autoptr(EmberSetFinder) finder = ember_set_finder_new(NULL);
  g_autoptr(GPtrArray) sets = ember_set_finder_find(finder, paths, error);
  g_autoptr(GStrvBuilder) files = NULL;
  const EmberFileSet *set;

  if (sets == NULL)
    return NULL;
  set = g_ptr_array_index(sets, 0);
  files = g_strv_builder_new();
  for (guint i = 0; i < set->files->len; i++)
    g_strv_builder_add(files, g_ptr_array_index(set->files, i));
  return g_strv_builder_end(files);
}
