/* The text has a paragraph for each function. Its first line says which of the profile's addresses
 * it is for and how they translate; each other line is an instruction. Tabs part the fields, and
 * numbers are hexadecimal. Names are no key, as functions can be renamed. */
#include "ember-embedded-code.h"

enum {
  LOWEST,
  HIGHEST,
  BIAS,
  WINDOW,
  HAS_RETURN_ADDRESSES,
  N_HEAD_FIELDS
};
enum {
  ADDRESS,
  SIZE,
  LINE,
  SOURCE_FILE,
  BYTES,
  ATT_TEXT,
  INTEL_TEXT,
  N_FIELDS
};

#define HEX "%" G_GINT64_MODIFIER "x"

/* No source file has this path. */
static char *
make_key(const EmberAnnotation *annotation)
{
  return g_strconcat("\nmachine code of ",
                     annotation->snapshot->profile->functions[annotation->function].object, NULL);
}

/* From the first address with a cost to the last, in the profile's terms. */
static EmberRange
find_extent(const EmberAnnotation *annotation)
{
  EmberRange extent = { G_MAXUINT64, 0 };

  for (guint32 id = 0; id < annotation->n_entries; id++) {
    const guint64 address = annotation->entries[id].position.address;

    if (address != 0)
      extent = (EmberRange){ MIN(extent.start, address), MAX(extent.end, address) };
  }
  for (guint32 i = 0; i < annotation->n_addresses; i++) {
    const guint64 address = annotation->addresses[i];

    if (address != 0)
      extent = (EmberRange){ MIN(extent.start, address), MAX(extent.end, address) };
  }
  return extent;
}

static void
append_field(GString *out, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid(text, -1);

  g_string_append_printf(out, "\t%s", g_strdelimit(valid, "\t\n", ' '));
}

void
ember_embed_code(GHashTable *texts, const EmberDisassembly *att, const EmberDisassembly *intel)
{
  const EmberAnnotation *moved = att->annotation;
  g_autoptr(EmberAnnotation) recorded =
      ember_annotation_new(moved->snapshot, moved->function, EMBER_DETAIL_INSTRUCTION);
  const EmberRange extent = find_extent(recorded);
  char *key = make_key(recorded);
  GString *text = g_string_new(g_hash_table_lookup(texts, key));

  if (intel == NULL || intel->n_instructions != att->n_instructions)
    intel = att;
  g_string_append_printf(text, HEX "\t" HEX "\t" HEX "\t" HEX "\t%d\n", extent.start, extent.end,
                         att->translation.bias, att->translation.window,
                         att->translation.has_return_addresses);
  for (guint32 i = 0; i < att->n_instructions; i++) {
    const EmberInstruction *instruction = &att->instructions[i];
    const EmberPosition *position = &instruction->entry.position;

    if (instruction->size == 0)
      continue;
    g_string_append_printf(text, HEX "\t%x\t%x", position->address, instruction->size,
                           position->line);
    append_field(text, position->file);
    append_field(text, instruction->bytes);
    append_field(text, instruction->text);
    append_field(text, intel->instructions[i].text);
    g_string_append_c(text, '\n');
  }
  g_string_append_c(text, '\n');
  g_hash_table_insert(texts, key, g_string_free(text, FALSE));
}

static guint64
parse_number(const char *text)
{
  return g_ascii_strtoull(text, NULL, 16);
}

/* Splits the line at @text, and moves that to the next. NULL unless it has @n_fields. */
static GStrv
take_fields(const char **text, guint n_fields)
{
  g_autofree char *line = g_strndup(*text, strcspn(*text, "\n"));
  g_auto(GStrv) fields = g_strsplit(line, "\t", (int) n_fields);

  *text += strlen(line);
  *text += **text == '\n';
  return g_strv_length(fields) == n_fields ? g_steal_pointer(&fields) : NULL;
}

/* A file may hold anything, so this keeps only instructions that come in order. */
static GArray *
parse_instructions(const char *text, EmberSyntax syntax, GStringChunk *strings)
{
  GArray *instructions = g_array_new(FALSE, FALSE, sizeof(EmberInstruction));

  for (guint64 previous = 0;;) {
    g_auto(GStrv) fields = take_fields(&text, N_FIELDS);

    if (fields == NULL || parse_number(fields[ADDRESS]) <= previous)
      return instructions;
    previous = parse_number(fields[ADDRESS]);

    const EmberInstruction instruction = {
      .entry.position = { g_string_chunk_insert_const(strings, fields[SOURCE_FILE]),
                          parse_number(fields[LINE]), previous },
      .size = CLAMP(parse_number(fields[SIZE]), 1, G_MAXUINT8),
      .bytes = g_string_chunk_insert(strings, fields[BYTES]),
      .text = g_string_chunk_insert(strings,
                                    fields[syntax == EMBER_SYNTAX_INTEL ? INTEL_TEXT : ATT_TEXT]),
    };

    g_array_append_val(instructions, instruction);
  }
}

/* Whether each cost of @annotation is in an instruction, or where one returns to. The stretch of a
 * function with a cold part has other functions inside it. */
static gboolean
covers(const GArray *instructions, const EmberAnnotation *annotation, EmberTranslation translation)
{
  const EmberInstruction *all = (const EmberInstruction *) instructions->data;

  for (guint32 id = 0; id < annotation->n_entries; id++) {
    const guint64 address =
        ember_translate_address(translation, annotation->entries[id].position.address);

    if (address != 0 && ember_find_instruction(all, instructions->len, address) == EMBER_NONE &&
        !(translation.has_return_addresses &&
          ember_find_instruction(all, instructions->len, address - 1) != EMBER_NONE))
      return FALSE;
  }
  return TRUE;
}

GArray *
ember_find_embedded_code(const EmberAnnotation *annotation, const EmberFileFinder *finder,
                         EmberSyntax syntax, GStringChunk *strings, EmberTranslation *translation)
{
  g_autofree char *key = make_key(annotation);
  const EmberRange wanted = find_extent(annotation);
  GArray *best = NULL;
  guint64 best_width = G_MAXUINT64;

  /* An inlined function lies within its host, so the narrowest paragraph is the function's own. */
  for (const char *text = ember_file_finder_get_text(finder, key);
       text != NULL && *text != '\0' && wanted.start <= wanted.end;) {
    const char *next = strstr(text, "\n\n");
    g_auto(GStrv) head = take_fields(&text, N_HEAD_FIELDS);
    const guint64 lowest = head != NULL ? parse_number(head[LOWEST]) : G_MAXUINT64;
    const guint64 highest = head != NULL ? parse_number(head[HIGHEST]) : 0;

    if (head != NULL && lowest <= wanted.start && wanted.end <= highest &&
        highest - lowest < best_width) {
      const EmberTranslation found = { parse_number(head[BIAS]), parse_number(head[WINDOW]),
                                       parse_number(head[HAS_RETURN_ADDRESSES]) != 0 };
      g_autoptr(GArray) instructions = parse_instructions(text, syntax, strings);

      if ((lowest == wanted.start && highest == wanted.end) ||
          covers(instructions, annotation, found)) {
        g_clear_pointer(&best, g_array_unref);
        best = g_steal_pointer(&instructions);
        best_width = highest - lowest;
        *translation = found;
      }
    }
    text = next != NULL ? next + 2 : NULL;
  }
  return best;
}
