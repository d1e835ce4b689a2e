#include "ember-pprof-tables.h"

#include "ember-limits.h"
#include "ember-pprof-fields.h"
#include "ember-stack-builder.h"
#include "ember-symbolizer.h"
#include "ember-words.h"

#include <glib/gi18n.h>

/* pprof's own engine cannot backtrack, so a sound pattern needs few steps. */
#define PATTERN_FORMAT "(*LIMIT_MATCH=200000)^(?:%.*s)$"

typedef struct {
  guint64 id;
  EmberText message;
  guint32 first_frame; /* these two for a location that has been used */
  guint32 n_frames;
  gboolean has_object; /* these two for a mapping that has been used */
  EmberObject *object; /* NULL without a build id */
} Record;

typedef struct {
  Record *records;
  guint32 length;
  guint32 capacity;
  EmberIdTable index; /* of the records whose id is not their number from 1 */
} Table;

struct _EmberPprofTables {
  EmberReader *reader;
  EmberSymbolizer *symbolizer;
  GArray *strings; /* EmberText */
  Table mappings;
  Table locations;
  Table functions;

  GArray *frames;
  EmberPprofFrame unknown;
  GRegex *drop;
  GRegex *keep;
  GHashTable *verdicts; /* from an interned name to whether it is dropped */
};

EmberPprofTables *
ember_pprof_tables_new(EmberReader *reader)
{
  EmberPprofTables *self = g_new0(EmberPprofTables, 1);

  self->reader = reader;
  self->symbolizer = ember_symbolizer_new(reader->builder, &reader->options->symbols, reader->path,
                                          reader->cancellable);
  self->strings = g_array_new(FALSE, FALSE, sizeof(EmberText));
  self->frames = g_array_new(FALSE, FALSE, sizeof(EmberPprofFrame));
  self->verdicts = g_hash_table_new(NULL, NULL);
  return self;
}

static void
table_clear(Table *table)
{
  g_free(table->records);
  ember_id_table_clear(&table->index);
}

void
ember_pprof_tables_free(EmberPprofTables *self)
{
  ember_symbolizer_free(self->symbolizer);
  g_array_unref(self->strings);
  table_clear(&self->mappings);
  table_clear(&self->locations);
  table_clear(&self->functions);
  g_array_unref(self->frames);
  g_clear_pointer(&self->drop, g_regex_unref);
  g_clear_pointer(&self->keep, g_regex_unref);
  g_hash_table_unref(self->verdicts);
  g_free(self);
}

static gboolean
has_id(guint32 index, gconstpointer id, gconstpointer records)
{
  return ((const Record *) records)[index].id == *(const guint64 *) id;
}

static Record *
table_find(const Table *table, guint64 id)
{
  guint32 index;

  if (id - 1 < table->length && table->records[id - 1].id == id)
    return &table->records[id - 1];
  index = ember_id_table_find(&table->index, ember_hash_pair(id, 0), has_id, &id, table->records);
  return index != EMBER_NONE ? &table->records[index] : NULL;
}

static gboolean
has_room(const EmberPprofTables *self, guint32 length)
{
  static const EmberLimit entries = {
    EMBER_MAX_FUNCTIONS,
    N_("one of its tables has more than %u entries, which is the limit"),
  };

  return ember_builder_has_room(self->reader->builder, length, &entries);
}

static void
add_record(const EmberPprofTables *self, Table *table, EmberText message)
{
  guint64 fields[RECORD_ID + 1];
  const gboolean sound = ember_proto_get_numbers(message, fields, G_N_ELEMENTS(fields));
  const guint64 id = fields[RECORD_ID];

  if (!sound || id == 0 || table_find(table, id) != NULL) {
    ember_reader_warn(self->reader, _("skipped a record that is damaged or has no id of its own"));
    return;
  }
  if (!has_room(self, table->length))
    return;
  if (id != table->length + 1)
    ember_id_table_insert(&table->index, ember_hash_pair(id, 0), table->length);
  EMBER_RESERVE(table->records, table->length, table->capacity);
  table->records[table->length++] = (Record){ .id = id, .message = message };
}

void
ember_pprof_tables_add(EmberPprofTables *self, const EmberProtoField *field)
{
  /* With the index, and arrays that are half empty. */
  if (field->number >= PROFILE_MAPPING && field->number <= PROFILE_STRING)
    self->reader->held += 2 * sizeof(Record);
  if (field->number == PROFILE_STRING && has_room(self, self->strings->len))
    g_array_append_val(self->strings, field->bytes);
  else if (field->number == PROFILE_MAPPING)
    add_record(self, &self->mappings, field->bytes);
  else if (field->number == PROFILE_LOCATION)
    add_record(self, &self->locations, field->bytes);
  else if (field->number == PROFILE_FUNCTION)
    add_record(self, &self->functions, field->bytes);
}

