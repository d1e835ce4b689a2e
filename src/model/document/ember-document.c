/* New costs come about in two steps, each on a worker: loading turns an Analysis into Inputs, and
 * computing turns the two into Snapshots. What is on show changes only when both are done. */
#include "ember-document.h"

#include "ember-document-properties.h"
#include "ember-heat.h"
#include "ember-job.h"
#include "ember-loader.h"
#include "ember-position-loader.h"
#include "ember-properties.h"
#include "ember-resolution.h"
#include "ember-stage.h"
#include "ember-undo-stack.h"
#include "ember-unnamed-code.h"

/* The aspects that are taken back when their Snapshots cannot be computed. */
#define QUESTION                                                                                   \
  (EMBER_ASPECT_EVENTS | EMBER_ASPECT_PARTS | EMBER_ASPECT_RANGE | EMBER_ASPECT_BASE_SCOPE |       \
   EMBER_ASPECT_FILTERS)

struct _EmberDocument {
  GObject parent_instance;

  EmberStage shown; /* it always has an Analysis */
  EmberStage next;  /* it has one while other files are on their way */
  gboolean rereads;
  char *error_message; /* why the first load failed */

  GCancellable *compute_job;
  EmberSnapshotSet *snapshots;
  EmberAnalysis *answered; /* what those answer */
  GPtrArray *metrics;      /* made when they are asked for */

  EmberLoader *loader;
  EmberPositionLoader *positions; /* follows the Inputs on show */
  EmberUndoStack *undo;
  EmberSelection *selection;
  EmberSearch *search;
  EmberDisplayOptions *display;
  EmberWatcher *watcher;
  EmberNotebook *notebook;

  GVariant *window_state; /* of a saved analysis, until the page takes it */
  gboolean is_restoring;
};

enum {
  PROP_PROGRESS = 1,
  PROP_ERROR_MESSAGE,
  PROP_FIRST_OF_ANALYSIS,
};

static guint changed_signal;
static guint failed_signal;

G_DEFINE_FINAL_TYPE(EmberDocument, ember_document, G_TYPE_OBJECT)

static EmberAnalysis *
get_newest(EmberDocument *self)
{
  return self->next.analysis != NULL ? self->next.analysis : self->shown.analysis;
}

static void
emit_changed(EmberDocument *self, EmberChanges changes)
{
  if (changes & (EMBER_CHANGED_QUERY | EMBER_CHANGED_SNAPSHOT))
    g_clear_pointer(&self->metrics, g_ptr_array_unref);
  g_signal_emit(self, changed_signal, 0, changes);
}

static void
stop_loading(EmberDocument *self)
{
  ember_loader_stop(self->loader);
  ember_stage_clear(&self->next);
  self->rereads = FALSE;
}

/* Tells the objects that follow the profile of the one on show, or that there is none. */
static void
share_profile(EmberDocument *self)
{
  ember_display_options_forget_names(self->display);
  ember_selection_set_snapshots(self->selection, self->snapshots);
  ember_search_set_profile(self->search, ember_document_get_profile(self));
  ember_notebook_set_profile(self->notebook, ember_document_get_profile(self));
  ember_watcher_watch(self->watcher, self->shown.inputs);
  ember_position_loader_follow(self->positions, self->shown.inputs);
}

/* Stops all work, and keeps only the choices that belong to no profile. */
static void
clear(EmberDocument *self)
{
  EmberAnalysis *empty = ember_analysis_new();

  ember_analysis_take(empty, get_newest(self), EMBER_ASPECTS_PREFERENCES);
  stop_loading(self);
  ember_job_cancel(&self->compute_job);
  ember_stage_clear(&self->shown);
  self->shown.analysis = empty;
  g_clear_pointer(&self->error_message, g_free);
  g_clear_pointer(&self->snapshots, ember_snapshot_set_unref);
  g_clear_pointer(&self->answered, ember_analysis_free);
  g_clear_pointer(&self->metrics, g_ptr_array_unref);
  g_clear_pointer(&self->window_state, g_variant_unref);
  ember_undo_stack_clear(self->undo);
  share_profile(self);
}

/* Goes back to the files on show. */
static void
give_up_loading(EmberDocument *self)
{
  g_autoptr(EmberAnalysis) wanted = ember_document_edit(self);

  stop_loading(self);
  ember_document_properties_notify(G_OBJECT(self), wanted, self->shown.analysis);
  emit_changed(self, EMBER_CHANGED_QUERY);
}

