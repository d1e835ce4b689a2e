/* Reads instructions from objdump's listing. Private to the Disassembly. */
#pragma once

#include "ember-disassembly.h"

typedef struct {
  EmberObjdump *objdump;
  const char *path;
  EmberSyntax syntax;
  GStringChunk *strings; /* gets the texts of the instructions */
} EmberInstructionSource;

/* Blocks, and returns the EmberInstructions in @ranges, without costs or lines. */
GArray *ember_read_instructions(const EmberInstructionSource *source, const GArray *ranges,
                                GCancellable *cancellable, GError **error);
