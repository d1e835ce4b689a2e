/* A monitor only says that something happened in a folder. A worker decides whether that concerns
 * the profile. */
#include "ember-watcher.h"

#include "ember-job.h"
#include "ember-properties.h"

/* A profiler writes in bursts, so the files are looked at no more often than this. */
#define SETTLE_MS 400
/* A change after this long is news again, for those who dismissed the last. */
#define QUIET_MICROSECONDS (2 * G_TIME_SPAN_SECOND)

struct _EmberWatcher {
  GObject parent_instance;

  EmberInputs *inputs;
  GPtrArray *monitors;
  guint timer;
  GCancellable *job;
  char *changes_on_disk; /* NULL unless it is outdated */
  gint64 last_change_time;
};

enum {
  PROP_OUTDATED = 1,
};

G_DEFINE_FINAL_TYPE(EmberWatcher, ember_watcher, G_TYPE_OBJECT)

/* Takes @changes. */
static void
set_changes(EmberWatcher *self, char *changes)
{
  g_autofree char *before = self->changes_on_disk;
  const gint64 now = g_get_monotonic_time();
  const gboolean was_quiet = now - self->last_change_time >= QUIET_MICROSECONDS;

  self->changes_on_disk = changes;
  if (g_strcmp0(before, changes) == 0)
    return;
  self->last_change_time = now;
  if (before == NULL || changes == NULL || was_quiet)
    g_object_notify(G_OBJECT(self), "outdated");
}

static gpointer
check_files(gpointer inputs, GCancellable *cancellable, GError **error)
{
  return ember_inputs_describe_changes(inputs);
}

static void
files_checked(gpointer owner, gpointer changes, const GError *error)
{
  set_changes(owner, changes);
}

static const EmberJobType check_job = { check_files, files_checked,
                                        (GDestroyNotify) ember_inputs_unref, g_free };

static void
start_check(gpointer data)
{
  EmberWatcher *self = data;

  self->timer = 0;
  ember_job_start(&self->job, &check_job, self, ember_inputs_ref(self->inputs));
}

static void
schedule_check(EmberWatcher *self)
{
  if (self->timer == 0)
    self->timer = g_timeout_add_once(SETTLE_MS, start_check, self);
}

static void
watch_folder(EmberWatcher *self, const char *path)
{
  g_autoptr(GFile) folder = g_file_new_for_path(path);
  GFileMonitor *monitor = g_file_monitor_directory(folder, G_FILE_MONITOR_NONE, NULL, NULL);

  if (monitor == NULL)
    return;
  g_signal_connect_swapped(monitor, "changed", G_CALLBACK(schedule_check), self);
  g_ptr_array_add(self->monitors, monitor);
}

static void
stop_watching(EmberWatcher *self)
{
  for (guint i = 0; i < self->monitors->len; i++) {
    g_signal_handlers_disconnect_by_data(self->monitors->pdata[i], self);
    g_file_monitor_cancel(self->monitors->pdata[i]);
  }
  g_ptr_array_set_size(self->monitors, 0);
  g_clear_handle_id(&self->timer, g_source_remove);
  ember_job_cancel(&self->job);
  g_clear_pointer(&self->inputs, ember_inputs_unref);
}

static void
ember_watcher_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boolean(value, ember_watcher_is_outdated(EMBER_WATCHER(object)));
}

static void
ember_watcher_finalize(GObject *object)
{
  EmberWatcher *self = EMBER_WATCHER(object);

  stop_watching(self);
  g_ptr_array_unref(self->monitors);
  g_free(self->changes_on_disk);
  G_OBJECT_CLASS(ember_watcher_parent_class)->finalize(object);
}

static void
ember_watcher_class_init(EmberWatcherClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);

  object_class->finalize = ember_watcher_finalize;
  object_class->get_property = ember_watcher_get_property;
  g_object_class_install_property(object_class, PROP_OUTDATED,
                                  g_param_spec_boolean("outdated", NULL, NULL, FALSE, EMBER_READ));
}

static void
ember_watcher_init(EmberWatcher *self)
{
  self->monitors = g_ptr_array_new_with_free_func(g_object_unref);
}

EmberWatcher *
ember_watcher_new(void)
{
  return g_object_new(EMBER_TYPE_WATCHER, NULL);
}

void
ember_watcher_watch(EmberWatcher *self, const EmberInputs *inputs)
{
  g_return_if_fail(EMBER_IS_WATCHER(self));

  stop_watching(self);
  set_changes(self, NULL);
  if (inputs == NULL || !ember_inputs_can_reread(inputs))
    return;

  g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  const GPtrArray *paths = inputs->profile->paths;

  self->inputs = ember_inputs_ref(inputs);
  for (guint i = 0; i < paths->len; i++) {
    char *folder = g_path_get_dirname(paths->pdata[i]);

    if (g_hash_table_add(folders, folder))
      watch_folder(self, folder);
  }
  /* They may have been written while they were being read. */
  schedule_check(self);
}

gboolean
ember_watcher_is_outdated(EmberWatcher *self)
{
  g_return_val_if_fail(EMBER_IS_WATCHER(self), FALSE);

  return self->changes_on_disk != NULL;
}
