/* g_file_replace() is not used, as it falls back to overwriting in place: for a file with several
 * links, behind a symbolic link, and in a folder that is read-only. */
#include "ember-save.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <sys/vfs.h>
#include <unistd.h>

#define DESCRIPTORS "/proc/self/fd"
/* As many as Linux follows. */
#define MAX_LINKS 40U
#define BUFFER_BYTES (64U << 10)

struct _EmberSave {
  gboolean replaces_input; /* on purpose */
  char *name;              /* for messages; NULL for standard output */
  char *target;            /* with links resolved; NULL if it is written directly */
  char *temporary;         /* the new file's name until the commit, if it has one */
  int descriptor;
  GOutputStream *stream;
};

/* Path -> how many calls protect it. Paths are kept and not inodes, as an input that a profiler
 * has written anew is still an input, and the inode of a deleted one is given out again. */
static GHashTable *inputs;
static GMutex inputs_lock;

static void
count_protection(const char *path, int change)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&inputs_lock);
  int count;

  if (inputs == NULL)
    inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  if (g_str_equal(path, "-"))
    path = "/dev/stdin";
  count = GPOINTER_TO_INT(g_hash_table_lookup(inputs, path)) + change;
  if (count > 0)
    g_hash_table_insert(inputs, g_strdup(path), GINT_TO_POINTER(count));
  else
    g_hash_table_remove(inputs, path);
}

void
ember_save_protect(const char *path)
{
  g_return_if_fail(path != NULL);

  count_protection(path, 1);
}

void
ember_save_unprotect(const char *path)
{
  g_return_if_fail(path != NULL);

  count_protection(path, -1);
}

static gboolean
is_standard_output(const char *path)
{
  return path == NULL || g_str_equal(path, "-");
}

gboolean
ember_save_check(const char *path, GError **error)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&inputs_lock);
  GHashTableIter iter;
  GStatBuf output;
  gpointer input_path;

  if (inputs == NULL ||
      (is_standard_output(path) ? fstat(STDOUT_FILENO, &output) : g_stat(path, &output)) != 0 ||
      !S_ISREG(output.st_mode))
    return TRUE;
  g_hash_table_iter_init(&iter, inputs);
  while (g_hash_table_iter_next(&iter, &input_path, NULL)) {
    GStatBuf input;

    if (g_stat(input_path, &input) == 0 && input.st_dev == output.st_dev &&
        input.st_ino == output.st_ino) {
      g_autofree char *name = g_filename_display_name(input_path);

      g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                  _("The output would overwrite the input %s. Choose another file."), name);
      return FALSE;
    }
  }
  return TRUE;
}

char *
ember_path_get_suffix(const char *path)
{
  const char *name = path != NULL ? ember_skip_folders(path) : "";
  const char *dot = strrchr(name, '.');
  g_autofree char *suffix = NULL;

  if (dot == NULL || dot == name || dot[1] == '\0' || strchr(dot, '/') != NULL)
    return NULL;
  suffix = g_filename_display_name(dot + 1);
  return g_ascii_strdown(suffix, -1);
}

void
ember_save_explain(const EmberSave *self, GError **error)
{
  if (self->name == NULL)
    /* Translators: the cause follows. */
    g_prefix_error_literal(error, _("Could not write to standard output: "));
  else
    /* Translators: the cause follows. */
    g_prefix_error(error, _("Could not save %s: "), self->name);
}

static gboolean
fail_with_errno(const EmberSave *self, GError **error)
{
  const int cause = errno;

  g_set_error_literal(error, G_IO_ERROR, g_io_error_from_errno(cause), g_strerror(cause));
  ember_save_explain(self, error);
  return FALSE;
}

static char *
make_temporary_name(const EmberSave *self)
{
  g_autofree char *folder = g_path_get_dirname(self->target);

  return g_strdup_printf("%s/.emberscope-%08x%08x", folder, g_random_int(), g_random_int());
}

/* A file without a name vanishes by itself if the program is killed, or ended with Ctrl+C. Not
 * every file system has them, and only /proc can give them a name. */
static int
create_beside_target(EmberSave *self, int mode)
{
  g_autofree char *folder = g_path_get_dirname(self->target);
  g_autofree char *name = make_temporary_name(self);
  int descriptor =
      g_access(DESCRIPTORS, X_OK) == 0 ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode) : -1;

  if (descriptor < 0 &&
      (descriptor = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode)) >= 0)
    self->temporary = g_steal_pointer(&name);
  return descriptor;
}

