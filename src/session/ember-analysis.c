#include "ember-analysis.h"

#include "ember-file-finder.h"

#include <glib/gi18n.h>

G_DEFINE_ENUM_TYPE(EmberGranularity, ember_granularity,
                   G_DEFINE_ENUM_VALUE(EMBER_GRANULARITY_FUNCTION, "function"),
                   G_DEFINE_ENUM_VALUE(EMBER_GRANULARITY_CODE, "code"))
G_DEFINE_ENUM_TYPE(EmberTags, ember_tags, G_DEFINE_ENUM_VALUE(EMBER_TAGS_NONE, "none"),
                   G_DEFINE_ENUM_VALUE(EMBER_TAGS_VM, "vm"),
                   G_DEFINE_ENUM_VALUE(EMBER_TAGS_USER, "user"))

static void
clear_run(gpointer data)
{
  EmberRun *run = data;

  g_free(run->name);
  g_strfreev(run->paths);
  g_clear_pointer(&run->saved, ember_saved_file_unref);
}

EmberAnalysis *
ember_analysis_new(void)
{
  EmberAnalysis *self = g_new(EmberAnalysis, 1);

  *self = (EmberAnalysis){
    .runs = g_array_new(FALSE, FALSE, sizeof(EmberRun)),
    .scope = EMBER_SCOPE_INIT,
    .base_scope = EMBER_SCOPE_INIT,
    .filters = g_ptr_array_new_with_free_func((GDestroyNotify) ember_filter_unref),
    .source_maps = g_new0(char *, 1),
    .rename_rules = g_new0(char *, 1),
    .definitions = g_new0(char *, 1),
    .find_cycles = TRUE,
  };
  g_array_set_clear_func(self->runs, clear_run);
  return self;
}

EmberAnalysis *
ember_analysis_copy(const EmberAnalysis *self)
{
  EmberAnalysis *copy = ember_analysis_new();

  ember_analysis_take(copy, self, EMBER_ASPECTS_ALL);
  return copy;
}

void
ember_analysis_free(EmberAnalysis *self)
{
  g_array_unref(self->runs);
  g_free(self->split_by);
  g_free(self->executable);
  g_strfreev(self->source_maps);
  ember_symbol_options_clear(&self->symbols);
  g_strfreev(self->rename_rules);
  g_free(self->per);
  g_free(self->event);
  g_free(self->second_event);
  ember_scope_clear(&self->scope);
  ember_scope_clear(&self->base_scope);
  g_ptr_array_unref(self->filters);
  ember_my_code_clear(&self->my_code);
  g_strfreev(self->definitions);
  g_free(self);
}

void
ember_analysis_set_text(char **field, const char *text)
{
  char *copy = g_strdup(text);

  g_free(*field);
  *field = copy;
}

static gboolean
lists_equal(GStrv a, GStrv b)
{
  return g_strv_equal((const char *const *) a, (const char *const *) b);
}

static EmberAspects
compare_runs(const EmberAnalysis *a, const EmberAnalysis *b)
{
  EmberAspects differ = a->runs->len != b->runs->len ? EMBER_ASPECT_RUNS : 0;

  for (guint i = 0; i < MIN(a->runs->len, b->runs->len); i++) {
    const EmberRun *one = ember_analysis_get_run(a, i);
    const EmberRun *other = ember_analysis_get_run(b, i);

    if (one->id != other->id || one->is_unsorted != other->is_unsorted ||
        one->saved != other->saved || !lists_equal(one->paths, other->paths))
      differ |= EMBER_ASPECT_RUNS;
    if (!g_str_equal(one->name, other->name))
      differ |= EMBER_ASPECT_RUN_NAMES;
    if (one->side != other->side)
      differ |= EMBER_ASPECT_SIDES;
  }
  return differ;
}

static gboolean
filters_equal(const GPtrArray *a, const GPtrArray *b)
{
  for (guint i = 0; i < MIN(a->len, b->len); i++) {
    if (!ember_filter_equal(a->pdata[i], b->pdata[i]))
      return FALSE;
  }
  return a->len == b->len;
}

static gboolean
base_scopes_equal(const EmberAnalysis *a, const EmberAnalysis *b)
{
  if (!a->has_base_scope || !b->has_base_scope)
    return a->has_base_scope == b->has_base_scope;
  return ember_scope_parts_equal(&a->base_scope, &b->base_scope) &&
         ember_time_range_equal(a->base_scope.range, b->base_scope.range);
}

