#include "ember-disassembly.h"

#include "ember-object-map.h"
#include "ember-site-table.h"

#include <glib/gi18n.h>

/* Disassembling this much that is not wanted is quicker than starting objdump again. */
#define MAX_SKIPPED_BYTES (32U << 10)

typedef struct {
  const EmberDisassembly *disassembly;
  EmberObjdump *objdump;
  EmberSyntax syntax;
  GCancellable *cancellable;

  GArray *instructions;
  GStringChunk *strings;
  EmberRange range;
  EmberPlace source; /* of the instructions that follow */
} Parser;

/* "/home/user/shop.cpp:14 (discriminator 3)" */
static void
parse_source_position(Parser *parser, char *line)
{
  char *colon = strrchr(line, ':');
  guint64 number;

  if (colon == NULL || !g_ascii_isdigit(colon[1]))
    return;
  number = g_ascii_strtoull(colon + 1, NULL, 10);
  *colon = '\0';
  parser->source.file = g_string_chunk_insert_const(parser->strings, line);
  parser->source.line = MIN(number, G_MAXUINT32);
}

/* "    232a:\t74 15                \tje     2341 <burn(unsigned int)+0x33>" */
static void
parse_line(Parser *parser, char *line)
{
  const GArray *seen = parser->instructions;
  EmberInstruction instruction = { .site.place = parser->source };
  char *bytes;
  char *text;

  instruction.site.place.address = g_ascii_strtoull(line, &bytes, 16);
  if (bytes == line || !g_str_has_prefix(bytes, ":\t")) {
    parse_source_position(parser, line);
    return;
  }
  text = strchr(bytes + 2, '\t');
  if (text == NULL || instruction.site.place.address < parser->range.start ||
      instruction.site.place.address >= parser->range.end ||
      (seen->len > 0 &&
       instruction.site.place.address <=
           g_array_index(seen, EmberInstruction, seen->len - 1).site.place.address))
    return;
  *text++ = '\0';

  instruction.bytes = g_string_chunk_insert(parser->strings, g_strstrip(bytes + 2));
  instruction.text =
      g_string_chunk_insert(parser->strings, g_strstrip(g_strdelimit(text, "\t\r", ' ')));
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
  const EmberDisassembly *self = parser->disassembly;
  /* Reading on a little keeps the last instruction whole. */
  const guint64 stop = MAX(span.end, span.end + 16);
  g_autofree char *from = g_strdup_printf("--start-address=0x%" G_GINT64_MODIFIER "x", span.start);
  g_autofree char *to = g_strdup_printf("--stop-address=0x%" G_GINT64_MODIFIER "x", stop);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_auto(GStrv) options = NULL;
  g_autofree char *output = NULL;

  g_strv_builder_add_many(builder, "-d", "-C", "-w", "-z", from, to, NULL);
  if (parser->syntax == EMBER_SYNTAX_INTEL)
    g_strv_builder_add(builder, "-Mintel");
  /* Callgrind has the lines already, and reading debug information can take seconds. */
  if (self->annotation->sampled)
    g_strv_builder_add(builder, "-l");
  options = g_strv_builder_end(builder);

  output = ember_objdump_run(parser->objdump, (const char *const *) options, self->path,
                             parser->cancellable, error);
  if (output == NULL)
    return FALSE;
  if (strstr(output, "file format") == NULL) {
    ember_objdump_reject_output(error);
    return FALSE;
  }
  parser->source = (EmberPlace){ .file = "" };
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
       g_array_index(instructions, EmberInstruction, first).site.place.address == range.start))
    return TRUE;
  /* Data or padding before the range has put objdump out of step with the instructions. */
  g_array_set_size(instructions, first);
  return disassemble_span(parser, range, error);
}

/* Ranges that lie near each other share one listing. */
static gboolean
disassemble_ranges(Parser *parser, const EmberRange *ranges, guint n_ranges, GError **error)
{
  EmberRange span = { 0 };

  for (guint i = 0; i < n_ranges; i++) {
    if (ranges[i].end > span.end) {
      span = ranges[i];
      for (guint next = i + 1;
           next < n_ranges && ranges[next].start - span.end <= MAX_SKIPPED_BYTES; next++)
        span.end = ranges[next].end;
    }
    if (!disassemble_range(parser, ranges[i], span, error))
      return FALSE;
  }
  return TRUE;
}

static guint32
find_instruction(const EmberInstruction *instructions, guint32 length, guint64 address)
{
  guint32 low = 0;
  guint32 high = length;

  while (low < high) {
    const guint32 middle = low + (high - low) / 2;

    if (instructions[middle].site.place.address <= address)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == 0 ||
      address - instructions[low - 1].site.place.address >= MAX(instructions[low - 1].size, 1))
    return EMBER_NONE;
  return low - 1;
}

