/* The DWARF debug information of one object: which functions were inlined at an address, where they
 * are defined, and the address's line. It reads only the compilation units and functions that are
 * asked about, and is for one thread at a time. Its strings last as long as it does. */
#pragma once

#include "ember-elf.h"

#include <elfutils/libdw.h>

typedef struct _EmberDebugInfo EmberDebugInfo;

/* A function's own code, or a copy of it inside another's. */
typedef struct {
  Dwarf_Die die;
  gconstpointer function; /* the same for the copies of one function in one compilation unit */
  const char *call_file;  /* of a copy; NULL if unknown */
  guint32 call_line;
} EmberDebugScope;

typedef struct {
  const char *symbol; /* mangled; NULL if it is not given */
  const char *name;   /* as in the source, or NULL */
  gboolean is_cpp;
  const char *file; /* or NULL */
  guint32 line;
  guint64 address; /* of its own code in the same unit, or 0 */
} EmberDefinition;

/* Returns NULL if @file has none that can be read. It must outlast this. */
EmberDebugInfo *ember_debug_info_new(EmberElf *file);
void ember_debug_info_free(EmberDebugInfo *self);

/* dwz moves what several objects have in common to a file of its own. If this names one, it must be
 * set before any lookup, as libdw would otherwise open whatever has that name. */
const char *ember_debug_info_get_shared_name(EmberDebugInfo *self, char **build_id);
/* Takes over @file. */
gboolean ember_debug_info_set_shared(EmberDebugInfo *self, EmberElf *file);

/* The table in .debug_frame, or NULL. One other thread may use it meanwhile. */
Dwarf_CFI *ember_debug_info_get_frames(EmberDebugInfo *self);

/* Sets @scopes to the function at @address, followed by the copies that it lies in. */
void ember_debug_info_find_scopes(EmberDebugInfo *self, guint64 address, GArray *scopes);
EmberDefinition ember_debug_info_define(EmberDebugInfo *self, const EmberDebugScope *scope);
/* The line of the innermost code at @address and its @file, or 0. */
guint32 ember_debug_info_find_line(EmberDebugInfo *self, guint64 address, const char **file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberDebugInfo, ember_debug_info_free)
