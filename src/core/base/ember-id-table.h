/* A hash index over records that live in the caller's own array. It stores only each record's id
 * and hash, so a lookup allocates nothing and rarely touches a record that does not match. */
#pragma once

#include "ember-basics.h"

typedef struct {
  guint32 hash;
  guint32 id_after; /* the id plus one; 0 marks a free slot */
} EmberIdSlot;

/* A zeroed table is empty. */
typedef struct {
  EmberIdSlot *slots;
  guint32 mask;
  guint32 length;
} EmberIdTable;

typedef gboolean (*EmberIdMatch)(guint32 id, gconstpointer key, gconstpointer records);

/* Returns the id for which @match holds, or EMBER_NONE. */
static inline guint32
ember_id_table_find(const EmberIdTable *self, guint32 hash, EmberIdMatch match, gconstpointer key,
                    gconstpointer records)
{
  if (self->slots == NULL)
    return EMBER_NONE;
  for (guint32 at = hash & self->mask; self->slots[at].id_after != 0; at = (at + 1) & self->mask) {
    if (self->slots[at].hash == hash && match(self->slots[at].id_after - 1, key, records))
      return self->slots[at].id_after - 1;
  }
  return EMBER_NONE;
}

void ember_id_table_insert(EmberIdTable *self, guint32 hash, guint32 id);
EmberIdTable ember_id_table_copy(const EmberIdTable *self);
void ember_id_table_clear(EmberIdTable *self);

guint32 ember_hash_text(EmberText text);

static inline guint32
ember_hash_pair(guint64 first, guint64 second)
{
  const unsigned __int128 product =
      (unsigned __int128) (first ^ 0x9e3779b97f4a7c15U) * (second ^ 0xd1b54a32d192ed03U);
  const guint64 folded = (guint64) product ^ (guint64) (product >> 64);

  return (guint32) (folded ^ (folded >> 32));
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberIdTable, ember_id_table_clear)
