#include "ember-unwind-table.h"

#include "ember-arena.h"

#include <dwarf.h>
#include <stdlib.h>

#define MAX_OPERATIONS 255U

struct _EmberUnwindTable {
  const EmberElf *file;
  EmberRegisterRoles roles;

  GMutex lock;
  Dwarf_CFI *frames;
  Dwarf_CFI *more_frames;
  EmberMoreFramesFunc get_more;
  gpointer data;
  GHashTable *rules; /* by address; NULL for one that has none */
  EmberArena memory;
};

/* A rule while it is put together. */
typedef struct {
  EmberRestore cfa;
  guint8 return_register;
  gboolean is_outermost;
  gboolean is_signal;
  EmberRestore restores[EMBER_N_REGISTERS];
  guint n_restores;
  Dwarf_Op operations[MAX_OPERATIONS];
  guint n_operations;
} Draft;

EmberUnwindTable *
ember_unwind_table_new(EmberElf *file, EmberMoreFramesFunc get_more, gpointer data)
{
  EmberUnwindTable *self = g_new0(EmberUnwindTable, 1);

  self->file = file;
  self->roles = ember_machine_get_roles(file->machine);
  g_mutex_init(&self->lock);
  self->frames = file->has_code ? dwarf_getcfi_elf(file->elf) : NULL;
  self->get_more = get_more;
  self->data = data;
  self->rules = g_hash_table_new(NULL, NULL);
  return self;
}

void
ember_unwind_table_free(EmberUnwindTable *self)
{
  dwarf_cfi_end(self->frames);
  g_hash_table_unref(self->rules);
  ember_arena_clear(&self->memory);
  g_mutex_clear(&self->lock);
  g_free(self);
}

static gboolean
is_small(Dwarf_Word offset)
{
  return (gint64) offset == (gint32) offset;
}

/* libdw gives each rule as an expression. Nearly all are an offset, which is quicker to apply. */
static gboolean
translate(Draft *draft, const Dwarf_Op *operations, size_t length, gboolean is_value,
          EmberRestore *restore)
{
  const Dwarf_Op first = operations[0];

  if (operations[length - 1].atom == DW_OP_stack_value) {
    is_value = TRUE;
    length--;
  }
  restore->kind = is_value ? EMBER_RESTORE_AS_OFFSET : EMBER_RESTORE_FROM_OFFSET;
  if (length == 1 && (first.atom == DW_OP_regx || first.atom == DW_OP_bregx) &&
      is_small(first.number2)) {
    restore->kind = first.atom == DW_OP_regx ? EMBER_RESTORE_AS_OFFSET : restore->kind;
    restore->base = MIN(first.number, EMBER_N_REGISTERS);
    restore->offset = (gint32) first.number2;
  } else if (first.atom == DW_OP_call_frame_cfa &&
             (length == 1 || (length == 2 && operations[1].atom == DW_OP_plus_uconst &&
                              is_small(operations[1].number)))) {
    restore->base = EMBER_BASE_CFA;
    restore->offset = length == 2 ? (gint32) operations[1].number : 0;
  } else if (length <= MAX_OPERATIONS - draft->n_operations) {
    restore->kind = is_value ? EMBER_RESTORE_AS_EXPRESSION : EMBER_RESTORE_FROM_EXPRESSION;
    restore->offset = (gint32) draft->n_operations;
    restore->n_operations = length;
    memcpy(&draft->operations[draft->n_operations], operations, length * sizeof *operations);
    draft->n_operations += length;
  } else {
    return FALSE;
  }
  return TRUE;
}

static gboolean
draft_from_frames(const EmberUnwindTable *self, Dwarf_CFI *frames, guint64 address, Draft *draft)
{
  g_autofree Dwarf_Frame *frame = NULL;
  bool is_signal = false;
  Dwarf_Op *operations;
  size_t length;

  draft->n_restores = draft->n_operations = 0;
  draft->is_outermost = FALSE;
  if (frames == NULL || dwarf_cfi_addrframe(frames, address, &frame) != 0)
    return FALSE;

  const int return_register = dwarf_frame_info(frame, NULL, NULL, &is_signal);

  if (return_register < 0 || return_register > self->roles.program_counter ||
      dwarf_frame_cfa(frame, &operations, &length) != 0 || length == 0 ||
      !translate(draft, operations, length, TRUE, &draft->cfa))
    return FALSE;
  draft->return_register = return_register;
  draft->is_signal = is_signal;

  for (int number = 0; number <= self->roles.program_counter; number++) {
    EmberRestore restore = { .target = number };
    Dwarf_Op space[3];

    if (dwarf_frame_register(frame, number, space, &operations, &length) != 0 ||
        (length > 0 && !translate(draft, operations, length, FALSE, &restore)))
      return FALSE;
    /* libdw also calls a register undefined that a table does not mention, so that counts only for
     * the return address. */
    if (length > 0)
      draft->restores[draft->n_restores++] = restore;
    else if (number == return_register)
      draft->is_outermost = operations != NULL;
  }
  return TRUE;
}

