#include "ember-copies.h"

#include "ember-file-set.h"
#include "ember-id-table.h"
#include "ember-reader.h"
#include "ember-save.h"
#include "ember-saved-file.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/xattr.h>

/* Its lines are the version of the file that it is true of, and the names of its sources. */
#define SOURCES_ATTRIBUTE "user.emberscope.sources"
#define MAX_SOURCES_BYTES 1024 /* all attributes of a file share one block */

/* The collapsers drop samples that have no stack, so their total may be a little lower. */
#define COLLAPSE_TOLERANCE 0.05

/* Of two files with one recording, the later one here has more detail. */
typedef enum {
  DETAIL_FOLDED,
  DETAIL_PERF_TEXT,
  DETAIL_CONVERTED, /* a format that converters write */
  DETAIL_NATIVE,
} Detail;

typedef struct {
  char *path;
  Detail detail;
  gboolean is_perf;
  gboolean is_export;
  gboolean has_several_functions;
  GStrv sources; /* the names of the files that it was exported from, or NULL */
  /* By event. Sums wrap. A fingerprint is the sum of each self cost times a hash of its function's
   * name, so that of several files together is the sum of theirs. */
  guint64 *totals;
  guint64 *fingerprints;
  guint32 n_events;
  guint32 default_event;
  char *warning; /* NULL unless it is a copy */
} File;

struct _EmberCopies {
  GPtrArray *files;
  GHashTable *found; /* the paths of the copies; NULL until it is decided */
};

static void
file_free(gpointer data)
{
  File *self = data;

  g_free(self->path);
  g_strfreev(self->sources);
  g_free(self->totals);
  g_free(self->fingerprints);
  g_free(self->warning);
  g_free(self);
}

EmberCopies *
ember_copies_new(void)
{
  EmberCopies *self = g_new0(EmberCopies, 1);

  self->files = g_ptr_array_new_with_free_func(file_free);
  return self;
}

void
ember_copies_free(EmberCopies *self)
{
  g_clear_pointer(&self->found, g_hash_table_unref);
  g_ptr_array_unref(self->files);
  g_free(self);
}

static Detail
get_detail(const char *format)
{
  static const char *const converted[] = { "callgrind", "pprof", "speedscope", "firefox", NULL };

  if (g_str_equal(format, "folded"))
    return DETAIL_FOLDED;
  if (g_str_equal(format, "perf"))
    return DETAIL_PERF_TEXT;
  return g_strv_contains(converted, format) ? DETAIL_CONVERTED : DETAIL_NATIVE;
}

static void
measure(File *self, const EmberProfile *profile)
{
  g_autofree guint32 *hashes = g_new(guint32, profile->n_functions + 1);
  guint32 first = EMBER_NONE;

  for (guint32 id = 0; id < profile->n_functions; id++)
    hashes[id] = ember_hash_text(ember_text(profile->functions[id].name));
  for (guint32 index = 0; index < profile->n_parts; index++) {
    const EmberPartInfo *part = &profile->parts[index];
    const gboolean has_stacks = part->samples.length > 0;
    const EmberRows *rows = has_stacks ? &part->samples : &part->self_costs;

    for (guint32 row = 0; row < rows->length; row++) {
      const guint32 function =
          has_stacks ? ember_profile_get_node_function(profile, rows->ids[row]) : rows->ids[row];

      first = first != EMBER_NONE ? first : function;
      self->has_several_functions |= function != first;
      for (guint32 event = 0; event < MIN(rows->n_costs, self->n_events); event++) {
        const guint64 cost = rows->costs[event] != NULL ? (guint64) rows->costs[event][row] : 0;

        self->totals[event] += cost;
        self->fingerprints[event] += cost * hashes[function];
      }
    }
  }
}

/* An attribute stays when another program writes the file anew, so it says which contents it means.
 * NULL unless @path is a regular file. */
static char *
describe_version(const char *path)
{
  GStatBuf status;

  if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return NULL;
  return g_strdup_printf("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT ".%09ld\n",
                         (gint64) status.st_size, (gint64) status.st_mtim.tv_sec,
                         status.st_mtim.tv_nsec);
}

void
ember_copies_note_export(const char *path, const EmberProfile *source)
{
  const char *file = path == NULL || g_str_equal(path, "-") ? "/dev/stdout" : path;
  g_autofree char *version = describe_version(file);
  g_autoptr(GString) value = g_string_new(version);

  for (guint i = 0; i < source->paths->len; i++) {
    const char *name = ember_skip_folders(source->paths->pdata[i]);

    if (value->len + strlen(name) < MAX_SOURCES_BYTES)
      g_string_append_printf(value, "%s\n", name);
  }
  if (version != NULL && setxattr(file, SOURCES_ATTRIBUTE, value->str, value->len, 0) != 0)
    g_debug("%s: its sources could not be noted", file);
}

