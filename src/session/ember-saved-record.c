#include "ember-saved-record.h"

#include "ember-enum.h"
#include "ember-reader.h"
#include "ember-rename-rules.h"

#include <glib/gi18n.h>

/* Its parts, its switches and its range. */
#define SCOPE_TYPE "(msa(ssuxxxb)xx)"
/* Its kind, its field if it matches exactly, and its argument. */
#define FILTER_TYPE "(smus)"
/* A run's name, and whether it is a baseline. */
#define RUNS_TYPE "a(sb)"

/* The members of an Analysis that are stored as they are: "s" may be NULL, and so may "as". */
static const struct {
  const char *key;
  const char *type;
  gsize offset;
} members[] = {
  { "granularity", "u", offsetof(EmberAnalysis, granularity) },
  { "tags", "u", offsetof(EmberAnalysis, tags) },
  { "split-by", "s", offsetof(EmberAnalysis, split_by) },
  { "fold-inlined", "b", offsetof(EmberAnalysis, symbols.fold_inlined) },
  { "renaming", "u", offsetof(EmberAnalysis, renaming) },
  { "rename-rules", "as", offsetof(EmberAnalysis, rename_rules) },
  { "event", "s", offsetof(EmberAnalysis, event) },
  { "second-event", "s", offsetof(EmberAnalysis, second_event) },
  { "my-code", "b", offsetof(EmberAnalysis, my_code.enabled) },
  { "my-code-show", "as", offsetof(EmberAnalysis, my_code.show) },
  { "my-code-hide", "as", offsetof(EmberAnalysis, my_code.hide) },
  { "definitions", "as", offsetof(EmberAnalysis, definitions) },
  { "find-cycles", "b", offsetof(EmberAnalysis, find_cycles) },
  { "cycle-cut", "d", offsetof(EmberAnalysis, cycle_cut) },
  { "normalized", "b", offsetof(EmberAnalysis, normalized) },
  { "per", "s", offsetof(EmberAnalysis, per) },
};

/* Arguments of the command line need not be UTF-8. */
static GVariant *
make_text(const char *text)
{
  return g_variant_new_take_string(g_utf8_make_valid(text, -1));
}

/* NULL if the member is. */
static GVariant *
make_member(const char *type, gconstpointer member)
{
  GVariantBuilder list;

  if (*type == 'u')
    return g_variant_new_uint32(*(const guint32 *) member);
  if (*type == 'b')
    return g_variant_new_boolean(*(const gboolean *) member);
  if (*type == 'd')
    return g_variant_new_double(*(const double *) member);
  if (*(const gpointer *) member == NULL)
    return NULL;
  if (*type == 's')
    return make_text(*(char *const *) member);
  g_variant_builder_init(&list, G_VARIANT_TYPE_STRING_ARRAY);
  for (GStrv text = *(const GStrv *) member; *text != NULL; text++)
    g_variant_builder_add_value(&list, make_text(*text));
  return g_variant_builder_end(&list);
}

static GVariant *
make_scope(const EmberScope *scope)
{
  GVariantBuilder switches;

  g_variant_builder_init(&switches, G_VARIANT_TYPE("a(ssuxxxb)"));
  for (guint i = 0; scope->switches != NULL && i < scope->switches->len; i++) {
    const EmberPartSwitch *part = &g_array_index(scope->switches, EmberPartSwitch, i);

    g_variant_builder_add(&switches, "(ssuxxxb)", part->path, part->name, part->namesakes_before,
                          part->pid, part->thread, part->dump, part->active);
  }
  return g_variant_new(SCOPE_TYPE, scope->parts, &switches, scope->range.from, scope->range.to);
}

static GVariant *
make_filter(const EmberFilter *filter)
{
  EmberField field;
  const char *exact = ember_filter_get_exact(filter, &field);

  return g_variant_new("(smu@s)", ember_filter_kind_to_string(ember_filter_get_kind(filter)),
                       exact != NULL, field,
                       make_text(exact != NULL ? exact : ember_filter_get_label(filter)));
}

