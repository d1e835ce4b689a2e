#include "ember-recording-cache.h"

#include "ember-run-folder.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define NOTE_NAME ".recording"
#define GROUP "Recording"

static char *
get_cache(void)
{
  g_autofree char *path =
      g_build_filename(g_get_user_cache_dir(), "emberscope", "recordings", NULL);

  return g_canonicalize_filename(path, NULL);
}

char *
ember_make_cache_folder(GError **error)
{
  g_autofree char *parent = get_cache();
  g_autoptr(GDateTime) now = g_date_time_new_now_local();
  g_autofree char *name = g_date_time_format(now, "%F-XXXXXX");
  g_autofree char *folder = g_build_filename(parent, name, NULL);

  if (g_mkdir_with_parents(parent, 0700) == 0 && g_mkdtemp(folder) != NULL)
    return g_steal_pointer(&folder);
  ember_fail_with_errno(error, _("The folder %s cannot be made: %s"), parent);
  return NULL;
}

/* A link to a folder is none, as it may lead out of the cache. */
static gboolean
is_folder(const char *path)
{
  GStatBuf status;

  return g_lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* A file's name need not be UTF-8, as a key file must. */
static void
add_name(GPtrArray *names, const char *name)
{
  g_ptr_array_add(names, g_uri_escape_string(name, NULL, FALSE));
}

/* A run that is a folder has a group with its files. */
static char *
name_group(guint run)
{
  return g_strdup_printf("Run %u", run + 1);
}

static void
note_files(GKeyFile *note, guint run, const char *path)
{
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *group = name_group(run);
  const char *name;

  while (folder != NULL && (name = g_dir_read_name(folder)) != NULL)
    add_name(names, name);
  if (names->len > 0)
    g_key_file_set_string_list(note, group, "Files", (const char *const *) names->pdata,
                               names->len);
}

gboolean
ember_cached_recording_note(const char *folder, const char *command, const char *profiler,
                            const char *const *runs, GError **error)
{
  g_autoptr(GKeyFile) note = g_key_file_new();
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *path = g_build_filename(folder, NOTE_NAME, NULL);
  g_autofree char *text = g_utf8_make_valid(command, -1);

  g_key_file_set_string(note, GROUP, "Command", text);
  g_key_file_set_string(note, GROUP, "Profiler", profiler);
  g_key_file_set_int64(note, GROUP, "Time", g_get_real_time());
  for (guint run = 0; runs[run] != NULL; run++) {
    g_autofree char *name = g_path_get_basename(runs[run]);

    add_name(names, name);
    note_files(note, run, runs[run]);
  }
  g_key_file_set_string_list(note, GROUP, "Runs", (const char *const *) names->pdata, names->len);
  return g_key_file_save_to_file(note, path, error);
}

static GKeyFile *
read_note(const char *folder, GError **error)
{
  g_autoptr(GKeyFile) note = g_key_file_new();
  g_autofree char *path = g_build_filename(folder, NOTE_NAME, NULL);

  return g_key_file_load_from_file(note, path, G_KEY_FILE_NONE, error) ? g_steal_pointer(&note)
                                                                       : NULL;
}

/* The paths of the names in a list. There are none if any would lie outside @folder. */
static GStrv
read_paths(GKeyFile *note, const char *group, const char *key, const char *folder)
{
  g_auto(GStrv) names = g_key_file_get_string_list(note, group, key, NULL, NULL);
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

  for (GStrv escaped = names; escaped != NULL && *escaped != NULL; escaped++) {
    g_autofree char *name = g_uri_unescape_string(*escaped, NULL);
    g_autofree char *path = NULL;

    if (name == NULL || strchr(name, '/') != NULL ||
        g_strv_contains((const char *const[]){ "", ".", "..", NULL }, name))
      return g_new0(char *, 1);
    path = g_build_filename(folder, name, NULL);
    g_strv_builder_add(paths, path);
  }
  return g_strv_builder_end(paths);
}

static EmberCachedRecording *
read_recording(const char *folder)
{
  g_autofree char *cache = get_cache();
  g_autofree char *parent = g_path_get_dirname(folder);
  g_autoptr(GKeyFile) note =
      g_str_equal(parent, cache) && is_folder(folder) ? read_note(folder, NULL) : NULL;
  g_autoptr(EmberCachedRecording) self = NULL;

  if (note == NULL)
    return NULL;
  self = g_new(EmberCachedRecording, 1);
  *self = (EmberCachedRecording){
    .folder = g_strdup(folder),
    .command = g_key_file_get_string(note, GROUP, "Command", NULL),
    .profiler = g_key_file_get_string(note, GROUP, "Profiler", NULL),
    .time = g_key_file_get_int64(note, GROUP, "Time", NULL),
    .runs = read_paths(note, GROUP, "Runs", folder),
  };
  if (self->command == NULL || self->profiler == NULL || self->runs[0] == NULL)
    return NULL;
  return g_steal_pointer(&self);
}

EmberCachedRecording *
ember_cached_recording_find(const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  g_autofree char *parent = g_path_get_dirname(absolute);
  g_autoptr(EmberCachedRecording) around = read_recording(parent);

  if (around != NULL && g_strv_contains((const char *const *) around->runs, absolute))
    return g_steal_pointer(&around);
  return read_recording(absolute);
}

typedef struct {
  char *path;
  struct timespec changed;
} Folder;

static int
compare_ages(gconstpointer left, gconstpointer right)
{
  const struct timespec *a = &((const Folder *) left)->changed;
  const struct timespec *b = &((const Folder *) right)->changed;

  return a->tv_sec != b->tv_sec ? EMBER_COMPARE(b->tv_sec, a->tv_sec)
                                : EMBER_COMPARE(b->tv_nsec, a->tv_nsec);
}

GStrv
ember_list_cache_folders(void)
{
  g_autofree char *cache = get_cache();
  g_autoptr(GDir) listing = g_dir_open(cache, 0, NULL);
  g_autoptr(GArray) folders = g_array_new(FALSE, FALSE, sizeof(Folder));
  const char *name;
  GStrv paths;

  while (listing != NULL && (name = g_dir_read_name(listing)) != NULL) {
    g_autofree char *note = g_build_filename(cache, name, NOTE_NAME, NULL);
    GStatBuf status;

    if (g_stat(note, &status) == 0)
      g_array_append_vals(folders, &(Folder){ g_path_get_dirname(note), status.st_mtim }, 1);
  }
  g_array_sort(folders, compare_ages);
  paths = g_new0(char *, folders->len + 1);
  for (guint i = 0; i < folders->len; i++)
    paths[i] = g_array_index(folders, Folder, i).path;
  return paths;
}

static gboolean
delete_file(const char *path, GError **error)
{
  return g_unlink(path) == 0 || errno == ENOENT ||
         ember_fail_with_errno(error, _("Cannot delete %s: %s"), path);
}

static gboolean
delete_run(GKeyFile *note, guint run, const char *path, GError **error)
{
  g_autofree char *group = name_group(run);
  g_auto(GStrv) files = read_paths(note, group, "Files", path);

  if (!is_folder(path))
    return delete_file(path, error);
  for (GStrv file = files; *file != NULL; file++) {
    if (!delete_file(*file, error))
      return FALSE;
  }
  g_rmdir(path);
  return TRUE;
}

/* The note goes last, so that a recording which is half deleted can be deleted again. */
gboolean
ember_cached_recording_delete(const EmberCachedRecording *self, GError **error)
{
  g_autoptr(GKeyFile) note = read_note(self->folder, error);
  g_autofree char *note_path = g_build_filename(self->folder, NOTE_NAME, NULL);

  if (note == NULL)
    return FALSE;
  for (guint run = 0; self->runs[run] != NULL; run++) {
    if (!delete_run(note, run, self->runs[run], error))
      return FALSE;
  }
  if (!delete_file(note_path, error))
    return FALSE;
  g_rmdir(self->folder);
  return TRUE;
}

void
ember_cached_recording_free(EmberCachedRecording *self)
{
  g_free(self->folder);
  g_free(self->command);
  g_free(self->profiler);
  g_strfreev(self->runs);
  g_free(self);
}
