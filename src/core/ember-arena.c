#include "ember-arena.h"

#include <sys/mman.h>

#define FIRST_BLOCK_SIZE ((gsize) 4096)
#define HUGE_PAGE_SIZE ((gsize) 2 << 20)
#define ALIGNMENT sizeof(guint64)

gpointer
ember_alloc_large(gsize size)
{
  gpointer memory;

  if (size < HUGE_PAGE_SIZE)
    return g_aligned_alloc(1, size, ALIGNMENT);
  memory = g_aligned_alloc(1, size, HUGE_PAGE_SIZE);
  /* Only advice: without huge pages all works the same. */
  madvise(memory, size, MADV_HUGEPAGE);
  return memory;
}

gpointer
ember_arena_alloc(EmberArena *self, gsize size)
{
  const gsize taken = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;

  if (taken > self->n_unused) {
    self->n_unused = MAX(taken, CLAMP(self->size, FIRST_BLOCK_SIZE, 2 * HUGE_PAGE_SIZE));
    self->unused = ember_alloc_large(self->n_unused);
    self->size += self->n_unused;
    self->blocks = g_slist_prepend(self->blocks, self->unused);
  }
  self->unused += taken;
  self->n_unused -= taken;
  return self->unused - taken;
}

void
ember_arena_clear(EmberArena *self)
{
  g_slist_free_full(self->blocks, g_aligned_free);
  *self = (EmberArena){ 0 };
}
