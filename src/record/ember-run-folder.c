#include "ember-run-folder.h"

#include "ember-find-runs.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

struct _EmberRunFolder {
  char *destination; /* absolute */
  gboolean replace;
  gboolean fills_folder; /* the destination is a folder that was empty */
  char *path;
  GPtrArray *profiles; /* their names */
  gboolean is_kept;
};

gboolean
ember_fail_with_errno(GError **error, const char *format, const char *path)
{
  const int cause = errno;
  g_autofree char *name = g_filename_display_name(path);

  g_set_error(error, G_IO_ERROR, g_io_error_from_errno(cause), format, name, g_strerror(cause));
  return FALSE;
}

static gboolean
refuse(GError **error, const char *format, const char *path)
{
  g_autofree char *name = g_filename_display_name(path);

  g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE, format, name);
  return FALSE;
}

static gboolean
is_empty_folder(const char *path)
{
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);

  return folder != NULL && g_dir_read_name(folder) == NULL;
}

/* A run has no folders inside, so none is followed. */
static void
delete_run(const char *path)
{
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  const char *name;

  while (folder != NULL && (name = g_dir_read_name(folder)) != NULL) {
    g_autofree char *file = g_build_filename(path, name, NULL);

    g_unlink(file);
  }
  g_rmdir(path);
}

static gboolean
check_destination(const char *path, gboolean replace, GError **error)
{
  g_autofree char *mark = g_build_filename(path, EMBER_ONE_RUN_MARK, NULL);
  GStatBuf status;

  if (g_lstat(path, &status) != 0)
    return errno == ENOENT || ember_fail_with_errno(error, _("Cannot write %s: %s"), path);
  if (!S_ISREG(status.st_mode) &&
      !(S_ISDIR(status.st_mode) && g_file_test(mark, G_FILE_TEST_EXISTS)))
    return refuse(error, _("%s exists and is no recording. Choose another name."), path);
  return replace ||
         refuse(error, _("%s exists. Choose another name, or replace it with --force."), path);
}

/* Makes a folder with a hidden name of its own in @parent. */
static char *
make_hidden_folder(const char *parent)
{
  g_autofree char *path = g_build_filename(parent, ".recording-XXXXXX", NULL);

  return g_mkdtemp(path) != NULL ? g_steal_pointer(&path) : NULL;
}

EmberRunFolder *
ember_run_folder_new(const char *destination, gboolean replace, GError **error)
{
  g_autoptr(EmberRunFolder) self = g_new0(EmberRunFolder, 1);
  g_autofree char *parent = NULL;

  self->destination = g_canonicalize_filename(destination, NULL);
  self->replace = replace;
  self->profiles = g_ptr_array_new_with_free_func(g_free);
  if (g_str_has_suffix(destination, "/") && !g_file_test(self->destination, G_FILE_TEST_EXISTS) &&
      !ember_make_empty_folder(destination, error))
    return NULL;
  self->fills_folder = is_empty_folder(self->destination);
  if (!self->fills_folder && !check_destination(self->destination, replace, error))
    return NULL;

  parent = self->fills_folder ? g_strdup(self->destination) : g_path_get_dirname(self->destination);
  self->path = make_hidden_folder(parent);
  if (self->path == NULL) {
    ember_fail_with_errno(error, _("Cannot write %s: %s"), destination);
    return NULL;
  }
  return g_steal_pointer(&self);
}

void
ember_run_folder_free(EmberRunFolder *self)
{
  if (self->path != NULL && !self->is_kept)
    delete_run(self->path);
  g_ptr_array_unref(self->profiles);
  g_free(self->path);
  g_free(self->destination);
  g_free(self);
}

const char *
ember_run_folder_get_path(const EmberRunFolder *self)
{
  return self->path;
}

