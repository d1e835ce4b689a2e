#include "ember-find-runs.h"

#include "ember-archive.h"
#include "ember-file-head.h"
#include "ember-file-set.h"
#include "ember-limits.h"
#include "ember-load.h"
#include "ember-words.h"

#include <glib/gi18n.h>

typedef struct {
  char *path;
  EmberFileHead head;
} File;

/* What the profiles of a folder have in common with the first of them. */
typedef struct {
  gboolean all_ranks;
  gboolean one_process;
  gboolean formats_differ;
  gboolean programs_differ;
  gboolean series_differ;
} Evidence;

static void
file_free(gpointer data)
{
  g_free(((File *) data)->path);
  g_free(data);
}

static GPtrArray *
new_files(void)
{
  return g_ptr_array_new_with_free_func(file_free);
}

static void
add_file(GPtrArray *files, const char *path, EmberFileHead head)
{
  File *file = g_new(File, 1);

  *file = (File){ g_strdup(path), head };
  g_ptr_array_add(files, file);
}

static GPtrArray *
list_profiles(const EmberFileSet *set)
{
  GPtrArray *files = new_files();

  for (guint i = 0; i < set->files->len; i++) {
    const EmberFileHead head = ember_file_head_read(set->files->pdata[i]);

    if (head.format != NULL)
      add_file(files, set->files->pdata[i], head);
  }
  return files;
}

/* The pid in the names that Node gives its threads' files, "CPU.DATE.TIME.PID.THREAD.N.cpuprofile",
 * and ruby-prof those of its fibers, "callgrind.out.PID.FIBER". NULL in any other. */
static char *
find_process_in_name(const File *file)
{
  g_auto(GStrv) words = g_strsplit(ember_skip_folders(file->path), ".", -1);
  const guint n_words = g_strv_length(words);

  if (n_words >= 7 && ember_file_head_is(&file->head, "v8"))
    return g_strdup(words[3]);
  if (n_words >= 4 && ember_file_head_is(&file->head, "callgrind") && file->head.pid == 0 &&
      g_str_equal(words[n_words - 3], "out") &&
      ember_text_is_digits(ember_text(words[n_words - 1])))
    return g_strdup(words[n_words - 2]);
  return NULL;
}

/* There must be at least one of @files. */
static Evidence
weigh(const GPtrArray *files)
{
  const File *first = files->pdata[0];
  g_autofree char *first_series = ember_name_series(first->path);
  g_autofree char *first_process = find_process_in_name(first);
  g_autoptr(GRegex) rank = g_regex_new("(?<![a-z])(rank|thread|tid)[-_.=]?[0-9]",
                                       G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  Evidence evidence = { .all_ranks = TRUE, .one_process = first_process != NULL };

  for (guint i = 0; i < files->len; i++) {
    const File *file = files->pdata[i];
    g_autofree char *series = ember_name_series(file->path);
    g_autofree char *process = find_process_in_name(file);

    evidence.all_ranks &= ember_file_head_is(&file->head, "dftracer") ||
                          g_regex_match(rank, ember_skip_folders(file->path), 0, NULL);
    evidence.one_process &= g_strcmp0(process, first_process) == 0;
    evidence.formats_differ |= file->head.format != first->head.format;
    evidence.programs_differ |= file->head.program != first->head.program;
    evidence.series_differ |= !g_str_equal(series, first_series);
  }
  return evidence;
}

/* The name that the family of @file goes by, and its pid. */
static char *
name_family(const File *file)
{
  g_autoptr(GString) name =
      g_string_new_len(file->path, (gssize) ember_measure_unpacked_name(file->path));
  g_autofree char *thread = g_strdup_printf("-%02" G_GINT64_FORMAT, file->head.thread);
  g_autofree char *dump = g_strdup_printf(".%" G_GINT64_FORMAT, file->head.dump);

  if (g_str_has_suffix(name->str, thread))
    g_string_truncate(name, name->len - strlen(thread));
  if (g_str_has_suffix(name->str, dump))
    g_string_truncate(name, name->len - strlen(dump));
  return g_strdup_printf("%s %" G_GINT64_FORMAT, name->str, file->head.pid);
}

static GPtrArray *
new_runs(void)
{
  return g_ptr_array_new_with_free_func((GDestroyNotify) g_strfreev);
}

/* A run for each of @files, but only one for each Callgrind family. */
static GPtrArray *
group_families(const GPtrArray *files)
{
  g_autoptr(GHashTable) families = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) dumps = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GPtrArray) groups =
      g_ptr_array_new_with_free_func((GDestroyNotify) g_strv_builder_unref);
  GPtrArray *runs = new_runs();

  for (guint i = 0; i < files->len; i++) {
    const File *file = files->pdata[i];
    g_autofree char *family = file->head.pid != 0 ? name_family(file) : NULL;
    GStrvBuilder *group = NULL;

    /* A dump that the family has already is of another run that had the same pid. */
    if (family != NULL &&
        g_hash_table_add(dumps, g_strdup_printf("%s %" G_GINT64_FORMAT " %" G_GINT64_FORMAT, family,
                                                file->head.dump, file->head.thread)))
      group = g_hash_table_lookup(families, family);
    if (group == NULL) {
      group = g_strv_builder_new();
      g_ptr_array_add(groups, group);
    }
    if (family != NULL && !g_hash_table_contains(families, family))
      g_hash_table_insert(families, g_steal_pointer(&family), group);
    g_strv_builder_add(group, file->path);
  }
  for (guint i = 0; i < groups->len; i++)
    g_ptr_array_add(runs, g_strv_builder_end(groups->pdata[i]));
  return runs;
}