static void
fail(EmberDocument *self, const GError *error)
{
  if (self->snapshots != NULL) {
    give_up_loading(self);
    g_signal_emit(self, failed_signal, 0, error->message);
    return;
  }
  /* What was asked for is kept, for the title and for another try. */
  ember_analysis_take(self->shown.analysis, self->next.analysis, EMBER_ASPECTS_ALL);
  stop_loading(self);
  self->error_message = g_strdup(error->message);
  g_object_notify(G_OBJECT(self), "error-message");
  emit_changed(self, EMBER_CHANGED_ALL);
}

static gpointer
compute_snapshots(gpointer request, GCancellable *cancellable, GError **error)
{
  EmberSnapshotSet *snapshots = ember_snapshot_set_new(request, cancellable, error);

  /* This also finds the functions' kinds, so that no view waits for them when it paints. */
  if (snapshots != NULL)
    snapshots->heat = ember_snapshot_measure_heat(snapshots->snapshot);
  return snapshots;
}

static void compute(EmberDocument *self);

/* Swaps in the Inputs that complete those on show. No id changes, so only a new warning is a reason
 * to treat them as another profile. */
static EmberChanges
take_positions(EmberDocument *self, const EmberInputs *completed)
{
  g_autoptr(EmberInputs) old = self->shown.inputs;

  self->shown.inputs = ember_inputs_ref(completed);
  ember_stage_resolve(&self->shown);
  ember_position_loader_follow(self->positions, self->shown.inputs);
  return old->profile->warnings->len != self->shown.inputs->profile->warnings->len
             ? EMBER_CHANGED_ALL
             : EMBER_CHANGED_SNAPSHOT | EMBER_CHANGED_QUERY;
}

static void
on_computed(gpointer owner, gpointer result, const GError *error)
{
  EmberDocument *self = owner;
  const gboolean has_new_profile = self->next.inputs != NULL;
  const EmberInputs *completed = ember_position_loader_get_result(self->positions);
  EmberChanges changes = has_new_profile ? EMBER_CHANGED_ALL : EMBER_CHANGED_SNAPSHOT;
  G_GNUC_UNUSED g_autoptr(EmberSnapshotSet) old = NULL;

  if (error != NULL) {
    if (self->answered != NULL) {
      ember_analysis_take(self->shown.analysis, self->answered, QUESTION);
      ember_stage_resolve(&self->shown);
      ember_undo_stack_drop_idle_steps(self->undo, self->shown.analysis);
    }
    fail(self, error);
    /* The positions were to come with these Snapshots. */
    if (ember_position_loader_get_result(self->positions) != NULL)
      compute(self);
    return;
  }

  old = g_steal_pointer(&self->snapshots);
  self->snapshots = result;
  if (has_new_profile) {
    ember_stage_clear(&self->shown);
    self->shown = self->next;
    self->next = (EmberStage){ 0 };
    stop_loading(self);
    share_profile(self);
  } else {
    if (completed != NULL)
      changes = take_positions(self, completed);
    ember_selection_set_snapshots(self->selection, self->snapshots);
  }
  g_clear_pointer(&self->answered, ember_analysis_free);
  self->answered = ember_analysis_copy(self->shown.analysis);
  emit_changed(self, changes);
}

/* Starts computing Snapshots of the newest files that have been read. */
static void
compute(EmberDocument *self)
{
  static const EmberJobType job = { compute_snapshots, on_computed,
                                    (GDestroyNotify) ember_request_free,
                                    (GDestroyNotify) ember_snapshot_set_unref };
  const EmberStage *stage = self->next.inputs != NULL ? &self->next : &self->shown;
  const EmberInputs *completed = ember_position_loader_get_result(self->positions);
  const EmberInputs *inputs =
      stage == &self->shown && completed != NULL ? completed : stage->inputs;

  ember_job_cancel(&self->compute_job);
  if (inputs != NULL)
    ember_job_start(&self->compute_job, &job, self,
                    ember_analysis_resolve(stage->analysis, inputs->profile, NULL));
}

/* Makes the record of a .ember file the next Analysis. When carrying on, what the user asked of the
 * file last is newer than that record. */
