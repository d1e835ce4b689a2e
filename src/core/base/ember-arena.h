/* Memory that is handed out in small pieces and freed all at once, and large tables. Both ask the
 * kernel for huge pages once they are large: filling memory then takes fewer page faults, and
 * reading it at random fewer walks of the page tables. */
#pragma once

#include "ember-basics.h"

/* A zeroed arena is empty. */
typedef struct {
  GSList *blocks;
  char *unused;
  gsize n_unused;
  gsize size;        /* of all blocks */
  GThread *preparer; /* returns the next block; NULL while the arena is small */
} EmberArena;

/* Aligned for pointers and 64-bit numbers, and not zeroed. */
gpointer ember_arena_alloc(EmberArena *self, gsize size);
void ember_arena_clear(EmberArena *self);

/* Not zeroed. Free it with g_aligned_free(). */
gpointer ember_alloc_large(gsize size);
