#include "ember-file-set.h"

#include "ember-formats.h"

#include <glib/gstdio.h>

#define DIGITS "0123456789"

typedef enum {
  SEEN_NAMED = 1,
  SEEN_BROUGHT,
} Seen;

static void
file_set_free(gpointer data)
{
  EmberFileSet *self = data;

  g_free(self->path);
  g_ptr_array_unref(self->files);
  g_free(self);
}

static int
compare_naturally(gconstpointer first, gconstpointer second)
{
  return strverscmp(*(const char *const *) first, *(const char *const *) second);
}

static gboolean
is_callgrind_or_empty(const char *path)
{
  const goffset size = ember_file_get_size(path);
  g_autoptr(EmberStream) stream = size > 0 ? ember_stream_open(path, NULL, NULL) : NULL;

  if (stream == NULL)
    return size == 0;
  return ember_stream_peek(stream, 1).length == 0 ||
         ember_formats_detect(stream, NULL) == ember_formats_find("callgrind");
}

/* The length of @name without the ending that a compressor gave it. */
static gsize
measure_stem(const char *name)
{
  static const char *const endings[] = { ".gz", ".zst", ".xz", ".bz2" };

  for (gsize i = 0; i < G_N_ELEMENTS(endings); i++) {
    if (g_str_has_suffix(name, endings[i]))
      return strlen(name) - strlen(endings[i]);
  }
  return strlen(name);
}

static const char *
skip_number_after(const char *text, char separator)
{
  return text[0] == separator && g_ascii_isdigit(text[1]) ? text + 1 + strspn(text + 1, DIGITS)
                                                          : text;
}

/* Valgrind adds ".DUMP" and "-THREAD" to the name that it was given. */
static gboolean
is_member_name(const char *name, const char *head)
{
  const gsize length = measure_stem(head);
  const char *rest;

  if (strncmp(name, head, length) != 0)
    return FALSE;
  rest = skip_number_after(skip_number_after(name + length, '.'), '-');
  return rest > name + length && g_str_equal(rest, head + length);
}

static void
add_family(EmberFileSet *self)
{
  g_autofree char *folder_path = g_path_get_dirname(self->path);
  g_autofree char *head = g_path_get_basename(self->path);
  g_autoptr(GDir) folder = g_dir_open(folder_path, 0, NULL);
  const gboolean exists = g_file_test(self->path, G_FILE_TEST_EXISTS);
  const char *name;

  while (folder != NULL && (name = g_dir_read_name(folder)) != NULL) {
    g_autofree char *member = NULL;

    if (!is_member_name(name, head))
      continue;
    member =
        g_str_equal(head, self->path) ? g_strdup(name) : g_build_filename(folder_path, name, NULL);
    if (is_callgrind_or_empty(member))
      g_ptr_array_add(self->files, g_steal_pointer(&member));
  }
  if (self->files->len > 0 && (!exists || is_callgrind_or_empty(self->path)))
    self->kind = EMBER_FILES_FAMILY;
  else
    g_ptr_array_set_size(self->files, 0);
  if (exists || self->kind == EMBER_FILES_SINGLE)
    g_ptr_array_add(self->files, g_strdup(self->path));
}

static gboolean
add_folder(EmberFileSet *self, GError **error)
{
  g_autoptr(GDir) folder = g_dir_open(self->path, 0, error);
  const char *name;

  self->kind = EMBER_FILES_FOLDER;
  while (folder != NULL && (name = g_dir_read_name(folder)) != NULL) {
    g_autofree char *path = g_build_filename(self->path, name, NULL);

    /* perf keeps the recording before the last as perf.data.old. */
    if (name[0] != '.' && !g_str_has_suffix(name, ".data.old") && ember_file_get_size(path) >= 0)
      g_ptr_array_add(self->files, g_steal_pointer(&path));
  }
  return folder != NULL;
}

/* Records how @file came up, and returns whether it came up the other way before. */
static gboolean
is_repeat(GHashTable *seen, const char *file, Seen how)
{
  g_autofree char *key = g_canonicalize_filename(file, NULL);
  const Seen before = GPOINTER_TO_INT(g_hash_table_lookup(seen, key));

  if (before == 0)
    g_hash_table_insert(seen, g_steal_pointer(&key), GINT_TO_POINTER(how));
  return before != 0 && before != how;
}

static void
drop_repeats(EmberFileSet *self, GHashTable *seen)
{
  for (guint i = self->files->len; i-- > 0;) {
    const char *file = g_ptr_array_index(self->files, i);

    if (!g_str_equal(file, self->path) && is_repeat(seen, file, SEEN_BROUGHT))
      g_ptr_array_remove_index(self->files, i);
  }
}

GPtrArray *
ember_file_sets_find(const char *const *paths, GError **error)
{
  g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func(file_set_free);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

  for (; *paths != NULL; paths++) {
    EmberFileSet *set;

    if (is_repeat(seen, *paths, SEEN_NAMED))
      continue;
    set = g_new0(EmberFileSet, 1);
    set->path = g_strdup(*paths);
    set->files = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(sets, set);

    if (g_str_equal(*paths, "-"))
      g_ptr_array_add(set->files, g_strdup(*paths));
    else if (!g_file_test(*paths, G_FILE_TEST_IS_DIR))
      add_family(set);
    else if (!add_folder(set, error))
      return NULL;
    g_ptr_array_sort(set->files, compare_naturally);
    drop_repeats(set, seen);
  }
  return g_steal_pointer(&sets);
}
