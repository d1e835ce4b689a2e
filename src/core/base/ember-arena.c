#include "ember-arena.h"

#include <sys/mman.h>

#define FIRST_BLOCK_SIZE ((gsize) 4096)
#define HUGE_PAGE_SIZE ((gsize) 2 << 20)
#define LARGEST_BLOCK_SIZE (2 * HUGE_PAGE_SIZE)
#define PREPARING_FROM (4 * LARGEST_BLOCK_SIZE)
#define SMALLEST_PAGE_SIZE 4096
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

/* The kernel clears each page when it is first touched, which can take as long as filling it. For a
 * large arena another core does that ahead. */
static gpointer
prepare_block(gpointer unused)
{
  char *block = ember_alloc_large(LARGEST_BLOCK_SIZE);

  for (gsize at = 0; at < LARGEST_BLOCK_SIZE; at += SMALLEST_PAGE_SIZE)
    block[at] = 0;
  return block;
}

static void
add_block(EmberArena *self, gsize least)
{
  self->n_unused = MAX(least, CLAMP(self->size, FIRST_BLOCK_SIZE, LARGEST_BLOCK_SIZE));
  if (self->preparer != NULL && self->n_unused == LARGEST_BLOCK_SIZE)
    self->unused = g_thread_join(g_steal_pointer(&self->preparer));
  else
    self->unused = ember_alloc_large(self->n_unused);
  self->size += self->n_unused;
  self->blocks = g_slist_prepend(self->blocks, self->unused);
  if (self->preparer == NULL && self->size >= PREPARING_FROM)
    self->preparer = g_thread_try_new("arena", prepare_block, NULL, NULL);
}

gpointer
ember_arena_alloc(EmberArena *self, gsize size)
{
  const gsize taken = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;

  if (taken > self->n_unused)
    add_block(self, taken);
  self->unused += taken;
  self->n_unused -= taken;
  return self->unused - taken;
}

void
ember_arena_clear(EmberArena *self)
{
  if (self->preparer != NULL)
    g_aligned_free(g_thread_join(self->preparer));
  g_slist_free_full(self->blocks, g_aligned_free);
  *self = (EmberArena){ 0 };
}