guint32
ember_disassembly_find(const EmberDisassembly *self, guint64 address)
{
  return find_instruction(self->instructions, self->n_instructions, address);
}

static guint64
translate(const EmberDisassembly *self, guint64 address)
{
  return address != 0 ? address + self->bias : 0;
}

static int
compare_instructions(gconstpointer first, gconstpointer second)
{
  return EMBER_COMPARE(((const EmberInstruction *) first)->site.place.address,
                       ((const EmberInstruction *) second)->site.place.address);
}

/* Whether a site's calls were made by the instruction before it. An inlined function is not
 * called, and shares the address of its host. */
static gboolean
is_return_address(const EmberDisassembly *self, const EmberSite *site)
{
  const EmberProfile *profile = self->annotation->snapshot->profile;

  return self->annotation->sampled && site->place.address != 0 && site->n_calls > 0 &&
         !(profile->functions[site->calls[0].callee].flags & EMBER_FUNCTION_INLINED);
}

static guint32
find_caller(const EmberDisassembly *self, const EmberSite *site)
{
  const guint64 address = translate(self, site->place.address);
  const guint32 before =
      is_return_address(self, site) ? ember_disassembly_find(self, address - 1) : EMBER_NONE;

  return before != EMBER_NONE && self->instructions[before].size > 0
             ? before
             : ember_disassembly_find(self, address);
}

EmberPlace
ember_disassembly_locate(const EmberDisassembly *self, const EmberSite *site)
{
  const guint32 found = site->self > site->inclusive / 2
                            ? ember_disassembly_find(self, translate(self, site->place.address))
                            : find_caller(self, site);

  return found != EMBER_NONE ? self->instructions[found].site.place : (EmberPlace){ "" };
}

/* No cost is lost: a site that is in none of the instructions gets a row without text. */
static void
add_missing_instructions(EmberDisassembly *self, GArray *instructions)
{
  const guint32 n_read = instructions->len;

  for (guint32 id = 0; id < self->annotation->n_sites; id++) {
    const EmberSite *site = &self->annotation->sites[id];
    const EmberInstruction *read = (const EmberInstruction *) instructions->data;
    const guint64 address = translate(self, site->place.address);
    const guint32 found = find_instruction(read, n_read, address);
    const EmberInstruction missing = { { { "", 0, address } }, 0, "", "" };

    if (found != EMBER_NONE) {
      self->differs |= !self->annotation->sampled && read[found].site.place.address != address;
    } else if (site->self != 0 || !is_return_address(self, site) ||
               find_instruction(read, n_read, address - 1) == EMBER_NONE) {
      g_array_append_val(instructions, missing);
    }
  }
  g_array_sort(instructions, compare_instructions);
}

static void
add_site(EmberDisassembly *self, const EmberSite *site, guint32 *n_calls)
{
  const guint32 caller = find_caller(self, site);
  const guint32 own =
      site->self != 0 ? ember_disassembly_find(self, translate(self, site->place.address)) : caller;
  EmberSite *calling = &self->instructions[caller].site;
  EmberSite *running = &self->instructions[own].site;

  if (site->place.line != 0)
    running->place = (EmberPlace){ site->place.file, site->place.line, running->place.address };
  ember_accumulate(&running->self, site->self);
  ember_accumulate(&running->inclusive, site->self);
  ember_accumulate(&calling->inclusive, site->inclusive - site->self);

  /* Sites come in the order of their addresses, so one instruction's calls follow each other. */
  for (guint32 i = 0; i < site->n_calls; i++) {
    EmberSiteCall *call = &self->calls[(*n_calls)++];

    *call = site->calls[i];
    call->site = caller;
    if (calling->n_calls++ == 0)
      calling->calls = call;
  }
}

static void
join(EmberDisassembly *self, GArray *instructions)
{
  const EmberAnnotation *annotation = self->annotation;
  guint32 n_calls = 0;

  add_missing_instructions(self, instructions);
  self->n_instructions = instructions->len;
  self->instructions = g_array_steal(instructions, NULL);
  self->calls = g_new(EmberSiteCall, annotation->n_calls);
  for (guint32 id = 0; id < annotation->n_sites; id++)
    add_site(self, &annotation->sites[id], &n_calls);

  self->n_jumps = annotation->n_jumps;
  self->jumps = g_memdup2(annotation->jumps, annotation->n_jumps * sizeof(EmberJump));
  for (guint32 id = 0; id < self->n_jumps; id++) {
    EmberJump *jump = &self->jumps[id];

    jump->site = find_caller(self, &annotation->sites[jump->site]);
    jump->target.address = translate(self, jump->target.address);
  }
}

static EmberDisassembly *
create(const EmberAnnotation *annotation)
{
  EmberDisassembly *self = g_atomic_rc_box_new0(EmberDisassembly);

  self->annotation = ember_annotation_ref(annotation);
  self->strings = g_string_chunk_new(4096);
  return self;
}

