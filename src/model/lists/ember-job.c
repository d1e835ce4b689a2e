#include "ember-job.h"

typedef struct {
  const EmberJobType *type;
  GCancellable **slot;
  gpointer owner;
  gpointer input;
  gpointer result;
  GError *error;
  /* Each side takes it in turn. GTask already orders them, but ThreadSanitizer cannot see that
   * inside an uninstrumented GLib. */
  gint hand_offs;
} Job;

static guint n_running;

static void
hand_off(Job *job)
{
  __atomic_fetch_add(&job->hand_offs, 1, __ATOMIC_ACQ_REL);
}

static void
run_job(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  hand_off(job);
  if (!g_cancellable_is_cancelled(cancellable))
    job->result = job->type->work(job->input, cancellable, &job->error);
  hand_off(job);
  g_task_return_boolean(task, TRUE);
}

static void
finish_job(GObject *source, GAsyncResult *task, gpointer data)
{
  g_autofree Job *job = data;

  hand_off(job);
  if (!g_cancellable_is_cancelled(g_task_get_cancellable(G_TASK(task)))) {
    g_clear_object(job->slot);
    job->type->done(job->owner, job->result, job->error);
  } else if (job->result != NULL && job->type->free_result != NULL) {
    job->type->free_result(job->result);
  }
  if (job->input != NULL && job->type->free_input != NULL)
    job->type->free_input(job->input);
  g_clear_error(&job->error);
  n_running--;
}

void
ember_job_start(GCancellable **slot, const EmberJobType *type, gpointer owner, gpointer input)
{
  g_autoptr(GTask) task = NULL;
  Job *job = g_new(Job, 1);

  ember_job_cancel(slot);
  *slot = g_cancellable_new();
  *job = (Job){ .type = type, .slot = slot, .owner = owner, .input = input };
  n_running++;

  task = g_task_new(NULL, *slot, finish_job, job);
  g_task_set_task_data(task, job, NULL);
  hand_off(job);
  g_task_run_in_thread(task, run_job);
}

void
ember_job_cancel(GCancellable **slot)
{
  if (*slot != NULL)
    g_cancellable_cancel(*slot);
  g_clear_object(slot);
}

gboolean
ember_job_any_running(void)
{
  return n_running > 0;
}

void
ember_job_wait_briefly(void)
{
  const gint64 deadline = g_get_monotonic_time() + G_TIME_SPAN_SECOND / 2;

  while (ember_job_any_running() && g_get_monotonic_time() < deadline)
    if (!g_main_context_iteration(NULL, FALSE))
      g_usleep(1000);
}
