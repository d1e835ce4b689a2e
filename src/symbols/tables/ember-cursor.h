/* Reads little-endian fields from untrusted bytes. A read past the end gives zeros and marks the
 * cursor as failed, so a parser checks once after several fields. */
#pragma once

#include "ember-basics.h"

typedef struct {
  EmberText rest;
  gboolean failed;
} EmberCursor;

static inline EmberText
ember_cursor_take(EmberCursor *self, guint64 length)
{
  const EmberText taken = { self->rest.data, length };

  if (length > self->rest.length) {
    *self = (EmberCursor){ .failed = TRUE };
    return (EmberText){ 0 };
  }
  if (length > 0)
    self->rest = (EmberText){ taken.data + length, self->rest.length - length };
  return taken;
}

/* A cursor at @offset of @bytes. */
static inline EmberCursor
ember_cursor_at(EmberText bytes, guint64 offset)
{
  EmberCursor cursor = { bytes };

  ember_cursor_take(&cursor, offset);
  return cursor;
}

/* An unsigned number of @size bytes. Those beyond the eighth are skipped. */
static inline guint64
ember_cursor_read(EmberCursor *self, guint64 size)
{
  const EmberText bytes = ember_cursor_take(self, size);
  guint64 value = 0;

  if (bytes.length > 0)
    memcpy(&value, bytes.data, MIN(bytes.length, sizeof value));
  return GUINT64_FROM_LE(value);
}

/* A negative number comes in two's complement. */
static inline guint64
ember_cursor_read_leb128(EmberCursor *self, gboolean is_signed)
{
  guint64 value = 0;
  guint64 byte;
  guint shift = 0;

  do {
    byte = ember_cursor_read(self, 1);
    if (shift < 64) {
      value |= (byte & 0x7f) << shift;
      shift += 7;
    }
  } while (byte & 0x80);
  return is_signed && shift < 64 && (byte & 0x40) ? value | G_MAXUINT64 << shift : value;
}

/* Text that ends in NUL, where it lies; "" if it does not end. */
static inline const char *
ember_cursor_read_string(EmberCursor *self)
{
  const gsize length = self->rest.length > 0 ? strnlen(self->rest.data, self->rest.length) : 0;
  const EmberText taken = ember_cursor_take(self, length + 1);

  return taken.length > 0 ? taken.data : "";
}

/* A hexadecimal number in a line of text, with or without "0x", and the blanks after it. */
static inline guint64
ember_cursor_read_hex(EmberCursor *self)
{
  guint64 value = 0;
  gsize length = 0;

  if (ember_text_has_prefix(self->rest, "0x"))
    ember_cursor_take(self, 2);
  for (; length < self->rest.length && g_ascii_isxdigit(self->rest.data[length]); length++) {
    const guint digit = (guchar) self->rest.data[length];

    value = value << 4 | ((digit & 0xf) + (digit >> 6) * 9);
  }
  if (length == 0 || length == self->rest.length || !g_ascii_isspace(self->rest.data[length])) {
    *self = (EmberCursor){ .failed = TRUE };
    return 0;
  }
  while (length < self->rest.length && g_ascii_isspace(self->rest.data[length]))
    length++;
  ember_cursor_take(self, length);
  return value;
}

/* The next line, without its end or a byte order mark. */
static inline EmberText
ember_cursor_read_line(EmberCursor *self)
{
  const char *end;
  EmberText line;

  if (ember_text_has_prefix(self->rest, "\xef\xbb\xbf"))
    ember_cursor_take(self, 3);
  end = self->rest.length > 0 ? memchr(self->rest.data, '\n', self->rest.length) : NULL;
  line = ember_cursor_take(self,
                           end != NULL ? (gsize) (end + 1 - self->rest.data) : self->rest.length);
  while (line.length > 0 && g_ascii_isspace(line.data[line.length - 1]))
    line.length--;
  return line;
}
