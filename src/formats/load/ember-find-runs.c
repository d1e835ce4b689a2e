#include "ember-find-runs.h"

#include "ember-file-head.h"
#include "ember-file-set.h"

/* What the profiles of a folder have in common with the first of them. */
typedef struct {
  guint n_profiles;
  EmberFileHead first;
  char *first_pattern;
  char *first_process;

  gboolean all_ranks;
  gboolean one_process;
  gboolean formats_differ;
  gboolean programs_differ;
  gboolean patterns_differ;
} Evidence;

static void
evidence_clear(Evidence *self)
{
  g_free(self->first_pattern);
  g_free(self->first_process);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Evidence, evidence_clear)

/* @name without its digits, which is the same for all of a numbered series. */
static char *
make_pattern(const char *name)
{
  GString *pattern = g_string_new(NULL);

  for (; *name != '\0'; name++) {
    if (!g_ascii_isdigit(*name))
      g_string_append_c(pattern, *name);
  }
  return g_string_free(pattern, FALSE);
}

/* The pid in the names that Node gives its threads' files, "CPU.DATE.TIME.PID.THREAD.N.cpuprofile",
 * and ruby-prof those of its fibers, "callgrind.out.PID.FIBER". NULL in any other. */
static char *
find_process_in_name(const char *name, const EmberFileHead *head)
{
  g_auto(GStrv) words = g_strsplit(name, ".", -1);
  const guint n_words = g_strv_length(words);

  if (n_words >= 7 && ember_file_head_is(head, "v8"))
    return g_strdup(words[3]);
  if (n_words >= 4 && ember_file_head_is(head, "callgrind") && head->pid == 0 &&
      g_str_equal(words[n_words - 3], "out") && strlen(words[n_words - 1]) > 2)
    return g_strdup(words[n_words - 2]);
  return NULL;
}

static void
weigh_file(Evidence *self, const char *name, const EmberFileHead *head, const GRegex *rank)
{
  g_autofree char *pattern = make_pattern(name);
  g_autofree char *process = find_process_in_name(name, head);

  if (self->n_profiles++ == 0) {
    self->first = *head;
    self->first_pattern = g_strdup(pattern);
    self->first_process = g_strdup(process);
    self->all_ranks = self->one_process = TRUE;
  }
  self->all_ranks &= ember_file_head_is(head, "dftracer") || g_regex_match(rank, name, 0, NULL);
  self->one_process &= process != NULL && g_strcmp0(process, self->first_process) == 0;
  self->formats_differ |= head->format != self->first.format;
  self->programs_differ |= head->program != self->first.program;
  self->patterns_differ |= !g_str_equal(pattern, self->first_pattern);
}

static gboolean
shows_one_run(const Evidence *self)
{
  if (self->n_profiles < 2 || self->all_ranks || self->one_process)
    return TRUE;
  /* The processes of a pipeline under Callgrind, or a build with a trace for each source file. */
  return !self->formats_differ &&
         (self->programs_differ ||
          (self->patterns_differ && ember_file_head_is(&self->first, "trace-event")));
}

static void
add_run(GPtrArray *runs, const char *path)
{
  g_ptr_array_add(runs, g_strdupv((char *[]){ (char *) path, NULL }));
}

/* The name that the family of @path goes by, which need not exist. */
static char *
name_family(const char *path, const EmberFileHead *head)
{
  const gsize length = ember_measure_unpacked_name(path);
  g_autoptr(GString) name = g_string_new_len(path, (gssize) length);
  g_autofree char *thread = g_strdup_printf("-%02" G_GINT64_FORMAT, head->thread);
  g_autofree char *dump = g_strdup_printf(".%" G_GINT64_FORMAT, head->dump);

  if (g_str_has_suffix(name->str, thread))
    g_string_truncate(name, name->len - strlen(thread));
  if (g_str_has_suffix(name->str, dump))
    g_string_truncate(name, name->len - strlen(dump));
  return g_strdup_printf("%s %" G_GINT64_FORMAT, name->str, head->pid);
}

