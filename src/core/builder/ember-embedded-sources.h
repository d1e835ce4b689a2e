/* The text of source files that came with a recording, in a source map or a .ember file. It is the
 * text that was built, so it comes before any file on disk. It belongs to the parts of that
 * recording, as runs of different builds can share a Profile, and it follows them into merged
 * profiles. No export has it.
 */
#pragma once

#include "ember-builder.h"

/* Gives the parts so far a reference to @texts, from a file's path to its UTF-8 text. */
void ember_builder_embed_sources(EmberBuilder *self, GHashTable *texts);
/* The same for one part, once it has its run. @texts may be NULL. */
void ember_builder_embed_part_sources(EmberBuilder *self, guint32 part, GHashTable *texts);
/* Takes over those of @source, for a merge. */
void ember_builder_copy_embedded_sources(EmberBuilder *self, const EmberProfile *source);

/* The table of @part, or NULL. */
GHashTable *ember_profile_get_embedded_sources(const EmberProfile *self, guint32 part);
