#include "ember-jfr-chunk.h"

#include <glib/gi18n.h>

/* Where the header has its numbers. */
enum {
  HEADER_SIZE = 8,
  HEADER_METADATA = 24,
  HEADER_START_NS = 32,
  HEADER_START_TICKS = 48,
  HEADER_TICKS_A_SECOND = 56,
};

/* The ids of the records that are no events. */
enum {
  RECORD_METADATA,
  RECORD_POOLS,
};

/* Three such times still add up within 64 bits. */
#define MAX_NS (G_MAXINT64 / 3)
/* From a field to a symbol, to its string, to the pool of strings, and some to spare. */
#define MAX_HOPS 6U
/* A value is decoded again each time that another one refers to it, so all but stacks must be
 * short. The longest are symbols, of at most 64 KiB. */
#define MAX_TEXT_BYTES (64U << 10)
#define MAX_STRUCT_BYTES (16U << 10)

static guint64
read_header(const void *header, gsize offset)
{
  guint64 number;

  memcpy(&number, (const char *) header + offset, sizeof number);
  return GUINT64_FROM_BE(number);
}

guint64
ember_jfr_chunk_get_size(EmberText bytes)
{
  return read_header(bytes.data, HEADER_SIZE);
}

/* Takes the record at @at, and moves that past it. FALSE at the end, or if its size is wrong. */
static inline gboolean
next_record(const EmberJfrChunk *self, const guint8 **at, guint64 *type_id, EmberJfrCursor *body)
{
  EmberJfrCursor cursor = { *at, self->end };
  const guint64 size = ember_jfr_read_number(&cursor);

  self->reader->offset = *at - self->start;
  *type_id = ember_jfr_read_number(&cursor);
  if (cursor.is_broken || size < (guint64) (cursor.at - *at) || size > (guint64) (self->end - *at))
    return FALSE;
  *at += size;
  *body = (EmberJfrCursor){ cursor.at, *at };
  return TRUE;
}

static gboolean
is_constant(guint32 id, gconstpointer key, gconstpointer constants)
{
  const EmberJfrConstant *a = key;
  const EmberJfrConstant *b = (const EmberJfrConstant *) constants + id;

  return a->key == b->key && a->type == b->type;
}

static EmberJfrConstant *
find_constant(const EmberJfrChunk *self, const EmberJfrType *type, guint64 key)
{
  if (type == NULL)
    return NULL;

  const EmberJfrConstant wanted = { .key = key, .type = type - self->types.types };
  const guint32 id = ember_id_table_find(&self->index, ember_hash_pair(key, wanted.type),
                                         is_constant, &wanted, self->constants);

  return id != EMBER_NONE ? &self->constants[id] : NULL;
}

/* Of two values with one key the first counts, as in the JDK's parser. */
static void
add_constant(EmberJfrChunk *self, const EmberJfrType *type, guint64 key, const guint8 *value)
{
  const guint32 index = type - self->types.types;

  if (find_constant(self, type, key) != NULL)
    return;
  ember_id_table_insert(&self->index, ember_hash_pair(key, index), self->n_constants);
  EMBER_RESERVE(self->constants, self->n_constants, self->capacity);
  self->constants[self->n_constants++] =
      (EmberJfrConstant){ key, index, value - self->start, { EMBER_NONE, EMBER_NONE, EMBER_NONE } };
  self->reader->held += sizeof(EmberJfrConstant) + sizeof(EmberIdSlot);
  if (self->n_constants % 65536 == 0)
    ember_stream_check(self->reader->stream);
}

static gboolean
index_pools(EmberJfrChunk *self, EmberJfrCursor body)
{
  /* The time, the duration, the distance to the pools before, and flags. */
  for (guint i = 0; i < 3; i++)
    ember_jfr_read_number(&body);
  ember_jfr_read_byte(&body);

  for (gsize n_pools = ember_jfr_read_count(&body); n_pools > 0 && !body.is_broken; n_pools--) {
    const EmberJfrType *type = ember_jfr_types_find(&self->types, ember_jfr_read_number(&body));

    for (gsize n = ember_jfr_read_count(&body); n > 0; n--) {
      const guint64 key = ember_jfr_read_number(&body);
      const guint8 *value = body.at;

      ember_jfr_skip_value(&body, type);
      if (body.is_broken || ember_stream_get_error(self->reader->stream) != NULL)
        return FALSE;
      add_constant(self, type, key, value);
    }
  }
  return !body.is_broken;
}

