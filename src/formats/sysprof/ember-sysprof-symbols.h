/* The names that a Sysprof capture carries: its bundled symbols, its copy of /proc/kallsyms, and
 * the names that runtimes gave to made-up addresses. */
#pragma once

#include "ember-reader.h"
#include "ember-sysprof-frame.h"

typedef struct _EmberSysprofSymbols EmberSysprofSymbols;

EmberSysprofSymbols *ember_sysprof_symbols_new(EmberReader *reader);
void ember_sysprof_symbols_free(EmberSysprofSymbols *self);

/* Chunks of other files are passed over. */
void ember_sysprof_symbols_add_chunk(EmberSysprofSymbols *self, EmberSysprofFrame *frame);
void ember_sysprof_symbols_add_jit_names(EmberSysprofSymbols *self, EmberSysprofFrame *frame);
/* Call this after the last frame, and before any lookup. */
void ember_sysprof_symbols_finish(EmberSysprofSymbols *self, gboolean is_big_endian);

/* These return NULL if there is no name. */
const char *ember_sysprof_symbols_find_bundled(const EmberSysprofSymbols *self, guint32 pid,
                                               guint64 address);
const char *ember_sysprof_symbols_find_jit(const EmberSysprofSymbols *self, guint64 address);
const char *ember_sysprof_symbols_find_in_kernel(EmberSysprofSymbols *self, guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSysprofSymbols, ember_sysprof_symbols_free)
