/* One build of a program, a library, the kernel, a module, or a process's generated code. Its files
 * are looked for and read when they are first needed, so any call here may block. Calls are for one
 * thread at a time, unless they say otherwise. */
#pragma once

#include "ember-debug-info.h"
#include "ember-file-finder.h"
#include "ember-object-info.h"

typedef struct _EmberObject EmberObject;

/* A program or library that a profile calls @path. @build_id is in hexadecimal, or "". @finder must
 * outlast it. */
EmberObject *ember_object_new(const EmberFileFinder *finder, const char *path, const char *build_id,
                              GCancellable *cancellable);
void ember_object_free(EmberObject *self);

/* What the profile calls it. */
const char *ember_object_get_path(const EmberObject *self);

/* Reads its symbols and opens its debug information ahead of their use. For any thread. */
void ember_object_prepare(EmberObject *self);
/* Whether the code at an address of it changed over time, as a jitdump may say. For any thread. */
gboolean ember_object_depends_on_time(EmberObject *self);

EmberObjectState ember_object_get_state(EmberObject *self);
/* These return NULL if it was not found. */
const EmberElf *ember_object_get_binary(EmberObject *self);
/* The binary or else the debug file: the one whose segments place its offsets. */
const EmberElf *ember_object_get_layout(EmberObject *self);
EmberDebugInfo *ember_object_get_debug_info(EmberObject *self);
EmberSymbolTable *ember_object_get_symbols(EmberObject *self);

/* The function around an address. */
typedef struct {
  EmberRange range;
  const EmberSymbol *symbol; /* NULL for a stub, or if only the unwind tables know of it */
  const char *stub_target;   /* the symbol that it leads to, if it is a stub */
} EmberObjectFunction;

/* @address is the file's own. */
gboolean ember_object_find_function(EmberObject *self, guint64 address,
                                    EmberObjectFunction *function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberObject, ember_object_free)