/* The runs among the @files of a folder or archive, or NULL if they are all one. */
static GPtrArray *
split_runs(const GPtrArray *files)
{
  if (files->len < 2)
    return NULL;

  const Evidence evidence = weigh(files);
  const File *first = files->pdata[0];
  /* The processes of a pipeline under Callgrind, or a build with a trace for each source file. */
  const gboolean is_one_job =
      !evidence.formats_differ &&
      (evidence.programs_differ ||
       (evidence.series_differ && ember_file_head_is(&first->head, "trace-event")));

  if (evidence.all_ranks || evidence.one_process || is_one_job)
    return NULL;

  g_autoptr(GPtrArray) runs = group_families(files);

  return runs->len > 1 ? g_steal_pointer(&runs) : NULL;
}

static gboolean
is_reported_as_damaged(const EmberProfile *profile, const char *path)
{
  g_autofree char *name = ember_describe_path(path);

  for (guint i = 0; i < profile->damage->len; i++) {
    if (g_str_has_prefix(profile->damage->pdata[i], name))
      return TRUE;
  }
  return FALSE;
}

/* Only reading the folder shows which files are logs or copies. One series of files has none. */
static GPtrArray *
drop_bystanders(GPtrArray *files, const char *folder, const char *const *named_elsewhere)
{
  const Evidence evidence = files->len > 1 ? weigh(files) : (Evidence){ 0 };

  if (!evidence.formats_differ && (!evidence.series_differ || evidence.all_ranks))
    return g_ptr_array_ref(files);

  g_autoptr(EmberProfile) profile =
      ember_load((const char *const[]){ folder, NULL },
                 &(EmberLoadOptions){ .named_elsewhere = named_elsewhere }, NULL, NULL);
  g_autoptr(GHashTable) read = g_hash_table_new(g_str_hash, g_str_equal);
  GPtrArray *kept = new_files();

  for (guint i = 0; profile != NULL && i < profile->paths->len; i++)
    g_hash_table_add(read, profile->paths->pdata[i]);
  for (guint i = 0; i < files->len; i++) {
    const File *file = files->pdata[i];

    if (profile == NULL || g_hash_table_contains(read, file->path) ||
        is_reported_as_damaged(profile, file->path))
      add_file(kept, file->path, file->head);
  }
  return kept;
}

static gboolean
has_mark(const char *folder)
{
  g_autofree char *mark = g_build_filename(folder, EMBER_ONE_RUN_MARK, NULL);

  return g_file_test(mark, G_FILE_TEST_EXISTS);
}

static int
compare_runs(gconstpointer a, gconstpointer b)
{
  return strverscmp((*(const GStrv *) a)[0], (*(const GStrv *) b)[0]);
}

static GPtrArray *
list_marked_subfolders(const char *path)
{
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  GPtrArray *runs = new_runs();
  const char *name;

  while (folder != NULL && (name = g_dir_read_name(folder)) != NULL) {
    g_autofree char *subfolder = g_build_filename(path, name, NULL);

    if (!ember_is_passed_over(name) && has_mark(subfolder))
      g_ptr_array_add(runs, g_strdupv((char *[]){ subfolder, NULL }));
  }
  return runs;
}

