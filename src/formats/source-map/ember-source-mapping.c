#include "ember-source-mapping.h"

#include "ember-embedded-sources.h"
#include "ember-map-search.h"
#include "ember-merge.h"

/* The profile's functions and locations, as they are to be. Their strings are the builder's. */
typedef struct {
  const EmberProfile *profile;
  EmberBuilder *builder;
  EmberFunctionInfo *functions;
  EmberLocation *locations;
  guint32 *first_location; /* by function; EMBER_NONE ends a list */
  guint32 *next_location;  /* by location: another of the same function */
  GHashTable *texts;       /* as in ember-embedded-sources.h */
} Mapping;

/* The map that is being applied. */
typedef struct {
  const EmberFoundMap *found;
  const char **files; /* by source, once it was needed */
  gboolean is_library;
} Script;

static void
mapping_clear(Mapping *self)
{
  g_clear_pointer(&self->builder, ember_builder_free);
  g_free(self->functions);
  g_free(self->locations);
  g_free(self->first_location);
  g_free(self->next_location);
  g_clear_pointer(&self->texts, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mapping, mapping_clear)

static gboolean
is_in_script(const EmberFunctionInfo *function)
{
  static const char *const suffixes[] = { ".js", ".mjs", ".cjs", ".bundle", ".jsbundle" };
  const char *file = function->file;

  if (function->line == 0 || function->column == 0 || g_str_has_prefix(file, "node:"))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(suffixes); i++) {
    const char *suffix = g_strrstr(file, suffixes[i]);

    if (suffix != NULL && strchr("?#", suffix[strlen(suffixes[i])]) != NULL)
      return TRUE;
  }
  /* A program of a package has no suffix. Other languages' profiles have no object either. */
  return *file != '\0' && *function->object == '\0' &&
         strchr(ember_skip_folders(file), '.') == NULL;
}

gboolean
ember_profile_has_scripts(const EmberProfile *profile)
{
  for (guint32 id = 0; id < profile->n_functions; id++) {
    if (is_in_script(&profile->functions[id]))
      return TRUE;
  }
  return FALSE;
}

/* For each script, an array of its EmberFunctionInfo. */
static GPtrArray *
group_by_script(const EmberProfile *profile)
{
  GPtrArray *scripts = g_ptr_array_new_with_free_func((GDestroyNotify) g_ptr_array_unref);
  g_autoptr(GHashTable) by_file = g_hash_table_new(NULL, NULL);

  for (guint32 id = 0; id < profile->n_functions; id++) {
    EmberFunctionInfo *function = &profile->functions[id];
    GPtrArray *functions;

    if (!is_in_script(function))
      continue;
    functions = g_hash_table_lookup(by_file, function->file);
    if (functions == NULL) {
      functions = g_ptr_array_new();
      g_ptr_array_add(scripts, functions);
      g_hash_table_insert(by_file, (char *) function->file, functions);
    }
    g_ptr_array_add(functions, function);
  }
  return scripts;
}

static void
mapping_start(Mapping *self)
{
  const EmberProfile *profile = self->profile;

  if (self->builder != NULL)
    return;
  self->builder = ember_builder_new_sharing(profile);
  self->functions = g_memdup2(profile->functions, profile->n_functions * sizeof *self->functions);
  self->locations = g_memdup2(profile->locations, profile->n_locations * sizeof *self->locations);
  self->first_location = g_new(guint32, profile->n_functions);
  self->next_location = g_new(guint32, profile->n_locations);
  self->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

  memset(self->first_location, 0xff, profile->n_functions * sizeof *self->first_location);
  for (guint32 id = 0; id < profile->n_locations; id++) {
    self->next_location[id] = self->first_location[profile->locations[id].function];
    self->first_location[profile->locations[id].function] = id;
  }
}