/* Finds the metadata and the pools, and ends the chunk after its last sound record. The header
 * leads to both, but only in a chunk that is whole. */
static void
survey_records(EmberJfrChunk *self, gboolean is_cut, EmberJfrCursor *metadata, GArray *pools)
{
  const guint64 stated = read_header(self->start, HEADER_METADATA);
  const guint8 *at = self->start + EMBER_JFR_HEADER_BYTES;
  gboolean has_stated = FALSE;
  EmberJfrCursor body;
  guint64 type_id;

  while (next_record(self, &at, &type_id, &body)) {
    if (type_id == RECORD_POOLS) {
      g_array_append_val(pools, body);
    } else if (type_id == RECORD_METADATA && !has_stated) {
      *metadata = body;
      has_stated = self->reader->offset == stated;
    }
  }
  if (at < self->end && !is_cut)
    ember_reader_warn(self->reader, _("skipped the rest of a chunk, as a record’s size is wrong"));
  self->end = at;
}

const char *
ember_jfr_chunk_init(EmberJfrChunk *self, EmberReader *reader, EmberText bytes, gboolean are_cut)
{
  const gint64 start_ns = (gint64) read_header(bytes.data, HEADER_START_NS);
  g_autoptr(GArray) pools = g_array_new(FALSE, FALSE, sizeof(EmberJfrCursor));
  EmberJfrCursor metadata = { 0 };

  *self = (EmberJfrChunk){
    .reader = reader,
    .start = (const guint8 *) bytes.data,
    .end = (const guint8 *) bytes.data + bytes.length,
    .start_ns = CLAMP(start_ns, 0, MAX_NS),
    .start_ticks = (gint64) read_header(bytes.data, HEADER_START_TICKS),
    .ticks_per_ns = (double) (gint64) read_header(bytes.data, HEADER_TICKS_A_SECOND) / 1e9,
  };
  if (self->ticks_per_ns <= 0)
    return _("the chunk’s clock has no frequency");
  survey_records(self, are_cut, &metadata, pools);
  if (metadata.at == NULL || (are_cut && pools->len == 0))
    return are_cut ? _("the chunk ends before it names its methods. The program may still be "
                       "running, or may have been killed")
                   : _("the chunk does not describe its events");
  reader->offset = metadata.at - self->start;
  if (!ember_jfr_types_read(&self->types, metadata))
    return _("the chunk’s description of its events is malformed");

  for (guint32 i = 0; i < self->types.n_types; i++) {
    if (self->types.types[i].kind == EMBER_JFR_STRING)
      self->string_type = &self->types.types[i];
  }
  for (guint i = 0; i < pools->len; i++) {
    const EmberJfrCursor body = g_array_index(pools, EmberJfrCursor, i);

    reader->offset = body.at - self->start;
    if (!index_pools(self, body))
      ember_reader_warn(reader, _("skipped a malformed pool, so stacks or names may be missing"));
  }
  return NULL;
}

void
ember_jfr_chunk_clear(EmberJfrChunk *self)
{
  self->reader->held -= self->n_constants * (sizeof(EmberJfrConstant) + sizeof(EmberIdSlot));
  ember_jfr_types_clear(&self->types);
  g_free(self->constants);
  ember_id_table_clear(&self->index);
}

gboolean
ember_jfr_chunk_next_event(const EmberJfrChunk *self, EmberJfrEvent *event)
{
  guint64 type_id;

  if (event->next == NULL)
    event->next = self->start + EMBER_JFR_HEADER_BYTES;
  while (next_record(self, &event->next, &type_id, &event->body)) {
    if (type_id == RECORD_METADATA || type_id == RECORD_POOLS)
      continue;
    if (event->type == NULL || event->type->id != type_id)
      event->type = ember_jfr_types_find(&self->types, type_id);
    if (event->type != NULL)
      return TRUE;
  }
  return FALSE;
}

