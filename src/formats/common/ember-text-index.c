#include "ember-text-index.h"

#define CHUNK_BYTES 4096

static gboolean
has_text(guint32 id, gconstpointer key, gconstpointer records)
{
  const EmberText *wanted = key;
  const EmberText *text = (const EmberText *) records + id;

  return text->length == wanted->length && memcmp(text->data, wanted->data, text->length) == 0;
}

guint32
ember_text_index_add(EmberTextIndex *self, EmberText text)
{
  const EmberText key = text.length > 0 ? text : EMBER_TEXT("");
  const guint32 hash = ember_hash_text(key);
  const guint32 known = ember_id_table_find(&self->table, hash, has_text, &key, self->texts);

  if (known != EMBER_NONE)
    return known;

  if (self->bytes == NULL)
    self->bytes = g_string_chunk_new(CHUNK_BYTES);
  EMBER_RESERVE(self->texts, self->length, self->capacity);
  self->texts[self->length] = (EmberText){
    g_string_chunk_insert_len(self->bytes, key.data, (gssize) key.length),
    key.length,
  };
  ember_id_table_insert(&self->table, hash, self->length);
  return self->length++;
}

void
ember_text_index_clear(EmberTextIndex *self)
{
  g_clear_pointer(&self->bytes, g_string_chunk_free);
  g_free(self->texts);
  ember_id_table_clear(&self->table);
  *self = (EmberTextIndex){ 0 };
}
