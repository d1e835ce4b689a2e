#include "ember-file-finder.h"

#include "ember-elf.h"
#include "ember-regular-file.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <limits.h>
#include <stdlib.h>

/* Files that were copied or unpacked together differ a little in their times. */
#define COPYING_NANOSECONDS G_GINT64_CONSTANT(2000000000)

/* Tools cut or pad build ids differently, but agree on their start. */
#define BUILD_KEY_DIGITS 16U

struct _EmberFileFinder {
  GPtrArray *folders; /* the user's, then the profile's own */
  GPtrArray *maps;    /* the longest prefix first */
  GPtrArray *symbol_files;
  GPtrArray *symbol_folders;
  gint64 profile_time; /* ns; G_MAXINT64 if unknown */
  EmberDebuginfod *debuginfod;
  /* Made at its first use: for the start of a build id, the paths of those symbol files, and of
   * those files in the symbol folders, that have it. */
  GHashTable *builds;
  GHashTable *texts; /* or NULL */
};

static gint64
to_nanoseconds(struct timespec time)
{
  return CLAMP(time.tv_sec, 0, G_MAXUINT32) * G_GINT64_CONSTANT(1000000000) + time.tv_nsec;
}

static gint64
get_change_time(const char *path, gint64 fallback)
{
  GStatBuf status;

  if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return fallback;
  return to_nanoseconds(status.st_mtim);
}

static int
compare_maps(gconstpointer first, gconstpointer second)
{
  return EMBER_COMPARE(strcspn(*(char *const *) second, "="), strcspn(*(char *const *) first, "="));
}

EmberFileFinder *
ember_file_finder_new(const EmberSymbolOptions *options, const char *profile_path)
{
  EmberFileFinder *self = g_new0(EmberFileFinder, 1);

  self->folders = g_ptr_array_new_with_free_func(g_free);
  self->maps = g_ptr_array_new_with_free_func(g_free);
  self->symbol_files = g_ptr_array_new_with_free_func(g_free);
  self->symbol_folders = g_ptr_array_new_with_free_func(g_free);
  self->profile_time = G_MAXINT64;
  for (const char *const *folder = options->folders; folder != NULL && *folder != NULL; folder++)
    g_ptr_array_add(self->folders, g_strdup(*folder));
  for (const char *const *map = options->maps; map != NULL && *map != NULL; map++) {
    if (ember_path_map_check(*map, NULL))
      g_ptr_array_add(self->maps, g_strdup(*map));
  }
  g_ptr_array_sort(self->maps, compare_maps);
  for (const char *const *path = options->symbol_paths; path != NULL && *path != NULL; path++) {
    g_ptr_array_add(g_file_test(*path, G_FILE_TEST_IS_DIR) ? self->symbol_folders
                                                           : self->symbol_files,
                    g_canonicalize_filename(*path, NULL));
  }
  if (options->use_debuginfod)
    self->debuginfod = ember_debuginfod_new(options->download_progress, options->download_data);

  if (profile_path != NULL) {
    g_ptr_array_add(self->folders, g_path_get_dirname(profile_path));
    self->profile_time = get_change_time(profile_path, G_MAXINT64);
  }
  return self;
}

void
ember_file_finder_free(EmberFileFinder *self)
{
  g_ptr_array_unref(self->folders);
  g_ptr_array_unref(self->maps);
  g_ptr_array_unref(self->symbol_files);
  g_ptr_array_unref(self->symbol_folders);
  g_clear_pointer(&self->debuginfod, ember_debuginfod_free);
  g_clear_pointer(&self->builds, g_hash_table_unref);
  g_clear_pointer(&self->texts, g_hash_table_unref);
  g_free(self);
}

void
ember_file_finder_set_texts(EmberFileFinder *self, GHashTable *texts)
{
  g_return_if_fail(self->texts == NULL);

  self->texts = texts != NULL ? g_hash_table_ref(texts) : NULL;
}

