#include "ember-stream.h"

#include "ember-limits.h"
#include "ember-read-ahead.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

/* Small enough that what the kernel copies in is still in the cache when it is parsed. */
#define WINDOW_BYTES (128U << 10)
/* A file that has unpacked to this much is worth a thread. */
#define READ_AHEAD_FROM (1U << 20)
#define MAX_COMPRESSIONS 4U
/* What packed data may expand to. Reading blank lines takes no memory, but it takes time. */
#define BASE_EXPANSION_GIB 1U
#define EXPANSION_PER_BYTE 10000U

typedef struct {
  EmberStream head;
  char *buffer;
  gsize capacity; /* the LF at the limit and the padding come on top */
  guint64 buffer_offset;
  gboolean ended;
  gboolean skipped_mark;
  GError *error;
  gboolean met_long_line;
  EmberStreamWatch watch;
  gpointer watch_data;
  guint64 n_reported;

  /* The bytes come from a decoder, whose input the stream owns, */
  EmberDecoder *decoder;
  /* or else from here. */
  GInputStream *input;
  GCancellable *cancellable;
  guint64 n_allowed;
  guint64 n_taken;
  guint64 n_decoded;       /* by all the layers above */
  gboolean may_read_ahead; /* it is a regular file, which never keeps a thread waiting */

  /* While another thread runs the decoder, this stream stands in for the file at the bottom. */
  EmberReadAhead *ahead;
  EmberDecoder *lent_decoder;
  gsize ahead_held;
} Stream;

static Stream *
stream_new(void)
{
  Stream *self = g_new0(Stream, 1);

  self->capacity = WINDOW_BYTES;
  self->buffer = g_malloc(self->capacity + 1 + EMBER_STREAM_PADDING);
  memset(self->buffer, '\n', 1 + EMBER_STREAM_PADDING);
  self->head.cursor = self->head.limit = self->buffer;
  return self;
}

static Stream *
get_below(const Stream *self)
{
  return self->decoder != NULL ? (Stream *) self->decoder->input : NULL;
}

/* The next layer of the same file: not the archive around it. */
static Stream *
get_own_below(const Stream *self)
{
  return self->decoder != NULL && !self->decoder->is_member ? get_below(self) : NULL;
}

static guint64
count_stored(const Stream *self)
{
  while (self->decoder != NULL)
    self = get_below(self);
  return self->n_taken;
}

static gsize
count_buffered(const Stream *self)
{
  return (gsize) (self->head.limit - self->head.cursor);
}

/* Drops what is buffered too, so that the reader stops at once. */
static void
stop(Stream *self)
{
  self->ended = TRUE;
  self->head.cursor = self->head.limit;
}

/* Moves the unread bytes to the front, and grows the window if they nearly fill it. */
static gboolean
make_room(Stream *self)
{
  const gsize kept = count_buffered(self);

  if (self->head.cursor != self->buffer) {
    self->buffer_offset += (gsize) (self->head.cursor - self->buffer);
    memmove(self->buffer, self->head.cursor, kept + 1);
  }
  if (self->capacity - kept < EMBER_DECODER_LEAST_BYTES) {
    const gsize capacity = self->capacity + self->capacity / 2;
    char *larger = g_try_realloc(self->buffer, capacity + 1 + EMBER_STREAM_PADDING);

    if (larger != NULL) {
      self->buffer = larger;
      self->capacity = capacity;
    } else {
      g_set_error_literal(&self->error, EMBER_ERROR, EMBER_ERROR_LIMIT,
                          _("there is not enough memory to read it"));
    }
  }
  self->head.cursor = self->buffer;
  self->head.limit = self->buffer + kept;
  return self->error == NULL;
}

static gboolean
ask_watch(Stream *self)
{
  const gsize n_taken = count_stored(self) - self->n_reported;

  if (self->watch == NULL)
    return TRUE;
  self->n_reported += n_taken;
  return self->watch(n_taken, self->watch_data, &self->error);
}

