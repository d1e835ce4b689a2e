/* A block is scanned before those ahead of it are done, so with the columns that were last known.
 * They change a few times in a file at most, and a block that guessed wrong is scanned again. */
#include "ember-callgrind-feed.h"

/* Small enough for a block and its items to stay in a core's cache. */
#define BLOCK_BYTES (128U << 10)
#define N_SLOTS 16U
/* More would only wait for the one thread that takes the blocks. */
#define MAX_HELPERS 3U

typedef struct {
  EmberCallgrindBlock block;
  EmberCallgrindColumns before;
  EmberCallgrindColumns after;
  gboolean ready;
} Slot;

struct _EmberCallgrindFeed {
  EmberStream *stream;
  gboolean keep_positions;
  GThread *helpers[MAX_HELPERS];
  guint n_helpers;

  GMutex stream_lock; /* taken first */

  GMutex lock;
  GCond changed;
  Slot slots[N_SLOTS];
  guint64 n_claimed; /* slots that a thread has set out to fill */
  guint64 n_read;
  guint64 n_given;
  guint64 n_released;
  gboolean ended;
  EmberCallgrindColumns columns; /* at the end of the last block given */
};

/* About a block's worth of whole lines from the front of the stream. */
static EmberText
peek_lines(EmberStream *stream)
{
  EmberText lines = ember_stream_peek_lines(stream);

  if (lines.length > BLOCK_BYTES)
    lines = ember_text_between(lines.data, (char *) rawmemchr(lines.data + BLOCK_BYTES, '\n') + 1);
  return lines;
}

static void
copy_lines(EmberCallgrindBlock *block, EmberText text)
{
  const gsize size = text.length + EMBER_CALLGRIND_PADDING;

  if (size > block->text_capacity) {
    block->text_capacity = size + size / 8;
    g_free(block->text);
    block->text = g_malloc(block->text_capacity);
  }
  memcpy(block->text, text.data, text.length);
  memset(block->text + text.length, '\n', size - text.length);
  block->length = text.length;
}

/* Fills the next slot, or returns NULL at the end of the stream. */
static Slot *
read_slot(EmberCallgrindFeed *self)
{
  g_autoptr(GMutexLocker) reading = g_mutex_locker_new(&self->stream_lock);
  const EmberText text = peek_lines(self->stream);
  Slot *slot;

  if (text.length == 0)
    return NULL;
  g_mutex_lock(&self->lock);
  slot = &self->slots[self->n_read++ % N_SLOTS];
  slot->before = self->columns;
  g_mutex_unlock(&self->lock);

  copy_lines(&slot->block, text);
  slot->block.unterminated = ember_stream_line_was_cut(self->stream);
  ember_stream_skip_lines(self->stream, text.length, 0);
  return slot;
}

static void
scan_slot(const EmberCallgrindFeed *self, Slot *slot)
{
  slot->after = slot->before;
  ember_callgrind_scan(&slot->block, &slot->after, self->keep_positions);
}

/* With the lock held: prepares one more block if there is room for it, else waits for a change. */
static void
work_or_wait(EmberCallgrindFeed *self)
{
  Slot *slot;

  if (self->ended || self->n_claimed - self->n_released == N_SLOTS) {
    g_cond_wait(&self->changed, &self->lock);
    return;
  }
  self->n_claimed++;
  g_mutex_unlock(&self->lock);
  slot = read_slot(self);
  if (slot != NULL)
    scan_slot(self, slot);
  g_mutex_lock(&self->lock);
  if (slot != NULL)
    slot->ready = TRUE;
  else
    self->ended = TRUE;
  g_cond_broadcast(&self->changed);
}

static gpointer
help(gpointer data)
{
  EmberCallgrindFeed *self = data;

  g_mutex_lock(&self->lock);
  while (!self->ended)
    work_or_wait(self);
  g_mutex_unlock(&self->lock);
  return NULL;
}

static void
start_helpers(EmberCallgrindFeed *self)
{
  const guint wanted = MIN(g_get_num_processors() - 1, MAX_HELPERS);

  while (self->n_helpers < wanted)
    self->helpers[self->n_helpers++] = g_thread_new("callgrind", help, self);
}

EmberCallgrindFeed *
ember_callgrind_feed_new(EmberStream *stream, gboolean keep_positions)
{
  EmberCallgrindFeed *self = g_new0(EmberCallgrindFeed, 1);

  self->stream = stream;
  self->keep_positions = keep_positions;
  self->columns = EMBER_CALLGRIND_DEFAULT_COLUMNS;
  g_mutex_init(&self->stream_lock);
  g_mutex_init(&self->lock);
  g_cond_init(&self->changed);
  return self;
}

const EmberCallgrindBlock *
ember_callgrind_feed_next(EmberCallgrindFeed *self)
{
  g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&self->lock);
  Slot *slot = &self->slots[self->n_given % N_SLOTS];

  self->n_released = self->n_given;
  g_cond_broadcast(&self->changed);
  while (!slot->ready) {
    if (self->ended && self->n_given == self->n_read)
      return NULL;
    work_or_wait(self);
  }
  if (memcmp(&slot->before, &self->columns, sizeof self->columns) != 0) {
    slot->before = self->columns;
    scan_slot(self, slot);
  }
  self->columns = slot->after;
  slot->ready = FALSE;

  /* By now the columns are known, and that the file is not a small one. */
  if (++self->n_given == 3)
    start_helpers(self);
  return &slot->block;
}

void
ember_callgrind_feed_free(EmberCallgrindFeed *self)
{
  g_mutex_lock(&self->lock);
  self->ended = TRUE;
  g_cond_broadcast(&self->changed);
  g_mutex_unlock(&self->lock);
  for (guint at = 0; at < self->n_helpers; at++)
    g_thread_join(self->helpers[at]);

  for (guint at = 0; at < N_SLOTS; at++)
    ember_callgrind_block_clear(&self->slots[at].block);
  g_cond_clear(&self->changed);
  g_mutex_clear(&self->lock);
  g_mutex_clear(&self->stream_lock);
  g_free(self);
}
