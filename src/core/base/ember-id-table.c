#include "ember-id-table.h"

#include "ember-arena.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static void
place(EmberIdTable *self, EmberIdSlot slot)
{
  guint32 at = slot.hash & self->mask;

  while (self->slots[at].id_after != 0)
    at = (at + 1) & self->mask;
  self->slots[at] = slot;
}

static void
grow(EmberIdTable *self)
{
  EmberIdSlot *old = self->slots;
  const gsize old_size = old != NULL ? (gsize) self->mask + 1 : 0;
  const gsize size = MAX(64, 2 * old_size);

  self->slots =
      memset(ember_alloc_large(size * sizeof(EmberIdSlot)), 0, size * sizeof(EmberIdSlot));
  self->mask = size - 1;
  for (gsize i = 0; i < old_size; i++) {
    if (old[i].id_after != 0)
      place(self, old[i]);
  }
  g_aligned_free(old);
}

void
ember_id_table_insert(EmberIdTable *self, guint32 hash, guint32 id)
{
  if (self->slots == NULL || self->length > self->mask / 2)
    grow(self);
  place(self, (EmberIdSlot){ hash, id + 1 });
  self->length++;
}

EmberIdTable
ember_id_table_copy(const EmberIdTable *self)
{
  const gsize size = ((gsize) self->mask + 1) * sizeof *self->slots;
  EmberIdTable copy = *self;

  if (self->slots != NULL)
    copy.slots = memcpy(ember_alloc_large(size), self->slots, size);
  return copy;
}

void
ember_id_table_clear(EmberIdTable *self)
{
  g_aligned_free(self->slots);
  *self = (EmberIdTable){ 0 };
}

guint32
ember_hash_text(EmberText text)
{
  return (guint32) XXH3_64bits(text.data, text.length);
}