EmberText
ember_pprof_tables_get_string(EmberPprofTables *self, guint64 index)
{
  if (index < self->strings->len)
    return g_array_index(self->strings, EmberText, index);
  if (index > 0)
    ember_reader_warn(self->reader, _("a name is missing from the table of strings"));
  return EMBER_TEXT("");
}

static EmberText
get_mapped_file(EmberPprofTables *self, const Record *mapping)
{
  guint64 fields[N_MAPPING_FIELDS];

  if (mapping == NULL)
    return EMBER_TEXT("");
  ember_proto_get_numbers(mapping->message, fields, N_MAPPING_FIELDS);
  return ember_pprof_tables_get_string(self, fields[MAPPING_FILE]);
}

EmberText
ember_pprof_tables_get_program(EmberPprofTables *self)
{
  return get_mapped_file(self, self->mappings.records);
}

static void
give_up_pruning(EmberPprofTables *self, const GError *cause)
{
  ember_reader_advise(self->reader, _("its pattern of frames to drop cannot be used: %s"),
                      cause->message);
  g_clear_pointer(&self->drop, g_regex_unref);
}

static GRegex *
compile(EmberText pattern, GError **error)
{
  g_autofree char *whole = g_strdup_printf(PATTERN_FORMAT, (int) pattern.length, pattern.data);
  g_autofree char *valid = g_utf8_make_valid(whole, -1);

  return pattern.length > 0 ? g_regex_new(valid, 0, 0, error) : NULL;
}

void
ember_pprof_tables_set_pruning(EmberPprofTables *self, guint64 drop, guint64 keep)
{
  g_autoptr(GError) error = NULL;

  self->drop = compile(ember_pprof_tables_get_string(self, drop), &error);
  if (self->drop != NULL)
    self->keep = compile(ember_pprof_tables_get_string(self, keep), &error);
  if (error != NULL)
    give_up_pruning(self, error);
}

/* @name as the patterns see it: without a leading dot or an argument list. */
static EmberText
simplify(const char *name)
{
  const char *start = name[0] == '.' ? name + 1 : name;

  for (const char *at = start; (at = strchr(at, '(')) != NULL; at++) {
    const EmberText before = ember_text_between(start, at);

    if (strncmp(at, "(anonymous namespace)", strlen("(anonymous namespace)")) != 0 &&
        !(at[1] == ')' && ember_text_has_suffix(before, "operator")))
      return before;
  }
  return ember_text(start);
}

static gboolean
matches(const GRegex *pattern, EmberText name, GError **error)
{
  return pattern != NULL &&
         g_regex_match_full(pattern, name.data, (gssize) name.length, 0, 0, NULL, error);
}

static gboolean
is_dropped(EmberPprofTables *self, const char *name)
{
  g_autoptr(GError) error = NULL;
  gpointer verdict = NULL;

  if (self->drop != NULL && !g_hash_table_lookup_extended(self->verdicts, name, NULL, &verdict)) {
    const EmberText simple = simplify(name);

    verdict = GINT_TO_POINTER(matches(self->drop, simple, &error) &&
                              !matches(self->keep, simple, &error));
    g_hash_table_insert(self->verdicts, (gpointer) name, verdict);
  }
  if (error != NULL)
    give_up_pruning(self, error);
  return verdict != NULL;
}

static void
add_frame(EmberPprofTables *self, guint32 location)
{
  const EmberProfile *profile = ember_builder_get_profile(self->reader->builder);
  const EmberPprofFrame frame = {
    location,
    is_dropped(self, profile->functions[profile->locations[location].function].name),
  };

  if (has_room(self, self->frames->len))
    g_array_append_val(self->frames, frame);
}

/* Gives @function the name, file and line of the function with @id. */
static void
describe_function(EmberPprofTables *self, guint64 id, EmberFunctionText *function)
{
  const Record *record = table_find(&self->functions, id);
  guint64 fields[N_FUNCTION_FIELDS];

  if (record == NULL) {
    if (id != 0)
      ember_reader_warn(self->reader, _("a location refers to a function that is missing"));
    return;
  }
  ember_proto_get_numbers(record->message, fields, N_FUNCTION_FIELDS);
  function->name = ember_pprof_tables_get_string(self, fields[FUNCTION_NAME]);
  if (function->name.length == 0)
    function->name = ember_pprof_tables_get_string(self, fields[FUNCTION_SYSTEM_NAME]);
  function->file = ember_pprof_tables_get_string(self, fields[FUNCTION_FILE]);
  function->line = ember_to_position((gint64) fields[FUNCTION_LINE]);
}

static gboolean
take_line(EmberText *location, guint64 line[N_LINE_FIELDS])
{
  EmberProtoField field;

  while (ember_proto_take_field(location, &field)) {
    if (field.number == LOCATION_LINE) {
      ember_proto_get_numbers(field.bytes, line, N_LINE_FIELDS);
      return TRUE;
    }
  }
  return FALSE;
}