/* Adds a run for each of @files, but only one for each Callgrind family. */
static void
group_files(GPtrArray *runs, const GPtrArray *files)
{
  g_autoptr(GHashTable) families = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) dumps = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GPtrArray) groups =
      g_ptr_array_new_with_free_func((GDestroyNotify) g_strv_builder_unref);

  for (guint i = 0; i < files->len; i++) {
    const EmberFileHead head = ember_file_head_read(files->pdata[i]);
    g_autofree char *family = head.pid != 0 ? name_family(files->pdata[i], &head) : NULL;
    GStrvBuilder *group = NULL;

    /* A dump that the family has already is of another run that had the same pid. */
    if (family != NULL &&
        g_hash_table_add(dumps, g_strdup_printf("%s %" G_GINT64_FORMAT " %" G_GINT64_FORMAT, family,
                                                head.dump, head.thread)))
      group = g_hash_table_lookup(families, family);
    if (group == NULL) {
      group = g_strv_builder_new();
      g_ptr_array_add(groups, group);
    }
    if (family != NULL && !g_hash_table_contains(families, family))
      g_hash_table_insert(families, g_steal_pointer(&family), group);
    g_strv_builder_add(group, files->pdata[i]);
  }
  for (guint i = 0; i < groups->len; i++)
    g_ptr_array_add(runs, g_strv_builder_end(groups->pdata[i]));
}

/* The members are named too, so that they stay in the run where the command names them as well. A
 * name that only begins those of several runs, as "callgrind.out" does, stands for those runs. */
static void
add_family(GPtrArray *runs, const EmberFileSet *set)
{
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

  if (!g_file_test(set->path, G_FILE_TEST_EXISTS)) {
    group_files(runs, set->files);
    return;
  }
  g_strv_builder_add(paths, set->path);
  for (guint i = 0; i < set->files->len; i++) {
    if (!g_str_equal(set->files->pdata[i], set->path))
      g_strv_builder_add(paths, set->files->pdata[i]);
  }
  g_ptr_array_add(runs, g_strv_builder_end(paths));
}

static void
add_folder(GPtrArray *runs, const EmberFileSet *set)
{
  g_autoptr(GRegex) rank =
      g_regex_new("(?<![a-z])(rank|thread|tid)[-_.=]?[0-9]", G_REGEX_CASELESS, 0, NULL);
  g_autoptr(GPtrArray) profiles = g_ptr_array_new();
  g_auto(Evidence) evidence = { 0 };
  const guint n_before = runs->len;

  for (guint i = 0; i < set->files->len; i++) {
    const EmberFileHead head = ember_file_head_read(set->files->pdata[i]);

    if (head.format == NULL)
      continue;
    g_ptr_array_add(profiles, set->files->pdata[i]);
    weigh_file(&evidence, ember_skip_folders(set->files->pdata[i]), &head, rank);
  }
  if (!shows_one_run(&evidence))
    group_files(runs, profiles);
  if (runs->len <= n_before + 1) {
    g_ptr_array_set_size(runs, (int) n_before);
    add_run(runs, set->path);
  }
  g_debug("%s: %u profiles make %u runs", set->path, profiles->len, runs->len - n_before);
}

GPtrArray *
ember_find_runs(const char *const *paths, const char *const *named_elsewhere, GError **error)
{
  g_autoptr(EmberSetFinder) finder = NULL;
  g_autoptr(GPtrArray) runs = NULL;
  g_autoptr(GPtrArray) sets = NULL;

  g_return_val_if_fail(paths != NULL, NULL);

  finder = ember_set_finder_new(named_elsewhere);
  runs = g_ptr_array_new_with_free_func((GDestroyNotify) g_strfreev);
  sets = ember_set_finder_find(finder, paths, error);
  if (sets == NULL)
    return NULL;

  /* Single files are grouped in stretches, so that the runs stay in the order of @paths. */
  g_autoptr(GPtrArray) singles = g_ptr_array_new();

  for (guint i = 0; i < sets->len; i++) {
    const EmberFileSet *set = sets->pdata[i];

    if (set->kind == EMBER_FILES_SINGLE) {
      g_ptr_array_add(singles, set->path);
      continue;
    }
    group_files(runs, singles);
    g_ptr_array_set_size(singles, 0);
    if (set->kind == EMBER_FILES_FOLDER)
      add_folder(runs, set);
    else
      add_family(runs, set);
  }
  group_files(runs, singles);
  return g_steal_pointer(&runs);
}
