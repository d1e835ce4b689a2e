/* The symbols of a running kernel and its modules, in the form of /proc/kallsyms. */
#pragma once

#include "ember-symbol-table.h"

/* Fills and finishes an empty table, whose names are kept in @strings. A module's symbols have
 * "[its_name]" as their origin. The table stays empty if the kernel has hidden its addresses. */
void ember_kallsyms_parse(EmberText text, EmberSymbolTable *table, GStringChunk *strings);

/* Where the code of "[its_name]" begins, or 0. */
guint64 ember_kallsyms_find_module(const EmberSymbolTable *table, const char *module);
