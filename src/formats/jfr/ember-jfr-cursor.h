/* Reads the numbers of a JFR record. No read fails: past the end it gives 0 and marks the cursor as
 * broken, so a caller checks once, after a whole record. */
#pragma once

#include "ember-basics.h"

typedef struct {
  const guint8 *at;
  const guint8 *end;
  gboolean is_broken;
} EmberJfrCursor;

/* The first byte of a string. */
typedef enum {
  EMBER_JFR_STRING_NULL,
  EMBER_JFR_STRING_EMPTY,
  EMBER_JFR_STRING_POOLED, /* a key */
  EMBER_JFR_STRING_UTF8,   /* a length and bytes */
  EMBER_JFR_STRING_UTF16,  /* a length and a number for each unit */
  EMBER_JFR_STRING_LATIN1, /* a length and bytes */
} EmberJfrEncoding;

static inline void
ember_jfr_break(EmberJfrCursor *self)
{
  self->at = self->end;
  self->is_broken = TRUE;
}

static inline guint8
ember_jfr_read_byte(EmberJfrCursor *self)
{
  if (G_LIKELY(self->at < self->end))
    return *self->at++;
  self->is_broken = TRUE;
  return 0;
}

/* Seven bits a byte, the low ones first. A ninth byte gives all of its eight. */
static inline guint64
ember_jfr_read_number(EmberJfrCursor *self)
{
  guint64 number = 0;

  for (guint shift = 0; shift < 56; shift += 7) {
    const guint8 byte = ember_jfr_read_byte(self);

    number |= (guint64) (byte & 0x7f) << shift;
    if (byte < 0x80)
      return number;
  }
  return number | (guint64) ember_jfr_read_byte(self) << 56;
}

/* The number of items that follow. Each takes at least a byte, which bounds it. */
static inline gsize
ember_jfr_read_count(EmberJfrCursor *self)
{
  const guint64 count = ember_jfr_read_number(self);

  if (count <= (guint64) (self->end - self->at))
    return count;
  ember_jfr_break(self);
  return 0;
}

static inline void
ember_jfr_skip(EmberJfrCursor *self, gsize length)
{
  if (length <= (gsize) (self->end - self->at))
    self->at += length;
  else
    ember_jfr_break(self);
}