static gsize
read_input(Stream *self, char *buffer, gsize size)
{
  const gssize length =
      g_input_stream_read(self->input, buffer, MIN(size, self->n_allowed - self->n_taken),
                          self->cancellable, &self->error);

  self->n_taken += MAX(length, 0);
  return MAX(length, 0);
}

/* The members of an archive share its allowance, as each is charged to the file at the bottom. */
static gsize
charge_decoded(Stream *self, gsize length)
{
  Stream *bottom = self;

  while (bottom->decoder != NULL)
    bottom = get_below(bottom);
  bottom->n_decoded += length;
  if (bottom->n_decoded >
      ((guint64) BASE_EXPANSION_GIB << 30) + EXPANSION_PER_BYTE * bottom->n_taken)
    g_set_error(&self->error, EMBER_ERROR, EMBER_ERROR_LIMIT,
                _("it expands beyond the limit, which is %u GiB plus %u times its size. If you "
                  "trust it, unpack it first."),
                BASE_EXPANSION_GIB, EXPANSION_PER_BYTE);
  return length;
}

static void
consider_reading_ahead(Stream *self)
{
  Stream *below = get_own_below(self);

  if (below == NULL || !below->may_read_ahead || below->n_decoded < READ_AHEAD_FROM)
    return;
  below->may_read_ahead = FALSE;
  self->n_taken = below->n_taken;
  self->n_decoded = below->n_decoded;
  self->ahead = ember_count_cores() > 1 ? ember_read_ahead_new(self->decoder) : NULL;
  if (self->ahead != NULL)
    self->lent_decoder = g_steal_pointer(&self->decoder);
}

/* Only now do the errors and the damage of the layers below come to light. */
static void
stop_reading_ahead(Stream *self)
{
  if (self->ahead == NULL)
    return;
  g_clear_pointer(&self->ahead, ember_read_ahead_free);
  self->decoder = g_steal_pointer(&self->lent_decoder);
  self->ahead_held = 0;
  get_below(self)->n_decoded = self->n_decoded;
}

static gsize
read_ahead(Stream *self, char *buffer, gsize size)
{
  EmberReadAheadState state;
  const gsize length = ember_read_ahead_read(self->ahead, buffer, size, &state);

  self->n_taken = MAX(self->n_taken, state.n_stored);
  self->ahead_held = state.held;
  if (length == 0)
    stop_reading_ahead(self);
  return length;
}

static gsize
read_more(Stream *self, char *buffer, gsize size)
{
  consider_reading_ahead(self);
  if (self->ahead != NULL)
    return charge_decoded(self, read_ahead(self, buffer, size));
  if (self->decoder != NULL)
    return charge_decoded(self, self->decoder->read(self->decoder, buffer, size));
  return read_input(self, buffer, size);
}

/* Reads once more. Returns FALSE at the end. */
static gboolean
refill(Stream *self)
{
  gsize length = 0;

  if (self->ended)
    return FALSE;
  if (ask_watch(self) && make_room(self)) {
    char *end = self->buffer + count_buffered(self);
    const gsize room = MIN(self->capacity - count_buffered(self), WINDOW_BYTES);

    length = read_more(self, end, room);
    memset(end + length, '\n', 1 + EMBER_STREAM_PADDING);
    self->head.limit += length;
  }
  self->ended = length == 0;
  if (ember_stream_get_error(&self->head) != NULL)
    stop(self);
  return !self->ended;
}

EmberText
ember_stream_peek(EmberStream *self, gsize wanted)
{
  while (count_buffered((Stream *) self) < wanted && refill((Stream *) self))
    continue;
  return ember_text_between(self->cursor, self->limit);
}

EmberText
ember_stream_peek_all(EmberStream *self)
{
  Stream *stream = (Stream *) self;

  if (ember_stream_peek(self, EMBER_MAX_WHOLE_BYTES + 1).length > EMBER_MAX_WHOLE_BYTES) {
    g_set_error(&stream->error, EMBER_ERROR, EMBER_ERROR_LIMIT,
                _("its format must be held in memory, and it expands beyond the limit of %u MiB"),
                EMBER_MAX_WHOLE_BYTES >> 20);
    stop(stream);
  }
  return ember_text_between(self->cursor, self->limit);
}

