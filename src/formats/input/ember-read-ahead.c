#include "ember-read-ahead.h"

/* Large enough that waking the other thread costs next to nothing. */
#define CHUNK_BYTES (512U << 10)
#define N_CHUNKS 4U

typedef struct {
  char data[CHUNK_BYTES];
  gsize length;
  gsize n_read;
  EmberReadAheadState state;
} Chunk;

struct _EmberReadAhead {
  EmberDecoder *decoder;
  GThread *thread;
  GAsyncQueue *to_fill; /* a chunk, or this object itself to end the thread */
  GAsyncQueue *filled;  /* an empty chunk is the last */
  Chunk *current;
  Chunk chunks[N_CHUNKS];
};

static gpointer
decode(gpointer data)
{
  EmberReadAhead *self = data;
  EmberDecoder *decoder = self->decoder;
  gboolean has_ended = FALSE;

  for (gpointer next; (next = g_async_queue_pop(self->to_fill)) != self;) {
    Chunk *chunk = next;

    chunk->length = chunk->n_read = 0;
    while (!has_ended && CHUNK_BYTES - chunk->length >= EMBER_DECODER_LEAST_BYTES) {
      const gsize length =
          decoder->read(decoder, chunk->data + chunk->length, CHUNK_BYTES - chunk->length);

      chunk->length += length;
      has_ended = length == 0;
    }
    chunk->state = (EmberReadAheadState){ ember_stream_get_offset(decoder->input), decoder->held };
    g_async_queue_push(self->filled, chunk);
  }
  return NULL;
}

EmberReadAhead *
ember_read_ahead_new(EmberDecoder *decoder)
{
  EmberReadAhead *self = g_new(EmberReadAhead, 1);

  self->decoder = decoder;
  self->to_fill = g_async_queue_new();
  self->filled = g_async_queue_new();
  self->current = NULL;
  for (guint i = 0; i < N_CHUNKS; i++)
    g_async_queue_push(self->to_fill, &self->chunks[i]);
  self->thread = g_thread_try_new("unpack", decode, self, NULL);
  if (self->thread == NULL)
    g_clear_pointer(&self, ember_read_ahead_free);
  return self;
}

void
ember_read_ahead_free(EmberReadAhead *self)
{
  g_async_queue_push_front(self->to_fill, self);
  if (self->thread != NULL)
    g_thread_join(self->thread);
  g_async_queue_unref(self->to_fill);
  g_async_queue_unref(self->filled);
  g_free(self);
}

gsize
ember_read_ahead_read(EmberReadAhead *self, char *buffer, gsize size, EmberReadAheadState *state)
{
  if (self->current == NULL)
    self->current = g_async_queue_pop(self->filled);

  Chunk *chunk = self->current;
  const gsize length = MIN(size, chunk->length - chunk->n_read);

  memcpy(buffer, chunk->data + chunk->n_read, length);
  chunk->n_read += length;
  *state = chunk->state;
  if (chunk->n_read == chunk->length)
    g_async_queue_push(self->to_fill, g_steal_pointer(&self->current));
  return length;
}
