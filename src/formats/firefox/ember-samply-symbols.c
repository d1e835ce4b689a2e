#include "ember-samply-symbols.h"

#include "ember-json-numbers.h"
#include "ember-save.h"

#include <glib/gi18n.h>

/* A debug id is a UUID and an age. Breakpad writes it in upper case without hyphens, and with the
 * age even if that is 0. */
#define UUID_DIGITS 32

/* Indexes into the strings. */
typedef struct {
  guint32 name;
  guint32 file;
} Symbol;

struct _EmberSamplySymbols {
  EmberReader *reader;
  GPtrArray *strings;
  GHashTable *symbols; /* "BREAKPAD-ID address" to Symbol */
};

static char *
make_key(const char *breakpad_id, guint64 address)
{
  return g_strdup_printf("%s %" G_GINT64_MODIFIER "x", breakpad_id, address);
}

static char *
to_breakpad_id(EmberText debug_id)
{
  GString *id = g_string_new(NULL);

  for (gsize i = 0; i < debug_id.length && id->len < 2 * UUID_DIGITS; i++) {
    if (g_ascii_isxdigit(debug_id.data[i]))
      g_string_append_c(id, debug_id.data[i]);
  }
  if (id->len == UUID_DIGITS)
    g_string_append_c(id, '0');
  return g_string_free(g_string_ascii_up(id), FALSE);
}

/* A symbol's frames are those of just one of its addresses, innermost first, so all that holds for
 * the whole symbol is the file of the last. */
static Symbol
read_symbol(const EmberJsonValue *value)
{
  Symbol symbol = { ember_json_index(ember_json_get(value, "symbol")), EMBER_NONE };

  EMBER_JSON_FOREACH (frame, ember_json_get(value, "frames"))
    symbol.file = ember_json_index(ember_json_get(frame, "file"));
  return symbol;
}

static void
read_library(EmberSamplySymbols *self, const EmberJsonValue *library)
{
  g_autofree char *id = to_breakpad_id(ember_json_text(ember_json_get(library, "debug_id")));
  g_autoptr(GArray) table = g_array_new(FALSE, FALSE, sizeof(Symbol));

  EMBER_JSON_FOREACH (value, ember_json_get(library, "symbol_table")) {
    const Symbol symbol = read_symbol(value);

    g_array_append_val(table, symbol);
  }
  EMBER_JSON_FOREACH (pair, ember_json_get(library, "known_addresses")) {
    const EmberJsonValue *address = ember_json_first(pair);
    const guint32 index = ember_json_index(ember_json_next(address));

    self->reader->held += sizeof(Symbol) + 2 * UUID_DIGITS;
    if (index < table->len)
      g_hash_table_insert(self->symbols, make_key(id, (guint64) ember_json_int(address, -1)),
                          g_memdup2(&g_array_index(table, Symbol, index), sizeof(Symbol)));
  }
}

static void
read_string(EmberSamplySymbols *self, const EmberJsonValue *string)
{
  g_ptr_array_add(self->strings, g_strndup(string->text.data, string->text.length));
  self->reader->held += sizeof(char *) + string->text.length;
}

static void
read_members(EmberSamplySymbols *self, EmberJson *json)
{
  const EmberJsonValue *value;
  EmberText key;

  while (ember_json_next_member(json, &key)) {
    const gboolean is_strings = ember_text_is(key, "string_table");

    if (!(is_strings || ember_text_is(key, "data")) || !ember_json_enter_array(json))
      continue;
    while (ember_stream_check(self->reader->stream) &&
           (value = ember_json_next_value(json)) != NULL)
      (is_strings ? read_string : read_library)(self, value);
  }
}

static char *
get_path_beside(const char *path)
{
  const char *slash = strrchr(path, G_DIR_SEPARATOR);
  const char *dot = strrchr(slash != NULL ? slash : path, '.');
  g_autofree char *stem = dot != NULL ? g_strndup(path, dot - path) : g_strdup(path);

  return g_strconcat(stem, ".syms.json", NULL);
}

static void
read_file(EmberSamplySymbols *self, EmberReader *reader, const char *path)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberStream) stream = ember_stream_open(path, reader->cancellable, &error);
  g_autoptr(EmberJson) json = stream != NULL ? ember_json_new(stream) : NULL;
  g_autofree char *name = g_filename_display_basename(path);
  g_autofree char *damage = NULL;

  if (json != NULL) {
    ember_save_protect(path);
    if (ember_json_enter_object(json))
      read_members(self, json);
    damage = ember_json_finish(json);
  }
  if (error != NULL || damage != NULL)
    ember_reader_warn(reader, _("could not read all names in %s: %s"), name,
                      error != NULL ? error->message : damage);
}

EmberSamplySymbols *
ember_samply_symbols_load(EmberReader *profile_reader)
{
  EmberSamplySymbols *self = g_new0(EmberSamplySymbols, 1);
  g_autofree char *path = get_path_beside(profile_reader->path);

  self->reader = profile_reader;
  self->strings = g_ptr_array_new_with_free_func(g_free);
  self->symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
    read_file(self, profile_reader, path);
  return self;
}

void
ember_samply_symbols_free(EmberSamplySymbols *self)
{
  g_ptr_array_unref(self->strings);
  g_hash_table_unref(self->symbols);
  g_free(self);
}

static const char *
get_string(const EmberSamplySymbols *self, guint32 index)
{
  return index < self->strings->len ? self->strings->pdata[index] : NULL;
}

EmberSamplySymbol
ember_samply_symbols_find(const EmberSamplySymbols *self, const char *breakpad_id, guint64 address)
{
  g_autofree char *id = to_breakpad_id(ember_text(breakpad_id));
  g_autofree char *key = make_key(id, address);
  const Symbol *symbol = g_hash_table_lookup(self->symbols, key);

  if (symbol == NULL)
    return (EmberSamplySymbol){ 0 };
  return (EmberSamplySymbol){ get_string(self, symbol->name), get_string(self, symbol->file) };
}
