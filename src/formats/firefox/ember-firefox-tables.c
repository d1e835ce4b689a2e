#include "ember-firefox-tables.h"

#include "ember-decimal.h"

#include <glib/gi18n.h>

static const struct {
  const char *table;
  const char *column;
  EmberFirefoxColumn flags; /* if the table has this column, a cell is empty without the bit */
  gint64 bit;
} column_names[EMBER_FIREFOX_N_COLUMNS] = {
  [EMBER_FIREFOX_STACK_FRAME] = { "stackTable", "frame" },
  [EMBER_FIREFOX_STACK_PREFIX] = { "stackTable", "prefix" },
  [EMBER_FIREFOX_STACK_PREFIX_OFFSET] = { "stackTable", "prefixOffset" },
  [EMBER_FIREFOX_FRAME_FUNCTION] = { "frameTable", "func" },
  [EMBER_FIREFOX_FRAME_ADDRESS] = { "frameTable", "address", EMBER_FIREFOX_FRAME_FLAGS,
                                    EMBER_FIREFOX_FRAME_HAS_ADDRESS },
  [EMBER_FIREFOX_FRAME_LINE] = { "frameTable", "line", EMBER_FIREFOX_FRAME_FLAGS,
                                 EMBER_FIREFOX_FRAME_HAS_LINE },
  [EMBER_FIREFOX_FRAME_INLINE_DEPTH] = { "frameTable", "inlineDepth" },
  [EMBER_FIREFOX_FRAME_LIBRARY] = { "frameTable", "lib", EMBER_FIREFOX_FRAME_FLAGS,
                                    EMBER_FIREFOX_FRAME_HAS_ADDRESS },
  [EMBER_FIREFOX_FRAME_FLAGS] = { "frameTable", "flags" },
  [EMBER_FIREFOX_FUNCTION_FLAGS] = { "funcTable", "flags" },
  [EMBER_FIREFOX_FUNCTION_NAME] = { "funcTable", "name" },
  [EMBER_FIREFOX_FUNCTION_FILE] = { "funcTable", "fileName" },
  [EMBER_FIREFOX_FUNCTION_SOURCE] = { "funcTable", "source", EMBER_FIREFOX_FUNCTION_FLAGS,
                                      EMBER_FIREFOX_FUNCTION_HAS_SOURCE },
  [EMBER_FIREFOX_FUNCTION_LINE] = { "funcTable", "lineNumber", EMBER_FIREFOX_FUNCTION_FLAGS,
                                    EMBER_FIREFOX_FUNCTION_HAS_LINE },
  [EMBER_FIREFOX_FUNCTION_COLUMN] = { "funcTable", "columnNumber", EMBER_FIREFOX_FUNCTION_FLAGS,
                                      EMBER_FIREFOX_FUNCTION_HAS_COLUMN },
  [EMBER_FIREFOX_FUNCTION_RESOURCE] = { "funcTable", "resource", EMBER_FIREFOX_FUNCTION_FLAGS,
                                        EMBER_FIREFOX_FUNCTION_HAS_RESOURCE },
  [EMBER_FIREFOX_RESOURCE_LIBRARY] = { "resourceTable", "lib" },
  [EMBER_FIREFOX_SOURCE_FILE] = { "sources", "filename" },
};

struct _EmberFirefoxTables {
  EmberReader *reader;
  const EmberJslb *slabs;
  const EmberFirefoxTables *shared;
  GArray *columns[EMBER_FIREFOX_N_COLUMNS];
  GPtrArray *strings;
  GArray *libraries;
  GStringChunk *text;
};

EmberFirefoxTables *
ember_firefox_tables_new(EmberReader *reader, const EmberJslb *slabs,
                         const EmberFirefoxTables *shared)
{
  const gsize chunk_bytes = 1024;
  EmberFirefoxTables *self = g_new0(EmberFirefoxTables, 1);

  self->reader = reader;
  self->slabs = slabs;
  self->shared = shared;
  self->strings = g_ptr_array_new();
  self->libraries = g_array_new(FALSE, FALSE, sizeof(EmberFirefoxLibrary));
  self->text = g_string_chunk_new(chunk_bytes);
  return self;
}

void
ember_firefox_tables_free(EmberFirefoxTables *self)
{
  for (int i = 0; i < EMBER_FIREFOX_N_COLUMNS; i++)
    g_clear_pointer(&self->columns[i], g_array_unref);
  g_ptr_array_unref(self->strings);
  g_array_unref(self->libraries);
  g_string_chunk_free(self->text);
  g_free(self);
}

void
ember_firefox_column_read(GArray **column, EmberReader *reader, const EmberJslb *slabs, int power)
{
  EmberJson *json = reader->json;
  const EmberJsonValue *value;

  g_clear_pointer(column, g_array_unref);
  if (slabs != NULL && ember_json_peek(json) == EMBER_JSON_OBJECT) {
    const gint64 index = ember_json_int(ember_json_get(ember_json_read(json), "$s"), -1);

    *column = ember_jslb_read_numbers(slabs, reader, index, power, EMBER_FIREFOX_NULL);
    if (*column == NULL)
      ember_reader_warn(reader, _("a table refers to numbers that the file does not hold"));
    return;
  }
  if (!ember_json_enter_array(json))
    return;
  *column = g_array_new(FALSE, FALSE, sizeof(gint64));
  while ((value = ember_json_next_value(json)) != NULL) {
    const gint64 number = ember_json_scaled(value, power, EMBER_FIREFOX_NULL);

    g_array_append_val(*column, number);
    reader->held += sizeof number;
  }
}

