#include "ember-perfetto-sequence.h"

#define CHUNK_BYTES 512U

enum {
  DEFAULTS_TRACK_EVENT = 11,
  DEFAULTS_CLOCK = 58,
  DEFAULTS_STACK_SAMPLE = 100,
  EVENT_DEFAULTS_TRACK = 11,
  INTERNED_ID = 1,
  INTERNED_TEXT = 2,
};

void
ember_perfetto_sequence_clear(EmberPerfettoSequence *self, EmberReader *reader)
{
  reader->held -= self->size;
  g_free(self->entries);
  ember_id_table_clear(&self->index);
  g_clear_pointer(&self->bytes, g_string_chunk_free);
  *self = (EmberPerfettoSequence){ 0 };
}

static EmberText
keep(EmberPerfettoSequence *self, EmberReader *reader, EmberText text)
{
  const gsize size =
      text.length + 2 * sizeof(EmberInterned) + (self->bytes == NULL ? CHUNK_BYTES : 0);

  if (text.length == 0)
    return text;
  if (self->bytes == NULL)
    self->bytes = g_string_chunk_new(CHUNK_BYTES);
  self->size += size;
  reader->held += size;
  return (EmberText){ g_string_chunk_insert_len(self->bytes, text.data, (gssize) text.length),
                      text.length };
}

void
ember_perfetto_sequence_read_defaults(EmberPerfettoSequence *self, EmberReader *reader,
                                      EmberText defaults)
{
  self->clock = ember_proto_get(defaults, DEFAULTS_CLOCK).value;
  self->event_defaults = keep(self, reader, ember_proto_get(defaults, DEFAULTS_TRACK_EVENT).bytes);
  self->stack_sample_defaults =
      keep(self, reader, ember_proto_get(defaults, DEFAULTS_STACK_SAMPLE).bytes);
  self->track = ember_proto_get(self->event_defaults, EVENT_DEFAULTS_TRACK).value;
}

static gboolean
is_entry(guint32 id, gconstpointer key, gconstpointer records)
{
  const EmberInterned *a = key;
  const EmberInterned *b = (const EmberInterned *) records + id;

  return a->id == b->id && a->table == b->table;
}

EmberInterned *
ember_perfetto_sequence_find(const EmberPerfettoSequence *self, EmberInternedTable table,
                             guint64 id)
{
  const EmberInterned key = { table, id };
  const guint32 found =
      ember_id_table_find(&self->index, ember_hash_pair(id, table), is_entry, &key, self->entries);

  return found != EMBER_NONE ? &self->entries[found] : NULL;
}

void
ember_perfetto_sequence_read_interned(EmberPerfettoSequence *self, EmberReader *reader,
                                      EmberText interned)
{
  EmberProtoField field;

  while (ember_proto_take_field(&interned, &field)) {
    if (field.number > EMBER_INTERNED_WEIGHT || field.bytes.length == 0)
      continue;

    const EmberInternedTable table = field.number;
    const guint64 id = ember_proto_get(field.bytes, INTERNED_ID).value;
    EmberInterned *entry = ember_perfetto_sequence_find(self, table, id);

    if (entry == NULL) {
      EMBER_RESERVE(self->entries, self->n_entries, self->capacity);
      ember_id_table_insert(&self->index, ember_hash_pair(id, table), self->n_entries);
      entry = &self->entries[self->n_entries++];
    }
    *entry = (EmberInterned){ table, id, keep(self, reader, field.bytes), EMBER_NONE };
  }
}

EmberText
ember_perfetto_sequence_get_message(const EmberPerfettoSequence *self, EmberInternedTable table,
                                    guint64 id)
{
  const EmberInterned *entry = ember_perfetto_sequence_find(self, table, id);

  return entry != NULL ? entry->message : (EmberText){ 0 };
}

EmberText
ember_perfetto_sequence_get_text(const EmberPerfettoSequence *self, EmberInternedTable table,
                                 guint64 id)
{
  return ember_proto_get(ember_perfetto_sequence_get_message(self, table, id), INTERNED_TEXT).bytes;
}