/* An offset into the mapped file stays the same from run to run, and a disassembler can use it. */
static guint64
translate_address(const EmberPprofTables *self, const Record *mapping, guint64 address)
{
  guint64 fields[N_MAPPING_FIELDS] = { 0 };

  if (mapping != NULL)
    ember_proto_get_numbers(mapping->message, fields, N_MAPPING_FIELDS);
  if (address >= fields[MAPPING_START] && address < fields[MAPPING_LIMIT])
    return address - fields[MAPPING_START] + fields[MAPPING_OFFSET];
  if (address != 0)
    ember_builder_get_profile(self->reader->builder)->features |= EMBER_HAS_RUNTIME_ADDRESSES;
  return address;
}

static EmberObject *
get_object(EmberPprofTables *self, Record *mapping)
{
  guint64 fields[N_MAPPING_FIELDS];

  if (mapping == NULL || mapping->has_object)
    return mapping != NULL ? mapping->object : NULL;
  ember_proto_get_numbers(mapping->message, fields, N_MAPPING_FIELDS);
  mapping->has_object = TRUE;
  mapping->object =
      ember_symbolizer_add_build(self->symbolizer, get_mapped_file(self, mapping),
                                 ember_pprof_tables_get_string(self, fields[MAPPING_BUILD_ID]));
  return mapping->object;
}

/* For a location that has only an address. Returns FALSE if its binary is not found. */
static gboolean
add_resolved_frames(EmberPprofTables *self, EmberObject *object, guint64 offset)
{
  if (object == NULL || ember_object_get_layout(object) == NULL)
    return FALSE;

  const EmberResolved frames = ember_symbolizer_resolve(self->symbolizer, object, offset, 0);

  for (guint32 depth = frames.length; depth-- > 0;)
    add_frame(self, frames.locations[depth]);
  return TRUE;
}

/* Its lines run from the innermost inlined function to the real one. */
static void
resolve_location(EmberPprofTables *self, Record *location)
{
  EmberText rest = location->message;
  guint64 fields[N_LOCATION_FIELDS];
  guint64 next[N_LINE_FIELDS] = { 0 };
  char hex[sizeof "0x0123456789abcdef"] = "";
  EmberBuilder *builder = self->reader->builder;
  Record *mapping;
  EmberObject *object;
  guint64 address;
  gboolean has_more;

  ember_proto_get_numbers(location->message, fields, N_LOCATION_FIELDS);
  mapping = table_find(&self->mappings, fields[LOCATION_MAPPING]);
  address = translate_address(self, mapping, fields[LOCATION_ADDRESS]);
  if (fields[LOCATION_ADDRESS] != 0)
    g_snprintf(hex, sizeof hex, "0x%" G_GINT64_MODIFIER "x", fields[LOCATION_ADDRESS]);

  location->first_frame = self->frames->len;
  object = get_object(self, mapping);
  if (!take_line(&rest, next) && add_resolved_frames(self, object, address)) {
    location->n_frames = self->frames->len - location->first_frame;
    return;
  }
  do {
    const guint64 line = next[LINE_NUMBER];
    EmberFunctionText function = { .object = get_mapped_file(self, mapping) };

    describe_function(self, next[LINE_FUNCTION], &function);
    has_more = take_line(&rest, next);
    if (has_more && self->reader->options->symbols.fold_inlined)
      continue;
    function.flags = has_more ? EMBER_FUNCTION_INLINED : 0;
    if (function.name.length == 0 && hex[0] != '\0') {
      function.name = ember_text(hex);
      function.flags |= EMBER_FUNCTION_UNNAMED;
    }
    add_frame(self, ember_builder_add_location_at(
                        builder, ember_builder_add_function(builder, &function), EMBER_TEXT(""),
                        ember_to_position((gint64) line), address));
  } while (has_more && ember_builder_get_error(self->reader->builder) == NULL);
  location->n_frames = self->frames->len - location->first_frame;
}

const EmberPprofFrame *
ember_pprof_tables_get_frames(EmberPprofTables *self, guint64 location_id, guint32 *n_frames)
{
  Record *location = table_find(&self->locations, location_id);

  if (G_UNLIKELY(location == NULL))
    ember_reader_warn(self->reader, _("a sample refers to a location that is missing"));
  else if (G_UNLIKELY(location->n_frames == 0))
    resolve_location(self, location);

  if (G_UNLIKELY(location == NULL || location->n_frames == 0)) {
    self->unknown.location = ember_builder_add_unknown_location(self->reader->builder);
    *n_frames = 1;
    return &self->unknown;
  }
  *n_frames = location->n_frames;
  return &g_array_index(self->frames, EmberPprofFrame, location->first_frame);
}

void
ember_pprof_tables_finish(EmberPprofTables *self)
{
  ember_symbolizer_finish(self->symbolizer);
}
