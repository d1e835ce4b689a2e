/* A table of what the ids of compressed names stand for. Ids are sparse and may be huge, but most
 * are small, and those are found without hashing. */
#pragma once

#include "ember-arena.h"
#include "ember-reader.h"

/* An id stands only for the text. A function's file and object are taken at each use, since yappi
 * defines all its ids before it uses any; the last result is remembered. */
typedef struct {
  const char *text; /* NULL until it is defined */
  const char *file;
  const char *object;
  guint32 function;
} EmberCallgrindEntry;

#define EMBER_CALLGRIND_PAGE_LENGTH 64U

/* A zeroed table is empty. */
typedef struct {
  EmberCallgrindEntry **pages;
  gsize n_pages;
  EmberArena arena;
  GHashTable *large_ids;
} EmberCallgrindIds;

/* Finds the entry for @id, or adds a zeroed one. It stays where it is. */
EmberCallgrindEntry *ember_callgrind_ids_get(EmberCallgrindIds *self, guint64 id);
void ember_callgrind_ids_clear(EmberCallgrindIds *self);

/* With --compress-mangled=yes, a name with its context is written as the ids of its pieces:
 * "(12)'2'(7)". Returns it in full, interned, or NULL if @name is not of that form. */
const char *ember_callgrind_ids_spell_out(EmberCallgrindIds *self, EmberReader *reader,
                                          EmberText name);

/* Unless it is inlined at once, GCC sees that this has no effect and drops the call. */
G_ALWAYS_INLINE static inline void
ember_callgrind_ids_prefetch(const EmberCallgrindIds *self, guint64 id)
{
  const guint64 page = id / EMBER_CALLGRIND_PAGE_LENGTH;

  if (page < self->n_pages && self->pages[page] != NULL)
    __builtin_prefetch(&self->pages[page][id % EMBER_CALLGRIND_PAGE_LENGTH]);
}
