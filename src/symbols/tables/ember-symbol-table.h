/* The symbols of code in one object. It picks the same symbol for an address as perf does. Looking
 * up changes it, so it is for one thread at a time. */
#pragma once

#include "ember-intervals.h"

/* In the order in which perf prefers them. */
typedef enum {
  EMBER_BINDING_WEAK,
  EMBER_BINDING_LOCAL,
  EMBER_BINDING_GLOBAL,
} EmberBinding;

/* The strings are borrowed. */
typedef struct {
  const char *name;   /* mangled */
  const char *origin; /* the source file of a local symbol, or a kernel module; or NULL */
  guint8 binding;     /* EmberBinding */
  guint8 lacks_size; /* it ends where the next one starts, if that is before the end of its range */

  /* Private. */
  guint8 is_chosen;
  guint32 ordinal;
} EmberSymbol;

/* A zeroed one is empty. The fields are public and read-only. */
typedef struct {
  EmberIntervals ranges; /* a value is the index of a symbol */
  EmberSymbol *symbols;

  /* Private. */
  guint32 capacity;
  gboolean has_ordinals;
} EmberSymbolTable;

void ember_symbol_table_add(EmberSymbolTable *self, EmberRange range, EmberSymbol symbol);
/* Call this after the last symbol, and before any lookup. */
void ember_symbol_table_finish(EmberSymbolTable *self);
void ember_symbol_table_clear(EmberSymbolTable *self);

/* The symbol at @address and its @range, or NULL. */
const EmberSymbol *ember_symbol_table_find(EmberSymbolTable *self, guint64 address,
                                           EmberRange *range);
/* The lowest address of a symbol called @name, or 0. It looks at each symbol. */
guint64 ember_symbol_table_find_address(const EmberSymbolTable *self, const char *name);

/* Counts from 1 through the symbols that have the name of @symbol, such as static functions of
 * several files. It is 0 if there is no other. */
guint32 ember_symbol_table_get_ordinal(EmberSymbolTable *self, const EmberSymbol *symbol);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberSymbolTable, ember_symbol_table_clear)
