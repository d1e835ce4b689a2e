/* Machine code that came with a profile, in a .ember file. It is kept as text among the embedded
 * sources, one for each object, so it follows a recording wherever those do. */
#pragma once

#include "ember-disassembly.h"

/* Adds one function to @texts, which own their paths and texts. @intel may be NULL. */
void ember_embed_code(GHashTable *texts, const EmberDisassembly *att,
                      const EmberDisassembly *intel);

/* The EmberInstructions around the addresses of an @annotation by instruction, without costs, or
 * NULL if the profile has none. Their texts go into @strings. */
GArray *ember_find_embedded_code(const EmberAnnotation *annotation, const EmberFileFinder *finder,
                                 EmberSyntax syntax, GStringChunk *strings,
                                 EmberTranslation *translation);