static gboolean
name_new_file(EmberSave *self)
{
  g_autofree char *open_file = g_strdup_printf(DESCRIPTORS "/%d", self->descriptor);
  g_autofree char *name = make_temporary_name(self);

  if (self->temporary == NULL &&
      linkat(AT_FDCWD, open_file, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0)
    self->temporary = g_steal_pointer(&name);
  return self->temporary != NULL;
}

/* Whether @path is one of the links in /proc that stand for the open files of a process. */
static gboolean
names_descriptor(const char *path)
{
  g_autofree char *folder = g_path_get_dirname(path);
  struct statfs system;

  return g_ascii_isdigit(*ember_skip_folders(path)) && statfs(folder, &system) == 0 &&
         system.f_type == PROC_SUPER_MAGIC;
}

/* Our own descriptor is shared, so that writing goes on where the shell left off. The file behind
 * another process's is added to. */
static int
open_descriptor(const char *path)
{
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *real_folder = realpath(folder, NULL);
  g_autofree char *own_folder = realpath(DESCRIPTORS, NULL);
  guint64 number;

  if (g_strcmp0(real_folder, own_folder) == 0 &&
      g_ascii_string_to_unsigned(ember_skip_folders(path), 10, 0, G_MAXINT, &number, NULL))
    return fcntl((int) number, F_DUPFD_CLOEXEC, 0);
  return open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
}

/* The name that @path leads to, which need not exist. NULL, with errno set, if its links loop. */
static char *
follow_links(const char *path)
{
  g_autofree char *target = g_strdup(path);

  for (guint n_links = 0; n_links < MAX_LINKS; n_links++) {
    g_autofree char *link = g_file_read_link(target, NULL);
    g_autofree char *folder = g_path_get_dirname(target);

    if (link == NULL || names_descriptor(target))
      return g_steal_pointer(&target);
    g_free(target);
    target = g_path_is_absolute(link) ? g_strdup(link) : g_build_filename(folder, link, NULL);
  }
  errno = ELOOP;
  return NULL;
}

/* Returns a descriptor, or -1 with errno set. */
static int
open_target(EmberSave *self, const char *path)
{
  GStatBuf earlier;
  const gboolean exists = g_stat(path, &earlier) == 0;
  g_autofree char *target = follow_links(path);
  int descriptor;

  if (target == NULL)
    return -1;
  if (names_descriptor(target))
    return open_descriptor(target);
  if (exists && !S_ISREG(earlier.st_mode))
    return open(path, O_WRONLY | O_CLOEXEC);
  /* Renaming would replace a file that its owner has protected. */
  if (exists && g_access(path, W_OK) != 0)
    return -1;
  self->target = g_steal_pointer(&target);

  descriptor = create_beside_target(self, exists ? 0600 : 0666);
  /* Some file systems have no permissions to set. */
  if (descriptor >= 0 && exists)
    (void) fchmod(descriptor, earlier.st_mode & 0777);
  return descriptor;
}

static EmberSave *
begin(const char *path, gboolean replaces_input, GError **error)
{
  g_autoptr(EmberSave) self = g_new0(EmberSave, 1);
  g_autoptr(GOutputStream) output = NULL;
  const gboolean is_standard = is_standard_output(path);

  if (!replaces_input && !ember_save_check(path, error))
    return NULL;
  self->replaces_input = replaces_input;
  self->name = is_standard ? NULL : g_filename_display_name(path);
  self->descriptor = is_standard ? STDOUT_FILENO : open_target(self, path);
  if (self->descriptor < 0) {
    fail_with_errno(self, error);
    return NULL;
  }
  output = g_unix_output_stream_new(self->descriptor, !is_standard);
  self->stream = g_buffered_output_stream_new_sized(output, BUFFER_BYTES);
  return g_steal_pointer(&self);
}

EmberSave *
ember_save_begin(const char *path, GError **error)
{
  return begin(path, FALSE, error);
}

GOutputStream *
ember_save_get_stream(EmberSave *self)
{
  return self->stream;
}

gboolean
ember_save_commit(EmberSave *self, GCancellable *cancellable, GError **error)
{
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return FALSE;
  if (!g_output_stream_flush(self->stream, cancellable, error)) {
    ember_save_explain(self, error);
    return FALSE;
  }
  if (self->target == NULL)
    return TRUE;
  /* It may have been read since the save began, as a source file is for a report. */
  if (!self->replaces_input && !ember_save_check(self->target, error))
    return FALSE;
  if (fsync(self->descriptor) != 0 || !name_new_file(self) ||
      g_rename(self->temporary, self->target) != 0)
    return fail_with_errno(self, error);
  g_clear_pointer(&self->temporary, g_free);
  return TRUE;
}

void
ember_save_free(EmberSave *self)
{
  g_clear_object(&self->stream);
  if (self->temporary != NULL)
    g_unlink(self->temporary);
  g_free(self->temporary);
  g_free(self->target);
  g_free(self->name);
  g_free(self);
}

static gboolean
save_bytes(const char *path, gboolean replaces_input, GBytes *bytes, GCancellable *cancellable,
           GError **error)
{
  g_autoptr(EmberSave) self = begin(path, replaces_input, error);
  gsize length = 0;
  gconstpointer data = g_bytes_get_data(bytes, &length);

  if (self == NULL)
    return FALSE;
  if (length > 0 &&
      !g_output_stream_write_all(self->stream, data, length, NULL, cancellable, error)) {
    ember_save_explain(self, error);
    return FALSE;
  }
  return ember_save_commit(self, cancellable, error);
}

gboolean
ember_save_bytes(const char *path, GBytes *bytes, GCancellable *cancellable, GError **error)
{
  return save_bytes(path, FALSE, bytes, cancellable, error);
}

gboolean
ember_save_bytes_over_input(const char *path, GBytes *bytes, GCancellable *cancellable,
                            GError **error)
{
  return save_bytes(path, TRUE, bytes, cancellable, error);
}
