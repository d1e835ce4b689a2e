/* Finds the callers in a sample that has registers and a copy of the top of its stack, on x86-64
 * and AArch64. It follows the objects' unwind tables, and frame pointers where there are none.
 *
 * An unwinder is for one thread. The rule for an address is worked out once and kept in its object,
 * where the unwinders of all threads share it. */
#pragma once

#include "ember-object.h"

typedef struct _EmberUnwinder EmberUnwinder;

typedef struct {
  EmberMachine machine;
  /* As in perf's sample_regs_user: a bit for each register that was sampled, and their values in
   * that order, 8 bytes each. They need not be aligned. */
  guint64 register_mask;
  gconstpointer registers;
  gconstpointer stack; /* the bytes from the stack pointer upwards */
  gsize stack_size;
} EmberStackDump;

/* Returns FALSE if no code was mapped at @address. Else sets the object, which may be NULL, and the
 * offset, as ember_symbolizer_resolve() takes them. */
typedef gboolean (*EmberFindCodeFunc)(gpointer data, guint64 address, EmberObject **object,
                                      guint64 *offset);

typedef enum {
  EMBER_UNWOUND_WHOLE,      /* it reached the outermost frame */
  EMBER_UNWOUND_DUMP_ENDED, /* the stack is deeper than its copy */
  EMBER_UNWOUND_LOST,       /* no rule led to a caller */
} EmberUnwound;

EmberUnwinder *ember_unwinder_new(void);
void ember_unwinder_free(EmberUnwinder *self);

/* Appends the frames' addresses to @addresses (guint64), innermost first. Each lies inside its
 * instruction: 1 has been taken off those that are return addresses. */
EmberUnwound ember_unwinder_walk(EmberUnwinder *self, const EmberStackDump *dump,
                                 EmberFindCodeFunc find_code, gpointer data, GArray *addresses);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberUnwinder, ember_unwinder_free)