static void
restore(EmberDocument *self, const EmberSavedRecord *record)
{
  g_autoptr(EmberAnalysis) before = ember_document_edit(self);

  ember_analysis_take(self->next.analysis, record->analysis,
                      self->window_state != NULL ? EMBER_ASPECTS_INPUTS : EMBER_ASPECTS_SAVED);
  ember_analysis_add_definitions(self->next.analysis, before->definitions);
  ember_notebook_read(self->notebook, record->notes);
  if (self->window_state == NULL && record->window != NULL)
    self->window_state = g_variant_ref(record->window);
  self->is_restoring = TRUE;
  ember_document_properties_notify(G_OBJECT(self), before, self->next.analysis);
  self->is_restoring = FALSE;
}

static void
on_loaded(EmberDocument *self, const EmberInputs *inputs, const GError *error)
{
  if (error != NULL) {
    fail(self, error);
    return;
  }

  if (inputs->restored != NULL && self->snapshots == NULL)
    restore(self, inputs->restored);

  /* Loading has sorted the runs, and the user may have labelled some meanwhile. */
  g_autoptr(EmberAnalysis) labelled = ember_document_edit(self);
  EmberAnalysis *analysis = self->next.analysis;

  ember_analysis_take(analysis, inputs->analysis, EMBER_ASPECT_RUNS);
  ember_analysis_take(analysis, labelled, EMBER_ASPECT_RUN_NAMES | EMBER_ASPECT_SIDES);
  if (self->snapshots == NULL && inputs->restored == NULL && !ember_analysis_compares(analysis))
    ember_analysis_use_own_baseline(analysis, inputs->profile);
  self->next.inputs = ember_inputs_ref(inputs);
  ember_stage_resolve(&self->next);
  compute(self);
}

/* Drops the files that were just read, and the job that computes their Snapshots. */
static void
drop_next_inputs(EmberDocument *self)
{
  if (self->next.inputs == NULL)
    return;
  g_clear_pointer(&self->next.inputs, ember_inputs_unref);
  compute(self);
}

static void
load(EmberDocument *self, const EmberAnalysis *analysis)
{
  EmberAnalysis *wanted = ember_analysis_copy(analysis);

  ember_loader_start(self->loader, wanted,
                     self->next.inputs != NULL ? self->next.inputs : self->shown.inputs,
                     self->rereads);
  drop_next_inputs(self);
  ember_stage_clear(&self->next);
  self->next.analysis = wanted;
  g_clear_pointer(&self->error_message, g_free);
}

/* Makes @analysis the newest, and starts the work that it needs. */
static void
adopt(EmberDocument *self, const EmberAnalysis *analysis)
{
  g_autoptr(EmberAnalysis) before = ember_document_edit(self);
  const EmberAspects differ = ember_analysis_compare(before, analysis);
  const gboolean loads = (differ & EMBER_ASPECTS_INPUTS) && analysis->runs->len > 0;
  const gboolean counts = (differ & (QUESTION | EMBER_ASPECT_COUNTING)) ||
                          ((differ & EMBER_ASPECT_SIDES) && !(differ & EMBER_ASPECT_RUNS)) ||
                          before->my_code.enabled != analysis->my_code.enabled;
  EmberChanges changes = loads || counts ? EMBER_CHANGED_QUERY : 0;

  if (differ == 0)
    return;
  if (loads)
    load(self, analysis);
  else if (self->next.analysis != NULL)
    ember_analysis_take(self->next.analysis, analysis, EMBER_ASPECTS_ALL);
  /* The runs on show keep their sides while others take their place. */
  ember_analysis_take(self->shown.analysis, analysis,
                      self->next.analysis == NULL ? EMBER_ASPECTS_ALL
                      : differ & EMBER_ASPECT_RUNS
                          ? differ & ~(EMBER_ASPECTS_INPUTS | EMBER_ASPECT_SIDES)
                          : differ & ~EMBER_ASPECTS_INPUTS);
  ember_stage_resolve(&self->shown);
  ember_stage_resolve(&self->next);
  if (counts)
    compute(self);

  if ((differ & EMBER_ASPECT_RUN_NAMES) && !loads)
    changes |= EMBER_CHANGED_QUERY | EMBER_CHANGED_DISPLAY;
  if (differ & EMBER_ASPECT_MY_CODE)
    changes |= EMBER_CHANGED_MY_CODE;
  emit_changed(self, loads && self->snapshots == NULL ? EMBER_CHANGED_ALL : changes);
  ember_document_properties_notify(G_OBJECT(self), before, get_newest(self));
  /* Other profiles gain nothing from a new folder to search, and may take long to read. */
  if ((differ & EMBER_ASPECT_SEARCH) && !loads && ember_document_can_reload(self) &&
      self->snapshots != NULL && ember_profile_lacks_symbols(ember_document_get_profile(self)))
    ember_document_reload(self);
}