static EmberText
refuse_long_line(Stream *self)
{
  g_autofree char *number = g_strdup_printf("%" G_GUINT64_FORMAT, self->head.line_number + 1);

  self->met_long_line = self->error == NULL;
  if (self->error == NULL)
    g_set_error(&self->error, EMBER_ERROR, EMBER_ERROR_LIMIT,
                _("line %s is longer than the limit of %u MiB"), number,
                EMBER_MAX_LINE_BYTES >> 20);
  stop(self);
  return ember_text_between(self->head.cursor, self->head.cursor);
}

EmberText
ember_stream_peek_lines(EmberStream *self)
{
  Stream *stream = (Stream *) self;
  gsize n_searched = 0;

  do {
    const char *last =
        memrchr(self->cursor + n_searched, '\n', count_buffered(stream) - n_searched);

    if (last != NULL)
      return ember_text_between(self->cursor, last + 1);
    n_searched = count_buffered(stream);
    if (n_searched > EMBER_MAX_LINE_BYTES)
      return refuse_long_line(stream);
  } while (refill(stream));

  if (count_buffered(stream) == 0)
    return ember_text_between(self->cursor, self->cursor);
  self->line_was_cut = TRUE;
  return ember_text_between(self->cursor, self->limit + 1);
}

void
ember_stream_set_line_number(EmberStream *self, guint64 line_number)
{
  Stream *stream = (Stream *) self;

  self->line_number = line_number;
  if (stream->met_long_line) {
    g_clear_error(&stream->error);
    refuse_long_line(stream);
  }
}

guint64
ember_stream_get_offset(const EmberStream *self)
{
  const Stream *stream = (const Stream *) self;

  return stream->buffer_offset + (gsize) (self->cursor - stream->buffer);
}

static EmberStream *
stream_new_raw(GInputStream *input, guint64 start, guint64 end, GCancellable *cancellable)
{
  Stream *self = stream_new();

  self->input = g_object_ref(input);
  g_set_object(&self->cancellable, cancellable);
  self->buffer_offset = start;
  self->n_allowed = end - start;
  return &self->head;
}

/* Returns a stream that reads @below through @decoder, or @below itself if that is NULL. */
static EmberStream *
add_layer(EmberStream *below, EmberDecoder *decoder)
{
  Stream *self;

  if (decoder == NULL)
    return below;
  self = stream_new();
  self->decoder = decoder;
  return &self->head;
}

static EmberStream *
unpack(EmberStream *self)
{
  EmberDecoder *decompressor;

  for (guint n_layers = 1; (decompressor = ember_decoder_new_decompressor(self)) != NULL;
       n_layers++) {
    self = add_layer(self, decompressor);
    if (n_layers > MAX_COMPRESSIONS) {
      g_set_error(&((Stream *) self)->error, EMBER_ERROR, EMBER_ERROR_LIMIT,
                  _("it is compressed more than %u times over, which is the limit"),
                  MAX_COMPRESSIONS);
      stop((Stream *) self);
    }
  }
  self = add_layer(self, ember_decoder_new_utf16(self));
  if (ember_text_has_prefix(ember_stream_peek(self, 3), "\xef\xbb\xbf")) {
    ember_stream_skip(self, 3);
    ((Stream *) self)->skipped_mark = TRUE;
  }
  return self;
}

EmberStream *
ember_stream_new(GInputStream *input, GCancellable *cancellable)
{
  return unpack(stream_new_raw(input, 0, EMBER_STREAM_END, cancellable));
}

EmberStream *
ember_stream_new_decoded(EmberDecoder *decoder)
{
  return unpack(add_layer(decoder->input, decoder));
}