gint64
ember_jfr_chunk_convert_ticks(const EmberJfrChunk *self, gint64 ticks)
{
  const double ns = (double) ticks / self->ticks_per_ns;
  const gint64 most_ns = MAX_NS / 2;
  const double most = (double) most_ns;

  return (gint64) CLAMP(ns, -most, most);
}

gint64
ember_jfr_chunk_get_time(const EmberJfrChunk *self, const EmberJfrStruct *event)
{
  const guint64 ticks = ember_jfr_get_number(event, EMBER_JFR_START_TIME);

  return self->start_ns +
         ember_jfr_chunk_convert_ticks(self, (gint64) (ticks - (guint64) self->start_ticks));
}

EmberJfrConstant *
ember_jfr_chunk_find(const EmberJfrChunk *self, const EmberJfrStruct *value, EmberJfrFieldId id)
{
  const EmberJfrField *field = ember_jfr_get_field(value, id);

  return field != NULL && field->is_key && !field->is_array
             ? find_constant(self, field->type, value->numbers[id])
             : NULL;
}

EmberJfrCursor
ember_jfr_chunk_open_field(const EmberJfrChunk *self, const EmberJfrStruct *value,
                           EmberJfrFieldId id)
{
  return (EmberJfrCursor){ value->starts[id], self->end };
}

/* Moves @cursor from a key to the value that it stands for. FALSE if that is null. */
static gboolean
follow_key(const EmberJfrChunk *self, EmberJfrCursor *cursor, const EmberJfrType *type)
{
  const EmberJfrConstant *constant = find_constant(self, type, ember_jfr_read_number(cursor));

  if (constant != NULL)
    cursor->at = self->start + constant->offset;
  return constant != NULL;
}

static void
limit_cursor(EmberJfrCursor *cursor, gsize length)
{
  cursor->end = cursor->at + MIN(length, (gsize) (cursor->end - cursor->at));
}

gboolean
ember_jfr_chunk_get_struct(const EmberJfrChunk *self, const EmberJfrStruct *value,
                           EmberJfrFieldId id, EmberJfrStruct *result)
{
  const EmberJfrField *field = ember_jfr_get_field(value, id);

  if (field == NULL || field->type == NULL || field->is_array)
    return FALSE;

  EmberJfrCursor cursor = ember_jfr_chunk_open_field(self, value, id);

  if (field->is_key && !follow_key(self, &cursor, field->type))
    return FALSE;
  if (id != EMBER_JFR_STACK_TRACE)
    limit_cursor(&cursor, MAX_STRUCT_BYTES);
  ember_jfr_read_struct(&cursor, field->type, result);
  return !cursor.is_broken;
}

EmberText
ember_jfr_chunk_get_text(const EmberJfrChunk *self, const EmberJfrStruct *value, EmberJfrFieldId id,
                         GString *text)
{
  const EmberJfrField pooled = { .type = self->string_type, .is_key = TRUE };
  const EmberJfrField *field = ember_jfr_get_field(value, id);
  EmberJfrCursor cursor = { field != NULL ? value->starts[id] : NULL, self->end };

  g_string_truncate(text, 0);
  for (guint hop = 0; hop < MAX_HOPS && field != NULL; hop++) {
    if (field->type == NULL || field->is_array ||
        (field->is_key && !follow_key(self, &cursor, field->type)))
      break;
    if (field->type->kind != EMBER_JFR_STRING) {
      field = field->type->fields;
      continue;
    }

    const guint8 encoding = ember_jfr_read_byte(&cursor);

    field = encoding == EMBER_JFR_STRING_POOLED ? &pooled : NULL;
    if (field == NULL) {
      limit_cursor(&cursor, MAX_TEXT_BYTES);
      ember_jfr_read_characters(&cursor, encoding, text);
    }
  }
  return (EmberText){ text->str, text->len };
}
