/* Reads instructions from objdump's listing. Private to the Disassembly. */
#pragma once

#include "ember-disassembly.h"

typedef struct {
  EmberObjdump *objdump;
  const char *path;
  EmberSyntax syntax;
  gboolean with_lines;   /* reading debug information can take seconds */
  GStringChunk *strings; /* gets the texts of the instructions */
} EmberInstructionSource;

/* Blocks, and returns the EmberInstructions in the @ranges of an EmberObjectMap, without costs. */
GArray *ember_read_instructions(const EmberInstructionSource *source, const GArray *ranges,
                                GCancellable *cancellable, GError **error);
