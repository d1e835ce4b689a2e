#include "ember-unwind-rule.h"

#include <dwarf.h>

#define MAX_VALUES 16U

/* The stack of an expression. */
typedef struct {
  guint64 values[MAX_VALUES];
  guint length;
  gboolean failed;
} Values;

static gboolean
get_register(const EmberRegisters *self, guint64 number, guint64 *value)
{
  if (number >= EMBER_N_REGISTERS || !(self->known >> number & 1))
    return FALSE;
  *value = self->values[number];
  return TRUE;
}

static void
set_register(EmberRegisters *self, guint number, guint64 value)
{
  self->values[number] = value;
  self->known |= G_GUINT64_CONSTANT(1) << number;
}

static gboolean
read_stack(EmberRegisters *self, guint64 address, guint64 *value)
{
  if (address < self->stack_address)
    return FALSE;
  if (self->stack.length < sizeof *value ||
      address - self->stack_address > self->stack.length - sizeof *value) {
    self->left_stack = TRUE;
    return FALSE;
  }
  memcpy(value, self->stack.data + (address - self->stack_address), sizeof *value);
  return TRUE;
}

static void
push(Values *stack, guint64 value)
{
  stack->failed |= stack->length == MAX_VALUES;
  if (!stack->failed)
    stack->values[stack->length++] = value;
}

static guint64
peek(Values *stack, guint64 depth)
{
  stack->failed |= depth >= stack->length;
  return stack->failed ? 0 : stack->values[stack->length - 1 - depth];
}

static guint64
pop(Values *stack)
{
  const guint64 value = peek(stack, 0);

  stack->length -= !stack->failed;
  return value;
}

static void
push_register(Values *stack, const EmberRegisters *registers, guint64 number, guint64 offset)
{
  guint64 value = 0;

  stack->failed |= !get_register(registers, number, &value);
  push(stack, value + offset);
}

static guint64
calculate(Values *stack, guint8 operation)
{
  const guint64 right = pop(stack);
  const guint64 left = pop(stack);

  switch (operation) {
  case DW_OP_plus:
    return left + right;
  case DW_OP_minus:
    return left - right;
  case DW_OP_mul:
    return left * right;
  case DW_OP_and:
    return left & right;
  case DW_OP_or:
    return left | right;
  case DW_OP_xor:
    return left ^ right;
  case DW_OP_shl:
    return right < 64 ? left << right : 0;
  case DW_OP_shr:
    return right < 64 ? left >> right : 0;
  case DW_OP_shra:
    return (guint64) ((gint64) left >> MIN(right, 63));
  case DW_OP_eq:
    return left == right;
  case DW_OP_ne:
    return left != right;
  case DW_OP_lt:
    return (gint64) left < (gint64) right;
  case DW_OP_le:
    return (gint64) left <= (gint64) right;
  case DW_OP_gt:
    return (gint64) left > (gint64) right;
  case DW_OP_ge:
    return (gint64) left >= (gint64) right;
  default:
    stack->failed = TRUE;
    return 0;
  }
}

/* Compilers write no branches into unwind tables, so an expression that has one fails. */
static void
run_operation(Values *stack, const Dwarf_Op *operation, EmberRegisters *registers, guint64 cfa)
{
  const guint8 atom = operation->atom;
  guint64 value = 0;

  if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31) {
    push(stack, atom - DW_OP_lit0);
  } else if (atom >= DW_OP_const1u && atom <= DW_OP_consts) {
    push(stack, operation->number);
  } else if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31) {
    push_register(stack, registers, atom - DW_OP_breg0, operation->number);
  } else if (atom == DW_OP_bregx) {
    push_register(stack, registers, operation->number, operation->number2);
  } else if (atom == DW_OP_call_frame_cfa) {
    push(stack, cfa);
  } else if (atom == DW_OP_plus_uconst) {
    push(stack, pop(stack) + operation->number);
  } else if (atom == DW_OP_deref || atom == DW_OP_deref_size) {
    stack->failed |= !read_stack(registers, pop(stack), &value);
    if (atom == DW_OP_deref_size && operation->number < sizeof value)
      value &= (G_GUINT64_CONSTANT(1) << 8 * operation->number) - 1;
    push(stack, value);
  } else if (atom == DW_OP_dup || atom == DW_OP_over || atom == DW_OP_pick) {
    push(stack, peek(stack, atom == DW_OP_pick ? operation->number : atom == DW_OP_over));
  } else if (atom == DW_OP_drop) {
    pop(stack);
  } else if (atom == DW_OP_swap) {
    const guint64 top = pop(stack);

    value = pop(stack);
    push(stack, top);
    push(stack, value);
  } else if (atom == DW_OP_neg || atom == DW_OP_not) {
    push(stack, ~pop(stack) + (atom == DW_OP_neg));
  } else if (atom != DW_OP_nop) {
    push(stack, calculate(stack, atom));
  }
}

