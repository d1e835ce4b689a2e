/* The bytes of one input, uncompressed and without a byte-order mark, through a moving window.
 *
 * No read fails: after an error, a cancellation or a limit the stream just ends, and the loader
 * reports why. Text that it returns lasts until the next call that reads. */
#pragma once

#include "ember-basics.h"

typedef struct _EmberStream EmberStream;

/* All that is buffered, which is at least @wanted bytes unless the input ends sooner. */
EmberText ember_stream_peek(EmberStream *self, gsize wanted);
/* Consumes @length bytes of what was peeked. */
void ember_stream_skip(EmberStream *self, gsize length);

/* The next line without its LF or CRLF; FALSE at the end. The byte after it is readable and is CR
 * or LF, even on a last line that has none. */
gboolean ember_stream_next_line(EmberStream *self, EmberText *line);
/* Whether the line just read ended with the input and not with a line break. */
gboolean ember_stream_line_was_cut(const EmberStream *self);

/* The number, from 1, of the line just read. */
guint64 ember_stream_get_line_number(const EmberStream *self);
/* The bytes consumed so far. */
guint64 ember_stream_get_offset(const EmberStream *self);
