#include "ember-disassembly.h"

#include "ember-annotation-builder.h"
#include "ember-embedded-code.h"
#include "ember-instructions.h"
#include "ember-save.h"

#include <glib/gi18n.h>

guint32
ember_find_instruction(const EmberInstruction *instructions, guint32 length, guint64 address)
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
  return ember_find_instruction(self->instructions, self->n_instructions, translate(self, address));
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
} Placer;

static const EmberInstruction *
find_read_instruction(const Placer *placer, guint64 address)
{
  const guint32 found =
      ember_find_instruction(placer->instructions, placer->n_instructions, address);

  return found != EMBER_NONE && placer->instructions[found].size > 0 ? &placer->instructions[found]
                                                                     : NULL;
}

gboolean
ember_instruction_is_system_call(const EmberInstruction *instruction)
{
  return g_str_has_prefix(instruction->text, "syscall") ||
         g_str_has_prefix(instruction->text, "svc") || g_str_has_prefix(instruction->text, "ecall");
}

/* Moves a position to the start of its instruction. For a caller that is the call. */
static EmberPosition
move_to_instruction(gconstpointer data, EmberPosition position, guint32 callee)
{
  const Placer *placer = data;
  const EmberDisassembly *self = placer->disassembly;
  const guint64 address = translate(self, position.address);
  const EmberInstruction *before = find_read_instruction(placer, address - 1);
  const gboolean has_returned =
      before != NULL &&
      ember_is_return_address(self->translation, self->annotation->snapshot->profile,
                              self->annotation->function, callee,
                              ember_instruction_is_system_call(before));
  const EmberInstruction *found = has_returned ? before : find_read_instruction(placer, address);

  if (found == NULL || position.address == 0)
    return position;
  position.address = found->entry.position.address - self->translation.bias;
  /* The profile's line is that of the instruction after the call, so the call keeps its own. */
  if (has_returned && found->entry.position.line != 0)
    position.line = 0;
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
    const guint32 found = ember_find_instruction(read, n_read, address);
    const EmberInstruction missing = { { { "", 0, address } }, 0, "", "" };

    if (found == EMBER_NONE)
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

static const char *
get_object_path(const EmberDisassembly *self)
{
  return self->annotation->snapshot->profile->functions[self->annotation->function].object;
}

static GArray *
read_executed_code(EmberDisassembly *self, const EmberFileFinder *finder,
                   EmberInstructionSource source, GCancellable *cancellable, GError **error)
{
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GArray) ranges = ember_list_executed_ranges(self->annotation);

  ember_file_finder_list_objects(finder, get_object_path(self), paths);
  for (guint i = 0; i < paths->len; i++) {
    ember_save_protect(paths->pdata[i]);
    if (!ember_file_finder_is_rebuilt(finder, get_object_path(self), paths->pdata[i])) {
      source.path = self->path = g_ptr_array_steal_index(paths, i);
      return ember_read_instructions(&source, ranges, cancellable, error);
    }
  }
  if (paths->len == 0)
    ember_code_fail_missing(get_object_path(self), error);
  else
    ember_code_fail_changed(get_object_path(self), error);
  return NULL;
}

static void
add_lines(EmberDisassembly *self, EmberDebugInfo *debug_info, GArray *instructions)
{
  for (guint i = 0; i < instructions->len; i++) {
    EmberPosition *position = &g_array_index(instructions, EmberInstruction, i).entry.position;
    const char *file = NULL;

    position->line = ember_debug_info_find_line(debug_info, position->address, &file);
    if (position->line != 0)
      position->file = g_string_chunk_insert_const(self->strings, file);
  }
}

