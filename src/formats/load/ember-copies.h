/* Finds the files of a folder that repeat others in it, and would count twice:
 *
 * - what this program exported, where its source or other profiles are there too;
 * - a recording in a second format, such as perf.data as text or as folded stacks;
 * - folded stacks, which cannot say who wrote them, that are exactly the sum of the other files. */
#pragma once

#include "ember-builder.h"

typedef struct _EmberCopies EmberCopies;

EmberCopies *ember_copies_new(void);
void ember_copies_free(EmberCopies *self);

/* Notes in an extended attribute of the file at @path, or of standard output, that it was just made
 * from @source. Folded stacks have no room to say so themselves. Not every file system can. */
void ember_copies_note_export(const char *path, const EmberProfile *source);

/* Keeps a few figures of the @profile of one file, as the loader has just read it. */
void ember_copies_add(EmberCopies *self, const char *path, const EmberProfile *profile);

/* Decides, once, and returns whether there are any. Files that are added later are ignored. */
gboolean ember_copies_find(EmberCopies *self);
gboolean ember_copies_contain(const EmberCopies *self, const char *path);
/* Adds a warning for each. */
void ember_copies_report(const EmberCopies *self, EmberBuilder *builder);
