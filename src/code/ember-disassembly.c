#include "ember-disassembly.h"

#include "ember-annotation-builder.h"
#include "ember-instructions.h"

#include <glib/gi18n.h>

static guint32
find_instruction(const EmberInstruction *instructions, guint32 length, guint64 address)
{
  guint32 low = 0;
  guint32 high = length;

  while (low < high) {
    const guint32 middle = low + (high - low) / 2;

    if (instructions[middle].entry.position.address <= address)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == 0 ||
      address - instructions[low - 1].entry.position.address >= MAX(instructions[low - 1].size, 1))
    return EMBER_NONE;
  return low - 1;
}

static guint64
translate(const EmberDisassembly *self, guint64 address)
{
  return ember_translate_address(self->translation, address);
}

/* @address is the profile's. */
static guint32
find_row(const EmberDisassembly *self, guint64 address)
{
  return find_instruction(self->instructions, self->n_instructions, translate(self, address));
}

static int
compare_instructions(gconstpointer first, gconstpointer second)
{
  return EMBER_COMPARE(((const EmberInstruction *) first)->entry.position.address,
                       ((const EmberInstruction *) second)->entry.position.address);
}

/* What places the samples of one function among its instructions. */
typedef struct {
  const EmberDisassembly *disassembly;
  const EmberInstruction *instructions;
  guint32 n_instructions;
  gboolean adds_lines; /* to places that have none */
} Placer;

static const EmberInstruction *
find_read_instruction(const Placer *placer, guint64 address)
{
  const guint32 found = find_instruction(placer->instructions, placer->n_instructions, address);

  return found != EMBER_NONE && placer->instructions[found].size > 0 ? &placer->instructions[found]
                                                                     : NULL;
}

/* An inlined function shares the address of its host. The kernel is also entered by a page fault or
 * an interrupt, and then returns to the instruction that it stopped. */
static gboolean
has_called(const Placer *placer, const EmberInstruction *before, guint32 callee)
{
  const EmberAnnotation *annotation = placer->disassembly->annotation;
  const EmberFunctionInfo *functions = annotation->snapshot->profile->functions;

  if (functions[callee].flags & ~functions[annotation->function].flags & EMBER_FUNCTION_KERNEL)
    return g_str_has_prefix(before->text, "syscall") || g_str_has_prefix(before->text, "svc") ||
           g_str_has_prefix(before->text, "ecall");
  return !(functions[callee].flags & EMBER_FUNCTION_INLINED);
}

/* What the profile calls the file at @path, as one file must be one pointer. perf may print a
 * file's name without its folder. */
static const char *
find_recorded_file(const Placer *placer, const char *path, const char *likely)
{
  const EmberAnnotation *annotation = placer->disassembly->annotation;
  const char *name = ember_skip_folders(path);

  if (g_str_equal(ember_skip_folders(likely), name))
    return likely;
  for (guint32 id = 0; id < annotation->n_entries; id++) {
    if (g_str_equal(ember_skip_folders(annotation->entries[id].position.file), name))
      return annotation->entries[id].position.file;
  }
  return g_intern_string(path);
}

/* A stack holds the address that a call returns to, and perf gives the line of that. */
static EmberPosition
move_to_instruction(gconstpointer data, EmberPosition position, guint32 callee)
{
  const Placer *placer = data;
  const guint64 address = translate(placer->disassembly, position.address);
  const EmberInstruction *own = find_read_instruction(placer, address);
  const EmberInstruction *before = find_read_instruction(placer, address - 1);
  const EmberInstruction *found =
      callee != EMBER_NONE && before != NULL && has_called(placer, before, callee) ? before : own;

  if (found == NULL || position.address == 0)
    return position;

  const EmberPosition listed = found->entry.position;

  position.address = listed.address - placer->disassembly->translation.bias;
  if (listed.line != 0 && position.line == 0 && placer->adds_lines)
    return (EmberPosition){ g_intern_string(listed.file), listed.line, position.address };
  if (listed.line != 0 && position.line != 0 && found != own)
    return (EmberPosition){ find_recorded_file(placer, listed.file, position.file), listed.line,
                            position.address };
  return position;
}

EmberAnnotation *
ember_disassembly_annotate(const EmberDisassembly *self, const EmberSnapshot *snapshot)
{
  const Placer placer = { self, self->instructions, self->n_instructions };

  return ember_annotation_new_moved(snapshot, self->annotation->function, EMBER_DETAIL_INSTRUCTION,
                                    move_to_instruction, &placer);
}

EmberPosition
ember_disassembly_locate(const EmberDisassembly *self, const EmberAnnotationEntry *entry)
{
  const guint32 found = find_row(self, entry->position.address);

  return found != EMBER_NONE ? self->instructions[found].entry.position : (EmberPosition){ "" };
}

/* No cost is lost: an entry that is in none of the instructions gets a row without text. */
static void
add_missing_instructions(EmberDisassembly *self, GArray *instructions)
{
  const guint32 n_read = instructions->len;

  for (guint32 id = 0; id < self->annotation->n_entries; id++) {
    const EmberAnnotationEntry *entry = &self->annotation->entries[id];
    const EmberInstruction *read = (const EmberInstruction *) instructions->data;
    const guint64 address = translate(self, entry->position.address);
    const guint32 found = find_instruction(read, n_read, address);
    const EmberInstruction missing = { { { "", 0, address } }, 0, "", "" };

    if (found != EMBER_NONE)
      self->differs |= read[found].entry.position.address != address;
    else
      g_array_append_val(instructions, missing);
  }
  g_array_sort(instructions, compare_instructions);
}

