/* Runs objdump, and remembers its latest answers. Each run reads all of a binary's code and
 * symbols, which can take seconds, and a new part, event or time range mostly asks the same again.
 *
 * A changed binary is read anew. Any thread may use it. */
#pragma once

#include "ember-basics.h"

typedef struct _EmberObjdump EmberObjdump;

EmberObjdump *ember_objdump_new(void);
EmberObjdump *ember_objdump_ref(EmberObjdump *self);
void ember_objdump_unref(EmberObjdump *self);

/* Blocks, and returns what objdump prints for @options and the file at @path, which is absolute and
 * so cannot be taken for an option. */
char *ember_objdump_run(EmberObjdump *self, const char *const *options, const char *path,
                        GCancellable *cancellable, GError **error);

/* Sets the error for output that the caller cannot make sense of. */
void ember_objdump_reject_output(GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberObjdump, ember_objdump_unref)