static GStrv
read_sources(const char *path)
{
  char value[MAX_SOURCES_BYTES + 1] = "";
  g_autofree char *version = getxattr(path, SOURCES_ATTRIBUTE, value, MAX_SOURCES_BYTES) > 0
                                 ? describe_version(path)
                                 : NULL;

  return version != NULL && g_str_has_prefix(value, version)
             ? g_strsplit(value + strlen(version), "\n", -1)
             : NULL;
}

void
ember_copies_add(EmberCopies *self, const char *path, const EmberProfile *profile)
{
  File *file;

  if (self->found != NULL || profile->n_events == 0)
    return;
  file = g_new(File, 1);
  *file = (File){
    .path = g_strdup(path),
    .detail = get_detail(profile->reader),
    .is_perf = g_str_has_prefix(profile->format, "perf"),
    .is_export = g_ascii_strncasecmp(profile->producer, "emberscope", strlen("emberscope")) == 0 ||
                 g_strcmp0(profile->reader, EMBER_SAVED_FORMAT_ID) == 0,
    .sources = read_sources(path),
    .totals = g_new0(guint64, profile->n_events),
    .fingerprints = g_new0(guint64, profile->n_events),
    .n_events = profile->n_events,
    .default_event = MIN(profile->default_event, profile->n_events - 1),
  };
  measure(file, profile);
  g_ptr_array_add(self->files, file);
}

/* @format has a %s for the copy, and if @original is not NULL, another for that. */
static void
mark(EmberCopies *self, File *copy, const char *format, const File *original)
{
  g_autofree char *name = ember_describe_path(copy->path);
  g_autofree char *other = original != NULL ? ember_describe_path(original->path) : NULL;

  copy->warning = g_strdup_printf(format, name, other);
  g_hash_table_add(self->found, copy->path);
}

/* Exports that lie beside a file that they were made from. */
static void
find_derived(EmberCopies *self)
{
  g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GPtrArray) derived = g_ptr_array_new();

  for (guint i = 0; i < self->files->len; i++) {
    File *file = self->files->pdata[i];

    g_hash_table_insert(by_name, (gpointer) ember_skip_folders(file->path), file);
  }
  for (guint i = 0; i < self->files->len; i++) {
    File *file = self->files->pdata[i];
    gboolean has_source = FALSE;

    for (GStrv name = file->sources; name != NULL && *name != NULL; name++) {
      const File *source = g_hash_table_lookup(by_name, *name);

      has_source |= source != NULL && source != file;
    }
    if (has_source)
      g_ptr_array_add(derived, file);
  }
  /* Files that were each made from the other cannot all be left out. */
  for (guint i = 0; derived->len < self->files->len && i < derived->len; i++)
    mark(self, derived->pdata[i], _("%s: it was left out, as Emberscope exported it."), NULL);
}

static void
find_exports(EmberCopies *self)
{
  gboolean has_recording = FALSE;

  for (guint i = 0; i < self->files->len; i++) {
    const File *file = self->files->pdata[i];

    has_recording |= !file->is_export && file->warning == NULL;
  }
  for (guint i = 0; has_recording && i < self->files->len; i++) {
    File *file = self->files->pdata[i];

    if (file->is_export && file->warning == NULL)
      mark(self, file, _("%s: it was left out, as Emberscope exported it."), NULL);
  }
}

/* @path without what follows the first dot of its name. */
static char *
get_stem(const char *path)
{
  const char *name = ember_skip_folders(path);

  return g_strndup(path, (gsize) (name - path) + strcspn(name, "."));
}

static gboolean
has_total_near(const File *self, guint64 total)
{
  for (guint32 event = 0; event < self->n_events; event++) {
    if (total <= self->totals[event] &&
        (double) total >= (1 - COLLAPSE_TOLERANCE) * (double) self->totals[event])
      return TRUE;
  }
  return FALSE;
}

/* The files with more detail than those at hand. Names differ between perf's forms, which are
 * therefore found by their totals, or by the stem of their file names. */
typedef struct {
  GHashTable *by_fingerprint;
  GHashTable *perf_by_total;
  GHashTable *perf_by_stem;
} Originals;

static void
originals_add(const Originals *self, File *file)
{
  for (guint32 event = 0; event < file->n_events; event++) {
    if (file->totals[event] == 0)
      continue;
    g_hash_table_insert(self->by_fingerprint, &file->fingerprints[event], file);
    if (file->is_perf)
      g_hash_table_insert(self->perf_by_total, &file->totals[event], file);
  }
  if (file->is_perf)
    g_hash_table_insert(self->perf_by_stem, get_stem(file->path), file);
}

