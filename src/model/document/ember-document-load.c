/* The first step towards new figures: reading the files. */
#include "ember-document-private.h"

#define PROGRESS_INTERVAL_MS 80

typedef struct {
  EmberInputs *inputs;
  gint *progress;
} Load;

static void
free_load(gpointer data)
{
  Load *load = data;

  g_clear_pointer(&load->inputs, ember_inputs_free);
  g_rc_box_release(load->progress);
  g_free(load);
}

static gpointer
load_inputs(gpointer input, GCancellable *cancellable, GError **error)
{
  Load *load = input;

  if (!ember_inputs_load(load->inputs, load->progress, cancellable, error))
    return NULL;
  return g_steal_pointer(&load->inputs);
}

static void
inputs_loaded(gpointer owner, gpointer result, const GError *error)
{
  g_autoptr(EmberInputs) loaded = result;
  EmberDocument *self = owner;

  if (error != NULL) {
    ember_document_fail(self, error);
    return;
  }
  ember_inputs_adopt(self->wanted, loaded);
  ember_document_compute(self);
}

static const EmberJobType load_job = { load_inputs, inputs_loaded, free_load,
                                       (GDestroyNotify) ember_inputs_free };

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
  g_clear_pointer(&self->wanted, ember_inputs_free);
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
ember_document_load(EmberDocument *self, EmberInputs *inputs)
{
  Load *load = g_new(Load, 1);

  if (self->snapshots == NULL) {
    ember_document_clear(self);
    self->state = EMBER_DOCUMENT_LOADING;
  }
  abandon_wanted(self);
  self->wanted = inputs;
  inputs->renaming =
      (self->demangle ? EMBER_RENAME_DEMANGLE : 0) | (self->merge_names ? EMBER_RENAME_MERGE : 0);
  self->progress = g_rc_box_dup(sizeof(gint), &(gint){ -1 });
  self->progress_timer = g_timeout_add(PROGRESS_INTERVAL_MS, notify_progress, self);

  *load = (Load){ ember_inputs_copy(inputs), g_rc_box_acquire(self->progress) };
  ember_job_start(&self->load_job, &load_job, self, load);
  ember_document_emit(self, self->snapshots == NULL ? EMBER_CHANGED_ALL : EMBER_CHANGED_QUERY);
}

const EmberInputs *
ember_document_get_inputs(EmberDocument *self)
{
  return self->inputs;
}

gboolean
ember_document_is_loading(EmberDocument *self)
{
  return self->wanted != NULL;
}

EmberInputs *
ember_document_edit_inputs(EmberDocument *self)
{
  const EmberInputs *newest = self->wanted != NULL ? self->wanted : self->inputs;

  return newest != NULL ? ember_inputs_copy(newest) : ember_inputs_new();
}

void
ember_document_start_over(EmberDocument *self, EmberInputs *inputs)
{
  ember_document_clear(self);
  ember_document_set_search_text(self, "");
  ember_document_load(self, inputs);
}

void
ember_document_open(EmberDocument *self, const char *const *paths)
{
  EmberInputs *inputs = ember_inputs_new();

  ember_inputs_add_run(inputs, paths, EMBER_SIDE_CANDIDATE);
  ember_document_start_over(self, inputs);
}

static void
read_again(EmberDocument *self, EmberInputs *inputs)
{
  for (guint i = 0; i < inputs->runs->len; i++)
    ember_run_forget(ember_inputs_get_run(inputs, i));
  if (inputs->runs->len > 0)
    ember_document_load(self, inputs);
  else
    ember_inputs_free(inputs);
}

void
ember_document_reload(EmberDocument *self)
{
  read_again(self, ember_document_edit_inputs(self));
}

void
ember_document_set_reading(EmberDocument *self, EmberGranularity granularity, EmberTags tags,
                           const char *split_by)
{
  EmberInputs *inputs = ember_document_edit_inputs(self);

  inputs->granularity = granularity;
  inputs->tags = tags;
  g_free(inputs->split_by);
  inputs->split_by = g_strdup(split_by);
  read_again(self, inputs);
}

gboolean
ember_document_can_reload(EmberDocument *self)
{
  if (self->inputs == NULL)
    return FALSE;
  for (guint i = 0; i < self->inputs->runs->len; i++)
    if (!ember_run_is_rereadable(ember_inputs_get_run(self->inputs, i)))
      return FALSE;
  return TRUE;
}

void
ember_document_add_files(EmberDocument *self, const char *const *paths)
{
  g_autoptr(GStrvBuilder) all = g_strv_builder_new();
  EmberInputs *inputs;
  EmberRun *run;

  g_return_if_fail(ember_document_can_reload(self));

  inputs = ember_document_edit_inputs(self);
  run = ember_inputs_get_run(inputs, ember_inputs_find_last_candidate(inputs));
  g_strv_builder_addv(all, (const char **) run->paths);
  for (const char *const *path = paths; *path != NULL; path++)
    if (!g_strv_contains((const char *const *) run->paths, *path))
      g_strv_builder_add(all, *path);
  g_strfreev(run->paths);
  run->paths = g_strv_builder_end(all);
  ember_run_forget(run);
  ember_document_load(self, inputs);
}

void
ember_document_cancel(EmberDocument *self)
{
  if (self->snapshots != NULL) {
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
  const EmberInputs *inputs = self->inputs != NULL ? self->inputs : self->wanted;

  return inputs != NULL
             ? ember_inputs_get_run(inputs, ember_inputs_find_last_candidate(inputs))->name
             : "";
}