const EmberAnalysis *
ember_document_get_analysis(EmberDocument *self)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(self), NULL);

  return self->shown.analysis;
}

EmberAnalysis *
ember_document_edit(EmberDocument *self)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(self), NULL);

  return ember_analysis_copy(get_newest(self));
}

void
ember_document_apply(EmberDocument *self, const EmberAnalysis *analysis)
{
  g_return_if_fail(EMBER_IS_DOCUMENT(self) && analysis != NULL);
  g_return_if_fail(analysis->runs->len > 0 || get_newest(self)->runs->len == 0);

  if (self->snapshots != NULL)
    ember_undo_stack_record(self->undo, get_newest(self), analysis);
  adopt(self, analysis);
}

void
ember_document_start_over(EmberDocument *self, const EmberAnalysis *analysis)
{
  g_return_if_fail(EMBER_IS_DOCUMENT(self));
  g_return_if_fail(analysis != NULL && analysis->runs->len > 0);

  clear(self);
  ember_search_set_text(self->search, "");
  adopt(self, analysis);
}

void
ember_document_carry_on(EmberDocument *self, const EmberAnalysis *analysis, GVariant *window_state)
{
  g_return_if_fail(EMBER_IS_DOCUMENT(self) && window_state != NULL);

  self->is_restoring = TRUE;
  ember_document_start_over(self, analysis);
  self->is_restoring = FALSE;
  self->window_state = g_variant_ref(window_state);
}

gboolean
ember_document_is_restoring(EmberDocument *self)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(self), FALSE);

  return self->is_restoring;
}

GVariant *
ember_document_take_window_state(EmberDocument *self)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(self), NULL);

  return g_steal_pointer(&self->window_state);
}

void
ember_document_begin_step(EmberDocument *self)
{
  g_return_if_fail(EMBER_IS_DOCUMENT(self));

  ember_undo_stack_begin(self->undo, get_newest(self));
}

void
ember_document_end_step(EmberDocument *self)
{
  g_return_if_fail(EMBER_IS_DOCUMENT(self));

  if (ember_undo_stack_end(self->undo, get_newest(self)))
    emit_changed(self, EMBER_CHANGED_QUERY);
}

gboolean
ember_document_can_undo(EmberDocument *self)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(self), FALSE);

  return ember_undo_stack_can_step(self->undo, EMBER_STEP_BACK);
}

gboolean
ember_document_can_redo(EmberDocument *self)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(self), FALSE);

  return ember_undo_stack_can_step(self->undo, EMBER_STEP_FORWARD);
}

static void
take_step(EmberDocument *self, EmberStepDirection direction)
{
  g_autoptr(EmberAnalysis) analysis = ember_document_edit(self);

  ember_undo_stack_step(self->undo, direction, analysis);
  adopt(self, analysis);
  /* A step changes nothing if a reload took its time range away, but it is still used up. */
  emit_changed(self, EMBER_CHANGED_QUERY);
}

void
ember_document_undo(EmberDocument *self)
{
  if (ember_document_can_undo(self))
    take_step(self, EMBER_STEP_BACK);
}

void
ember_document_redo(EmberDocument *self)
{
  if (ember_document_can_redo(self))
    take_step(self, EMBER_STEP_FORWARD);
}

void
ember_document_reload(EmberDocument *self)
{
  g_return_if_fail(EMBER_IS_DOCUMENT(self));

  if (get_newest(self)->runs->len == 0)
    return;
  self->rereads = TRUE;
  load(self, get_newest(self));
  emit_changed(self, self->snapshots == NULL ? EMBER_CHANGED_ALL : EMBER_CHANGED_QUERY);
}

gboolean
ember_document_can_reload(EmberDocument *self)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(self), FALSE);

  if (self->shown.inputs != NULL)
    return ember_inputs_can_reread(self->shown.inputs);
  for (guint i = 0; i < self->shown.analysis->runs->len; i++) {
    const EmberRun *run = ember_analysis_get_run(self->shown.analysis, i);

    if (g_strv_contains((const char *const *) run->paths, "-"))
      return FALSE;
  }
  return self->error_message != NULL;
}

