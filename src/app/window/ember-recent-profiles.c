#include "ember-recent-profiles.h"

#include "ember-profiler.h"
#include "ember-recent.h"
#include "ember-recording-cache.h"
#include "ember-settings.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

#define MAX_COMMAND_CHARACTERS 200

static void
free_recent(gpointer data)
{
  EmberRecent *self = data;

  g_free(self->path);
  g_free(self->title);
  g_free(self->detail);
  g_free(self);
}

static char *
describe_recording(const EmberCachedRecording *recording)
{
  const EmberProfiler *profiler = ember_profiler_find(recording->profiler);
  const guint n_runs = g_strv_length(recording->runs);
  g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(recording->time / G_USEC_PER_SEC);
  /* Translators: when a recording was made; see "man strftime". */
  g_autofree char *date = time != NULL ? g_date_time_format(time, _("%-d %b %Y, %H:%M")) : NULL;
  GString *text = g_string_new(profiler != NULL ? _(profiler->title) : recording->profiler);

  if (n_runs > 1) {
    g_string_append(text, " · ");
    g_string_append_printf(text, ngettext("%u run", "%u runs", n_runs), n_runs);
  }
  if (date != NULL)
    g_string_append_printf(text, " · %s", date);
  return g_string_free(text, FALSE);
}

static gboolean
has_path(gconstpointer recent, gconstpointer path)
{
  return g_str_equal(((const EmberRecent *) recent)->path, path);
}

static void
add_entry(GPtrArray *list, const char *path, gboolean may_be_file)
{
  g_autoptr(EmberCachedRecording) recording = ember_cached_recording_find(path);
  EmberRecent recent;

  if (recording != NULL) {
    if (g_ptr_array_find_with_equal_func(list, recording->folder, has_path, NULL))
      return;
    recent = (EmberRecent){ g_strdup(recording->folder),
                            ember_cut_text(g_strdelimit(recording->command, "\n\r\t", ' '),
                                           MAX_COMMAND_CHARACTERS),
                            describe_recording(recording), TRUE };
  } else if (may_be_file) {
    recent = (EmberRecent){ g_strdup(path), g_filename_display_basename(path),
                            ember_recent_describe_folder(path) };
  } else {
    return;
  }
  g_ptr_array_add(list, g_memdup2(&recent, sizeof recent));
}

GPtrArray *
ember_recent_profiles_list(guint limit)
{
  GPtrArray *list = g_ptr_array_new_with_free_func(free_recent);
  g_auto(GStrv) opened = ember_recent_list();
  g_auto(GStrv) cached = NULL;

  for (GStrv path = opened; *path != NULL && list->len < limit; path++)
    add_entry(list, *path, TRUE);
  if (list->len == limit || !ember_recent_is_enabled())
    return list;
  cached = ember_list_cache_folders();
  for (GStrv folder = cached; *folder != NULL && list->len < limit; folder++)
    add_entry(list, *folder, FALSE);
  return list;
}

void
ember_recent_profiles_add(const char *path)
{
  g_autoptr(EmberCachedRecording) recording = ember_cached_recording_find(path);

  ember_recent_add(recording != NULL ? recording->folder : path);
}

void
ember_recent_profiles_drop(const char *folder)
{
  ember_recent_remove(folder);
  /* It may have been listed from the cache alone, and then the setting is as it was. */
  g_signal_emit_by_name(ember_settings_get(), "changed::recent-files", "recent-files");
}