static void
add_entry(EmberDisassembly *self, const EmberAnnotationEntry *entry, guint32 *n_calls)
{
  const guint32 row = find_row(self, entry->position.address);
  EmberAnnotationEntry *sum = &self->instructions[row].entry;

  if (entry->position.line != 0)
    sum->position =
        (EmberPosition){ entry->position.file, entry->position.line, sum->position.address };
  ember_accumulate(&sum->self, entry->self);
  ember_accumulate(&sum->inclusive, entry->inclusive);

  /* Entries come in the order of their addresses, so one instruction's calls follow each other. */
  for (guint32 i = 0; i < entry->n_calls; i++) {
    EmberCallSite *call = &self->calls[(*n_calls)++];

    *call = entry->calls[i];
    call->entry = row;
    if (sum->n_calls++ == 0)
      sum->calls = call;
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
  self->calls = g_new(EmberCallSite, annotation->n_calls);
  for (guint32 id = 0; id < annotation->n_entries; id++)
    add_entry(self, &annotation->entries[id], &n_calls);

  self->n_jumps = annotation->n_jumps;
  self->jumps = g_memdup2(annotation->jumps, annotation->n_jumps * sizeof(EmberJump));
  for (guint32 id = 0; id < self->n_jumps; id++) {
    EmberJump *jump = &self->jumps[id];

    jump->entry = find_row(self, annotation->entries[jump->entry].position.address);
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

  g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);

  ember_file_finder_list_objects(finder, object, found);
  self->path = found->len > 0 ? g_ptr_array_steal_index(found, 0) : NULL;
  if (self->path == NULL) {
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                _("The program or library %s was not found."), object);
    return FALSE;
  }
  self->newer = ember_file_finder_is_newer(finder, self->path);
  return TRUE;
}

/* Reads the object that was found, and sets the translation. */
static GArray *
read_code(EmberDisassembly *self, EmberObjdump *objdump, EmberSyntax syntax,
          GCancellable *cancellable, GError **error)
{
  g_auto(EmberObjectMap) map = { 0 };

  if (!ember_object_map_init(&map, self->annotation, self->path, objdump, cancellable, error))
    return NULL;

  /* Callgrind has the lines already. */
  const EmberInstructionSource source = { objdump, self->path, syntax, self->annotation->sampled,
                                          self->strings };
  GArray *instructions = ember_read_instructions(&source, map.ranges, cancellable, error);

  self->translation = map.translation;
  self->differs = instructions != NULL && instructions->len == 0 && map.ranges->len > 0;
  return instructions;
}

static EmberAnnotation *
position_samples(const EmberDisassembly *self, const GArray *instructions, EmberDetail detail,
                 gboolean adds_lines)
{
  const Placer placer = { self, (const EmberInstruction *) instructions->data, instructions->len,
                          adds_lines };

  return ember_annotation_new_moved(self->annotation->snapshot, self->annotation->function, detail,
                                    move_to_instruction, &placer);
}

EmberDisassembly *
ember_disassembly_new(const EmberAnnotation *annotation, const EmberFileFinder *finder,
                      EmberObjdump *objdump, EmberSyntax syntax, GCancellable *cancellable,
                      GError **error)
{
  g_autoptr(EmberDisassembly) self = create(annotation);
  g_autoptr(GArray) instructions = NULL;

  if (find_object(self, finder, error))
    instructions = read_code(self, objdump, syntax, cancellable, error);
  if (instructions == NULL)
    return NULL;
  if (annotation->sampled) {
    self->annotation = position_samples(self, instructions, EMBER_DETAIL_INSTRUCTION, FALSE);
    ember_annotation_unref((EmberAnnotation *) annotation);
  }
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

EmberAnnotation *
ember_annotate_lines(const EmberSnapshot *snapshot, guint32 function, const EmberFileFinder *finder,
                     EmberObjdump *objdump, GCancellable *cancellable)
{
  g_autoptr(EmberAnnotation) by_line = ember_annotation_new(snapshot, function, EMBER_DETAIL_LINE);
  const EmberFeatures features = snapshot->profile->features;
  const gboolean lacks_lines = !ember_annotation_has_detail(by_line);
  g_autoptr(EmberAnnotation) by_instruction = NULL;
  g_autoptr(EmberDisassembly) self = NULL;
  g_autoptr(GArray) instructions = NULL;

  if (!by_line->sampled || !(features & EMBER_HAS_ADDRESSES) ||
      !(lacks_lines || by_line->has_late_calls))
    return g_steal_pointer(&by_line);
  by_instruction = ember_annotation_new(snapshot, function, EMBER_DETAIL_INSTRUCTION);
  self = create(by_instruction);
  if (find_object(self, finder, NULL) && !self->newer)
    instructions = read_code(self, objdump, EMBER_SYNTAX_ATT, cancellable, NULL);
  if (instructions == NULL)
    return g_steal_pointer(&by_line);
  return position_samples(self, instructions, EMBER_DETAIL_LINE, lacks_lines);
}