GVariant *
ember_analysis_to_variant(const EmberAnalysis *self)
{
  GVariantBuilder all;
  GVariantBuilder filters;

  g_variant_builder_init(&all, G_VARIANT_TYPE_VARDICT);
  for (gsize i = 0; i < G_N_ELEMENTS(members); i++) {
    GVariant *value = make_member(members[i].type, (const char *) self + members[i].offset);

    if (value != NULL)
      g_variant_builder_add(&all, "{sv}", members[i].key, value);
  }
  g_variant_builder_add(&all, "{sv}", "scope", make_scope(&self->scope));
  if (self->has_base_scope)
    g_variant_builder_add(&all, "{sv}", "base-scope", make_scope(&self->base_scope));
  g_variant_builder_init(&filters, G_VARIANT_TYPE("a" FILTER_TYPE));
  for (guint i = 0; i < self->filters->len; i++)
    g_variant_builder_add_value(&filters, make_filter(self->filters->pdata[i]));
  g_variant_builder_add(&all, "{sv}", "filters", g_variant_builder_end(&filters));
  return g_variant_builder_end(&all);
}

static gboolean
reject(const char *key, GError **error)
{
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
              _("it is damaged: “%s” in its record of the analysis cannot be right."), key);
  return FALSE;
}

/* Sets @value, to NULL if @key is missing. Another type is an error: to pass it over would quietly
 * change the figures. */
static gboolean
look_up(GVariant *record, const char *key, const char *type, GVariant **value, GError **error)
{
  *value = g_variant_lookup_value(record, key, NULL);
  return *value == NULL || g_variant_is_of_type(*value, G_VARIANT_TYPE(type)) || reject(key, error);
}

static gboolean
read_members(EmberAnalysis *self, GVariant *record, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS(members); i++) {
    gpointer member = (char *) self + members[i].offset;
    const char *type = members[i].type;
    g_autoptr(GVariant) value = NULL;

    if (!look_up(record, members[i].key, type, &value, error))
      return FALSE;
    if (value != NULL && *type == 'a') {
      g_strfreev(*(GStrv *) member);
      *(GStrv *) member = g_variant_dup_strv(value, NULL);
    } else if (value != NULL && *type == 's') {
      ember_analysis_set_text(member, g_variant_get_string(value, NULL));
    } else if (value != NULL) {
      g_variant_get(value, type, member);
    }
  }
  return TRUE;
}

static gboolean
check_members(const EmberAnalysis *self, GError **error)
{
  if (ember_enum_to_nick(EMBER_TYPE_GRANULARITY, (int) self->granularity) == NULL)
    return reject("granularity", error);
  if (ember_enum_to_nick(EMBER_TYPE_TAGS, (int) self->tags) == NULL)
    return reject("tags", error);
  if (self->renaming & ~(EMBER_RENAME_DEMANGLE | EMBER_RENAME_MERGE))
    return reject("renaming", error);
  if (!(self->cycle_cut >= 0 && self->cycle_cut <= 1))
    return reject("cycle-cut", error);
  for (GStrv rule = self->rename_rules; *rule != NULL; rule++) {
    if (!ember_rename_rule_check(*rule, NULL))
      return reject("rename-rules", error);
  }
  return TRUE;
}

/* Sets @is_there, which may be NULL. */
static gboolean
read_scope(EmberScope *scope, GVariant *record, const char *key, gboolean *is_there, GError **error)
{
  g_autoptr(GVariant) value = NULL;
  g_autoptr(GVariantIter) switches = NULL;
  EmberPartSwitch part;

  if (!look_up(record, key, SCOPE_TYPE, &value, error))
    return FALSE;
  if (is_there != NULL)
    *is_there = value != NULL;
  if (value == NULL)
    return TRUE;
  ember_scope_clear(scope);
  g_variant_get(value, SCOPE_TYPE, &scope->parts, &switches, &scope->range.from, &scope->range.to);
  while (g_variant_iter_next(switches, "(&s&suxxxb)", &part.path, &part.name,
                             &part.namesakes_before, &part.pid, &part.thread, &part.dump,
                             &part.active))
    ember_scope_add_switch(scope, &part);
  return scope->range.from <= scope->range.to || reject(key, error);
}