void
ember_document_cancel(EmberDocument *self)
{
  g_return_if_fail(EMBER_IS_DOCUMENT(self));

  if (self->snapshots != NULL) {
    drop_next_inputs(self);
    give_up_loading(self);
  } else {
    clear(self);
    emit_changed(self, EMBER_CHANGED_ALL);
  }
}

EmberDocumentState
ember_document_get_state(EmberDocument *self)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(self), EMBER_DOCUMENT_EMPTY);

  if (self->snapshots != NULL)
    return EMBER_DOCUMENT_READY;
  if (self->next.analysis != NULL)
    return EMBER_DOCUMENT_LOADING;
  return self->error_message != NULL ? EMBER_DOCUMENT_FAILED : EMBER_DOCUMENT_EMPTY;
}

gboolean
ember_document_is_busy(EmberDocument *self)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(self), FALSE);

  return ember_document_is_loading(self) || self->compute_job != NULL;
}

gboolean
ember_document_is_loading(EmberDocument *self)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(self), FALSE);

  return self->next.analysis != NULL;
}

double
ember_document_get_progress(EmberDocument *self)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(self), -1);

  return ember_loader_get_progress(self->loader);
}

const char *
ember_document_get_download(EmberDocument *self)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(self), NULL);

  return ember_loader_get_download(self->loader);
}

gboolean
ember_document_await_positions(EmberDocument *self)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(self), FALSE);

  return ember_position_loader_hurry(self->positions);
}

void
ember_document_wait_for_positions(EmberDocument *self, GCancellable *cancellable,
                                  GAsyncReadyCallback callback, gpointer user_data)
{
  g_return_if_fail(EMBER_IS_DOCUMENT(self));

  ember_position_loader_add_waiter(self->positions,
                                   g_task_new(self, cancellable, callback, user_data));
}

gboolean
ember_document_wait_for_positions_finish(EmberDocument *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail(g_task_is_valid(result, self), FALSE);

  return g_task_propagate_boolean(G_TASK(result), error);
}

const char *
ember_document_get_title(EmberDocument *self)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(self), "");

  const EmberAnalysis *analysis = self->snapshots != NULL ? self->shown.analysis : get_newest(self);

  if (analysis->runs->len == 0)
    return "";
  return ember_analysis_get_run(analysis, ember_analysis_find_last_candidate(analysis))->name;
}

const GPtrArray *
ember_document_get_metrics(EmberDocument *self)
{
  const EmberProfile *profile = ember_document_get_profile(self);

  if (profile != NULL && self->metrics == NULL)
    self->metrics =
        ember_metric_list(profile, (const char *const *) self->shown.analysis->definitions);
  return self->metrics;
}

const char *
ember_document_get_function_name(EmberDocument *self, guint32 function)
{
  const EmberProfile *profile = ember_document_get_profile(self);

  g_return_val_if_fail(profile != NULL && function < profile->n_functions, "");

  return ember_display_options_get_name(self->display, &profile->functions[function]);
}

#define DEFINE_GETTER(type, name, value)                                                           \
  type ember_document_get_##name(EmberDocument *self)                                              \
  {                                                                                                \
    g_return_val_if_fail(EMBER_IS_DOCUMENT(self), NULL);                                           \
    return (value);                                                                                \
  }

DEFINE_GETTER(EmberSelection *, selection, self->selection)
DEFINE_GETTER(EmberSearch *, search, self->search)
DEFINE_GETTER(EmberDisplayOptions *, display, self->display)
DEFINE_GETTER(EmberWatcher *, watcher, self->watcher)
DEFINE_GETTER(EmberNotebook *, notebook, self->notebook)
DEFINE_GETTER(const EmberInputs *, inputs, self->shown.inputs)
DEFINE_GETTER(const EmberProfile *, profile,
              self->shown.inputs != NULL ? self->shown.inputs->profile : NULL)
DEFINE_GETTER(const EmberQuery *, query,
              self->shown.request != NULL ? self->shown.request->query : NULL)
DEFINE_GETTER(const EmberQuery *, pinned_baseline,
              self->shown.request != NULL ? self->shown.request->pinned : NULL)
