#include "ember-kallsyms.h"

#include "ember-cursor.h"

#define PAGE_BYTES G_GUINT64_CONSTANT(4096)

static const char *
keep(GStringChunk *strings, EmberText text)
{
  return g_string_chunk_insert_len(strings, text.data, (gssize) text.length);
}

/* "ffffffffc0a01000 t ext4_read\t[ext4]". @module is that of the line before. */
static void
parse_line(EmberText line, EmberSymbolTable *table, GStringChunk *strings, const char **module)
{
  EmberCursor cursor = { line };
  const guint64 address = ember_cursor_read_hex(&cursor);
  const char type = (char) (ember_cursor_read(&cursor, 2) & 0x7f);
  EmberText name = cursor.rest;

  /* Arm marks where code and data begin with "$x" and "$d". */
  if (name.length == 0 || name.data[0] == '$' || address == 0 ||
      (g_ascii_tolower(type) != 't' && g_ascii_tolower(type) != 'w'))
    return;

  const char *tab = memchr(name.data, '\t', name.length);

  if (tab != NULL) {
    const EmberText named = ember_text_between(tab + 1, name.data + name.length);

    if (*module == NULL || !ember_text_is(named, *module))
      *module = keep(strings, named);
    name = ember_text_between(name.data, tab);
  }
  ember_symbol_table_add(table, (EmberRange){ address, G_MAXUINT64 },
                         (EmberSymbol){ .name = keep(strings, name),
                                        .origin = tab != NULL ? *module : NULL,
                                        .binding = type == 'T'   ? EMBER_BINDING_GLOBAL
                                                   : type == 'W' ? EMBER_BINDING_WEAK
                                                                 : EMBER_BINDING_LOCAL,
                                        .lacks_size = TRUE });
}

/* The last symbol of the kernel or of a module must not reach across the gap to the next. */
static void
end_last_symbols(EmberSymbolTable *table)
{
  EmberInterval *items = table->ranges.items;

  ember_intervals_sort(&table->ranges);
  for (guint32 at = 0; at < table->ranges.length; at++) {
    const guint64 page = items[at].range.start & ~(PAGE_BYTES - 1);
    const gboolean is_last = at + 1 == table->ranges.length ||
                             g_strcmp0(table->symbols[items[at].value].origin,
                                       table->symbols[items[at + 1].value].origin) != 0;

    if (is_last && page < G_MAXUINT64 - 2 * PAGE_BYTES)
      items[at].range.end = page + 2 * PAGE_BYTES;
  }
}

void
ember_kallsyms_parse(EmberText text, EmberSymbolTable *table, GStringChunk *strings)
{
  EmberCursor cursor = { text };
  const char *module = NULL;

  while (cursor.rest.length > 0)
    parse_line(ember_cursor_read_line(&cursor), table, strings, &module);
  end_last_symbols(table);
  ember_symbol_table_finish(table);
}

guint64
ember_kallsyms_find_module(const EmberSymbolTable *table, const char *module)
{
  for (guint32 at = 0; at < table->ranges.length; at++) {
    if (g_strcmp0(table->symbols[table->ranges.items[at].value].origin, module) == 0)
      return table->ranges.items[at].range.start & ~(PAGE_BYTES - 1);
  }
  return 0;
}