EmberDisassembly *
ember_disassembly_new_bare(const EmberAnnotation *annotation)
{
  EmberDisassembly *self = create(annotation);
  g_autoptr(GArray) instructions = g_array_new(FALSE, FALSE, sizeof(EmberInstruction));

  join(self, instructions);
  return self;
}

static gboolean
find_object(EmberDisassembly *self, const EmberFileFinder *finder, GError **error)
{
  const EmberAnnotation *annotation = self->annotation;
  const char *object = annotation->snapshot->profile->functions[annotation->function].object;

  if (*object == '\0' || g_str_equal(object, "???")) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                        _("The profile does not name a program or library for this function."));
    return FALSE;
  }
  self->path = ember_file_finder_find_object(finder, object);
  if (self->path == NULL) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                _("The program or library %s was not found."), object);
    return FALSE;
  }
  self->newer = ember_file_finder_is_newer(finder, self->path);
  return TRUE;
}

EmberDisassembly *
ember_disassembly_new(const EmberAnnotation *annotation, const EmberFileFinder *finder,
                      EmberObjdump *objdump, EmberSyntax syntax, GCancellable *cancellable,
                      GError **error)
{
  g_autoptr(EmberDisassembly) self = create(annotation);
  g_autoptr(GArray) instructions = g_array_new(FALSE, FALSE, sizeof(EmberInstruction));
  g_auto(EmberObjectMap) map = { 0 };
  Parser parser = { self, objdump, syntax, cancellable, instructions, self->strings };

  if (!find_object(self, finder, error) ||
      !ember_object_map_init(&map, annotation, self->path, objdump, cancellable, error) ||
      !disassemble_ranges(&parser, (const EmberRange *) map.ranges->data, map.ranges->len, error))
    return NULL;
  self->bias = map.bias;
  self->differs = instructions->len == 0 && map.ranges->len > 0;
  join(self, instructions);
  return g_steal_pointer(&self);
}

EmberDisassembly *
ember_disassembly_ref(const EmberDisassembly *self)
{
  return g_atomic_rc_box_acquire((gpointer) self);
}

static void
clear_disassembly(gpointer data)
{
  EmberDisassembly *self = data;

  ember_annotation_unref((EmberAnnotation *) self->annotation);
  g_free(self->instructions);
  g_free(self->jumps);
  g_free(self->calls);
  g_free(self->path);
  g_string_chunk_free(self->strings);
}

void
ember_disassembly_unref(EmberDisassembly *self)
{
  g_atomic_rc_box_release_full(self, clear_disassembly);
}

char *
ember_disassembly_describe_doubt(const EmberDisassembly *self)
{
  g_autofree char *name = self->path != NULL ? g_filename_display_name(self->path) : NULL;

  if (self->differs)
    return g_strdup_printf(_("%s is not the build that was profiled: its instructions are at other "
                             "addresses."),
                           name);
  if (self->newer)
    return g_strdup_printf(_("%s is newer than the profile, so it may not be the code that ran."),
                           name);
  return NULL;
}

static EmberAnnotation *
annotate_with_own_lines(const EmberDisassembly *self)
{
  const EmberAnnotation *annotation = self->annotation;
  g_autofree EmberPlace *lines = g_new(EmberPlace, annotation->n_sites);

  for (guint32 id = 0; id < annotation->n_sites; id++) {
    const EmberSite *site = &annotation->sites[id];
    const EmberPlace place = ember_disassembly_locate(self, site);

    lines[id] =
        place.line != 0 ? (EmberPlace){ g_intern_string(place.file), place.line } : site->place;
  }
  return ember_annotation_new_with_lines(annotation, lines);
}

EmberAnnotation *
ember_annotate_lines(const EmberSnapshot *snapshot, guint32 function, const EmberFileFinder *finder,
                     EmberObjdump *objdump, GCancellable *cancellable)
{
  g_autoptr(EmberAnnotation) by_line = ember_annotation_new(snapshot, function, EMBER_BY_LINE);
  g_autoptr(EmberAnnotation) by_instruction = NULL;
  g_autoptr(EmberDisassembly) self = NULL;

  if (!by_line->sampled || !(snapshot->profile->features & EMBER_HAS_ADDRESSES) ||
      ember_annotation_has_detail(by_line))
    return g_steal_pointer(&by_line);
  by_instruction = ember_annotation_new(snapshot, function, EMBER_BY_INSTRUCTION);
  self =
      ember_disassembly_new(by_instruction, finder, objdump, EMBER_SYNTAX_ATT, cancellable, NULL);
  if (self == NULL || self->newer)
    return g_steal_pointer(&by_line);
  return annotate_with_own_lines(self);
}