gint64
ember_firefox_column_get(const GArray *column, gint64 row)
{
  if (column == NULL || row < 0 || row >= column->len)
    return EMBER_FIREFOX_NULL;
  return g_array_index(column, gint64, row);
}

/* A number or a string. samply writes an id that is used a second time as "4242.1". */
gint64
ember_firefox_read_id(EmberJson *json)
{
  EmberText text = ember_json_text(ember_json_read(json));
  const char *dot = text.length > 0 ? memchr(text.data, '.', text.length) : NULL;
  gint64 id;

  if (dot != NULL)
    text = ember_text_between(text.data, dot);
  return ember_decimal_parse(text, 0, &id) ? id : 0;
}

gint64
ember_firefox_get_cpu_unit(const EmberJsonValue *meta)
{
  const EmberText unit =
      ember_json_text(ember_json_get(ember_json_get(meta, "sampleUnits"), "threadCPUDelta"));

  if (ember_text_is(unit, "ns"))
    return 1;
  return ember_text_is(unit, "µs") ? 1000 : 0;
}

static char *
keep_text(EmberFirefoxTables *self, const EmberJsonValue *value)
{
  const EmberText text = ember_json_text(value);

  self->reader->held += sizeof(char *) + text.length + 1;
  return g_string_chunk_insert_len(self->text, text.length > 0 ? text.data : "",
                                   (gssize) text.length);
}

static void
read_strings(EmberFirefoxTables *self, EmberJson *json)
{
  const EmberJsonValue *value;

  while ((value = ember_json_next_value(json)) != NULL)
    g_ptr_array_add(self->strings, keep_text(self, value));
}

static void
read_libraries(EmberFirefoxTables *self, EmberJson *json)
{
  const EmberJsonValue *value;

  while ((value = ember_json_next_value(json)) != NULL) {
    const EmberJsonValue *path = ember_json_get(value, "path");
    const EmberFirefoxLibrary library = {
      keep_text(self, ember_json_text(path).length > 0 ? path : ember_json_get(value, "name")),
      keep_text(self, ember_json_get(value, "breakpadId")),
      keep_text(self, ember_json_get(value, "codeId")),
    };

    g_array_append_val(self->libraries, library);
  }
}

static void
read_table(EmberFirefoxTables *self, EmberJson *json, const char *table)
{
  EmberText key;

  while (ember_json_next_member(json, &key)) {
    for (int i = 0; i < EMBER_FIREFOX_N_COLUMNS; i++) {
      if (g_str_equal(table, column_names[i].table) && ember_text_is(key, column_names[i].column))
        ember_firefox_column_read(&self->columns[i], self->reader, self->slabs, 0);
    }
  }
}

/* The name of the table that @key stands for, or NULL. */
static const char *
find_table(EmberText key)
{
  for (int i = 0; i < EMBER_FIREFOX_N_COLUMNS; i++) {
    if (ember_text_is(key, column_names[i].table))
      return column_names[i].table;
  }
  return NULL;
}

void
ember_firefox_tables_read_member(EmberFirefoxTables *self, EmberText key)
{
  EmberJson *json = self->reader->json;
  const char *table = find_table(key);

  if (table != NULL && ember_json_enter_object(json))
    read_table(self, json, table);
  else if (ember_text_is(key, "stringArray") && ember_json_enter_array(json))
    read_strings(self, json);
  else if (ember_text_is(key, "libs") && ember_json_enter_array(json))
    read_libraries(self, json);
}

gboolean
ember_firefox_tables_has_own_stacks(const EmberFirefoxTables *self)
{
  return self->columns[EMBER_FIREFOX_STACK_FRAME] != NULL;
}

static const GArray *
get_column(const EmberFirefoxTables *self, EmberFirefoxColumn column)
{
  if (self->columns[column] == NULL && self->shared != NULL)
    return self->shared->columns[column];
  return self->columns[column];
}

guint32
ember_firefox_tables_count(const EmberFirefoxTables *self, EmberFirefoxColumn column)
{
  const GArray *values = get_column(self, column);

  return values != NULL ? values->len : 0;
}

gint64
ember_firefox_tables_get(const EmberFirefoxTables *self, EmberFirefoxColumn column, gint64 row)
{
  const gint64 bit = column_names[column].bit;
  const GArray *flags = bit != 0 ? get_column(self, column_names[column].flags) : NULL;

  if (flags != NULL && (ember_firefox_column_get(flags, row) & bit) == 0)
    return EMBER_FIREFOX_NULL;
  return ember_firefox_column_get(get_column(self, column), row);
}

const char *
ember_firefox_tables_get_string(const EmberFirefoxTables *self, gint64 index)
{
  const GPtrArray *strings =
      self->strings->len == 0 && self->shared != NULL ? self->shared->strings : self->strings;

  return index >= 0 && index < strings->len ? strings->pdata[index] : NULL;
}

const EmberFirefoxLibrary *
ember_firefox_tables_get_library(const EmberFirefoxTables *self, gint64 index)
{
  const GArray *libraries =
      self->libraries->len == 0 && self->shared != NULL ? self->shared->libraries : self->libraries;

  if (index < 0 || index >= libraries->len)
    return NULL;
  return &g_array_index(libraries, EmberFirefoxLibrary, index);
}
