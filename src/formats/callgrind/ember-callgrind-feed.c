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
  gboolean scanned;
} Slot;

struct _EmberCallgrindFeed {
  EmberReader *reader;
  gboolean keep_positions;
  GThread *helpers[MAX_HELPERS];
  guint n_helpers;
  guint max_helpers;

  GMutex lock;
  GCond has_work;
  GCond has_scanned;
  Slot slots[N_SLOTS];
  guint64 n_read;
  guint64 n_claimed; /* by a thread that scans it */
  guint64 n_given;
  guint64 n_lines_given;
  gboolean closing;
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
copy_lines(EmberReader *reader, EmberCallgrindBlock *block, EmberText text)
{
  const gsize size = text.length + EMBER_CALLGRIND_PADDING;

  if (size > block->text_capacity) {
    reader->held -= block->text_capacity;
    block->text_capacity = size + size / 8;
    reader->held += block->text_capacity;
    g_free(block->text);
    block->text = g_malloc(block->text_capacity);
  }
  memcpy(block->text, text.data, text.length);
  memset(block->text + text.length, '\n', size - text.length);
  block->length = text.length;
}

/* Lines are counted as they are scanned, so those of the blocks that wait are not yet. */
static guint64
count_lines_read(const EmberCallgrindFeed *self)
{
  guint64 n_lines = self->n_lines_given;

  for (guint64 number = self->n_given; number < self->n_read; number++) {
    const EmberCallgrindBlock *block = &self->slots[number % N_SLOTS].block;

    for (gsize at = 0; at < block->length; at++)
      n_lines += block->text[at] == '\n';
  }
  return n_lines;
}

/* Fills the next slot, which no other thread is using. Returns FALSE at the end of the stream. */
static gboolean
read_slot(EmberCallgrindFeed *self)
{
  EmberStream *stream = self->reader->stream;
  const EmberText text = peek_lines(stream);
  Slot *slot = &self->slots[self->n_read % N_SLOTS];

  if (text.length == 0) {
    if (ember_stream_get_error(stream) != NULL)
      ember_stream_set_line_number(stream, count_lines_read(self));
    return FALSE;
  }
  copy_lines(self->reader, &slot->block, text);
  slot->block.unterminated = ember_stream_line_was_cut(stream);
  slot->before = self->columns;
  slot->scanned = FALSE;
  ember_stream_skip_lines(stream, text.length, 0);

  g_mutex_lock(&self->lock);
  self->n_read++;
  g_mutex_unlock(&self->lock);
  return TRUE;
}

static void
scan_slot(const EmberCallgrindFeed *self, Slot *slot)
{
  slot->after = slot->before;
  ember_callgrind_scan(&slot->block, &slot->after, self->keep_positions);
}

/* With the lock held: scans a block that nobody has claimed, or else waits for @event. */
static void
scan_or_wait(EmberCallgrindFeed *self, GCond *event)
{
  Slot *slot = &self->slots[self->n_claimed % N_SLOTS];

  if (self->n_claimed == self->n_read) {
    g_cond_wait(event, &self->lock);
    return;
  }
  self->n_claimed++;
  g_mutex_unlock(&self->lock);
  scan_slot(self, slot);
  g_mutex_lock(&self->lock);
  slot->scanned = TRUE;
  g_cond_signal(&self->has_scanned);
}

static gpointer
help(gpointer data)
{
  EmberCallgrindFeed *self = data;

  g_mutex_lock(&self->lock);
  while (!self->closing)
    scan_or_wait(self, &self->has_work);
  g_mutex_unlock(&self->lock);
  return NULL;
}

/* Where the system grants no more threads, the one that takes the blocks scans them too. */
static void
start_helpers(EmberCallgrindFeed *self)
{
  while (self->n_helpers < self->max_helpers) {
    GThread *helper = g_thread_try_new("callgrind", help, self, NULL);

    if (helper != NULL)
      self->helpers[self->n_helpers++] = helper;
    else
      self->max_helpers = self->n_helpers;
  }
}

/* Reads in batches, as waking a helper costs as much as scanning a small block. The first block
 * goes alone, since it tells the columns. */
static void
read_ahead(EmberCallgrindFeed *self)
{
  const guint64 wanted = self->n_given > 0 ? self->n_given + N_SLOTS : 1;

  if (self->n_read - self->n_given > N_SLOTS / 2)
    return;
  while (self->n_read < wanted) {
    if (!read_slot(self))
      break;
  }
  if (self->n_read > N_SLOTS)
    start_helpers(self);
  g_cond_broadcast(&self->has_work);
}

EmberCallgrindFeed *
ember_callgrind_feed_new(EmberReader *reader, gboolean keep_positions)
{
  EmberCallgrindFeed *self = g_new0(EmberCallgrindFeed, 1);

  self->reader = reader;
  self->keep_positions = keep_positions;
  self->max_helpers = MIN(ember_count_cores() - 1, MAX_HELPERS);
  self->columns = EMBER_CALLGRIND_DEFAULT_COLUMNS;
  g_mutex_init(&self->lock);
  g_cond_init(&self->has_work);
  g_cond_init(&self->has_scanned);
  return self;
}

const EmberCallgrindBlock *
ember_callgrind_feed_next(EmberCallgrindFeed *self)
{
  Slot *slot = &self->slots[self->n_given % N_SLOTS];

  read_ahead(self);
  if (self->n_given == self->n_read)
    return NULL;

  g_mutex_lock(&self->lock);
  while (!slot->scanned)
    scan_or_wait(self, &self->has_scanned);
  g_mutex_unlock(&self->lock);

  if (memcmp(&slot->before, &self->columns, sizeof self->columns) != 0) {
    slot->before = self->columns;
    scan_slot(self, slot);
  }
  self->columns = slot->after;
  self->n_given++;
  self->n_lines_given += slot->block.n_lines;
  return &slot->block;
}

void
ember_callgrind_feed_free(EmberCallgrindFeed *self)
{
  g_mutex_lock(&self->lock);
  self->closing = TRUE;
  g_cond_broadcast(&self->has_work);
  g_mutex_unlock(&self->lock);
  for (guint at = 0; at < self->n_helpers; at++)
    g_thread_join(self->helpers[at]);

  for (guint at = 0; at < N_SLOTS; at++)
    ember_callgrind_block_clear(&self->slots[at].block);
  g_cond_clear(&self->has_work);
  g_cond_clear(&self->has_scanned);
  g_mutex_clear(&self->lock);
  g_free(self);
}