static void
add_stored(Draft *draft, guint target, guint base, guint offset)
{
  draft->restores[draft->n_restores++] =
      (EmberRestore){ EMBER_RESTORE_FROM_OFFSET, target, base, .offset = (gint32) offset };
}

/* A signal handler returns to the system call rt_sigreturn, which has no table in musl or in the
 * vDSO of AArch64. The interrupted registers are then in the kernel's struct rt_sigframe. */
static gboolean
draft_signal_return(const EmberUnwindTable *self, guint64 address, Draft *draft)
{
  static const char x86_code[] = "\x48\xc7\xc0\x0f\0\0\0\x0f\x05"; /* mov $15, %rax; syscall */
  static const char arm_code[] = "\x68\x11\x80\xd2\x01\0\0\xd4";   /* mov x8, #139; svc #0 */
  static const guint8 x86_order[] = { 8, 9, 10, 11, 12, 13, 14, 15, 5, 4, 6, 3, 1, 0, 2, 7, 16 };
  const gboolean is_arm = self->file->machine == EMBER_MACHINE_AARCH64;
  const EmberText wanted = { is_arm ? arm_code : x86_code,
                             (is_arm ? sizeof arm_code : sizeof x86_code) - 1 };
  const guint first_offset = is_arm ? 312 : 40;
  /* A return address has had 1 taken off. */
  const EmberText code = ember_elf_get_code(self->file, address + 1);

  if (code.length < wanted.length || memcmp(code.data, wanted.data, wanted.length) != 0)
    return FALSE;
  for (guint i = 0; i <= self->roles.program_counter; i++)
    add_stored(draft, is_arm ? i : x86_order[i], self->roles.stack_pointer, first_offset + 8 * i);
  draft->return_register = self->roles.program_counter;
  draft->is_signal = TRUE;
  return TRUE;
}

/* A stub only jumps on, so all is still as its caller left it. lld writes no table for stubs. */
static gboolean
draft_stub(const EmberUnwindTable *self, guint64 address, Draft *draft)
{
  if (ember_elf_find_stub_section(self->file, address) == NULL)
    return FALSE;
  draft->return_register = self->roles.return_address;
  if (self->file->machine == EMBER_MACHINE_X86_64) {
    draft->cfa.offset = 8;
    add_stored(draft, self->roles.return_address, self->roles.stack_pointer, 0);
  }
  return TRUE;
}

static gboolean
draft_rule(EmberUnwindTable *self, guint64 address, Draft *draft)
{
  const EmberRestore stack_pointer = { EMBER_RESTORE_AS_OFFSET, .base = self->roles.stack_pointer };

  draft->cfa = stack_pointer;
  if (draft_from_frames(self, self->frames, address, draft))
    return TRUE;
  if (self->get_more != NULL)
    self->more_frames = self->get_more(self->data);
  self->get_more = NULL;
  if (draft_from_frames(self, self->more_frames, address, draft))
    return TRUE;
  draft->cfa = stack_pointer;
  draft->n_restores = draft->n_operations = 0;
  draft->is_outermost = draft->is_signal = FALSE;
  return draft_signal_return(self, address, draft) || draft_stub(self, address, draft);
}

static EmberUnwindRule *
make_rule(EmberUnwindTable *self, guint64 address)
{
  Draft draft;

  if (self->file->machine == EMBER_MACHINE_OTHER || !draft_rule(self, address, &draft))
    return NULL;

  const gsize restores_size = draft.n_restores * sizeof *draft.restores;
  const gsize operations_size = draft.n_operations * sizeof *draft.operations;
  EmberUnwindRule *rule = ember_arena_alloc(&self->memory, sizeof *rule + restores_size);

  *rule = (EmberUnwindRule){
    draft.cfa, NULL, draft.return_register, draft.is_outermost, draft.is_signal, draft.n_restores
  };
  memcpy(rule->restores, draft.restores, restores_size);
  if (operations_size > 0)
    rule->operations = memcpy(ember_arena_alloc(&self->memory, operations_size), draft.operations,
                              operations_size);
  return rule;
}

const EmberUnwindRule *
ember_unwind_table_find(EmberUnwindTable *self, guint64 address)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  gpointer rule;

  if (!g_hash_table_lookup_extended(self->rules, GSIZE_TO_POINTER(address), NULL, &rule)) {
    rule = make_rule(self, address);
    g_hash_table_insert(self->rules, GSIZE_TO_POINTER(address), rule);
  }
  return rule;
}
