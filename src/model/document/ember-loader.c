#include "ember-loader.h"

#include "ember-job.h"

#define PROGRESS_INTERVAL_MS 80

/* What the job tells the main thread. The fields are atomic. */
typedef struct {
  gint thousandths; /* -1 while it is unknown */
  gint download_thousandths;
  const char *download; /* interned: the object whose symbols are being fetched, or NULL */
} Progress;

struct _EmberLoader {
  GObject parent_instance;

  GCancellable *job;
  Progress *progress;
  guint timer;
};

typedef struct {
  EmberAnalysis *analysis;
  EmberInputs *earlier;
  gboolean rereads;
  Progress *progress;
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
  g_rc_box_release(load->progress);
  g_free(load);
}

static int
to_thousandths(guint64 done, guint64 total)
{
  return total > 0 ? (int) (1000 * MIN(1, (double) done / total)) : -1;
}

static void
note_progress(guint64 done, guint64 total, gpointer data)
{
  Progress *progress = data;

  g_atomic_int_set(&progress->thousandths, to_thousandths(done, total));
}

static void
note_download(const char *object, guint64 done, guint64 total, gpointer data)
{
  Progress *progress = data;

  g_atomic_int_set(&progress->download_thousandths, to_thousandths(done, total));
  g_atomic_pointer_set(&progress->download, g_intern_string(object));
}

static gpointer
load_inputs(gpointer input, GCancellable *cancellable, GError **error)
{
  const Load *load = input;
  const EmberInputsOptions options = {
    .keep = EMBER_KEEP_ALL,
    .may_defer_positions = load->earlier == NULL && !load->rereads,
    .for_reuse = TRUE,
    .earlier = load->earlier,
    .rereads = load->rereads,
    .progress = note_progress,
    .download_progress = note_download,
    .progress_data = load->progress,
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
  self->progress = g_rc_box_dup(sizeof(Progress), &(Progress){ -1 });
  self->timer = g_timeout_add(PROGRESS_INTERVAL_MS, announce_progress, self);
  load = g_new(Load, 1);
  *load = (Load){ ember_analysis_copy(analysis), earlier != NULL ? ember_inputs_ref(earlier) : NULL,
                  rereads, g_rc_box_acquire(self->progress) };
  ember_job_start(&self->job, &job, self, load);
}

void
ember_loader_stop(EmberLoader *self)
{
  g_return_if_fail(EMBER_IS_LOADER(self));

  ember_job_cancel(&self->job);
  g_clear_pointer(&self->progress, g_rc_box_release);
  g_clear_handle_id(&self->timer, g_source_remove);
}

double
ember_loader_get_progress(EmberLoader *self)
{
  g_return_val_if_fail(EMBER_IS_LOADER(self), -1);

  if (self->progress == NULL)
    return -1;

  const int thousandths = ember_loader_get_download(self) != NULL
                              ? g_atomic_int_get(&self->progress->download_thousandths)
                              : g_atomic_int_get(&self->progress->thousandths);

  return thousandths < 0 ? -1 : thousandths / 1000.0;
}

const char *
ember_loader_get_download(EmberLoader *self)
{
  g_return_val_if_fail(EMBER_IS_LOADER(self), NULL);

  return self->progress != NULL ? g_atomic_pointer_get(&self->progress->download) : NULL;
}