EmberAspects
ember_analysis_compare(const EmberAnalysis *a, const EmberAnalysis *b)
{
  EmberAspects differ = compare_runs(a, b);

  if (a->granularity != b->granularity || a->tags != b->tags ||
      g_strcmp0(a->split_by, b->split_by) != 0 || !lists_equal(a->source_maps, b->source_maps) ||
      g_strcmp0(a->executable, b->executable) != 0 ||
      a->symbols.fold_inlined != b->symbols.fold_inlined)
    differ |= EMBER_ASPECT_READING;
  if (!ember_symbol_options_search_alike(&a->symbols, &b->symbols))
    differ |= EMBER_ASPECT_SEARCH;
  if (a->renaming != b->renaming || !lists_equal(a->rename_rules, b->rename_rules))
    differ |= EMBER_ASPECT_NAMING;
  if (g_strcmp0(a->event, b->event) != 0 || g_strcmp0(a->second_event, b->second_event) != 0)
    differ |= EMBER_ASPECT_EVENTS;
  if (!ember_scope_parts_equal(&a->scope, &b->scope))
    differ |= EMBER_ASPECT_PARTS;
  if (!ember_time_range_equal(a->scope.range, b->scope.range))
    differ |= EMBER_ASPECT_RANGE;
  if (!base_scopes_equal(a, b))
    differ |= EMBER_ASPECT_BASE_SCOPE;
  if (!filters_equal(a->filters, b->filters))
    differ |= EMBER_ASPECT_FILTERS;
  if (!ember_my_code_equal(&a->my_code, &b->my_code))
    differ |= EMBER_ASPECT_MY_CODE;
  if (!lists_equal(a->definitions, b->definitions) || a->find_cycles != b->find_cycles ||
      a->cycle_cut != b->cycle_cut || a->normalized != b->normalized ||
      g_strcmp0(a->per, b->per) != 0)
    differ |= EMBER_ASPECT_COUNTING;
  return differ;
}

static void
take_runs(EmberAnalysis *self, const EmberAnalysis *other)
{
  g_array_set_size(self->runs, 0);
  for (guint i = 0; i < other->runs->len; i++) {
    EmberRun run = *ember_analysis_get_run(other, i);

    run.name = g_strdup(run.name);
    run.paths = g_strdupv(run.paths);
    run.saved = run.saved != NULL ? ember_saved_file_ref(run.saved) : NULL;
    g_array_append_val(self->runs, run);
  }
}

static void
take_labels(EmberAnalysis *self, const EmberAnalysis *other, EmberAspects aspects)
{
  for (guint i = 0; i < self->runs->len; i++) {
    EmberRun *run = ember_analysis_get_run(self, i);
    const guint found = ember_analysis_find_run(other, run->id);

    if (found != EMBER_NONE && (aspects & EMBER_ASPECT_RUN_NAMES))
      ember_analysis_set_text(&run->name, ember_analysis_get_run(other, found)->name);
    if (found != EMBER_NONE && (aspects & EMBER_ASPECT_SIDES))
      run->side = ember_analysis_get_run(other, found)->side;
  }
}

void
ember_analysis_take(EmberAnalysis *self, const EmberAnalysis *other, EmberAspects aspects)
{
  g_return_if_fail(self != NULL && other != NULL && self != other);

  if (aspects & EMBER_ASPECT_RUNS)
    take_runs(self, other);
  else if (aspects & (EMBER_ASPECT_RUN_NAMES | EMBER_ASPECT_SIDES))
    take_labels(self, other, aspects);
  if (aspects & EMBER_ASPECT_READING) {
    self->granularity = other->granularity;
    self->tags = other->tags;
    ember_analysis_set_text(&self->split_by, other->split_by);
    ember_analysis_set_text(&self->executable, other->executable);
    g_strfreev(self->source_maps);
    self->source_maps = g_strdupv(other->source_maps);
    self->symbols.fold_inlined = other->symbols.fold_inlined;
  }
  if (aspects & EMBER_ASPECT_SEARCH) {
    EmberSymbolOptions symbols = ember_symbol_options_copy(&other->symbols);

    symbols.fold_inlined = self->symbols.fold_inlined;
    ember_symbol_options_clear(&self->symbols);
    self->symbols = symbols;
  }
  if (aspects & EMBER_ASPECT_NAMING) {
    self->renaming = other->renaming;
    g_strfreev(self->rename_rules);
    self->rename_rules = g_strdupv(other->rename_rules);
  }
  if (aspects & EMBER_ASPECT_EVENTS) {
    ember_analysis_set_text(&self->event, other->event);
    ember_analysis_set_text(&self->second_event, other->second_event);
  }
  if (aspects & EMBER_ASPECT_PARTS)
    ember_scope_copy_parts(&self->scope, &other->scope);
  if (aspects & EMBER_ASPECT_RANGE)
    self->scope.range = other->scope.range;
  if (aspects & EMBER_ASPECT_BASE_SCOPE) {
    self->has_base_scope = other->has_base_scope;
    ember_scope_copy_parts(&self->base_scope, &other->base_scope);
    self->base_scope.range = other->base_scope.range;
  }
  if (aspects & EMBER_ASPECT_FILTERS) {
    g_ptr_array_set_size(self->filters, 0);
    for (guint i = 0; i < other->filters->len; i++)
      g_ptr_array_add(self->filters, ember_filter_ref(other->filters->pdata[i]));
  }
  if (aspects & EMBER_ASPECT_MY_CODE)
    ember_my_code_assign(&self->my_code, &other->my_code);
  if (aspects & EMBER_ASPECT_COUNTING) {
    g_strfreev(self->definitions);
    self->definitions = g_strdupv(other->definitions);
    self->find_cycles = other->find_cycles;
    self->cycle_cut = other->cycle_cut;
    self->normalized = other->normalized;
    ember_analysis_set_text(&self->per, other->per);
  }
}

