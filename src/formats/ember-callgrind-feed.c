/* A block is scanned before those ahead of it are done, so with the columns that were last known.
 * They change a few times in a file at most, and a block that guessed wrong is scanned again. */
#include "ember-callgrind-feed.h"

#include "ember-limits.h"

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
  gboolean met_long_line;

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

/* The whole lines at the front of the stream, or else the unterminated one that is left. */
static EmberText
peek_lines(EmberCallgrindFeed *self)
{
  for (gsize wanted = BLOCK_BYTES; wanted <= EMBER_MAX_LINE_BYTES; wanted *= 2) {
    const EmberText text = ember_stream_peek(self->stream, wanted);
    const char *last = text.length > 0 ? memrchr(text.data, '\n', MIN(text.length, wanted)) : NULL;

    if (last != NULL)
      return ember_text_between(text.data, last + 1);
    if (text.length < wanted)
      return text;
  }
  self->met_long_line = TRUE;
  return EMBER_TEXT("");
}

static void
copy_lines(EmberCallgrindBlock *block, EmberText text)
{
  const gsize size = text.length + 1 + EMBER_CALLGRIND_PADDING;

  if (size > block->text_capacity) {
    block->text_capacity = MAX(size, BLOCK_BYTES + 1 + EMBER_CALLGRIND_PADDING);
    g_free(block->text);
    block->text = g_malloc(block->text_capacity);
  }
  memcpy(block->text, text.data, text.length);
  memset(block->text + text.length, '\n', size - text.length);
  block->unterminated = text.data[text.length - 1] != '\n';
  block->length = text.length + (block->unterminated ? 1 : 0);
}

/* Fills the next slot, or returns NULL at the end of the stream. */
static Slot *
read_slot(EmberCallgrindFeed *self)
{
  g_autoptr(GMutexLocker) reading = g_mutex_locker_new(&self->stream_lock);
  const EmberText text = self->met_long_line ? EMBER_TEXT("") : peek_lines(self);
  Slot *slot;

  if (text.length == 0)
    return NULL;
  g_mutex_lock(&self->lock);
  slot = &self->slots[self->n_read++ % N_SLOTS];
  slot->before = self->columns;
  g_mutex_unlock(&self->lock);

  copy_lines(&slot->block, text);
  ember_stream_skip(self->stream, text.length);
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

  /* The first block has told the columns, and whether there is much more to come. */
  if (self->n_given++ == 0 && slot->block.length > BLOCK_BYTES / 2)
    start_helpers(self);
  return &slot->block;
}

gboolean
ember_callgrind_feed_met_long_line(const EmberCallgrindFeed *self)
{
  return self->met_long_line;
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