static GArray *
read_sampled_code(EmberDisassembly *self, const EmberFileFinder *finder,
                  EmberInstructionSource source, GCancellable *cancellable, GError **error)
{
  const EmberAnnotation *recorded = self->annotation;
  g_autoptr(EmberObject) object =
      ember_map_samples(recorded, finder, &self->translation, cancellable, error);
  const EmberElf *binary = object != NULL ? ember_object_get_binary(object) : NULL;

  if (binary == NULL || binary->path == NULL) {
    if (object != NULL)
      ember_code_fail_missing(get_object_path(self), error);
    return NULL;
  }
  source.path = self->path = g_strdup(binary->path);

  g_autoptr(GArray) ranges = ember_list_sampled_ranges(recorded, object, self->translation);
  GArray *instructions = ember_read_instructions(&source, ranges, cancellable, error);

  if (instructions == NULL)
    return NULL;
  if (ember_object_get_debug_info(object) != NULL)
    add_lines(self, ember_object_get_debug_info(object), instructions);
  return instructions;
}

/* Replaces the annotation by one whose addresses are those of instructions. */
static void
place_samples(EmberDisassembly *self, const GArray *instructions)
{
  const EmberAnnotation *recorded = self->annotation;
  const Placer placer = { self, (const EmberInstruction *) instructions->data, instructions->len };

  self->annotation =
      ember_annotation_new_moved(recorded->snapshot, recorded->function, EMBER_DETAIL_INSTRUCTION,
                                 move_to_instruction, &placer);
  ember_annotation_unref((EmberAnnotation *) recorded);
}

/* Callgrind notes no build id, but in another build its addresses fall between the instructions. */
static gboolean
fits_instructions(const EmberDisassembly *self, const GArray *instructions)
{
  const EmberInstruction *read = (const EmberInstruction *) instructions->data;

  for (guint32 id = 0; id < self->annotation->n_entries; id++) {
    const guint64 address = translate(self, self->annotation->entries[id].position.address);
    const guint32 found = ember_find_instruction(read, instructions->len, address);

    if (found != EMBER_NONE && read[found].entry.position.address != address)
      return FALSE;
  }
  return instructions->len > 0 || !ember_annotation_has_detail(self->annotation);
}

EmberDisassembly *
ember_disassembly_new(const EmberAnnotation *annotation, const EmberFileFinder *finder,
                      EmberObjdump *objdump, EmberSyntax syntax, GCancellable *cancellable,
                      GError **error)
{
  g_autoptr(EmberDisassembly) self = create(annotation);
  const EmberInstructionSource source = { objdump, NULL, syntax, self->strings };
  const char *object = get_object_path(self);
  g_autoptr(GArray) instructions = NULL;

  if (*object == '\0' || g_str_equal(object, "???")) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                        _("The profile does not name a program or library for this function."));
    return NULL;
  }
  instructions =
      ember_find_embedded_code(annotation, finder, syntax, self->strings, &self->translation);
  if (instructions != NULL)
    self->path = g_strdup(object);
  else if (annotation->sampled)
    instructions = read_sampled_code(self, finder, source, cancellable, error);
  else
    instructions = read_executed_code(self, finder, source, cancellable, error);
  if (instructions == NULL)
    return NULL;
  if (annotation->sampled)
    place_samples(self, instructions);
  if (!fits_instructions(self, instructions)) {
    ember_code_fail_changed(object, error);
    return NULL;
  }
  join(self, instructions);
  return g_steal_pointer(&self);
}

EmberDisassembly *
ember_disassembly_new_or_bare(const EmberAnnotation *annotation, const EmberFileFinder *finder,
                              EmberObjdump *objdump, EmberSyntax syntax, GCancellable *cancellable,
                              GError **problem)
{
  EmberDisassembly *self =
      ember_disassembly_new(annotation, finder, objdump, syntax, cancellable, problem);

  return self != NULL ? self : ember_disassembly_new_bare(annotation);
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

gboolean
ember_instruction_is_at(const EmberInstruction *self, const EmberPosition *position)
{
  const EmberPosition *own = &self->entry.position;

  if (position->address != 0)
    return own->address == position->address;
  return own->line != 0 && own->line == position->line && g_str_equal(own->file, position->file);
}
