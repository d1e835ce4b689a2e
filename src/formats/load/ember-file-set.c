#include "ember-file-set.h"

#include "ember-file-head.h"
#include "ember-words.h"

#include <glib/gstdio.h>
#include <stdint.h>
#include <unistd.h>

/* The sets below hold what identify() returns. */
struct _EmberSetFinder {
  GHashTable *reserved; /* named elsewhere */
  GHashTable *outputs;
  /* From a folder to its families: from the name of a first file to the names of its members. */
  GHashTable *families;
};

typedef enum {
  SEEN_NAMED = 1,
  SEEN_BROUGHT,
} Seen;

/* The paths of one run. */
typedef struct {
  EmberSetFinder *finder;
  GHashTable *named;
  GHashTable *seen; /* to a Seen */
} Search;

void
ember_file_set_free(EmberFileSet *self)
{
  g_free(self->path);
  g_ptr_array_unref(self->files);
  g_free(self);
}

static GHashTable *
new_table(GDestroyNotify free_value)
{
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

static char *
identify_status(const GStatBuf *status)
{
  return g_strdup_printf("%ju:%ju", (uintmax_t) status->st_dev, (uintmax_t) status->st_ino);
}

/* The same text for all the paths and links that lead to one file. */
static char *
identify(const char *path)
{
  GStatBuf status;

  return g_stat(path, &status) == 0 ? identify_status(&status)
                                    : g_canonicalize_filename(path, NULL);
}

EmberSetFinder *
ember_set_finder_new(const char *const *named_elsewhere)
{
  EmberSetFinder *self = g_new(EmberSetFinder, 1);
  GStatBuf status;

  *self = (EmberSetFinder){ new_table(NULL), new_table(NULL),
                            new_table((GDestroyNotify) g_hash_table_unref) };
  for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
    if (fstat(descriptor, &status) == 0)
      g_hash_table_add(self->outputs, identify_status(&status));
  }
  ember_set_finder_reserve(self, named_elsewhere);
  return self;
}

void
ember_set_finder_free(EmberSetFinder *self)
{
  g_hash_table_unref(self->reserved);
  g_hash_table_unref(self->outputs);
  g_hash_table_unref(self->families);
  g_free(self);
}

void
ember_set_finder_reserve(EmberSetFinder *self, const char *const *paths)
{
  for (; paths != NULL && *paths != NULL; paths++)
    g_hash_table_add(self->reserved, identify(*paths));
}

gboolean
ember_is_passed_over(const char *name)
{
  /* perf keeps the recording before the last as perf.data.old. */
  return name[0] == '.' || g_str_has_suffix(name, ".data.old");
}

char *
ember_name_series(const char *name)
{
  GString *series = g_string_new(NULL);

  for (; *name != '\0'; name++) {
    if (!g_ascii_isdigit(*name))
      g_string_append_c(series, *name);
  }
  return g_string_free(series, FALSE);
}

gsize
ember_measure_unpacked_name(const char *name)
{
  static const char *const endings[] = { ".gz", ".zst", ".xz", ".bz2" };
  EmberText stem = ember_text(name);

  for (gsize i = 0; i < G_N_ELEMENTS(endings) && !ember_text_strip_suffix(&stem, endings[i]); i++)
    continue;
  return stem.length;
}

/* Takes @separator and a number off the end of @stem, if they are there. */
static gboolean
strip_number(EmberText *stem, char separator)
{
  gsize length = stem->length;

  while (length > 0 && g_ascii_isdigit(stem->data[length - 1]))
    length--;
  if (length == stem->length || length < 2 || stem->data[length - 1] != separator)
    return FALSE;
  stem->length = length - 1;
  return TRUE;
}

/* Valgrind adds ".DUMP" and "-THREAD" to the name that it was given, so "out.2-01" may be a member
 * of "out.2" and of "out". */
