#include "ember-lines.h"

#include "ember-embedded-code.h"
#include "ember-merge.h"
#include "ember-object-map.h"

typedef struct {
  const EmberAnnotation *annotation; /* by line, as the profile has it */
  const EmberElf *binary;            /* or NULL */
  EmberDebugInfo *debug_info;
  const GArray *instructions; /* in place of these two, if the profile holds the code */
  EmberTranslation translation;
  gboolean adds_lines; /* to positions that have none */
  GHashTable *files;   /* from the debug information's path to the profile's */
} LineFinder;

static const EmberInstruction *
find_embedded(const LineFinder *self, guint64 address)
{
  const EmberInstruction *all = (const EmberInstruction *) self->instructions->data;
  const guint32 found = ember_find_instruction(all, self->instructions->len, address);

  return found != EMBER_NONE ? &all[found] : NULL;
}

static guint32
find_line(const LineFinder *self, guint64 address, const char **file)
{
  if (self->instructions == NULL)
    return ember_debug_info_find_line(self->debug_info, address, file);

  const EmberInstruction *instruction = find_embedded(self, address);

  if (instruction == NULL)
    return 0;
  *file = instruction->entry.position.file;
  return instruction->entry.position.line;
}

static gboolean
follows_system_call(const LineFinder *self, guint64 address)
{
  const EmberElf *binary = self->binary;

  if (binary == NULL) {
    const EmberInstruction *before =
        self->instructions != NULL ? find_embedded(self, address - 1) : NULL;

    return before != NULL && ember_instruction_is_system_call(before);
  }

  static const EmberText x86_call = { "\x0f\x05", 2 };
  static const EmberText arm_call = { "\x01\0\0\xd4", 4 };
  const EmberText call = binary->machine == EMBER_MACHINE_X86_64 ? x86_call : arm_call;
  const EmberText code = ember_elf_get_code(binary, address - call.length);

  return code.length >= call.length && memcmp(code.data, call.data, call.length) == 0;
}

/* perf's text may have a file's name without its folder. */
static gboolean
is_same_file(const LineFinder *self, const char *recorded, const char *path)
{
  return self->translation.has_return_addresses
             ? g_str_equal(ember_skip_folders(recorded), ember_skip_folders(path))
             : g_str_equal(recorded, path);
}

/* An annotation tells files apart by their pointers, so this uses the profile's where it can. */
static const char *
find_recorded_file(const LineFinder *self, const char *path)
{
  const EmberAnnotation *annotation = self->annotation;
  const char *own = annotation->snapshot->profile->functions[annotation->function].file;
  const char *found = g_hash_table_lookup(self->files, path);

  if (found != NULL)
    return found;
  found = is_same_file(self, own, path) ? own : NULL;
  for (guint32 i = 0; found == NULL && i < annotation->n_files; i++) {
    if (is_same_file(self, annotation->files[i].path, path))
      found = annotation->files[i].path;
  }
  found = found != NULL ? found : g_intern_string(path);
  g_hash_table_insert(self->files, (gpointer) path, (gpointer) found);
  return found;
}

static EmberPosition
move_to_line(gconstpointer data, EmberPosition position, guint32 callee)
{
  const LineFinder *self = data;
  const guint64 address = ember_translate_address(self->translation, position.address);
  const gboolean has_returned = ember_is_return_address(
      self->translation, self->annotation->snapshot->profile, self->annotation->function, callee,
      follows_system_call(self, address));
  const char *file = NULL;

  if (position.address == 0 || (position.line == 0 ? !self->adds_lines : !has_returned))
    return position;

  const guint32 line = find_line(self, address - has_returned, &file);

  return line != 0 ? (EmberPosition){ find_recorded_file(self, file), line, position.address }
                   : position;
}

static gboolean
has_all_lines(const EmberAnnotation *by_line)
{
  for (guint32 id = 0; id < by_line->n_entries; id++) {
    if (by_line->entries[id].position.line == 0)
      return FALSE;
  }
  return TRUE;
}