const char *
ember_file_finder_get_text(const EmberFileFinder *self, const char *recorded)
{
  return self->texts != NULL ? g_hash_table_lookup(self->texts, recorded) : NULL;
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

/* Takes over @path, which may be NULL. */
static void
add_found(GPtrArray *found, char *path)
{
  if (path != NULL && !g_ptr_array_find_with_equal_func(found, path, g_str_equal, NULL))
    g_ptr_array_add(found, path);
  else
    g_free(path);
}

static void
try_ends(const GPtrArray *folders, const char *path, GPtrArray *found)
{
  for (const char *end = path; end != NULL; end = strchr(end + 1, '/')) {
    for (guint i = 0; i < folders->len; i++)
      add_found(found, try_path(g_ptr_array_index(folders, i), end));
  }
}

static gboolean
can_be_path(const char *path)
{
  return *path != '\0' && strlen(path) < PATH_MAX;
}

static void
list_files(const EmberFileFinder *self, const char *path, GPtrArray *found)
{
  for (guint i = 0; i < self->maps->len; i++)
    add_found(found, try_map(g_ptr_array_index(self->maps, i), path));
  if (g_path_is_absolute(path))
    add_found(found, try_path(path, ""));
  try_ends(self->folders, path, found);
  add_found(found, try_path(path, ""));
}

char *
ember_file_finder_find(const EmberFileFinder *self, const char *recorded)
{
  g_autofree char *path = normalize(recorded);
  g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);

  if (can_be_path(path))
    list_files(self, path, found);
  return found->len > 0 ? g_ptr_array_steal_index(found, 0) : NULL;
}

static const char *
get_system_root(void)
{
  const char *root = g_getenv("SYSROOT");

  return root != NULL && *root != '\0' ? root : NULL;
}

void
ember_file_finder_list_objects(const EmberFileFinder *self, const char *recorded, GPtrArray *found)
{
  g_autofree char *path = normalize(recorded);

  if (!can_be_path(path))
    return;
  for (guint i = 0; i < self->symbol_files->len; i++) {
    const char *file = g_ptr_array_index(self->symbol_files, i);

    if (g_str_equal(ember_skip_folders(file), ember_skip_folders(path)))
      add_found(found, try_path(file, ""));
  }
  try_ends(self->symbol_folders, path, found);
  if (get_system_root() != NULL)
    add_found(found, try_path(get_system_root(), path));
  list_files(self, path, found);
}

static void
index_build(GHashTable *builds, const char *path)
{
  g_autoptr(EmberElf) file = ember_elf_open(path);
  g_autofree char *key = file != NULL ? g_strndup(file->build_id, BUILD_KEY_DIGITS) : NULL;
  GPtrArray *paths = key != NULL ? g_hash_table_lookup(builds, key) : NULL;

  if (key == NULL)
    return;
  if (paths == NULL) {
    paths = g_ptr_array_new_with_free_func(g_free);
    g_hash_table_insert(builds, g_steal_pointer(&key), paths);
  }
  g_ptr_array_add(paths, g_strdup(path));
}

static GHashTable *
index_builds(const EmberFileFinder *self)
{
  GHashTable *builds =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);

  for (guint i = 0; i < self->symbol_files->len; i++)
    index_build(builds, g_ptr_array_index(self->symbol_files, i));
  for (guint i = 0; i < self->symbol_folders->len; i++) {
    const char *folder = g_ptr_array_index(self->symbol_folders, i);
    g_autoptr(GDir) names = g_dir_open(folder, 0, NULL);

    for (const char *name; names != NULL && (name = g_dir_read_name(names)) != NULL;) {
      g_autofree char *path = g_build_filename(folder, name, NULL);

      index_build(builds, path);
    }
  }
  return builds;
}

/* Under ".build-id/ab/", a debug package has "cdef.debug", and perhaps the binary as "cdef". perf's
 * cache has a folder of that name. */
static void
try_build_folder(const char *above, const char *folder, const char *build_id, const char *name,
                 GPtrArray *found)
{
  g_autofree char *stem =
      g_strdup_printf("%s/%s/.build-id/%.2s/%s", above, folder, build_id, build_id + 2);
  g_autofree char *debug_file = g_strconcat(stem, ".debug", NULL);

  add_found(found, try_path(stem, name));
  if (!g_str_equal(name, "elf"))
    return;
  add_found(found, try_path(stem, "vdso"));
  add_found(found, try_path(stem, "debug"));
  add_found(found, try_path(stem, ""));
  add_found(found, try_path(debug_file, ""));
}

