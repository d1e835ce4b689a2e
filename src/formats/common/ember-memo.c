#include "ember-memo.h"

#define MAX_MEMO_BYTES (64U << 20)
#define CHUNK_BYTES (64U << 10)

static gboolean
is_entry(guint32 id, gconstpointer key, gconstpointer records)
{
  const EmberText *text = key;
  const EmberMemoEntry *entry = (const EmberMemoEntry *) records + id;

  return entry->length == text->length && memcmp(entry->text, text->data, text->length) == 0;
}

static guint32
add_entry(EmberMemo *self, EmberText text, guint32 hash)
{
  if (self->size > MAX_MEMO_BYTES)
    ember_memo_clear(self);
  if (self->texts == NULL)
    self->texts = g_string_chunk_new(CHUNK_BYTES);

  EMBER_RESERVE(self->entries, self->length, self->capacity);
  self->entries[self->length] = (EmberMemoEntry){
    .text = g_string_chunk_insert_len(self->texts, text.data, (gssize) text.length),
    .length = text.length,
    .value = EMBER_NONE,
  };
  self->size += text.length + sizeof(EmberMemoEntry) + 2 * sizeof(EmberIdSlot);
  ember_id_table_insert(&self->index, hash, self->length);
  return self->length++;
}

guint32 *
ember_memo_search(EmberMemo *self, EmberText text)
{
  const guint32 hash = ember_hash_text(text);
  guint32 id = ember_id_table_find(&self->index, hash, is_entry, &text, self->entries);

  if (G_UNLIKELY(id == EMBER_NONE))
    id = add_entry(self, text, hash);
  self->entries[self->latest].successor = id;
  self->latest = id;
  return &self->entries[id].value;
}

void
ember_memo_clear(EmberMemo *self)
{
  ember_id_table_clear(&self->index);
  g_clear_pointer(&self->texts, g_string_chunk_free);
  g_free(self->entries);
  *self = (EmberMemo){ 0 };
}
