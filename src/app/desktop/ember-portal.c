#include "ember-portal.h"

#include <limits.h>
#include <sys/xattr.h>
#include <unistd.h>

gboolean
ember_is_sandboxed(void)
{
  return g_file_test("/.flatpak-info", G_FILE_TEST_EXISTS);
}

char *
ember_get_path_for_reading(GFile *file)
{
  const char *path = g_file_peek_path(file);
  char host_path[PATH_MAX + 1] = "";

  if (path != NULL && ember_is_sandboxed() &&
      getxattr(path, "user.document-portal.host-path", host_path, PATH_MAX) > 0 &&
      access(host_path, R_OK) == 0)
    return g_strdup(host_path);
  return g_strdup(path);
}