void
ember_file_finder_list_builds(const EmberFileFinder *self, const char *build_id, const char *name,
                              GPtrArray *found)
{
  EmberFileFinder *shared = (EmberFileFinder *) self;
  g_autofree char *key = g_strndup(build_id, BUILD_KEY_DIGITS);
  const char *perf_cache = g_getenv("PERF_BUILDID_DIR");
  const GPtrArray *named;

  if (strlen(build_id) <= 2)
    return;
  if (g_once_init_enter(&shared->builds))
    g_once_init_leave(&shared->builds, index_builds(self));
  named = g_str_equal(name, "elf") ? g_hash_table_lookup(self->builds, key) : NULL;
  for (guint i = 0; named != NULL && i < named->len; i++)
    add_found(found, g_strdup(g_ptr_array_index(named, i)));
  for (guint i = 0; i < self->symbol_folders->len; i++)
    try_build_folder(g_ptr_array_index(self->symbol_folders, i), ".", build_id, name, found);
  if (perf_cache != NULL)
    try_build_folder(perf_cache, ".", build_id, name, found);
  try_build_folder(g_get_home_dir(), ".debug", build_id, name, found);
  if (get_system_root() != NULL)
    try_build_folder(get_system_root(), "usr/lib/debug", build_id, name, found);
  try_build_folder("", "usr/lib/debug", build_id, name, found);
}

gboolean
ember_file_finder_is_newer(const EmberFileFinder *self, const char *path)
{
  return get_change_time(path, 0) - COPYING_NANOSECONDS > self->profile_time;
}

gboolean
ember_file_finder_came_later(const EmberFileFinder *self, const char *path)
{
  GStatBuf status;

  return g_stat(path, &status) == 0 && to_nanoseconds(status.st_ctim) > self->profile_time;
}

gboolean
ember_file_finder_is_rebuilt(const EmberFileFinder *self, const char *recorded, const char *path)
{
  if (ember_is_same_file(recorded, path))
    return get_change_time(path, 0) > self->profile_time;
  return ember_file_finder_is_newer(self, path) &&
         !g_ptr_array_find_with_equal_func(self->symbol_files, path, g_str_equal, NULL);
}

EmberDebuginfod *
ember_file_finder_get_debuginfod(const EmberFileFinder *self)
{
  return self->debuginfod;
}

EmberSymbolOptions
ember_symbol_options_copy(const EmberSymbolOptions *options)
{
  EmberSymbolOptions copy = *options;

  copy.folders = (const char *const *) g_strdupv((GStrv) options->folders);
  copy.maps = (const char *const *) g_strdupv((GStrv) options->maps);
  copy.symbol_paths = (const char *const *) g_strdupv((GStrv) options->symbol_paths);
  return copy;
}

void
ember_symbol_options_clear(EmberSymbolOptions *options)
{
  g_strfreev((GStrv) options->folders);
  g_strfreev((GStrv) options->maps);
  g_strfreev((GStrv) options->symbol_paths);
  *options = (EmberSymbolOptions){ 0 };
}

static const char *const *
or_empty(const char *const *list)
{
  static const char *const empty[] = { NULL };

  return list != NULL ? list : empty;
}

gboolean
ember_symbol_options_search_alike(const EmberSymbolOptions *a, const EmberSymbolOptions *b)
{
  return g_strv_equal(or_empty(a->folders), or_empty(b->folders)) &&
         g_strv_equal(or_empty(a->maps), or_empty(b->maps)) &&
         g_strv_equal(or_empty(a->symbol_paths), or_empty(b->symbol_paths)) &&
         a->use_debuginfod == b->use_debuginfod;
}

gboolean
ember_symbol_options_check(const EmberSymbolOptions *options, GError **error)
{
  for (const char *const *map = or_empty(options->maps); *map != NULL; map++) {
    if (!ember_path_map_check(*map, error))
      return FALSE;
  }
  for (const char *const *path = or_empty(options->symbol_paths); *path != NULL; path++) {
    if (!g_file_test(*path, G_FILE_TEST_EXISTS)) {
      g_autofree char *name = g_filename_display_name(*path);

      g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                  _("There is no file or folder of symbols at %s"), name);
      return FALSE;
    }
  }
  return TRUE;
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
