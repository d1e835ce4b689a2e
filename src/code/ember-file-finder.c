#include "ember-file-finder.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <limits.h>
#include <stdlib.h>

/* Files that were copied or unpacked together differ a little in their times. */
#define COPYING_NANOSECONDS G_GINT64_CONSTANT(2000000000)

struct _EmberFileFinder {
  GPtrArray *folders;  /* the user's, then the profile's own */
  GPtrArray *maps;     /* the longest prefix first */
  gint64 profile_time; /* ns; G_MAXINT64 if unknown */
};

static gint64
get_change_time(const char *path, gint64 fallback)
{
  GStatBuf status;

  if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return fallback;
  return CLAMP(status.st_mtim.tv_sec, 0, G_MAXUINT32) * G_GINT64_CONSTANT(1000000000) +
         status.st_mtim.tv_nsec;
}

static int
compare_maps(gconstpointer first, gconstpointer second)
{
  return EMBER_COMPARE(strcspn(*(char *const *) second, "="), strcspn(*(char *const *) first, "="));
}

EmberFileFinder *
ember_file_finder_new(const EmberQuery *query, const char *const *folders, const char *const *maps)
{
  EmberFileFinder *self = g_new(EmberFileFinder, 1);
  const EmberProfile *profile = query->profile;
  guint32 part = 0;

  self->folders = g_ptr_array_new_with_free_func(g_free);
  self->maps = g_ptr_array_new_with_free_func(g_free);
  self->profile_time = G_MAXINT64;
  for (; folders != NULL && *folders != NULL; folders++)
    g_ptr_array_add(self->folders, g_strdup(*folders));
  for (; maps != NULL && *maps != NULL; maps++) {
    if (ember_path_map_check(*maps, NULL))
      g_ptr_array_add(self->maps, g_strdup(*maps));
  }
  g_ptr_array_sort(self->maps, compare_maps);

  while (part < profile->n_parts && !query->active_parts[part])
    part++;
  if (part < profile->n_parts) {
    g_ptr_array_add(self->folders, g_path_get_dirname(profile->parts[part].path));
    self->profile_time = get_change_time(profile->parts[part].path, G_MAXINT64);
  }
  return self;
}

void
ember_file_finder_free(EmberFileFinder *self)
{
  g_ptr_array_unref(self->folders);
  g_ptr_array_unref(self->maps);
  g_free(self);
}

/* A file: URL as a path, and a Windows path with the slashes that this system uses. */
static char *
normalize(const char *recorded)
{
  char *path =
      g_str_has_prefix(recorded, "file:") ? g_filename_from_uri(recorded, NULL, NULL) : NULL;

  return path != NULL ? path : g_strdelimit(g_strdup(recorded), "\\", '/');
}

static char *
try_path(const char *folder, const char *rest)
{
  g_autofree char *joined = *rest != '\0' ? g_build_filename(folder, rest, NULL) : g_strdup(folder);
  /* "_build/../src/a.c" outlasts its build folder. */
  g_autofree char *path = g_canonicalize_filename(joined, NULL);

  if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return g_steal_pointer(&path);
  /* If that folder is a link, ".." leads elsewhere. */
  return g_file_test(joined, G_FILE_TEST_IS_REGULAR) ? realpath(joined, NULL) : NULL;
}

/* A prefix ends where a folder's name does. An empty one stands for any relative path. */
static char *
try_map(const char *map, const char *path)
{
  const gsize length = strcspn(map, "=");

  if (length == 0)
    return g_path_is_absolute(path) ? NULL : try_path(map + 1, path);
  if (strncmp(path, map, length) != 0 ||
      (map[length - 1] != '/' && path[length] != '/' && path[length] != '\0'))
    return NULL;
  return try_path(map + length + 1, path + length);
}

char *
ember_file_finder_find(const EmberFileFinder *self, const char *recorded)
{
  g_autofree char *path = normalize(recorded);
  char *found = NULL;

  if (*path == '\0' || strlen(path) >= PATH_MAX)
    return NULL;
  for (guint i = 0; found == NULL && i < self->maps->len; i++)
    found = try_map(g_ptr_array_index(self->maps, i), path);
  if (found == NULL && g_path_is_absolute(path))
    found = try_path(path, "");
  for (const char *end = path; found == NULL && end != NULL; end = strchr(end + 1, '/')) {
    for (guint i = 0; found == NULL && i < self->folders->len; i++)
      found = try_path(g_ptr_array_index(self->folders, i), end);
  }
  return found != NULL ? found : try_path(path, "");
}

char *
ember_file_finder_find_object(const EmberFileFinder *self, const char *recorded)
{
  const char *root = g_getenv("SYSROOT");
  char *found = root != NULL && *root != '\0' ? try_path(root, recorded) : NULL;

  return found != NULL ? found : ember_file_finder_find(self, recorded);
}

gboolean
ember_file_finder_is_newer(const EmberFileFinder *self, const char *path)
{
  return get_change_time(path, 0) - COPYING_NANOSECONDS > self->profile_time;
}

gboolean
ember_path_map_check(const char *map, GError **error)
{
  const char *sign = strchr(map, '=');

  if (sign != NULL && sign[1] != '\0')
    return TRUE;
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
              _("“%s” is not a path map. Write OLD=NEW, such as /build/app=/home/user/app."), map);
  return FALSE;
}

char *
ember_path_map_learn(const char *recorded, const char *located)
{
  g_autofree char *old = normalize(recorded);
  g_autofree char *new = g_strdup(located);

  for (;;) {
    char *old_slash = strrchr(old, '/');
    char *new_slash = strrchr(new, '/');
    const char *name = old_slash != NULL ? old_slash + 1 : old;

    if (new_slash == NULL || *name == '\0' || !g_str_equal(name, new_slash + 1))
      break;
    /* The root keeps its slash, and a relative path ends up empty. */
    if (old_slash != NULL)
      old_slash[old_slash == old] = '\0';
    else
      *old = '\0';
    new_slash[new_slash == new] = '\0';
  }
  return g_strconcat(old, "=", new, NULL);
}