static gboolean
read_filters(EmberAnalysis *self, GVariant *record, GError **error)
{
  g_autoptr(GVariant) value = NULL;
  const char *nick;
  const char *argument;
  gboolean is_exact;
  guint32 field;

  if (!look_up(record, "filters", "a" FILTER_TYPE, &value, error))
    return FALSE;
  for (gsize i = 0; value != NULL && i < g_variant_n_children(value); i++) {
    EmberFilter *filter = NULL;
    int kind;

    g_variant_get_child(value, i, "(&smu&s)", &nick, &is_exact, &field, &argument);
    if (!ember_enum_from_nick(EMBER_TYPE_FILTER_KIND, nick, &kind))
      return reject("filters", error);
    if (!is_exact)
      filter = ember_filter_new(kind, argument, NULL);
    else if (field <= EMBER_FIELD_OBJECT && kind <= EMBER_FILTER_DROP)
      filter = ember_filter_new_exact(kind, field, argument);
    if (filter == NULL)
      return reject("filters", error);
    g_ptr_array_add(self->filters, filter);
  }
  return TRUE;
}

gboolean
ember_analysis_read_variant(EmberAnalysis *self, GVariant *variant, GError **error)
{
  return read_members(self, variant, error) && check_members(self, error) &&
         read_scope(&self->scope, variant, "scope", NULL, error) &&
         read_scope(&self->base_scope, variant, "base-scope", &self->has_base_scope, error) &&
         read_filters(self, variant, error);
}

void
ember_saved_record_free(EmberSavedRecord *self)
{
  ember_analysis_free(self->analysis);
  g_array_unref(self->notes);
  g_clear_pointer(&self->window, g_variant_unref);
  g_free(self);
}

static gboolean
is_narrowed(const EmberAnalysis *analysis)
{
  const EmberScope *scope = &analysis->scope;

  return analysis->filters->len > 0 || scope->parts != NULL ||
         (scope->switches != NULL && scope->switches->len > 0) ||
         !ember_time_range_equal(scope->range, EMBER_WHOLE_TIME);
}

GVariant *
ember_saved_record_to_variant(const EmberSavedRecord *self)
{
  GVariantBuilder all;
  GVariantBuilder runs;

  g_variant_builder_init(&runs, G_VARIANT_TYPE(RUNS_TYPE));
  for (guint i = 0; i < self->analysis->runs->len; i++) {
    const EmberRun *run = ember_analysis_get_run(self->analysis, i);

    g_variant_builder_add(&runs, "(@sb)", make_text(run->name), run->side == EMBER_SIDE_BASE);
  }
  g_variant_builder_init(&all, G_VARIANT_TYPE_VARDICT);
  g_variant_builder_add(&all, "{sv}", "runs", g_variant_builder_end(&runs));
  g_variant_builder_add(&all, "{sv}", "analysis", ember_analysis_to_variant(self->analysis));
  g_variant_builder_add(&all, "{sv}", "notes", ember_user_notes_to_variant(self->notes));
  g_variant_builder_add(&all, "{sv}", "is-narrowed",
                        g_variant_new_boolean(is_narrowed(self->analysis)));
  if (self->window != NULL)
    g_variant_builder_add(&all, "{sv}", "window", self->window);
  return g_variant_builder_end(&all);
}

static gboolean
read_runs(EmberAnalysis *analysis, GVariant *record, const EmberSavedFile *file, const char *path,
          GError **error)
{
  g_autoptr(GVariant) runs = g_variant_lookup_value(record, "runs", G_VARIANT_TYPE(RUNS_TYPE));

  if (runs == NULL || g_variant_n_children(runs) != ember_saved_file_count_runs(file))
    return reject("runs", error);
  for (guint i = 0; i < ember_saved_file_count_runs(file); i++) {
    EmberRun run = {
      .id = i + 1,
      .paths = g_strdupv((char *[]){ (char *) path, NULL }),
      .saved = ember_saved_file_ref(file),
      .saved_run = i,
      .is_restored = TRUE,
    };
    gboolean is_base;

    g_variant_get_child(runs, i, "(sb)", &run.name, &is_base);
    run.side = is_base ? EMBER_SIDE_BASE : EMBER_SIDE_CANDIDATE;
    g_array_append_val(analysis->runs, run);
  }
  return TRUE;
}

