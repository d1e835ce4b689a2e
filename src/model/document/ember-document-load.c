/* The first step towards new figures: reading the files. */
#include "ember-document-private.h"

#define PROGRESS_INTERVAL_MS 80

typedef struct {
  EmberSources *sources;
  gint *progress;
} Load;

static void
free_load(gpointer data)
{
  Load *load = data;

  g_clear_pointer(&load->sources, ember_sources_free);
  g_rc_box_release(load->progress);
  g_free(load);
}

static gpointer
load_sources(gpointer input, GCancellable *cancellable, GError **error)
{
  Load *load = input;

  if (!ember_sources_load(load->sources, load->progress, cancellable, error))
    return NULL;
  return g_steal_pointer(&load->sources);
}

static void
sources_loaded(gpointer owner, gpointer result, const GError *error)
{
  g_autoptr(EmberSources) loaded = result;
  EmberDocument *self = owner;

  if (error != NULL) {
    ember_document_fail(self, error);
    return;
  }
  ember_sources_adopt(self->wanted, loaded);
  ember_document_compute(self);
}

static const EmberJobType load_job = { load_sources, sources_loaded, free_load,
                                       (GDestroyNotify) ember_sources_free };

static gboolean
notify_progress(gpointer data)
{
  g_object_notify(data, "progress");
  return G_SOURCE_CONTINUE;
}

double
ember_document_get_progress(EmberDocument *self)
{
  const int thousandths = self->progress != NULL ? g_atomic_int_get(self->progress) : -1;

  return thousandths < 0 ? -1 : thousandths / 1000.0;
}

void
ember_document_stop_loading(EmberDocument *self)
{
  ember_job_cancel(&self->load_job);
  g_clear_pointer(&self->wanted, ember_sources_free);
  g_clear_pointer(&self->progress, g_rc_box_release);
  g_clear_handle_id(&self->progress_timer, g_source_remove);
}

/* Figures that are being computed for a newly loaded profile go with that profile. */
static void
abandon_wanted(EmberDocument *self)
{
  const gboolean computing = self->wanted != NULL && self->wanted->profile != NULL;

  ember_document_stop_loading(self);
  if (computing) {
    ember_job_cancel(&self->compute_job);
    ember_document_compute(self);
  }
}

void
ember_document_load(EmberDocument *self, EmberSources *sources)
{
  Load *load = g_new(Load, 1);

  if (self->figures == NULL) {
    ember_document_clear(self);
    self->state = EMBER_DOCUMENT_LOADING;
  }
  abandon_wanted(self);
  self->wanted = sources;
  sources->renaming =
      (self->demangle ? EMBER_RENAME_DEMANGLE : 0) | (self->merge_names ? EMBER_RENAME_MERGE : 0);
  self->progress = g_rc_box_dup(sizeof(gint), &(gint){ -1 });
  self->progress_timer = g_timeout_add(PROGRESS_INTERVAL_MS, notify_progress, self);

  *load = (Load){ ember_sources_copy(sources), g_rc_box_acquire(self->progress) };
  ember_job_start(&self->load_job, &load_job, self, load);
  ember_document_emit(self, self->figures == NULL ? EMBER_CHANGED_ALL : EMBER_CHANGED_QUERY);
}

const EmberSources *
ember_document_get_sources(EmberDocument *self)
{
  return self->sources;
}

gboolean
ember_document_is_loading(EmberDocument *self)
{
  return self->wanted != NULL;
}

EmberSources *
ember_document_edit_sources(EmberDocument *self)
{
  const EmberSources *newest = self->wanted != NULL ? self->wanted : self->sources;

  return newest != NULL ? ember_sources_copy(newest) : ember_sources_new();
}

void
ember_document_start_over(EmberDocument *self, EmberSources *sources)
{
  ember_document_clear(self);
  ember_document_set_search_text(self, "");
  ember_document_load(self, sources);
}

void
ember_document_open(EmberDocument *self, const char *const *paths)
{
  EmberSources *sources = ember_sources_new();

  ember_sources_add_run(sources, paths, EMBER_SIDE_CANDIDATE);
  ember_document_start_over(self, sources);
}

static void
read_again(EmberDocument *self, EmberSources *sources)
{
  for (guint i = 0; i < sources->runs->len; i++)
    ember_run_forget(ember_sources_get_run(sources, i));
  if (sources->runs->len > 0)
    ember_document_load(self, sources);
  else
    ember_sources_free(sources);
}

void
ember_document_reload(EmberDocument *self)
{
  read_again(self, ember_document_edit_sources(self));
}

void
ember_document_set_reading(EmberDocument *self, EmberGranularity granularity, EmberTags tags,
                           const char *split_by)
{
  EmberSources *sources = ember_document_edit_sources(self);

  sources->granularity = granularity;
  sources->tags = tags;
  g_free(sources->split_by);
  sources->split_by = g_strdup(split_by);
  read_again(self, sources);
}

gboolean
ember_document_can_reload(EmberDocument *self)
{
  if (self->sources == NULL)
    return FALSE;
  for (guint i = 0; i < self->sources->runs->len; i++)
    if (!ember_run_is_rereadable(ember_sources_get_run(self->sources, i)))
      return FALSE;
  return TRUE;
}

void
ember_document_add_files(EmberDocument *self, const char *const *paths)
{
  g_autoptr(GStrvBuilder) all = g_strv_builder_new();
  EmberSources *sources;
  EmberRun *run;

  g_return_if_fail(ember_document_can_reload(self));

  sources = ember_document_edit_sources(self);
  run = ember_sources_get_run(sources, ember_sources_find_last_candidate(sources));
  g_strv_builder_addv(all, (const char **) run->paths);
  for (const char *const *path = paths; *path != NULL; path++)
    if (!g_strv_contains((const char *const *) run->paths, *path))
      g_strv_builder_add(all, *path);
  g_strfreev(run->paths);
  run->paths = g_strv_builder_end(all);
  ember_run_forget(run);
  ember_document_load(self, sources);
}

void
ember_document_cancel(EmberDocument *self)
{
  if (self->figures != NULL) {
    abandon_wanted(self);
    ember_document_emit(self, EMBER_CHANGED_QUERY);
  } else {
    ember_document_clear(self);
    ember_document_emit(self, EMBER_CHANGED_ALL);
  }
}

const char *
ember_document_get_title(EmberDocument *self)
{
  const EmberSources *sources = self->sources != NULL ? self->sources : self->wanted;

  return sources != NULL
             ? ember_sources_get_run(sources, ember_sources_find_last_candidate(sources))->name
             : "";
}