EmberAnnotation *
ember_annotate_lines(const EmberSnapshot *snapshot, guint32 function, const EmberFileFinder *finder,
                     GCancellable *cancellable, GError **problem)
{
  g_autoptr(EmberAnnotation) by_line = ember_annotation_new(snapshot, function, EMBER_DETAIL_LINE);
  const EmberProfile *profile = snapshot->profile;
  const EmberObjectInfo *info = NULL;

  if (!by_line->sampled || !(profile->features & EMBER_HAS_ADDRESSES) ||
      (profile->functions[function].flags & EMBER_FUNCTION_JIT) ||
      !ember_code_find_build(snapshot->query, profile->functions[function].object, &info, problem))
    return g_steal_pointer(&by_line);

  g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
  LineFinder self = {
    by_line,
    .adds_lines =
        !ember_annotation_has_detail(by_line) || (info != NULL && info->has_own_addresses),
    .files = files,
  };

  if (!self.adds_lines && !by_line->has_late_calls)
    return g_steal_pointer(&by_line);

  g_autoptr(EmberAnnotation) by_instruction =
      ember_annotation_new(snapshot, function, EMBER_DETAIL_INSTRUCTION);
  g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
  g_autoptr(GArray) embedded = ember_find_embedded_code(by_instruction, finder, EMBER_SYNTAX_ATT,
                                                        strings, &self.translation);

  self.instructions = embedded;
  if (embedded != NULL)
    return ember_annotation_new_moved(snapshot, function, EMBER_DETAIL_LINE, move_to_line, &self);

  /* A missing binary is no problem if each cost has its line, as in a saved profile. */
  const gboolean lacks_lines = self.adds_lines && !has_all_lines(by_line);
  g_autoptr(EmberObject) object = ember_annotation_has_detail(by_instruction)
                                      ? ember_map_samples(by_instruction, finder, &self.translation,
                                                          cancellable, lacks_lines ? problem : NULL)
                                      : NULL;

  self.debug_info = object != NULL ? ember_object_get_debug_info(object) : NULL;
  if (self.debug_info == NULL)
    return g_steal_pointer(&by_line);
  self.binary = ember_object_get_binary(object);
  return ember_annotation_new_moved(snapshot, function, EMBER_DETAIL_LINE, move_to_line, &self);
}

static void
free_object(gpointer object)
{
  if (object != NULL)
    ember_object_free(object);
}

static gboolean
has_objects(const EmberQuery *query)
{
  for (guint32 part = 0; part < query->profile->n_parts; part++) {
    if (query->active_parts[part] && query->profile->parts[part].objects != NULL)
      return TRUE;
  }
  return FALSE;
}

/* Returns NULL unless its locations have the file's own addresses, and that file is found. */
static EmberObject *
open_for_lines(const EmberQuery *query, const char *path, const EmberFileFinder *finder,
               GCancellable *cancellable)
{
  const EmberObjectInfo *info;

  if (!ember_code_find_build(query, path, &info, NULL) || info == NULL || !info->has_own_addresses)
    return NULL;
  return ember_code_open_object(query, path, finder, cancellable, &info, NULL);
}

gboolean
ember_builder_add_lines(EmberBuilder *builder, const EmberQuery *query,
                        const EmberSymbolOptions *options, GCancellable *cancellable,
                        GError **error)
{
  const EmberProfile *copy = ember_builder_get_profile(builder);
  g_autoptr(EmberFileFinder) finder = ember_code_finder_new(query, options);
  g_autoptr(GHashTable) objects = g_hash_table_new_full(NULL, NULL, NULL, free_object);

  for (guint32 id = 0; id < copy->n_locations; id++) {
    EmberLocation *location = &copy->locations[id];
    const char *path = copy->functions[location->function].object;
    const char *file = NULL;
    gpointer object;

    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return FALSE;
    if (location->line != 0 || location->address == 0)
      continue;
    if (!g_hash_table_lookup_extended(objects, path, NULL, &object)) {
      object = open_for_lines(query, path, finder, cancellable);
      g_hash_table_insert(objects, (gpointer) path, object);
    }
    if (object != NULL && ember_object_get_debug_info(object) != NULL)
      location->line =
          ember_debug_info_find_line(ember_object_get_debug_info(object), location->address, &file);
    if (location->line != 0)
      location->file = ember_builder_intern(builder, ember_text(file));
  }
  return TRUE;
}

EmberProfile *
ember_profile_add_lines(const EmberProfile *exported, const EmberQuery *query,
                        const EmberSymbolOptions *options, GCancellable *cancellable,
                        GError **error)
{
  if (!(exported->features & EMBER_HAS_ADDRESSES) || !has_objects(query))
    return ember_profile_ref(exported);

  g_autoptr(EmberBuilder) builder = ember_builder_new_sharing(exported);
  g_autofree guint8 *all_parts = memset(g_malloc(exported->n_parts + 1), TRUE, exported->n_parts);

  ember_builder_add_parts(builder, exported, all_parts);
  if (!ember_builder_add_lines(builder, query, options, cancellable, error))
    return NULL;
  return ember_builder_finish(g_steal_pointer(&builder), error);
}

/* A binary that is not found costs an Overview only the lines of its functions. */
static EmberAnnotation *
annotate_for_overview(const EmberSnapshot *snapshot, guint32 function, gconstpointer finder,
                      GCancellable *cancellable)
{
  g_autoptr(GError) problem = NULL;

  return ember_annotate_lines(snapshot, function, finder, cancellable, &problem);
}

EmberOverview *
ember_overview_new_with_lines(const EmberSnapshotSet *snapshots, const EmberMyCode *my_code,
                              const EmberSymbolOptions *symbols, guint limit,
                              GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberFileFinder) finder = ember_code_finder_new(snapshots->snapshot->query, symbols);
  const EmberOverviewOptions options = { limit, my_code, annotate_for_overview, finder };

  return ember_overview_new(snapshots, &options, cancellable, error);
}