static const File *
originals_find(const Originals *self, const File *file)
{
  const guint64 *total = &file->totals[file->default_event];
  const File *found =
      g_hash_table_lookup(self->by_fingerprint, &file->fingerprints[file->default_event]);

  if (found != NULL || file->detail > DETAIL_PERF_TEXT)
    return found;
  found = g_hash_table_lookup(self->perf_by_total, total);
  if (found == NULL) {
    g_autofree char *stem = get_stem(file->path);

    found = g_hash_table_lookup(self->perf_by_stem, stem);
  }
  return found != NULL && has_total_near(found, *total) ? found : NULL;
}

/* A command may replace its own earlier output, but not what another tool made of a recording. */
static gboolean
could_be_export(const Originals *self, const File *file)
{
  return file->detail == DETAIL_FOLDED &&
         g_hash_table_contains(self->by_fingerprint, &file->fingerprints[file->default_event]);
}

static void
find_conversions(EmberCopies *self)
{
  g_autoptr(GHashTable) by_fingerprint = g_hash_table_new(g_int64_hash, g_int64_equal);
  g_autoptr(GHashTable) by_total = g_hash_table_new(g_int64_hash, g_int64_equal);
  g_autoptr(GHashTable) by_stem = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  const Originals originals = { by_fingerprint, by_total, by_stem };

  for (int detail = DETAIL_NATIVE; detail >= (int) DETAIL_FOLDED; detail--) {
    g_autoptr(GPtrArray) level = g_ptr_array_new();

    for (guint i = 0; i < self->files->len; i++) {
      File *file = self->files->pdata[i];
      const File *original = NULL;

      if ((int) file->detail != detail || file->warning != NULL)
        continue;
      original = originals_find(&originals, file);
      if (original != NULL && !could_be_export(&originals, file))
        ember_save_protect(file->path);
      if (original != NULL)
        mark(self, file, _("%s: it was left out, as it is the same recording as %s."), original);
      g_ptr_array_add(level, file);
    }
    for (guint i = 0; i < level->len; i++)
      originals_add(&originals, level->pdata[i]);
  }
}

static guint64
get_fingerprint(const File *file)
{
  return file->fingerprints[file->default_event];
}

/* There may be several equal sums. One of a numbered series is never taken for the sum of the
 * others, nor is a profile so simple that it could be by chance. */
static void
find_sums(EmberCopies *self)
{
  g_autoptr(GHashTable) n_equal = g_hash_table_new(g_int64_hash, g_int64_equal);
  g_autoptr(GHashTable) n_in_series = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  guint64 sum = 0;
  guint n_files = 0;

  for (guint i = 0; i < self->files->len; i++) {
    const File *file = self->files->pdata[i];
    guint64 *key = &file->fingerprints[file->default_event];
    char *series = file->warning == NULL ? ember_name_series(file->path) : NULL;

    if (series == NULL)
      continue;
    sum += *key;
    n_files++;
    g_hash_table_insert(n_equal, key,
                        GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(n_equal, key)) + 1));
    g_hash_table_insert(
        n_in_series, series,
        GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(n_in_series, series)) + 1));
  }
  for (guint i = 0; i < self->files->len; i++) {
    File *file = self->files->pdata[i];
    const guint64 own = get_fingerprint(file);
    const guint n_same = GPOINTER_TO_UINT(g_hash_table_lookup(n_equal, &own));
    g_autofree char *series = ember_name_series(file->path);

    if (file->warning == NULL && (file->detail == DETAIL_FOLDED || file->is_export) &&
        file->has_several_functions && n_files >= n_same + 2 && sum - n_same * own == own &&
        GPOINTER_TO_UINT(g_hash_table_lookup(n_in_series, series)) <= n_same)
      mark(self, file, _("%s: it was left out, as it is the sum of the other files."), NULL);
  }
}

gboolean
ember_copies_find(EmberCopies *self)
{
  if (self->found != NULL)
    return FALSE;
  self->found = g_hash_table_new(g_str_hash, g_str_equal);
  find_derived(self);
  find_exports(self);
  find_conversions(self);
  find_sums(self);
  return g_hash_table_size(self->found) > 0;
}

gboolean
ember_copies_contain(const EmberCopies *self, const char *path)
{
  return self->found != NULL && g_hash_table_contains(self->found, path);
}

void
ember_copies_report(const EmberCopies *self, EmberBuilder *builder)
{
  for (guint i = 0; i < self->files->len; i++) {
    const File *file = self->files->pdata[i];

    if (file->warning != NULL)
      ember_builder_add_warning(builder, file->warning);
  }
}
