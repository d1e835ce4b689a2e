/* A function's instructions, as objdump prints them, joined with their costs, calls and jumps. It
 * never changes, so any thread may read it. Its fields are public and read-only. */
#pragma once

#include "ember-annotation.h"
#include "ember-lines.h"
#include "ember-objdump.h"
#include "ember-object-map.h"

typedef enum {
  EMBER_SYNTAX_ATT,
  EMBER_SYNTAX_INTEL,
} EmberSyntax;

typedef struct {
  /* With its source position if that is known, and a file of "" if not. The address is the object
   * file's own once it is disassembled, and 0 for the cost that has none. */
  EmberAnnotationEntry entry;
  guint32 size;      /* in bytes; 0 if it was not disassembled */
  const char *bytes; /* "48 89 e5"; this and the text are "" if it was not disassembled */
  const char *text;
} EmberInstruction;

gboolean ember_instruction_is_system_call(const EmberInstruction *instruction);
/* The one of @instructions, which are in order, that has @address in it; or EMBER_NONE. */
guint32 ember_find_instruction(const EmberInstruction *instructions, guint32 length,
                               guint64 address);

typedef struct {
  const EmberAnnotation *annotation;
  EmberInstruction *instructions; /* by address; those that never ran too */
  guint32 n_instructions;
  EmberJump *jumps; /* a jump's entry is an instruction */
  guint32 n_jumps;

  char *path;                   /* the file that was disassembled, or NULL */
  EmberTranslation translation; /* of the profile's addresses */

  /* Private. */
  EmberCallSite *calls;
  GStringChunk *strings;
} EmberDisassembly;

/* Only the addresses that have a cost, without their text. @annotation is by instruction. */
EmberDisassembly *ember_disassembly_new_bare(const EmberAnnotation *annotation);

/* Blocks while objdump runs, unless the profile holds the code. Fails with G_IO_ERROR_NOT_FOUND if
 * the build that ran is missing. */
EmberDisassembly *ember_disassembly_new(const EmberAnnotation *annotation,
                                        const EmberFileFinder *finder, EmberObjdump *objdump,
                                        EmberSyntax syntax, GCancellable *cancellable,
                                        GError **error);
/* The same, but costs are worth showing without their instructions: on failure it sets @problem
 * and returns the bare addresses. */
EmberDisassembly *ember_disassembly_new_or_bare(const EmberAnnotation *annotation,
                                                const EmberFileFinder *finder,
                                                EmberObjdump *objdump, EmberSyntax syntax,
                                                GCancellable *cancellable, GError **problem);
EmberDisassembly *ember_disassembly_ref(const EmberDisassembly *self);
void ember_disassembly_unref(EmberDisassembly *self);

/* The function's costs in another Snapshot of the profile, gathered at these instructions. */
EmberAnnotation *ember_disassembly_annotate(const EmberDisassembly *self,
                                            const EmberSnapshot *snapshot);
/* The position of the instruction at such an @entry; an empty one if there is none. */
EmberPosition ember_disassembly_locate(const EmberDisassembly *self,
                                       const EmberAnnotationEntry *entry);

/* Whether it has the address of @position or, if that is 0, its file and line. */
gboolean ember_instruction_is_at(const EmberInstruction *self, const EmberPosition *position);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberDisassembly, ember_disassembly_unref)
