/* The records that perf.data is made of, and a cursor that reads their fields. The layouts are
 * those of Linux's perf_event.h and of perf's perf.data-file-format.txt. */
#pragma once

#include "ember-basics.h"

#include <linux/perf_event.h>

#define EMBER_PERF_RECORD_HEADER_BYTES 8U

/* The types that perf adds to the kernel's, and the kernel's that are newer than its header. */
enum {
  EMBER_PERF_RECORD_CALLCHAIN_DEFERRED = 22,
  EMBER_PERF_RECORD_ATTR = 64,
  EMBER_PERF_RECORD_TRACING_DATA = 66,
  EMBER_PERF_RECORD_BUILD_ID = 67,
  EMBER_PERF_RECORD_FINISHED_ROUND = 68,
  EMBER_PERF_RECORD_AUXTRACE = 71,
  EMBER_PERF_RECORD_THREAD_MAP = 73,
  EMBER_PERF_RECORD_EVENT_UPDATE = 78,
  EMBER_PERF_RECORD_FEATURE = 80,
  EMBER_PERF_RECORD_COMPRESSED = 81,
  EMBER_PERF_RECORD_COMPRESSED2 = 83,
};

/* Reads fields in the byte order of the machine that recorded. Past the end every field is 0 or
 * empty and @overran is set, so a caller checks once, after the last field. */
typedef struct {
  const guint8 *at;
  const guint8 *end;
  gboolean swaps;
  gboolean overran;
} EmberPerfCursor;

typedef struct {
  guint32 type;
  guint16 misc;
  EmberPerfCursor body; /* what follows the record's header */
} EmberPerfRecord;

/* A recording starts with this word, in either byte order. */
static inline gboolean
ember_perf_has_magic(EmberText head)
{
  return ember_text_has_prefix(head, "PERFILE2") || ember_text_has_prefix(head, "2ELIFREP");
}

static inline EmberPerfCursor
ember_perf_cursor(EmberText bytes, gboolean swaps)
{
  const guint8 *start = (const guint8 *) (bytes.data != NULL ? bytes.data : "");

  return (EmberPerfCursor){ start, start + bytes.length, swaps, FALSE };
}

static inline gsize
ember_perf_count_left(const EmberPerfCursor *self)
{
  return (gsize) (self->end - self->at);
}

static inline EmberText
ember_perf_get_rest(const EmberPerfCursor *self)
{
  return (EmberText){ (const char *) self->at, ember_perf_count_left(self) };
}

/* Takes @count items of @size bytes each, as a cursor of their own. */
static inline EmberPerfCursor
ember_perf_take(EmberPerfCursor *self, guint64 count, gsize size)
{
  EmberPerfCursor taken = { self->at, self->at, self->swaps, FALSE };
  guint64 length;

  if (G_UNLIKELY(__builtin_mul_overflow(count, size, &length) ||
                 length > ember_perf_count_left(self))) {
    self->at = self->end;
    self->overran = taken.overran = TRUE;
  } else {
    taken.end = self->at += length;
  }
  return taken;
}

#define EMBER_PERF_DEFINE_TAKE(bits)                                                               \
  static inline guint##bits ember_perf_take_u##bits(EmberPerfCursor *self)                         \
  {                                                                                                \
    guint##bits value = 0;                                                                         \
    const EmberPerfCursor field = ember_perf_take(self, 1, sizeof value);                          \
                                                                                                   \
    if (G_LIKELY(!field.overran))                                                                  \
      memcpy(&value, field.at, sizeof value);                                                      \
    return G_UNLIKELY(self->swaps) ? __builtin_bswap##bits(value) : value;                         \
  }

EMBER_PERF_DEFINE_TAKE(16)
EMBER_PERF_DEFINE_TAKE(32)
EMBER_PERF_DEFINE_TAKE(64)

/* A field of @size bytes, up to its first NUL. */
static inline EmberText
ember_perf_take_text(EmberPerfCursor *self, gsize size)
{
  const EmberPerfCursor field = ember_perf_take(self, size, 1);
  const char *text = (const char *) field.at;

  return (EmberText){ text, strnlen(text, ember_perf_count_left(&field)) };
}

/* The name that ends a record. */
static inline EmberText
ember_perf_take_last_text(EmberPerfCursor *self)
{
  return ember_perf_take_text(self, ember_perf_count_left(self));
}

/* Reads a record's header and returns the size that it states, which includes the header. */
static inline gsize
ember_perf_take_record_header(EmberPerfCursor *self, EmberPerfRecord *record)
{
  record->type = ember_perf_take_u32(self);
  record->misc = ember_perf_take_u16(self);
  return ember_perf_take_u16(self);
}
