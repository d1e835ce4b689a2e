/* The bytes of one input, uncompressed and without a byte-order mark, through a moving window.
 *
 * No read fails: after an error, a cancellation or a limit the stream just ends, and the loader
 * reports why. Text that it returns lasts until the next call that reads. */
#pragma once

#include "ember-basics.h"

/* This many bytes past the end of any returned text may be read, for scanning by whole words. */
#define EMBER_STREAM_PADDING 64

/* What a file of a format that is read whole may expand to. */
#define EMBER_MAX_WHOLE_BYTES (1U << 30)

/* Private, and visible only so that the calls made for each line are inline. */
typedef struct {
  const char *cursor;
  const char *limit; /* the end of what is buffered; it holds an LF */
  guint64 line_number;
  gboolean line_was_cut;
} EmberStream;

/* All that is buffered, which is at least @wanted bytes unless the input ends sooner. */
EmberText ember_stream_peek(EmberStream *self, gsize wanted);
/* All the rest, for a format that cannot be read in order. Past EMBER_MAX_WHOLE_BYTES it is empty,
 * and the stream has failed. */
EmberText ember_stream_peek_all(EmberStream *self);

/* Consumes @length bytes of what was peeked. */
static inline void
ember_stream_skip(EmberStream *self, gsize length)
{
  self->cursor += length;
}

/* As many whole lines as are buffered, at least one; empty at the end. The text always ends in LF,
 * so a scan needs no other bound. A last line without a break comes by itself, with an LF added,
 * and ember_stream_line_was_cut() is then true. Any CR is left in. */
EmberText ember_stream_peek_lines(EmberStream *self);

/* Consumes @length bytes of the peeked lines, which hold @n_lines line breaks. It may be called
 * many times for one peek, as it must be before a warning so that this names the right line. */
static inline void
ember_stream_skip_lines(EmberStream *self, gsize length, guint64 n_lines)
{
  self->cursor += MIN(length, (gsize) (self->limit - self->cursor));
  self->line_number += n_lines;
}

/* The next line without its LF or CRLF; FALSE at the end. The byte after it is readable and is CR
 * or LF, even on a last line that has none. */
static inline gboolean
ember_stream_next_line(EmberStream *self, EmberText *line)
{
  const char *end = rawmemchr(self->cursor, '\n');

  if (G_UNLIKELY(end == self->limit)) {
    if (ember_stream_peek_lines(self).length == 0)
      return FALSE;
    end = rawmemchr(self->cursor, '\n');
  }
  *line = ember_text_between(self->cursor, end > self->cursor && end[-1] == '\r' ? end - 1 : end);
  ember_stream_skip_lines(self, (gsize) (end + 1 - self->cursor), 1);
  return TRUE;
}

/* Whether the line just read ended with the input and not with a line break. */
static inline gboolean
ember_stream_line_was_cut(const EmberStream *self)
{
  return self->line_was_cut;
}

/* The number, from 1, of the line just read. */
static inline guint64
ember_stream_get_line_number(const EmberStream *self)
{
  return self->line_number;
}

/* For a reader that skips lines uncounted. Once the stream has ended, it says how many it took, so
 * that the error for an overlong line names the right one. */
void ember_stream_set_line_number(EmberStream *self, guint64 line_number);

/* The bytes consumed so far. In a piece of a file, those before the piece count too. */
guint64 ember_stream_get_offset(const EmberStream *self);

/* The rest of this header is for those who open a stream. */

/* Stands for the end of the input. */
#define EMBER_STREAM_END G_MAXUINT64

/* Called before each read from the input, with the bytes that the one before took from it. To stop
 * the stream it sets @error and returns FALSE. */
typedef gboolean (*EmberStreamWatch)(gsize n_taken, gpointer user_data, GError **error);

/* Reads @input, undoing any compression and byte-order mark. */
EmberStream *ember_stream_new(GInputStream *input, GCancellable *cancellable);
/* The same for a file, or for standard input as "-". */
EmberStream *ember_stream_open(const char *path, GCancellable *cancellable, GError **error);
/* The bytes of a regular file from @start up to @end, just as they are stored. */
EmberStream *ember_stream_open_range(const char *path, guint64 start, guint64 end,
                                     GCancellable *cancellable, GError **error);
void ember_stream_free(EmberStream *self);

void ember_stream_set_watch(EmberStream *self, EmberStreamWatch watch, gpointer user_data);
/* Asks the watch now, for a reader that works on what it has peeked. FALSE once the stream has
 * failed. */
gboolean ember_stream_check(EmberStream *self);
/* For a stream that stands in for @other. */
void ember_stream_copy_watch(EmberStream *self, const EmberStream *other);
/* Whether its bytes are those of the input, at the same offsets. */
gboolean ember_stream_is_plain(const EmberStream *self);
/* Whether it is a file in an archive. */
gboolean ember_stream_is_member(const EmberStream *self);
/* The memory that it takes, as far as that depends on the input. */
gsize ember_stream_get_size(const EmberStream *self);
/* Reads to the end, where compressed data has its checksum. */
void ember_stream_drain(EmberStream *self);

/* Why the stream ended early and the result is of no use, or NULL. It does not name the file. */
const GError *ember_stream_get_error(const EmberStream *self);
/* A translated phrase about damage to the compressed data, or NULL. What came before was read. */
const char *ember_stream_get_damage(const EmberStream *self);

/* The size of a regular file; -1 for anything else, such as a pipe or "-". */
goffset ember_file_get_size(const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberStream, ember_stream_free)
