/* Tells ThreadSanitizer about the hand-offs inside GLib. A distribution's GLib is not instrumented
 * and locks with futexes of its own, so without this every use of a GMutex looks like a race.
 * Each function here stands in for GLib's, marks the ordering that it promises, and calls it. */
#include <gio/gio.h>

#ifdef __SANITIZE_THREAD__

#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>

#define REAL(name) ((__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

/* GLib's calls of malloc() and free() are seen, but not the locks that it holds around them. */
const char *__tsan_default_options(void);

const char *
__tsan_default_options(void)
{
  return "ignore_interceptors_accesses=1";
}

void
g_mutex_lock(GMutex *mutex)
{
  REAL(g_mutex_lock)(mutex);
  __tsan_acquire(mutex);
}

void
g_mutex_unlock(GMutex *mutex)
{
  __tsan_release(mutex);
  REAL(g_mutex_unlock)(mutex);
}

void
g_cond_wait(GCond *cond, GMutex *mutex)
{
  __tsan_release(mutex);
  REAL(g_cond_wait)(cond, mutex);
  __tsan_acquire(mutex);
}

void
g_async_queue_push(GAsyncQueue *queue, gpointer data)
{
  __tsan_release(queue);
  REAL(g_async_queue_push)(queue, data);
}

gpointer
g_async_queue_pop(GAsyncQueue *queue)
{
  gpointer data = REAL(g_async_queue_pop)(queue);

  __tsan_acquire(queue);
  return data;
}

gboolean(g_once_init_enter)(volatile void *location)
{
  const gboolean is_first = REAL(g_once_init_enter)(location);

  __tsan_acquire((void *) location);
  return is_first;
}

void(g_once_init_leave)(volatile void *location, gsize result)
{
  __tsan_release((void *) location);
  REAL(g_once_init_leave)(location, result);
}

gpointer
g_datalist_get_data(GData **list, const char *key)
{
  gpointer data = REAL(g_datalist_get_data)(list, key);

  __tsan_acquire(list);
  return data;
}

void
g_datalist_id_set_data_full(GData **list, GQuark key, gpointer data, GDestroyNotify destroy)
{
  __tsan_release(list);
  REAL(g_datalist_id_set_data_full)(list, key, data, destroy);
}

static void
acquire_and_run(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const GTaskThreadFunc run = g_object_get_data(G_OBJECT(task), "ember-run");

  __tsan_acquire(task);
  run(task, source, data, cancellable);
}

void
g_task_run_in_thread(GTask *task, GTaskThreadFunc run)
{
  g_object_set_data(G_OBJECT(task), "ember-run", run);
  __tsan_release(task);
  REAL(g_task_run_in_thread)(task, acquire_and_run);
}

/* Whoever drops the last reference sees all that the other holders did. */

gboolean
g_atomic_ref_count_dec(gatomicrefcount *count)
{
  gboolean was_last;

  __tsan_release(count);
  was_last = REAL(g_atomic_ref_count_dec)(count);
  if (was_last)
    __tsan_acquire(count);
  return was_last;
}

static _Thread_local GDestroyNotify clear_box;

static void
acquire_and_clear_box(gpointer box)
{
  __tsan_acquire(box);
  if (clear_box != NULL)
    clear_box(box);
}

void
g_atomic_rc_box_release_full(gpointer box, GDestroyNotify clear)
{
  __tsan_release(box);
  clear_box = clear;
  REAL(g_atomic_rc_box_release_full)(box, acquire_and_clear_box);
}

#endif