/* The runs in a folder, or NULL if it is one. */
static GPtrArray *
split_folder(const EmberFileSet *set, const char *const *named_elsewhere)
{
  if (has_mark(set->path))
    return NULL;

  g_autoptr(GPtrArray) candidates = list_profiles(set);
  g_autoptr(GPtrArray) files = drop_bystanders(candidates, set->path, named_elsewhere);
  g_autoptr(GPtrArray) runs = list_marked_subfolders(set->path);

  if (runs->len == 0)
    return split_runs(files);
  g_ptr_array_extend_and_steal(runs, group_families(files));
  g_ptr_array_sort(runs, compare_runs);
  return g_steal_pointer(&runs);
}

static void
add_folder(GPtrArray *runs, const EmberFileSet *set, const char *const *named_elsewhere)
{
  GPtrArray *several = split_folder(set, named_elsewhere);

  g_debug("%s: a folder of %u run(s)", set->path, several != NULL ? several->len : 1);
  if (several != NULL)
    g_ptr_array_extend_and_steal(runs, several);
  else
    g_ptr_array_add(runs, g_strdupv((char *[]){ set->path, NULL }));
}

/* The members are named too, so that they stay in the run where the command names them as well. A
 * name that only begins those of several runs, as "callgrind.out" does, stands for those runs. */
static void
add_family(GPtrArray *runs, const EmberFileSet *set)
{
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

  if (!g_file_test(set->path, G_FILE_TEST_EXISTS)) {
    g_autoptr(GPtrArray) files = list_profiles(set);

    if (files->len > 0) {
      g_ptr_array_extend_and_steal(runs, group_families(files));
      return;
    }
  }
  g_strv_builder_add(paths, set->path);
  for (guint i = 0; i < set->files->len; i++) {
    if (!g_str_equal(set->files->pdata[i], set->path))
      g_strv_builder_add(paths, set->files->pdata[i]);
  }
  g_ptr_array_add(runs, g_strv_builder_end(paths));
}

/* A run needs a path, so an archive can only be one. */
static gboolean
check_archive(const char *path, GError **error)
{
  g_autoptr(EmberStream) stream = ember_stream_open(path, NULL, NULL);
  g_autoptr(EmberArchive) archive = stream != NULL ? ember_archive_new(stream) : NULL;
  g_autoptr(GPtrArray) files = new_files();
  g_autoptr(GPtrArray) runs = NULL;
  guint n_marks = 0;
  g_autofree char *shown = ember_describe_path(path);

  for (guint n_members = 0; archive != NULL && n_members < EMBER_MAX_PARTS; n_members++) {
    const char *name = NULL;
    g_autoptr(EmberStream) member = ember_archive_open_next(archive, &name);

    if (member == NULL)
      break;
    if (g_str_equal(name, EMBER_ONE_RUN_MARK) || g_str_has_suffix(name, "/" EMBER_ONE_RUN_MARK))
      n_marks++;

    const EmberFileHead head = ember_file_head_peek(member);
    const gboolean is_list = ember_file_head_is(&head, "folded") &&
                             !g_str_has_suffix(name, ".folded") &&
                             !ember_text_contains(ember_stream_peek(member, 1), ";");

    if (head.format != NULL && !is_list && !ember_is_passed_over(ember_skip_folders(name)))
      add_file(files, name, head);
  }
  runs = n_marks != 1 ? split_runs(files) : NULL;
  if (runs != NULL)
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("%s: this archive holds several runs, which would be added up. Unpack it, and "
                  "name its files."),
                shown);
  return runs == NULL;
}

GPtrArray *
ember_find_runs(const char *const *paths, const char *const *named_elsewhere, GError **error)
{
  g_return_val_if_fail(paths != NULL, NULL);

  g_autoptr(EmberSetFinder) finder = ember_set_finder_new(named_elsewhere);
  g_autoptr(GPtrArray) sets = ember_set_finder_find(finder, paths, error);
  g_autoptr(GPtrArray) runs = new_runs();
  /* Single files are grouped in stretches, so that the runs stay in the order of @paths. */
  g_autoptr(GPtrArray) singles = new_files();

  if (sets == NULL)
    return NULL;
  for (guint i = 0; i < sets->len; i++) {
    const EmberFileSet *set = sets->pdata[i];

    if (set->kind == EMBER_FILES_SINGLE) {
      const EmberFileHead head = ember_file_head_read(set->path);

      if (head.is_archive && !check_archive(set->path, error))
        return NULL;
      add_file(singles, set->path, head);
      continue;
    }
    g_ptr_array_extend_and_steal(runs, group_families(singles));
    g_ptr_array_set_size(singles, 0);
    if (set->kind == EMBER_FILES_FOLDER)
      add_folder(runs, set, named_elsewhere);
    else
      add_family(runs, set);
  }
  g_ptr_array_extend_and_steal(runs, group_families(singles));
  return g_steal_pointer(&runs);
}