DEFINE_GETTER(const EmberSnapshotSet *, snapshots, self->snapshots)
DEFINE_GETTER(const EmberSnapshot *, snapshot,
              self->snapshots != NULL ? self->snapshots->snapshot : NULL)

static void
ember_document_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  EmberDocument *self = EMBER_DOCUMENT(object);

  if (id == PROP_PROGRESS)
    g_value_set_double(value, ember_document_get_progress(self));
  else if (id == PROP_ERROR_MESSAGE)
    g_value_set_string(value, self->error_message);
  else
    ember_document_properties_get(get_newest(self), id - PROP_FIRST_OF_ANALYSIS, value);
}

static void
ember_document_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  g_autoptr(EmberAnalysis) analysis = ember_document_edit(EMBER_DOCUMENT(object));

  ember_document_properties_set(analysis, id - PROP_FIRST_OF_ANALYSIS, value);
  ember_document_apply(EMBER_DOCUMENT(object), analysis);
}

static void
ember_document_dispose(GObject *object)
{
  clear(EMBER_DOCUMENT(object));
  G_OBJECT_CLASS(ember_document_parent_class)->dispose(object);
}

static void
ember_document_finalize(GObject *object)
{
  EmberDocument *self = EMBER_DOCUMENT(object);

  ember_stage_clear(&self->shown);
  ember_undo_stack_free(self->undo);
  g_object_unref(self->loader);
  g_object_unref(self->positions);
  g_object_unref(self->selection);
  g_object_unref(self->search);
  g_object_unref(self->display);
  g_object_unref(self->watcher);
  g_object_unref(self->notebook);
  G_OBJECT_CLASS(ember_document_parent_class)->finalize(object);
}

static void
ember_document_class_init(EmberDocumentClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);

  object_class->dispose = ember_document_dispose;
  object_class->finalize = ember_document_finalize;
  object_class->get_property = ember_document_get_property;
  object_class->set_property = ember_document_set_property;

  g_object_class_install_property(
      object_class, PROP_PROGRESS,
      g_param_spec_double("progress", NULL, NULL, -1, 1, -1, EMBER_READ));
  g_object_class_install_property(
      object_class, PROP_ERROR_MESSAGE,
      g_param_spec_string("error-message", NULL, NULL, NULL, EMBER_READ));
  ember_document_properties_install(object_class, PROP_FIRST_OF_ANALYSIS);

  changed_signal = g_signal_new("changed", EMBER_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, EMBER_TYPE_CHANGES);
  failed_signal = g_signal_new("failed", EMBER_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
notify_progress(EmberDocument *self)
{
  g_object_notify(G_OBJECT(self), "progress");
}

static void
pass_on_change(EmberDocument *self, gpointer source)
{
  emit_changed(self, source == self->selection ? EMBER_CHANGED_SELECTION : EMBER_CHANGED_SEARCH);
}

static void
pass_on_display(EmberDocument *self)
{
  emit_changed(self, EMBER_CHANGED_DISPLAY);
}

static void
ember_document_init(EmberDocument *self)
{
  const GConnectFlags swapped = G_CONNECT_SWAPPED;

  self->shown.analysis = ember_analysis_new();
  self->undo = ember_undo_stack_new();
  self->loader = ember_loader_new();
  self->positions = ember_position_loader_new();
  self->selection = ember_selection_new();
  self->search = ember_search_new();
  self->display = ember_display_options_new();
  self->watcher = ember_watcher_new();
  self->notebook = ember_notebook_new();
  g_signal_connect_object(self->loader, "progress", G_CALLBACK(notify_progress), self, swapped);
  g_signal_connect_object(self->loader, "finished", G_CALLBACK(on_loaded), self, swapped);
  g_signal_connect_object(self->positions, "finished", G_CALLBACK(compute), self, swapped);
  g_signal_connect_object(self->selection, "changed", G_CALLBACK(pass_on_change), self, swapped);
  g_signal_connect_object(self->search, "changed", G_CALLBACK(pass_on_change), self, swapped);
  g_signal_connect_object(self->display, "notify", G_CALLBACK(pass_on_display), self, swapped);
  g_signal_connect_object(self->notebook, "changed", G_CALLBACK(pass_on_display), self, swapped);
}

EmberDocument *
ember_document_new(void)
{
  return g_object_new(EMBER_TYPE_DOCUMENT, NULL);
}
