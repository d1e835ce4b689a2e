/* How to get from the registers of a frame to those of its caller, at one address. A rule never
 * changes, so any thread may apply it. Registers have DWARF's numbers. */
#pragma once

#include "ember-elf.h"

#include <elfutils/libdw.h>

/* AArch64 has 31 general registers, the stack pointer and the program counter. */
#define EMBER_N_REGISTERS 33U

/* Which registers have a special job. */
typedef struct {
  guint8 stack_pointer;
  guint8 frame_pointer;
  guint8 return_address; /* on x86-64, the program counter itself */
  guint8 program_counter;
} EmberRegisterRoles;

static inline EmberRegisterRoles
ember_machine_get_roles(EmberMachine machine)
{
  return machine == EMBER_MACHINE_AARCH64 ? (EmberRegisterRoles){ 31, 29, 30, 32 }
                                          : (EmberRegisterRoles){ 7, 6, 16, 16 };
}

typedef struct {
  EmberRegisterRoles roles;
  guint64 values[EMBER_N_REGISTERS];
  guint64 known; /* a bit for each */
  EmberText stack;
  guint64 stack_address;
  gboolean left_stack; /* something beyond the end of that copy was needed */
  /* The frame was reached by its frame pointer, which on AArch64 does not tell the stack pointer.
   */
  gboolean lacks_stack_pointer;
} EmberRegisters;

typedef enum {
  EMBER_RESTORE_FROM_OFFSET, /* it is stored at this distance from the base */
  EMBER_RESTORE_AS_OFFSET,   /* it is the base plus this */
  EMBER_RESTORE_FROM_EXPRESSION,
  EMBER_RESTORE_AS_EXPRESSION,
} EmberRestoreKind;

/* The base of an offset that counts from the canonical frame address (CFA). */
#define EMBER_BASE_CFA G_MAXUINT8

typedef struct {
  guint8 kind; /* EmberRestoreKind */
  guint8 target;
  guint8 base;
  guint8 n_operations;
  gint32 offset; /* for an expression: the index of its first operation */
} EmberRestore;

typedef struct {
  EmberRestore cfa;
  const Dwarf_Op *operations;
  guint8 return_register;
  guint8 is_outermost;
  guint8 is_signal; /* the caller was interrupted, and so is at an instruction of its own */
  guint8 n_restores;
  EmberRestore restores[]; /* registers that have none keep their value */
} EmberUnwindRule;

/* Moves to the caller's frame and sets the program counter. Returns FALSE if something that is
 * needed is not known. */
gboolean ember_unwind_rule_apply(const EmberUnwindRule *self, EmberRegisters *registers);

/* The same for code that has no rule but keeps a frame pointer. */
gboolean ember_registers_follow_frame_pointer(EmberRegisters *self);