gboolean
ember_analysis_compares(const EmberAnalysis *self)
{
  return self->has_base_scope || self->runs->len > 1;
}

/* The end of @path, with @n_folders in front of the file's name. */
static char *
name_after_path(const char *path, guint n_folders)
{
  g_autofree char *whole = g_canonicalize_filename(path, NULL);
  const char *start = whole + strlen(whole);

  if (g_str_equal(path, "-"))
    return g_strdup(_("Standard Input"));
  while (start > whole && (start[-1] != '/' || n_folders-- > 0))
    start--;
  return g_filename_display_name(start);
}

/* Runs are often files of one name in different folders, such as before/perf.data. A name that the
 * user gave stays. */
static void
tell_names_apart(EmberAnalysis *self)
{
  g_autoptr(GPtrArray) plain_names = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);

  for (guint i = 0; i < self->runs->len; i++) {
    const EmberRun *run = ember_analysis_get_run(self, i);

    g_ptr_array_add(plain_names, name_after_path(run->paths[0], 0));
    if (!run->is_unsorted && !g_hash_table_add(seen, plain_names->pdata[i]))
      g_hash_table_add(shared, plain_names->pdata[i]);
  }
  for (guint i = 0; i < self->runs->len; i++) {
    EmberRun *run = ember_analysis_get_run(self, i);

    if (g_str_equal(run->name, plain_names->pdata[i]) && g_hash_table_contains(shared, run->name)) {
      g_free(run->name);
      run->name = name_after_path(run->paths[0], 1);
    }
  }
}

static guint
find_free_id(const EmberAnalysis *self)
{
  guint id = 1;

  for (guint i = 0; i < self->runs->len; i++)
    id = MAX(id, ember_analysis_get_run(self, i)->id + 1);
  return id;
}

static EmberRun
make_run(guint id, const char *const *paths, EmberSideId side)
{
  return (EmberRun){
    .id = id, .name = name_after_path(paths[0], 0), .side = side, .paths = g_strdupv((GStrv) paths)
  };
}

static void
insert_run(EmberAnalysis *self, const char *const *paths, EmberSideId side, gboolean is_unsorted)
{
  EmberRun run = make_run(find_free_id(self), paths, side);
  guint index = self->runs->len;

  run.is_unsorted = is_unsorted;
  while (side == EMBER_SIDE_BASE && index > 0 &&
         ember_analysis_get_run(self, index - 1)->side != EMBER_SIDE_BASE)
    index--;
  g_array_insert_val(self->runs, index, run);
  tell_names_apart(self);
}

void
ember_analysis_add_run(EmberAnalysis *self, const char *const *paths, EmberSideId side)
{
  g_return_if_fail(self != NULL && paths != NULL && paths[0] != NULL);

  insert_run(self, paths, side, FALSE);
}

void
ember_analysis_add_runs(EmberAnalysis *self, const char *const *paths, EmberSideId side)
{
  g_return_if_fail(self != NULL && paths != NULL && paths[0] != NULL);

  insert_run(self, paths, side, TRUE);
}

void
ember_analysis_split_run(EmberAnalysis *self, guint index, const GPtrArray *runs)
{
  g_return_if_fail(index < self->runs->len && runs->len > 0);

  const guint first_id = find_free_id(self);
  const EmberSideId side = ember_analysis_get_run(self, index)->side;

  g_array_remove_index(self->runs, index);
  for (guint i = 0; i < runs->len; i++) {
    const EmberRun run = make_run(first_id + i, runs->pdata[i], side);

    g_array_insert_val(self->runs, index + i, run);
  }
  tell_names_apart(self);
}

guint
ember_analysis_find_run(const EmberAnalysis *self, guint id)
{
  for (guint i = 0; i < self->runs->len; i++) {
    if (ember_analysis_get_run(self, i)->id == id)
      return i;
  }
  return EMBER_NONE;
}

guint
ember_analysis_find_last_candidate(const EmberAnalysis *self)
{
  g_return_val_if_fail(self->runs->len > 0, EMBER_NONE);

  for (guint i = self->runs->len; i-- > 0;) {
    if (ember_analysis_get_run(self, i)->side == EMBER_SIDE_CANDIDATE)
      return i;
  }
  return self->runs->len - 1;
}

static char *
get_defined_name(const char *definition)
{
  return g_strstrip(g_strndup(definition, strcspn(definition, "=")));
}

void
ember_analysis_add_definitions(EmberAnalysis *self, GStrv definitions)
{
  g_autoptr(GStrvBuilder) all = g_strv_builder_new();
  g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

  for (GStrv own = self->definitions; *own != NULL; own++) {
    g_hash_table_add(names, get_defined_name(*own));
    g_strv_builder_add(all, *own);
  }
  for (; *definitions != NULL; definitions++) {
    if (g_hash_table_add(names, get_defined_name(*definitions)))
      g_strv_builder_add(all, *definitions);
  }
  g_strfreev(self->definitions);
  self->definitions = g_strv_builder_end(all);
}