guint
ember_run_folder_collect(EmberRunFolder *self, guint *n_missing)
{
  g_autoptr(GDir) folder = g_dir_open(self->path, 0, NULL);
  const char *name;

  *n_missing = 0;
  while (folder != NULL && (name = g_dir_read_name(folder)) != NULL) {
    g_autofree char *file = g_build_filename(self->path, name, NULL);
    GStatBuf status;

    if (name[0] != '.' && g_stat(file, &status) == 0 && status.st_size > 0) {
      g_ptr_array_add(self->profiles, g_strdup(name));
    } else {
      *n_missing += name[0] != '.';
      g_unlink(file);
    }
  }
  return self->profiles->len;
}

/* Never replaces anything. */
static gboolean
move(const char *from, const char *to, GError **error)
{
  g_autoptr(GFile) source = g_file_new_for_path(from);
  g_autoptr(GFile) target = g_file_new_for_path(to);

  return g_file_move(source, target, G_FILE_COPY_NO_FALLBACK_FOR_MOVE, NULL, NULL, NULL, error);
}

static gboolean
mark_as_one_run(const char *folder, GError **error)
{
  g_autofree char *mark = g_build_filename(folder, EMBER_ONE_RUN_MARK, NULL);

  return g_file_set_contents(mark, "The files in this folder are the processes of one run.\n", -1,
                             error);
}

static gboolean
fill_folder(const EmberRunFolder *self, GError **error)
{
  for (guint i = 0; i < self->profiles->len; i++) {
    g_autofree char *from = g_build_filename(self->path, self->profiles->pdata[i], NULL);
    g_autofree char *to = g_build_filename(self->destination, self->profiles->pdata[i], NULL);

    if (!move(from, to, error))
      return FALSE;
  }
  return mark_as_one_run(self->destination, error);
}

/* A folder cannot take the place of anything in one step, nor a file that of a folder. So the
 * earlier run is moved aside first, and deleted last. */
static gboolean
replace_run(const EmberRunFolder *self, const char *source, GError **error)
{
  g_autofree char *aside = g_strconcat(self->path, "-earlier", NULL);

  if (!check_destination(self->destination, TRUE, error) || !move(self->destination, aside, error))
    return FALSE;
  if (!move(source, self->destination, error)) {
    move(aside, self->destination, NULL);
    return FALSE;
  }
  if (g_unlink(aside) != 0)
    delete_run(aside);
  return TRUE;
}

static gboolean
take_name(const EmberRunFolder *self, GError **error)
{
  const gboolean is_one_file = self->profiles->len == 1;
  g_autofree char *source =
      g_build_filename(self->path, is_one_file ? self->profiles->pdata[0] : NULL, NULL);

  if (!is_one_file && !mark_as_one_run(self->path, error))
    return FALSE;
  if (self->replace && g_file_test(self->destination, G_FILE_TEST_EXISTS))
    return replace_run(self, source, error);
  return move(source, self->destination, error);
}

gboolean
ember_run_folder_keep(EmberRunFolder *self, GError **error)
{
  g_autoptr(GError) cause = NULL;

  g_return_val_if_fail(self->profiles->len > 0, FALSE);

  self->is_kept = TRUE;
  if (self->fills_folder ? fill_folder(self, &cause) : take_name(self, &cause)) {
    g_rmdir(self->path);
    return TRUE;
  }
  /* Translators: a folder, then the reason. */
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED,
              _("The recording stays in %s, as it could not be given its name: %s"), self->path,
              cause->message);
  return FALSE;
}

gboolean
ember_make_empty_folder(const char *path, GError **error)
{
  if (g_file_test(path, G_FILE_TEST_EXISTS) && !is_empty_folder(path))
    return refuse(error, _("%s exists. Runs need a new or empty folder, so that none are mixed."),
                  path);
  return g_mkdir_with_parents(path, 0777) == 0 ||
         ember_fail_with_errno(error, _("The folder %s cannot be made: %s"), path);
}

char *
ember_name_run(const char *stem, guint number, guint n_runs, const char *suffix)
{
  g_autofree char *most = g_strdup_printf("%u", n_runs);

  return g_strdup_printf("%s%0*u%s", stem, (int) strlen(most), number, suffix);
}
