/* The DWARF line table of one compilation unit, of version 2 to 5.
 *
 * libdw has one too, but before 0.192 it decodes and sorts all rows to give one file's name, which
 * every function needs. It also mixes the rows of code that the linker has discarded with those of
 * real code. This one reads its rows at the first lookup, and is for one thread at a time. */
#pragma once

#include "ember-intervals.h"

typedef struct _EmberLineTable EmberLineTable;

typedef struct {
  EmberText line;     /* .debug_line */
  EmberText line_str; /* .debug_line_str */
  EmberText str;      /* .debug_str */
} EmberLineSections;

/* The sections' bytes and @folder, in which the unit was compiled, are borrowed. A damaged table
 * gives what can be read of it. */
EmberLineTable *ember_line_table_new(const EmberLineSections *sections, guint64 offset,
                                     const char *folder);
void ember_line_table_free(EmberLineTable *self);

/* The path of file number @index, without "." and "..", or NULL. */
const char *ember_line_table_get_file(EmberLineTable *self, guint64 index);
/* The line at @address and its @file, or 0. */
guint32 ember_line_table_find(EmberLineTable *self, guint64 address, const char **file);

/* Linkers give discarded code the address 0, or one of the highest. */
static inline gboolean
ember_range_is_linked(EmberRange range)
{
  return range.start != 0 && range.start < range.end;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberLineTable, ember_line_table_free)