EmberSavedRecord *
ember_saved_record_read(const EmberSavedFile *file, const char *path, GError **error)
{
  g_autoptr(EmberSavedRecord) self = g_new0(EmberSavedRecord, 1);
  g_autoptr(GVariant) record = ember_saved_file_read_record(file, error);
  g_autoptr(GVariant) analysis = NULL;
  g_autoptr(GVariant) notes = NULL;

  self->analysis = ember_analysis_new();
  self->notes = ember_user_notes_new();
  if (record == NULL || !read_runs(self->analysis, record, file, path, error) ||
      !look_up(record, "analysis", "a{sv}", &analysis, error) ||
      !look_up(record, "notes", EMBER_USER_NOTES_TYPE, &notes, error) ||
      !look_up(record, "window", "a{sv}", &self->window, error) ||
      (analysis != NULL && !ember_analysis_read_variant(self->analysis, analysis, error)))
    return NULL;
  if (notes != NULL && g_variant_n_children(notes) > EMBER_MAX_USER_NOTES) {
    reject("notes", error);
    return NULL;
  }
  if (notes != NULL)
    ember_user_notes_add_variant(self->notes, notes);
  return g_steal_pointer(&self);
}

static gboolean
find_record(const EmberRun *run, EmberSavedRecord **record, GCancellable *cancellable,
            GError **error)
{
  const char *path = run->paths[0];

  *record = NULL;
  if (run->saved != NULL || run->paths[1] != NULL || !ember_is_saved_file(path))
    return TRUE;

  g_autoptr(EmberSavedFile) file = ember_saved_file_open(path, cancellable, error);
  g_autofree char *name = ember_describe_path(path);

  *record = file != NULL ? ember_saved_record_read(file, path, error) : NULL;
  if (*record == NULL)
    g_prefix_error(error, "%s: ", name);
  return *record != NULL;
}

gboolean
ember_analysis_find_saved_record(const EmberAnalysis *self, EmberSavedRecord **record,
                                 GCancellable *cancellable, GError **error)
{
  *record = NULL;
  return self->runs->len != 1 ||
         find_record(ember_analysis_get_run(self, 0), record, cancellable, error);
}

/* Puts the candidates of @saved in the place of the run at @index. */
static void
take_candidates(EmberAnalysis *self, guint index, const EmberAnalysis *saved)
{
  const EmberSideId side =
      ember_analysis_get_run(saved, ember_analysis_find_last_candidate(saved))->side;
  g_autoptr(GPtrArray) paths = g_ptr_array_new();

  for (guint i = 0; i < saved->runs->len; i++) {
    if (ember_analysis_get_run(saved, i)->side == side)
      g_ptr_array_add(paths, ember_analysis_get_run(saved, i)->paths);
  }
  if (paths->len > 1)
    ember_analysis_split_run(self, index, paths);
  for (guint i = 0; i < saved->runs->len; i++) {
    const EmberRun *from = ember_analysis_get_run(saved, i);

    if (from->side != side)
      continue;

    EmberRun *run = ember_analysis_get_run(self, index++);

    run->saved = ember_saved_file_ref(from->saved);
    run->saved_run = from->saved_run;
    if (paths->len > 1) {
      g_autofree char *file_name = run->name;

      run->name = g_strdup_printf("%s: %s", file_name, from->name);
    }
  }
}

gboolean
ember_analysis_open_saved_runs(EmberAnalysis *self, GCancellable *cancellable, GError **error)
{
  for (guint i = 0; i < self->runs->len; i++) {
    g_autoptr(EmberSavedRecord) record = NULL;

    if (!find_record(ember_analysis_get_run(self, i), &record, cancellable, error))
      return FALSE;
    if (record != NULL)
      take_candidates(self, i, record->analysis);
  }
  return TRUE;
}
