#include "ember-load.h"

#include "ember-gathering.h"
#include "ember-load-archive.h"
#include "ember-save.h"

#include <glib/gi18n.h>

/* One file, and what came of it. */
typedef struct {
  const char *path;
  gboolean is_named; /* only then is an archive opened */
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
  job->builder = job->is_named ? ember_load_file_or_archive(&self->loading, job->path, &job->error)
                               : ember_load_file(&self->loading, job->path, &job->error);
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
queue_start(Queue *self, const GPtrArray *sets)
{
  g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(Job));
  const guint n_cores = ember_count_cores();
  gboolean sizes_known = TRUE;

  for (guint i = 0; i < sets->len; i++) {
    const EmberFileSet *set = g_ptr_array_index(sets, i);

    for (guint j = 0; j < set->files->len; j++) {
      const Job job = { .path = g_ptr_array_index(set->files, j),
                        .is_named = set->kind == EMBER_FILES_SINGLE };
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

static gboolean
gather(Queue *queue, guint n_files, EmberGathering *gathering, GError **error)
{
  for (guint i = 0; i < n_files; i++) {
    Job *job = queue_collect(queue);

    /* A recording that is skipped is in no profile's paths, but is as precious as those. */
    if (n_files > 1 && g_error_matches(job->error, EMBER_ERROR, EMBER_ERROR_MALFORMED))
      ember_save_protect(job->path);
    if (job->builder != NULL)
      ember_gathering_add(gathering, job->path, g_steal_pointer(&job->builder));
    else if (!ember_gathering_add_failure(gathering, g_steal_pointer(&job->error), error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
gather_again(const Queue *first, const EmberFileSet *set, EmberGathering *gathering, GError **error)
{
  EmberLoadOptions options = *first->loading.options;
  Queue queue = { .loading = { .options = &options, .cancellable = first->loading.cancellable } };
  g_autoptr(GPtrArray) files = g_ptr_array_new();
  g_autoptr(GPtrArray) sets = g_ptr_array_new();
  EmberFileSet wanted = { set->path, set->kind, files };
  gboolean sound;

  options.progress = NULL;
  for (guint i = 0; i < set->files->len; i++) {
    if (ember_gathering_wants(gathering, set->files->pdata[i]))
      g_ptr_array_add(files, set->files->pdata[i]);
  }
  g_debug("%s: reading it again without %u copies", set->path, set->files->len - files->len);
  g_ptr_array_add(sets, &wanted);
  queue_start(&queue, sets);
  sound = gather(&queue, files->len, gathering, error);
  queue_stop(&queue);
  return sound;
}

static EmberBuilder *
collect_set(Queue *queue, const EmberFileSet *set, GError **error)
{
  g_autoptr(EmberGathering) gathering = ember_gathering_new(set->path, set->kind);

  if (set->kind != EMBER_FILES_SINGLE)
    g_debug("%s: a %s of %u files", set->path,
            set->kind == EMBER_FILES_FAMILY ? "family" : "folder", set->files->len);
  if (!gather(queue, set->files->len, gathering, error) ||
      (ember_gathering_restart_without_copies(gathering) &&
       !gather_again(queue, set, gathering, error)))
    return NULL;
  return ember_gathering_finish(gathering, error);
}

static EmberBuilder *
collect_sets(Queue *queue, const GPtrArray *sets, GError **error)
{
  g_autoptr(EmberBuilder) all = NULL;

  for (guint i = 0; i < sets->len; i++) {
    EmberBuilder *builder = collect_set(queue, g_ptr_array_index(sets, i), error);

    if (builder == NULL)
      return NULL;
    ember_join_builders(&all, builder);
  }
  return g_steal_pointer(&all);
}

/* In place of a default event that is all zero: the first with cost, in the same unit if any is. */
static void
choose_event_with_cost(EmberProfile *profile)
{
  const guint32 stated = profile->default_event;
  guint32 chosen = EMBER_NONE;

  if (stated >= profile->n_events || ember_event_has_cost(profile, stated))
    return;
  for (guint32 event = 0; event < profile->n_events; event++) {
    const gboolean has_same_unit = profile->events[event].unit == profile->events[stated].unit;

    if ((chosen == EMBER_NONE || has_same_unit) && ember_event_has_cost(profile, event)) {
      chosen = event;
      if (has_same_unit)
        break;
    }
  }
  profile->default_event = chosen;
}

/* What a part held in the default event, or else in its last event of that kind. 0 if it is no
 * snapshot of a heap. */
static double
measure_snapshot(const EmberProfile *profile, const EmberPartInfo *part)
{
  const EmberRows *rows = part->samples.length > 0 ? &part->samples : &part->self_costs;
  const gint64 *held = NULL;
  double size = 0;

  for (guint32 event = 0; event < profile->n_events; event++) {
    if (profile->events[event].kind != EMBER_EVENT_HELD || !ember_rows_get_costs(rows, event))
      continue;
    held = ember_rows_get_costs(rows, event);
    if (event == profile->default_event)
      break;
  }
  for (guint32 row = 0; held != NULL && row < rows->length; row++)
    size += ABS((double) held[row]);
  return size;
}

/* Snapshots in several files are mostly those of one process, in which the same blocks, and the
 * same running totals, would count again and again. */
static void
choose_largest_snapshot(EmberBuilder *builder)
{
  const EmberProfile *profile = ember_builder_get_profile(builder);
  g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
  const char *largest = NULL;
  double most = 0;
  double size = 0;

  for (guint32 i = 0; i < profile->n_parts; i++) {
    const EmberPartInfo *part = &profile->parts[i];

    if (i > 0 && part->path != part[-1].path)
      size = 0;
    size += part->starts_inactive ? 0 : measure_snapshot(profile, part);
    if (size > 0)
      g_hash_table_add(files, (gpointer) part->path);
    if (size > most) {
      most = size;
      largest = part->path;
    }
  }
  if (g_hash_table_size(files) < 2)
    return;
  g_hash_table_remove(files, largest);
  for (guint32 i = 0; i < profile->n_parts; i++)
    profile->parts[i].starts_inactive |= g_hash_table_contains(files, profile->parts[i].path);

  g_autofree char *name = ember_describe_path(largest);
  g_autofree char *warning =
      g_strdup_printf(_("%s: snapshots of a heap do not add up, so only this file, the largest, "
                        "starts active. To add up different processes, choose all parts."),
                      name);

  ember_builder_add_warning(builder, warning);
}

/* What fails only now, such as the sum of all costs, is the fault of all files together. */
static EmberProfile *
finish(EmberBuilder *builder, const char *const *paths, GError **error)
{
  g_autofree char *name = ember_describe_path(paths[0]);
  EmberProfile *profile;

  choose_event_with_cost(ember_builder_get_profile(builder));
  choose_largest_snapshot(builder);
  profile = ember_builder_finish(builder, error);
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
  g_autoptr(GPtrArray) sets = g_ptr_array_new();
  const gint64 start_time = g_get_monotonic_time();

  g_return_val_if_fail(runs != NULL && runs->len > 0, NULL);

  found = find_files(runs, options, error);
  if (found == NULL)
    return NULL;
  profiles = g_ptr_array_new_with_free_func((GDestroyNotify) ember_profile_unref);
  queue.may_repeat_files = runs->len > 1;
  for (guint i = 0; i < found->len; i++)
    g_ptr_array_extend(sets, found->pdata[i], NULL, NULL);
  queue_start(&queue, sets);
  for (guint i = 0; i < runs->len; i++) {
    EmberBuilder *builder = collect_sets(&queue, found->pdata[i], error);
    EmberProfile *profile = builder != NULL ? finish(builder, runs->pdata[i], error) : NULL;

    if (profile == NULL)
      break;
    g_ptr_array_add(profiles, profile);
  }
  queue_stop(&queue);
  g_debug("%u of %u run(s) loaded from %u file(s) in %.1f ms", profiles->len, runs->len,
          queue.n_jobs, (double) (g_get_monotonic_time() - start_time) / 1000);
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

EmberProfile *
ember_load_bytes(const char *name, GBytes *bytes, const EmberLoadOptions *options, GError **error)
{
  EmberLoading loading = { .options = options, .total = g_bytes_get_size(bytes) };
  g_autoptr(GInputStream) input = g_memory_input_stream_new_from_bytes(bytes);
  g_autoptr(EmberStream) stream = ember_stream_new(input, NULL);
  g_autoptr(EmberGathering) gathering = ember_gathering_new(name, EMBER_FILES_SINGLE);
  EmberBuilder *builder = ember_load_stream_or_archive(&loading, name, stream, error);

  if (builder == NULL)
    return NULL;
  ember_gathering_add(gathering, name, builder);
  builder = ember_gathering_finish(gathering, error);
  return builder != NULL ? finish(builder, (const char *const[]){ name, NULL }, error) : NULL;
}
