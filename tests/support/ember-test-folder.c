/* Temporary folders. */
#include "ember-test.h"

#include <ftw.h>
#include <glib/gstdio.h>

static GSList *folders; /* those that exist */

/* A test that fails aborts, which leaves its files to be looked at. */
__attribute__((destructor)) static void
delete_forgotten_folders(void)
{
  while (folders != NULL)
    ember_test_folder_free(folders->data);
}

EmberTestFolder *
ember_test_folder_new(void)
{
  g_autoptr(GError) error = NULL;
  EmberTestFolder *self = g_new0(EmberTestFolder, 1);

  self->path = g_dir_make_tmp("emberscope-test-XXXXXX", &error);
  g_assert_no_error(error);
  folders = g_slist_prepend(folders, self);
  return self;
}

static int
remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
  return g_remove(path);
}

void
ember_test_folder_free(EmberTestFolder *self)
{
  const int open_folders = 16;

  g_assert_no_errno(nftw(self->path, remove_entry, open_folders, FTW_DEPTH | FTW_PHYS));
  folders = g_slist_remove(folders, self);
  g_free(self->path);
  g_free(self);
}

char *
ember_test_folder_write(const EmberTestFolder *self, const char *name, const char *contents,
                        gssize length)
{
  char *path = g_build_filename(self->path, name, NULL);
  g_autofree char *parent = g_path_get_dirname(path);
  g_autoptr(GError) error = NULL;

  g_assert_no_errno(g_mkdir_with_parents(parent, 0700));
  g_file_set_contents(path, contents, length, &error);
  g_assert_no_error(error);
  return path;
}

gboolean
ember_test_make_german_locale(const EmberTestFolder *folder)
{
  g_autofree char *locale = g_build_filename(folder->path, "de_DE", NULL);
  const char *argv[] = { "localedef", "-i", "de_DE", "-f", "ISO-8859-1", locale, NULL };
  int status = 1;

  if (!g_spawn_sync(NULL, (char **) argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                    &status, NULL) ||
      status != 0) {
    g_test_skip("Needs localedef and its German definition, from the package locales");
    return FALSE;
  }
  g_setenv("LOCPATH", folder->path, TRUE);
  return TRUE;
}
