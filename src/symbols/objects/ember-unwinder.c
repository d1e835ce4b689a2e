#include "ember-unwinder.h"

#include "ember-id-table.h"
#include "ember-object-private.h"

#define N_RECENT_RULES (1U << 15)
/* AArch64 may sign a return address in the bits above these. */
#define ARM_ADDRESS_MASK ((G_GUINT64_CONSTANT(1) << 48) - 1)
#define UNUSED_REGISTER G_MAXUINT8

typedef struct {
  const EmberObject *object;
  guint64 offset;
  const EmberUnwindRule *rule;
} RecentRule;

struct _EmberUnwinder {
  /* The objects' tables have a lock, which this spares nearly all lookups. */
  RecentRule recent[N_RECENT_RULES];
};

EmberUnwinder *
ember_unwinder_new(void)
{
  return g_new0(EmberUnwinder, 1);
}

void
ember_unwinder_free(EmberUnwinder *self)
{
  g_free(self);
}

/* DWARF's number for the register at a bit of perf's mask, as in Linux's asm/perf_regs.h. */
static guint
get_dwarf_number(EmberMachine machine, guint bit)
{
  /* ax, bx, cx, dx, si, di, bp, sp and ip; the flags and six segments; r8 to r15. */
  static const guint8 first_on_x86[] = { 0, 3, 2, 1, 4, 5, 6, 7, 16 };

  if (machine == EMBER_MACHINE_AARCH64)
    return bit < EMBER_N_REGISTERS ? bit : UNUSED_REGISTER;
  if (bit < G_N_ELEMENTS(first_on_x86))
    return first_on_x86[bit];
  return bit >= 16 && bit < 24 ? bit - 8 : UNUSED_REGISTER;
}

static void
read_registers(const EmberStackDump *dump, EmberRegisters *registers)
{
  const char *value = dump->registers;

  *registers = (EmberRegisters){ .roles = ember_machine_get_roles(dump->machine) };
  for (guint64 mask = dump->register_mask; mask != 0; mask &= mask - 1, value += sizeof(guint64)) {
    const guint number = get_dwarf_number(dump->machine, __builtin_ctzll(mask));

    if (number != UNUSED_REGISTER) {
      memcpy(&registers->values[number], value, sizeof(guint64));
      registers->known |= G_GUINT64_CONSTANT(1) << number;
    }
  }
  registers->stack = (EmberText){ dump->stack, dump->stack_size };
  registers->stack_address = registers->values[registers->roles.stack_pointer];
}

static const EmberUnwindRule *
find_rule(EmberUnwinder *self, EmberMachine machine, EmberObject *object, guint64 offset)
{
  RecentRule *recent = &self->recent[ember_hash_pair((guintptr) object, offset) % N_RECENT_RULES];

  if (object == NULL)
    return NULL;
  if (recent->object != object || recent->offset != offset)
    *recent = (RecentRule){ object, offset, ember_object_find_rule(object, machine, offset) };
  return recent->rule;
}

static EmberUnwound
explain_failure(const EmberRegisters *registers)
{
  return registers->left_stack ? EMBER_UNWOUND_DUMP_ENDED : EMBER_UNWOUND_LOST;
}

EmberUnwound
ember_unwinder_walk(EmberUnwinder *self, const EmberStackDump *dump, EmberFindCodeFunc find_code,
                    gpointer data, GArray *addresses)
{
  /* Each frame but a leaf takes stack, so this only stops tables that are wrong. */
  const gsize max_frames = dump->stack_size / sizeof(guint64) + 4;
  const guint64 address_mask =
      dump->machine == EMBER_MACHINE_AARCH64 ? ARM_ADDRESS_MASK : G_MAXUINT64;
  gboolean has_returned = FALSE; /* the program counter is a return address */
  gboolean has_frame_pointer = FALSE;
  EmberRegisters registers;

  read_registers(dump, &registers);

  const EmberRegisterRoles roles = registers.roles;

  if (dump->machine == EMBER_MACHINE_OTHER || !(registers.known >> roles.program_counter & 1))
    return EMBER_UNWOUND_LOST;
  for (gsize n_frames = 0; n_frames < max_frames; n_frames++) {
    const guint64 counter = registers.values[roles.program_counter] & address_mask;
    const guint64 stack_pointer = registers.values[roles.stack_pointer];
    guint64 address = counter - has_returned;
    EmberObject *object = NULL;
    guint64 offset = 0;

    if (has_returned && counter == 0)
      return EMBER_UNWOUND_WHOLE;
    if (!find_code(data, address, &object, &offset) && n_frames > 0)
      return EMBER_UNWOUND_LOST;

    const EmberUnwindRule *rule = find_rule(self, dump->machine, object, offset);

    /* A signal handler returns to the first instruction of a function that never called it. */
    if (rule != NULL && rule->is_signal)
      address = counter;
    g_array_append_val(addresses, address);

    if (rule != NULL ? rule->is_outermost
                     : has_frame_pointer && registers.values[roles.frame_pointer] == 0)
      return EMBER_UNWOUND_WHOLE;
    registers.left_stack = FALSE;
    if (rule != NULL ? !ember_unwind_rule_apply(rule, &registers)
                     : !ember_registers_follow_frame_pointer(&registers))
      return explain_failure(&registers);

    const gboolean is_signal = rule != NULL && rule->is_signal;
    const gboolean has_moved =
        registers.values[roles.stack_pointer] > stack_pointer ||
        (!has_returned && (registers.values[roles.program_counter] & address_mask) != counter);

    if (!has_moved && !is_signal)
      return EMBER_UNWOUND_LOST;
    has_returned = !is_signal;
    has_frame_pointer = rule == NULL;
  }
  return EMBER_UNWOUND_LOST;
}
