#include "ember-instructions.h"

/* Disassembling this much that is not wanted is quicker than starting objdump again. */
#define MAX_SKIPPED_BYTES (32U << 10)

typedef struct {
  const EmberInstructionSource *from;
  GCancellable *cancellable;
  GArray *instructions;
  EmberRange range;
} Parser;

/* "    232a:\t74 15                \tje     2341 <burn(unsigned int)+0x33>". LLVM's has a blank
 * after the colon. */
static void
parse_line(Parser *parser, char *line)
{
  const GArray *seen = parser->instructions;
  EmberInstruction instruction = { .entry.position.file = "" };
  char *bytes;
  char *text;

  instruction.entry.position.address = g_ascii_strtoull(line, &bytes, 16);
  if (bytes == line || bytes[0] != ':' || !g_ascii_isspace(bytes[1]))
    return;
  text = strchr(bytes + 2, '\t');
  if (text == NULL || instruction.entry.position.address < parser->range.start ||
      instruction.entry.position.address >= parser->range.end ||
      (seen->len > 0 &&
       instruction.entry.position.address <=
           g_array_index(seen, EmberInstruction, seen->len - 1).entry.position.address))
    return;
  *text++ = '\0';

  instruction.bytes = g_string_chunk_insert(parser->from->strings, g_strstrip(bytes + 2));
  instruction.text =
      g_string_chunk_insert(parser->from->strings, g_strstrip(g_strdelimit(text, "\t\r", ' ')));
  for (const char *digit = instruction.bytes; *digit != '\0'; digit++)
    instruction.size += g_ascii_isxdigit(*digit);
  instruction.size /= 2;
  if (instruction.size > 0)
    g_array_append_val(parser->instructions, instruction);
}

/* Adds the instructions of the parser's range, from a listing of @span, which holds it. */
static gboolean
disassemble_span(Parser *parser, EmberRange span, GError **error)
{
  /* Reading on a little keeps the last instruction whole. */
  const guint64 stop = MAX(span.end, span.end + 16);
  g_autofree char *from = g_strdup_printf("--start-address=0x%" G_GINT64_MODIFIER "x", span.start);
  g_autofree char *to = g_strdup_printf("--stop-address=0x%" G_GINT64_MODIFIER "x", stop);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_auto(GStrv) options = NULL;
  g_autofree char *output = NULL;

  g_strv_builder_add_many(builder, "-d", "-C", "-w", "-z", from, to, NULL);
  if (parser->from->syntax == EMBER_SYNTAX_INTEL)
    g_strv_builder_add(builder, "-Mintel");
  options = g_strv_builder_end(builder);

  output = ember_objdump_run(parser->from->objdump, (const char *const *) options,
                             parser->from->path, parser->cancellable, error);
  if (output == NULL)
    return FALSE;
  if (strstr(output, "file format") == NULL) {
    ember_objdump_reject_output(error);
    return FALSE;
  }
  for (char *rest = output, *line; (line = strsep(&rest, "\n")) != NULL;)
    parse_line(parser, line);
  return TRUE;
}

static gboolean
disassemble_range(Parser *parser, EmberRange range, EmberRange span, GError **error)
{
  GArray *instructions = parser->instructions;
  const guint first = instructions->len;

  parser->range = range;
  if (!disassemble_span(parser, span, error))
    return FALSE;
  if (range.start == span.start ||
      (first < instructions->len &&
       g_array_index(instructions, EmberInstruction, first).entry.position.address == range.start))
    return TRUE;
  /* Data or padding before the range has put objdump out of step with the instructions. */
  g_array_set_size(instructions, first);
  return disassemble_span(parser, range, error);
}

GArray *
ember_read_instructions(const EmberInstructionSource *source, const GArray *ranges,
                        GCancellable *cancellable, GError **error)
{
  g_autoptr(GArray) instructions = g_array_new(FALSE, FALSE, sizeof(EmberInstruction));
  const EmberRange *wanted = (const EmberRange *) ranges->data;
  Parser parser = { source, cancellable, instructions };
  EmberRange span = { 0 };

  for (guint i = 0; i < ranges->len; i++) {
    /* Ranges that lie near each other share one listing. */
    if (wanted[i].end > span.end) {
      span = wanted[i];
      for (guint next = i + 1;
           next < ranges->len && wanted[next].start - span.end <= MAX_SKIPPED_BYTES; next++)
        span.end = wanted[next].end;
    }
    if (!disassemble_range(&parser, wanted[i], span, error))
      return NULL;
  }
  return g_steal_pointer(&instructions);
}
