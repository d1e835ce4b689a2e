/* An object's state, for the files of this folder. */
#pragma once

#include "ember-jit-code.h"
#include "ember-object-search.h"
#include "ember-object.h"
#include "ember-unwind-table.h"

#define EMBER_KERNEL_OBJECT "[kernel.kallsyms]"

typedef enum {
  EMBER_OBJECT_KIND_FILE,
  EMBER_OBJECT_KIND_KERNEL,
  EMBER_OBJECT_KIND_MODULE,
  EMBER_OBJECT_KIND_JIT,
} EmberObjectKind;

/* The symbols of one boot of the recorded kernel, and of its modules. */
typedef struct {
  gsize is_read;
  EmberSymbolTable table;
  GStringChunk *strings;
  gboolean is_running; /* they are from /proc */
  guint64 bias;        /* added to a recorded address, it gives that boot's */
} EmberKernelSymbols;

struct _EmberObject {
  EmberObjectKind kind;
  EmberObjectSearch search;

  /* Set when it is opened, which is all that unwinding needs. */
  gsize is_opened;
  EmberElf *binary;
  EmberUnwindTable *unwind_table;

  /* Set when it is prepared. */
  gsize is_prepared;
  EmberObjectState state;
  EmberElf *debug_file;
  EmberDebugInfo *debug_info;
  EmberSymbolTable own_symbols;
  EmberSymbolTable *symbols; /* those, or the kernel's */
  EmberJitCode *jit_code;
  guint64 bias;       /* of the kernel or a module: added to an address, it gives the symbols' */
  const char *origin; /* of a module's symbols among the kernel's */

  gboolean has_borders;
  EmberIntervals borders;

  /* What the recording says of the kernel, a module or generated code. */
  char *reference; /* a symbol of the kernel; the module's "[name]" */
  guint64 reference_address;
  EmberObject *kernel;
  char *jitdump; /* atomic */
  EmberKernelSymbols kallsyms;

  /* The symbolizer's: a function's id plus one, by its start and by its entry in the debug
   * information. They are NULL until an address of the object is resolved. */
  GHashTable *function_at;
  GHashTable *function_of_entry;
  gboolean is_mentioned;
};

/* The rule at a place in its file, or NULL. For any thread. */
const EmberUnwindRule *ember_object_find_rule(EmberObject *self, EmberMachine machine,
                                              guint64 offset);

/* Reads the symbols and debug information of its ELF files. */
void ember_object_read_files(EmberObject *self);
void ember_object_read_kernel(EmberObject *self);
void ember_object_read_module(EmberObject *self);

/* Whether the kernel that is running is the one with this @build_id or, without one, @release. */
gboolean ember_kernel_is_running(const char *build_id, const char *release);