static GInputStream *
open_input(const char *path, guint64 start, GError **error)
{
  int descriptor;

  if (g_str_equal(path, "-"))
    return g_unix_input_stream_new(STDIN_FILENO, FALSE);

  /* Without O_NONBLOCK, the wait for a named pipe's writer could not be cancelled. */
  descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0 || (start > 0 && lseek(descriptor, (off_t) start, SEEK_SET) < 0)) {
    const int cause = errno;

    if (descriptor >= 0)
      close(descriptor);
    g_set_error_literal(error, G_IO_ERROR, g_io_error_from_errno(cause), g_strerror(cause));
    return NULL;
  }
  return g_unix_input_stream_new(descriptor, TRUE);
}

EmberStream *
ember_stream_open(const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr(GInputStream) input = open_input(path, 0, error);

  if (input == NULL)
    return NULL;

  EmberStream *raw = stream_new_raw(input, 0, EMBER_STREAM_END, cancellable);

  ((Stream *) raw)->may_read_ahead = ember_file_get_size(path) >= 0;
  return unpack(raw);
}

EmberStream *
ember_stream_open_range(const char *path, guint64 start, guint64 end, GCancellable *cancellable,
                        GError **error)
{
  g_autoptr(GInputStream) input = open_input(path, start, error);

  return input != NULL ? stream_new_raw(input, start, end, cancellable) : NULL;
}

void
ember_stream_free(EmberStream *self)
{
  for (Stream *layer = (Stream *) self, *below; layer != NULL; layer = below) {
    stop_reading_ahead(layer);
    below = get_own_below(layer);
    g_clear_pointer(&layer->decoder, ember_decoder_free);
    g_clear_object(&layer->input);
    g_clear_object(&layer->cancellable);
    g_clear_error(&layer->error);
    g_free(layer->buffer);
    g_free(layer);
  }
}

void
ember_stream_set_watch(EmberStream *self, EmberStreamWatch watch, gpointer user_data)
{
  ((Stream *) self)->watch = watch;
  ((Stream *) self)->watch_data = user_data;
}

gboolean
ember_stream_check(EmberStream *self)
{
  if (ember_stream_get_error(self) == NULL && ask_watch((Stream *) self))
    return TRUE;
  stop((Stream *) self);
  return FALSE;
}

void
ember_stream_copy_watch(EmberStream *self, const EmberStream *other)
{
  const Stream *watched = (const Stream *) other;

  ember_stream_set_watch(self, watched->watch, watched->watch_data);
}

gboolean
ember_stream_is_plain(const EmberStream *self)
{
  const Stream *stream = (const Stream *) self;

  return stream->decoder == NULL && stream->ahead == NULL && !stream->skipped_mark;
}

void
ember_stream_drain(EmberStream *self)
{
  do
    self->cursor = self->limit;
  while (refill((Stream *) self));
}

const GError *
ember_stream_get_error(const EmberStream *self)
{
  for (const Stream *layer = (const Stream *) self; layer != NULL; layer = get_below(layer)) {
    if (layer->error != NULL)
      return layer->error;
  }
  return NULL;
}

const char *
ember_stream_get_damage(const EmberStream *self)
{
  const char *damage = NULL;

  /* The lowest layer's damage is the cause of any above it. */
  for (const Stream *layer = (const Stream *) self; layer != NULL && layer->decoder != NULL;
       layer = get_own_below(layer)) {
    if (layer->decoder->damage != NULL)
      damage = layer->decoder->damage;
  }
  return damage;
}

gsize
ember_stream_get_size(const EmberStream *self)
{
  gsize size = count_buffered((const Stream *) self);

  for (const Stream *layer = (const Stream *) self; layer != NULL; layer = get_below(layer))
    size += layer->decoder != NULL ? layer->decoder->held : layer->ahead_held;
  return size;
}

gboolean
ember_stream_is_member(const EmberStream *self)
{
  const Stream *layer = (const Stream *) self;

  while (get_own_below(layer) != NULL)
    layer = get_own_below(layer);
  return layer->decoder != NULL;
}

goffset
ember_file_get_size(const char *path)
{
  GStatBuf status;

  if (g_str_equal(path, "-") || g_stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return -1;
  return status.st_size;
}
