/* The unwind rules of one object. Each address's rule is worked out once and then kept. Any thread
 * may use it. */
#pragma once

#include "ember-unwind-rule.h"

typedef struct _EmberUnwindTable EmberUnwindTable;

/* Returns the table for code that .eh_frame leaves out, or NULL. It is asked at most once. */
typedef Dwarf_CFI *(*EmberMoreFramesFunc)(gpointer data);

/* @file must outlast the table, and no other thread may use it during this call. */
EmberUnwindTable *ember_unwind_table_new(EmberElf *file, EmberMoreFramesFunc get_more,
                                         gpointer data);
void ember_unwind_table_free(EmberUnwindTable *self);

/* The rule at one of the file's addresses, which lasts as long as the table; or NULL. */
const EmberUnwindRule *ember_unwind_table_find(EmberUnwindTable *self, guint64 address);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberUnwindTable, ember_unwind_table_free)