static void
enter_in_families(GHashTable *families, const char *name)
{
  EmberText stem = { name, ember_measure_unpacked_name(name) };
  const char *ending = name + stem.length;

  for (const char *separator = "-."; *separator != '\0'; separator++) {
    if (!strip_number(&stem, *separator))
      continue;

    g_autofree char *first = g_strdup_printf("%.*s%s", (int) stem.length, stem.data, ending);
    GPtrArray *members = g_hash_table_lookup(families, first);

    if (members == NULL) {
      members = g_ptr_array_new_with_free_func(g_free);
      g_hash_table_insert(families, g_steal_pointer(&first), members);
    }
    g_ptr_array_add(members, g_strdup(name));
  }
}

static GHashTable *
get_families(EmberSetFinder *self, const char *folder_path)
{
  GHashTable *families = g_hash_table_lookup(self->families, folder_path);

  if (families == NULL) {
    g_autoptr(GDir) folder = g_dir_open(folder_path, 0, NULL);
    const char *name;

    families = new_table((GDestroyNotify) g_ptr_array_unref);
    g_hash_table_insert(self->families, g_strdup(folder_path), families);
    while (folder != NULL && (name = g_dir_read_name(folder)) != NULL)
      enter_in_families(families, name);
  }
  return families;
}

/* Whether @file may come along with a folder or family. If so, it never does again. */
static gboolean
bring(const Search *search, const char *file)
{
  g_autofree char *id = identify(file);

  if (g_hash_table_contains(search->seen, id))
    return FALSE;
  if (g_hash_table_contains(search->finder->outputs, id) ||
      (g_hash_table_contains(search->finder->reserved, id) &&
       !g_hash_table_contains(search->named, id))) {
    g_debug("%s: left out, as the command names it elsewhere or writes to it", file);
    return FALSE;
  }
  g_hash_table_insert(search->seen, g_steal_pointer(&id), GINT_TO_POINTER(SEEN_BROUGHT));
  return TRUE;
}

/* People number their runs just as Valgrind numbers its dumps, so the headers decide. Another run
 * has another pid, or else, as in a container, the same pid and the same dump. */
static gboolean
is_same_run(const EmberFileHead *first, const EmberFileHead *member)
{
  if (first->format == NULL || member->is_empty)
    return TRUE;
  return first->pid == member->pid &&
         (first->dump != member->dump || first->thread != member->thread);
}

static void
add_members(const Search *search, EmberFileSet *set, const GPtrArray *names)
{
  g_autofree char *folder = g_path_get_dirname(set->path);
  const EmberFileHead first = ember_file_head_read(set->path);

  if (!first.is_empty && !ember_file_head_is(&first, "callgrind") &&
      g_file_test(set->path, G_FILE_TEST_EXISTS))
    return;
  for (guint i = 0; i < names->len; i++) {
    g_autofree char *path = strchr(set->path, '/') != NULL
                                ? g_build_filename(folder, names->pdata[i], NULL)
                                : g_strdup(names->pdata[i]);
    const EmberFileHead member = ember_file_head_read(path);

    if (!member.is_empty && !ember_file_head_is(&member, "callgrind"))
      continue;
    if (!is_same_run(&first, &member))
      g_debug("%s: left out, as it is another run than %s", path, set->path);
    else if (bring(search, path))
      g_ptr_array_add(set->files, g_steal_pointer(&path));
  }
}

static void
add_family(const Search *search, EmberFileSet *set)
{
  g_autofree char *folder = g_path_get_dirname(set->path);
  const GPtrArray *names =
      g_hash_table_lookup(get_families(search->finder, folder), ember_skip_folders(set->path));

  if (names != NULL)
    add_members(search, set, names);
  set->kind = set->files->len > 0 ? EMBER_FILES_FAMILY : EMBER_FILES_SINGLE;
  if (set->kind == EMBER_FILES_SINGLE || g_file_test(set->path, G_FILE_TEST_EXISTS))
    g_ptr_array_add(set->files, g_strdup(set->path));
}

