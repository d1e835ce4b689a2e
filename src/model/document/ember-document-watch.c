/* Notices when the files on disk are no longer what the document shows. A monitor only says that
 * something happened in a folder; whether it concerns the profile is decided on a worker. */
#include "ember-document-private.h"

/* A profiler writes in bursts, so the files are looked at no more often than this. */
#define SETTLE_MS 400
/* A change after this long is news again, for those who dismissed the last. */
#define QUIET_MICROSECONDS (2 * G_TIME_SPAN_SECOND)

/* Takes @changes. */
static void
set_changes(EmberDocument *self, char *changes)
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
                                        (GDestroyNotify) ember_inputs_free, g_free };

static void
start_check(gpointer data)
{
  EmberDocument *self = data;

  self->watch_timer = 0;
  ember_job_start(&self->watch_job, &check_job, self, ember_inputs_copy(self->inputs));
}

static void
schedule_check(EmberDocument *self)
{
  if (self->watch_timer == 0)
    self->watch_timer = g_timeout_add_once(SETTLE_MS, start_check, self);
}

static void
watch_folder(EmberDocument *self, const char *path)
{
  g_autoptr(GFile) folder = g_file_new_for_path(path);
  GFileMonitor *monitor = g_file_monitor_directory(folder, G_FILE_MONITOR_NONE, NULL, NULL);

  if (monitor == NULL)
    return;
  g_signal_connect_swapped(monitor, "changed", G_CALLBACK(schedule_check), self);
  g_ptr_array_add(self->monitors, monitor);
}

void
ember_document_watch(EmberDocument *self)
{
  g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  const GPtrArray *paths = self->inputs->profile->paths;

  ember_document_unwatch(self);
  if (!ember_document_can_reload(self))
    return;
  for (guint i = 0; i < paths->len; i++) {
    char *folder = g_path_get_dirname(paths->pdata[i]);

    if (g_hash_table_add(folders, folder))
      watch_folder(self, folder);
  }
  /* They may have been written while they were being read. */
  schedule_check(self);
}

void
ember_document_unwatch(EmberDocument *self)
{
  for (guint i = 0; i < self->monitors->len; i++) {
    g_signal_handlers_disconnect_by_data(self->monitors->pdata[i], self);
    g_file_monitor_cancel(self->monitors->pdata[i]);
  }
  g_ptr_array_set_size(self->monitors, 0);
  g_clear_handle_id(&self->watch_timer, g_source_remove);
  ember_job_cancel(&self->watch_job);
  set_changes(self, NULL);
}

gboolean
ember_document_is_outdated(EmberDocument *self)
{
  return self->changes_on_disk != NULL;
}
