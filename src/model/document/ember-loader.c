#include "ember-loader.h"

#include "ember-job.h"

#define PROGRESS_INTERVAL_MS 80

struct _EmberLoader {
  GObject parent_instance;

  GCancellable *job;
  gint *thousandths; /* shared with the job; -1 while it is unknown */
  guint timer;
};

typedef struct {
  EmberAnalysis *analysis;
  EmberInputs *earlier;
  gboolean rereads;
  gint *thousandths;
} Load;

static guint progress_signal;
static guint finished_signal;

G_DEFINE_FINAL_TYPE(EmberLoader, ember_loader, G_TYPE_OBJECT)

static void
free_load(gpointer data)
{
  Load *load = data;

  ember_analysis_free(load->analysis);
  g_clear_pointer(&load->earlier, ember_inputs_unref);
  g_rc_box_release(load->thousandths);
  g_free(load);
}

static void
note_progress(guint64 done, guint64 total, gpointer data)
{
  gint *thousandths = data;

  g_atomic_int_set(thousandths, total > 0 ? (int) (1000 * MIN(1, (double) done / total)) : -1);
}

static gpointer
load_inputs(gpointer input, GCancellable *cancellable, GError **error)
{
  const Load *load = input;
  const EmberInputsOptions options = {
    .keep = EMBER_KEEP_ALL,
    .for_reuse = TRUE,
    .earlier = load->earlier,
    .rereads = load->rereads,
    .progress = note_progress,
    .progress_data = load->thousandths,
  };

  return ember_inputs_load(load->analysis, &options, cancellable, error);
}

static void
on_loaded(gpointer owner, gpointer result, const GError *error)
{
  g_autoptr(EmberInputs) inputs = result;

  g_signal_emit(owner, finished_signal, 0, inputs, error);
}

static gboolean
announce_progress(gpointer self)
{
  g_signal_emit(self, progress_signal, 0);
  return G_SOURCE_CONTINUE;
}

static void
ember_loader_dispose(GObject *object)
{
  ember_loader_stop(EMBER_LOADER(object));
  G_OBJECT_CLASS(ember_loader_parent_class)->dispose(object);
}

static void
ember_loader_class_init(EmberLoaderClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ember_loader_dispose;
  progress_signal = g_signal_new("progress", EMBER_TYPE_LOADER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  finished_signal = g_signal_new("finished", EMBER_TYPE_LOADER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_POINTER);
}

static void
ember_loader_init(EmberLoader *self)
{
}

EmberLoader *
ember_loader_new(void)
{
  return g_object_new(EMBER_TYPE_LOADER, NULL);
}

void
ember_loader_start(EmberLoader *self, const EmberAnalysis *analysis, const EmberInputs *earlier,
                   gboolean rereads)
{
  static const EmberJobType job = { load_inputs, on_loaded, free_load,
                                    (GDestroyNotify) ember_inputs_unref };
  Load *load;

  g_return_if_fail(EMBER_IS_LOADER(self));
  g_return_if_fail(analysis != NULL && analysis->runs->len > 0);

  ember_loader_stop(self);
  self->thousandths = g_rc_box_dup(sizeof(gint), &(gint){ -1 });
  self->timer = g_timeout_add(PROGRESS_INTERVAL_MS, announce_progress, self);
  load = g_new(Load, 1);
  *load = (Load){ ember_analysis_copy(analysis), earlier != NULL ? ember_inputs_ref(earlier) : NULL,
                  rereads, g_rc_box_acquire(self->thousandths) };
  ember_job_start(&self->job, &job, self, load);
}

void
ember_loader_stop(EmberLoader *self)
{
  g_return_if_fail(EMBER_IS_LOADER(self));

  ember_job_cancel(&self->job);
  g_clear_pointer(&self->thousandths, g_rc_box_release);
  g_clear_handle_id(&self->timer, g_source_remove);
}

double
ember_loader_get_progress(EmberLoader *self)
{
  g_return_val_if_fail(EMBER_IS_LOADER(self), -1);

  const int thousandths = self->thousandths != NULL ? g_atomic_int_get(self->thousandths) : -1;

  return thousandths < 0 ? -1 : thousandths / 1000.0;
}
