#include "ember-position-loader.h"

#include "ember-job.h"

/* The views get the cores to themselves for this long, to lay out and draw the first picture. */
#define HEAD_START_MS 250

struct _EmberPositionLoader {
  GObject parent_instance;

  EmberInputs *incomplete; /* NULL if there is nothing to do */
  EmberInputs *result;
  guint timer;
  GCancellable *job;
  GQueue waiters; /* GTask */
};

static guint finished_signal;

G_DEFINE_FINAL_TYPE(EmberPositionLoader, ember_position_loader, G_TYPE_OBJECT)

static gpointer
read_positions(gpointer inputs, GCancellable *cancellable, GError **error)
{
  return ember_inputs_read_positions(inputs, cancellable, error);
}

static void
on_read(gpointer owner, gpointer result, const GError *error)
{
  EmberPositionLoader *self = owner;

  self->result = result;
  g_signal_emit(self, finished_signal, 0);
}

static void
start(gpointer data)
{
  static const EmberJobType job = { read_positions, on_read, (GDestroyNotify) ember_inputs_unref,
                                    (GDestroyNotify) ember_inputs_unref };
  EmberPositionLoader *self = data;

  self->timer = 0;
  ember_job_start(&self->job, &job, self, ember_inputs_ref(self->incomplete));
}

static void
return_to_waiter(gpointer data)
{
  g_autoptr(GTask) task = data;

  g_task_return_boolean(task, TRUE);
}

/* From the main loop, as the document may be in the middle of a swap. */
static void
release_waiters(EmberPositionLoader *self)
{
  while (!g_queue_is_empty(&self->waiters))
    g_idle_add_once(return_to_waiter, g_queue_pop_head(&self->waiters));
}

static void
ember_position_loader_dispose(GObject *object)
{
  ember_position_loader_follow(EMBER_POSITION_LOADER(object), NULL);
  G_OBJECT_CLASS(ember_position_loader_parent_class)->dispose(object);
}

static void
ember_position_loader_class_init(EmberPositionLoaderClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ember_position_loader_dispose;
  finished_signal = g_signal_new("finished", EMBER_TYPE_POSITION_LOADER, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
ember_position_loader_init(EmberPositionLoader *self)
{
}

EmberPositionLoader *
ember_position_loader_new(void)
{
  return g_object_new(EMBER_TYPE_POSITION_LOADER, NULL);
}

void
ember_position_loader_follow(EmberPositionLoader *self, const EmberInputs *inputs)
{
  g_return_if_fail(EMBER_IS_POSITION_LOADER(self));

  g_clear_handle_id(&self->timer, g_source_remove);
  ember_job_cancel(&self->job);
  g_clear_pointer(&self->incomplete, ember_inputs_unref);
  g_clear_pointer(&self->result, ember_inputs_unref);
  if (inputs == NULL || !(inputs->profile->features & EMBER_DEFERS_POSITIONS)) {
    release_waiters(self);
    return;
  }
  self->incomplete = ember_inputs_ref(inputs);
  self->timer = g_timeout_add_once(HEAD_START_MS, start, self);
}

const EmberInputs *
ember_position_loader_get_result(EmberPositionLoader *self)
{
  g_return_val_if_fail(EMBER_IS_POSITION_LOADER(self), NULL);

  return self->result;
}

gboolean
ember_position_loader_hurry(EmberPositionLoader *self)
{
  g_return_val_if_fail(EMBER_IS_POSITION_LOADER(self), FALSE);

  if (self->timer != 0) {
    g_source_remove(self->timer);
    start(self);
  }
  return self->incomplete != NULL;
}

void
ember_position_loader_add_waiter(EmberPositionLoader *self, GTask *task)
{
  g_return_if_fail(EMBER_IS_POSITION_LOADER(self) && G_IS_TASK(task));

  g_queue_push_tail(&self->waiters, task);
  if (!ember_position_loader_hurry(self))
    release_waiters(self);
}