/* Only the sources that the profile refers to are kept. */
static const char *
get_file(Mapping *self, Script *script, guint32 source)
{
  const EmberSourceMap *map = script->found->map;
  const EmberText content = g_array_index(map->sources, EmberMapSource, source).content;

  if (script->files[source] == NULL) {
    g_autofree char *path = ember_source_map_locate(map, source, script->found->folder);

    script->files[source] = ember_builder_intern(self->builder, ember_text(path));
    if (content.data != NULL)
      g_hash_table_insert(self->texts, g_strdup(script->files[source]),
                          g_utf8_make_valid(content.data, (gssize) content.length));
  }
  return script->files[source];
}

static void
map_function(Mapping *self, Script *script, const EmberFunctionInfo *generated)
{
  const guint32 id = generated - self->profile->functions;
  const EmberOrigin origin = ember_origins_find_function(script->found->origins, generated);
  EmberFunctionInfo *function = &self->functions[id];

  if (origin.state != EMBER_ORIGIN_FOUND)
    return;
  function->name = ember_builder_intern(self->builder, ember_text(origin.name));
  function->file = get_file(self, script, origin.segment->source);
  function->line = origin.segment->source_line + 1;
  function->column = origin.segment->source_column + 1;
  if (script->is_library ||
      g_array_index(script->found->map->sources, EmberMapSource, origin.segment->source).is_ignored)
    function->flags |= EMBER_FUNCTION_LIBRARY;

  for (guint32 at = self->first_location[id]; at != EMBER_NONE; at = self->next_location[at]) {
    EmberLocation *location = &self->locations[at];
    const EmberSegment *segment =
        location->line != 0
            ? ember_origins_find_line(script->found->origins, generated, location->line)
            : NULL;

    location->file = segment != NULL ? get_file(self, script, segment->source) : function->file;
    location->line = segment != NULL ? segment->source_line + 1 : 0;
  }
}

static void
map_script(Mapping *self, const EmberFoundMap *found, const GPtrArray *functions)
{
  const char *url = ((const EmberFunctionInfo *) functions->pdata[0])->file;
  g_autofree const char **files = g_new0(const char *, found->map->sources->len);
  Script script = { found, files, strstr(url, "/node_modules/") != NULL };

  mapping_start(self);
  for (guint i = 0; i < functions->len; i++)
    map_function(self, &script, functions->pdata[i]);
}

static EmberProfile *
mapping_finish(Mapping *self, const GPtrArray *warnings, GError **error)
{
  g_autofree guint32 *ids = g_new(guint32, self->profile->n_functions);

  mapping_start(self);
  for (guint32 id = 0; id < self->profile->n_functions; id++)
    ids[id] = ember_builder_add_interned_function(self->builder, &self->functions[id]);
  ember_builder_add_relocated_profile(self->builder, self->profile, ids, self->locations);
  ember_builder_embed_sources(self->builder, self->texts);
  for (guint i = 0; i < warnings->len; i++)
    ember_builder_add_warning(self->builder, warnings->pdata[i]);
  return ember_builder_finish(g_steal_pointer(&self->builder), error);
}

EmberProfile *
ember_profile_apply_source_maps(const EmberProfile *profile, const char *const *given,
                                const EmberSymbolOptions *options, GCancellable *cancellable,
                                GError **error)
{
  g_autoptr(GPtrArray) scripts = group_by_script(profile);
  g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(EmberMapSearch) search = ember_map_search_new(
      given, options, profile->n_parts > 0 ? profile->parts[0].path : "", warnings, error);
  g_auto(Mapping) mapping = { .profile = profile };

  if (search == NULL)
    return NULL;
  for (guint i = 0; i < scripts->len; i++) {
    g_autoptr(EmberFoundMap) found = NULL;

    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    found = ember_map_search_find(search, scripts->pdata[i], scripts->len == 1);
    if (found != NULL)
      map_script(&mapping, found, scripts->pdata[i]);
  }
  ember_map_search_finish(search);
  if (mapping.builder == NULL && warnings->len == 0)
    return ember_profile_ref(profile);
  return mapping_finish(&mapping, warnings, error);
}