static int
compare_naturally(gconstpointer first, gconstpointer second)
{
  return strverscmp(*(const char *const *) first, *(const char *const *) second);
}

/* As "gzip -k" leaves it. */
static gboolean
has_unpacked_twin(const char *path)
{
  g_autofree char *unpacked = g_strndup(path, ember_measure_unpacked_name(path));

  if (g_str_equal(unpacked, path) || ember_file_get_size(unpacked) <= 0)
    return FALSE;

  g_autoptr(EmberStream) ours = ember_stream_open(path, NULL, NULL);
  g_autoptr(EmberStream) theirs = ember_stream_open(unpacked, NULL, NULL);

  while (ours != NULL && theirs != NULL) {
    const EmberText a = ember_stream_peek(ours, 1);
    const EmberText b = ember_stream_peek(theirs, 1);
    const gsize length = MIN(a.length, b.length);

    if (length == 0 || memcmp(a.data, b.data, length) != 0)
      return a.length == 0 && b.length == 0;
    ember_stream_skip(ours, length);
    ember_stream_skip(theirs, length);
  }
  return FALSE;
}

/* "perf record --threads" writes a folder. The reader of its file "data" finds the others. */
static gboolean
add_perf_folder(EmberFileSet *set)
{
  g_autofree char *path = g_build_filename(set->path, "data", NULL);
  g_autofree char *second = g_strconcat(path, ".0", NULL);
  const EmberFileHead head =
      ember_file_get_size(second) >= 0 ? ember_file_head_read(path) : (EmberFileHead){ 0 };

  if (!ember_file_head_is(&head, "perf.data"))
    return FALSE;
  g_ptr_array_add(set->files, g_steal_pointer(&path));
  return TRUE;
}

static gboolean
add_folder(const Search *search, EmberFileSet *set, GError **error)
{
  g_autoptr(GDir) folder = g_dir_open(set->path, 0, error);
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  const char *name;

  set->kind = EMBER_FILES_FOLDER;
  while (folder != NULL && (name = g_dir_read_name(folder)) != NULL) {
    if (!ember_is_passed_over(name))
      g_ptr_array_add(paths, g_build_filename(set->path, name, NULL));
  }
  g_ptr_array_sort(paths, compare_naturally);
  for (guint i = 0; i < paths->len; i++) {
    const char *path = paths->pdata[i];

    if (ember_file_get_size(path) >= 0 && !has_unpacked_twin(path) && bring(search, path))
      g_ptr_array_add(set->files, g_steal_pointer(&paths->pdata[i]));
  }
  return folder != NULL;
}

GPtrArray *
ember_set_finder_find(EmberSetFinder *self, const char *const *paths, GError **error)
{
  g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify) ember_file_set_free);
  g_autoptr(GHashTable) named = new_table(NULL);
  g_autoptr(GHashTable) seen = new_table(NULL);
  const Search search = { self, named, seen };

  for (const char *const *path = paths; *path != NULL; path++)
    g_hash_table_add(named, identify(*path));

  for (; *paths != NULL; paths++) {
    g_autofree char *id = identify(*paths);
    EmberFileSet *set;

    if (GPOINTER_TO_INT(g_hash_table_lookup(seen, id)) == SEEN_BROUGHT)
      continue;
    g_hash_table_insert(seen, g_steal_pointer(&id), GINT_TO_POINTER(SEEN_NAMED));
    set = g_new0(EmberFileSet, 1);
    set->path = g_strdup(*paths);
    set->files = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(sets, set);

    if (g_str_equal(*paths, "-"))
      g_ptr_array_add(set->files, g_strdup(*paths));
    else if (!g_file_test(*paths, G_FILE_TEST_IS_DIR))
      add_family(&search, set);
    else if (!add_perf_folder(set) && !add_folder(&search, set, error))
      return NULL;
    g_ptr_array_sort(set->files, compare_naturally);
  }
  return g_steal_pointer(&sets);
}