/* The value that @restore gives, or the address at which it is stored. */
static gboolean
evaluate(const EmberUnwindRule *self, EmberRestore restore, EmberRegisters *registers, guint64 cfa,
         guint64 *result)
{
  if (restore.kind == EMBER_RESTORE_FROM_OFFSET || restore.kind == EMBER_RESTORE_AS_OFFSET) {
    *result = cfa;
    if (restore.base != EMBER_BASE_CFA && !get_register(registers, restore.base, result))
      return FALSE;
    *result += (guint64) restore.offset;
    return TRUE;
  }

  Values stack = { 0 };

  for (gint32 i = 0; i < restore.n_operations; i++)
    run_operation(&stack, &self->operations[restore.offset + i], registers, cfa);
  *result = pop(&stack);
  return !stack.failed;
}

/* A frame pointer points to where the one before it was saved, so that rule also gives the CFA. */
static gboolean
find_cfa(const EmberUnwindRule *self, EmberRegisters *registers, guint64 *cfa)
{
  const guint8 frame_pointer = registers->roles.frame_pointer;

  for (guint i = 0; registers->lacks_stack_pointer && i < self->n_restores; i++) {
    const EmberRestore restore = self->restores[i];

    if (restore.target == frame_pointer && restore.kind == EMBER_RESTORE_FROM_OFFSET &&
        restore.base == EMBER_BASE_CFA) {
      *cfa = registers->values[frame_pointer] - (guint64) restore.offset;
      return TRUE;
    }
  }
  return evaluate(self, self->cfa, registers, 0, cfa);
}

gboolean
ember_unwind_rule_apply(const EmberUnwindRule *self, EmberRegisters *registers)
{
  guint64 values[EMBER_N_REGISTERS];
  guint64 restored = 0;
  guint64 lost = 0;
  guint64 cfa;

  if (!find_cfa(self, registers, &cfa))
    return FALSE;
  for (guint i = 0; i < self->n_restores; i++) {
    const EmberRestore restore = self->restores[i];
    const guint64 bit = G_GUINT64_CONSTANT(1) << restore.target;
    const gboolean is_stored =
        restore.kind == EMBER_RESTORE_FROM_OFFSET || restore.kind == EMBER_RESTORE_FROM_EXPRESSION;
    guint64 *value = &values[restore.target];
    const gboolean is_found = evaluate(self, restore, registers, cfa, value);

    /* Tables go on naming the place of a register that an epilogue has already popped. */
    if (is_found && is_stored && *value < registers->stack_address &&
        restore.target != registers->roles.program_counter)
      continue;
    if (is_found && (!is_stored || read_stack(registers, *value, value)))
      restored |= bit;
    else
      lost |= bit;
  }

  registers->lacks_stack_pointer = FALSE;
  set_register(registers, registers->roles.stack_pointer, cfa);
  registers->known = (registers->known | restored) & ~lost;
  for (; restored != 0; restored &= restored - 1)
    registers->values[__builtin_ctzll(restored)] = values[__builtin_ctzll(restored)];
  if (!get_register(registers, self->return_register, &cfa))
    return FALSE;
  set_register(registers, registers->roles.program_counter, cfa);
  return TRUE;
}

gboolean
ember_registers_follow_frame_pointer(EmberRegisters *self)
{
  /* Code without frame pointers keeps any number there. One this far off is no address in a frame.
   */
  const guint64 max_frame_bytes = 8U << 20;
  const EmberRegisterRoles roles = self->roles;
  guint64 frame;
  guint64 caller_frame;
  guint64 caller;

  if (!get_register(self, roles.frame_pointer, &frame) || frame % sizeof frame != 0 ||
      frame - self->values[roles.stack_pointer] > max_frame_bytes ||
      !read_stack(self, frame, &caller_frame) || !read_stack(self, frame + sizeof frame, &caller))
    return FALSE;
  set_register(self, roles.frame_pointer, caller_frame);
  set_register(self, roles.stack_pointer, frame + 2 * sizeof frame);
  set_register(self, roles.return_address, caller);
  set_register(self, roles.program_counter, caller);
  self->lacks_stack_pointer = roles.return_address != roles.program_counter;
  return TRUE;
}
