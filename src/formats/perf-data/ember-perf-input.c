#include "ember-perf-input.h"

#include <glib/gi18n.h>
#include <zstd.h>

/* Several times the largest record, whose size has 16 bits. */
#define UNPACKED_BYTES (256U << 10)
/* Descriptions of every tracepoint of a kernel take about 2 MiB. */
#define MAX_TRACING_BYTES (32U << 20)

struct _EmberPerfInput {
  EmberReader *reader;
  EmberStream *stream;
  gboolean swaps;
  gboolean is_broken;
  guint64 place;

  /* All compressed records are pieces of one zstd stream, and a record inside may span two. */
  ZSTD_DCtx *zstd;
  gsize zstd_size;
  ZSTD_inBuffer packed; /* in the stream's window */
  ZSTD_outBuffer unpacked;
  gsize n_used;      /* of the unpacked bytes */
  gboolean may_hold; /* zstd may have output left over */
};

EmberPerfInput *
ember_perf_input_new(EmberReader *reader, EmberStream *stream, gboolean swaps)
{
  EmberPerfInput *self = g_new(EmberPerfInput, 1);

  *self = (EmberPerfInput){ .reader = reader, .stream = stream, .swaps = swaps };
  return self;
}

void
ember_perf_input_free(EmberPerfInput *self)
{
  ZSTD_freeDCtx(self->zstd);
  g_free(self->unpacked.dst);
  g_free(self);
}

void
ember_perf_refuse_second_recording(EmberReader *reader)
{
  ember_builder_fail(reader->builder, EMBER_ERROR_MALFORMED,
                     _("it holds one recording after another. Keep each in a file of its own, and "
                       "open them together."));
}

static gboolean
stop_at_cut(EmberPerfInput *self)
{
  ember_reader_warn(ember_perf_at(self->reader, self->place),
                    _("the file ends in the middle of a record, which was skipped"));
  self->is_broken = TRUE;
  return FALSE;
}

static gboolean
stop_at_bad_size(EmberPerfInput *self)
{
  ember_reader_warn(ember_perf_at(self->reader, self->place),
                    _("a record has an impossible size, so all that follows was skipped"));
  self->is_broken = TRUE;
  return FALSE;
}

static void
begin_unpacking(EmberPerfInput *self, const EmberPerfRecord *record)
{
  EmberPerfCursor data = record->body;

  /* This type is padded, and states its true size. */
  if (record->type == EMBER_PERF_RECORD_COMPRESSED2) {
    const guint64 size = ember_perf_take_u64(&data);

    data = ember_perf_take(&data, size, 1);
  }
  if (self->zstd == NULL) {
    self->zstd = ZSTD_createDCtx();
    self->unpacked = (ZSTD_outBuffer){ g_malloc(UNPACKED_BYTES), UNPACKED_BYTES, 0 };
  }
  self->packed = (ZSTD_inBuffer){ data.at, ember_perf_count_left(&data), 0 };
}

/* Returns FALSE once the compressed record at hand is used up. */
static gboolean
unpack_more(EmberPerfInput *self)
{
  char *bytes = self->unpacked.dst;
  gsize status;

  if (self->packed.pos == self->packed.size && !self->may_hold)
    return FALSE;
  self->unpacked.pos -= self->n_used;
  memmove(bytes, bytes + self->n_used, self->unpacked.pos);
  self->n_used = 0;

  status = ZSTD_decompressStream(self->zstd, &self->unpacked, &self->packed);
  self->may_hold = self->unpacked.pos == self->unpacked.size;
  self->reader->held += ZSTD_sizeof_DCtx(self->zstd) - self->zstd_size;
  self->zstd_size = ZSTD_sizeof_DCtx(self->zstd);
  if (ZSTD_isError(status))
    ember_reader_warn(ember_perf_at(self->reader, self->place),
                      _("compressed records are damaged (%s), so all that follows was skipped"),
                      ZSTD_getErrorName(status));
  self->is_broken = ZSTD_isError(status) || !ember_stream_check(self->stream);
  return !self->is_broken;
}

static gboolean
next_unpacked(EmberPerfInput *self, EmberPerfRecord *record)
{
  do {
    const char *bytes = self->unpacked.dst;
    EmberPerfCursor rest = ember_perf_cursor(
        ember_text_between(bytes + self->n_used, bytes + self->unpacked.pos), self->swaps);
    const gsize size = ember_perf_take_record_header(&rest, record);

    if (rest.overran)
      continue;
    if (size < EMBER_PERF_RECORD_HEADER_BYTES)
      return stop_at_bad_size(self);
    record->body = ember_perf_take(&rest, size - EMBER_PERF_RECORD_HEADER_BYTES, 1);
    if (!rest.overran) {
      self->n_used += size;
      return TRUE;
    }
  } while (unpack_more(self));
  return FALSE;
}

static gboolean
skip_bytes(EmberPerfInput *self, guint64 length)
{
  while (length > 0) {
    const gsize n_buffered = ember_stream_peek(self->stream, 1).length;

    if (n_buffered == 0)
      return stop_at_cut(self);
    ember_stream_skip(self->stream, MIN(length, n_buffered));
    length -= MIN(length, n_buffered);
  }
  return TRUE;
}

static gboolean
take_bytes(EmberPerfInput *self, gsize length, EmberPerfCursor *taken)
{
  const EmberText bytes = ember_stream_peek(self->stream, length);

  if (bytes.length < length)
    return stop_at_cut(self);
  *taken = ember_perf_cursor((EmberText){ bytes.data, length }, self->swaps);
  ember_stream_skip(self->stream, length);
  return TRUE;
}

/* Two types are followed by data that their size leaves out. */
static gboolean
take_trailing_data(EmberPerfInput *self, EmberPerfRecord *record)
{
  guint64 length;

  if (record->type == EMBER_PERF_RECORD_AUXTRACE) {
    length = ember_perf_take_u64(&record->body);
    record->body = ember_perf_cursor(EMBER_TEXT(""), self->swaps);
    return skip_bytes(self, length);
  }
  if (record->type != EMBER_PERF_RECORD_TRACING_DATA)
    return TRUE;
  length = ember_perf_take_u32(&record->body);
  return length <= MAX_TRACING_BYTES ? take_bytes(self, length, &record->body)
                                     : stop_at_bad_size(self);
}

static gboolean
next_stored(EmberPerfInput *self, EmberPerfRecord *record)
{
  EmberPerfCursor header;
  gsize size;

  self->place = ember_stream_get_offset(self->stream);
  if (ember_stream_peek(self->stream, 1).length == 0)
    return self->n_used < self->unpacked.pos && stop_at_cut(self);
  if (!take_bytes(self, EMBER_PERF_RECORD_HEADER_BYTES, &header))
    return FALSE;
  if (ember_perf_has_magic(ember_perf_get_rest(&header))) {
    ember_perf_refuse_second_recording(self->reader);
    self->is_broken = TRUE;
    return FALSE;
  }
  size = ember_perf_take_record_header(&header, record);
  if (size < EMBER_PERF_RECORD_HEADER_BYTES)
    return stop_at_bad_size(self);
  return take_bytes(self, size - EMBER_PERF_RECORD_HEADER_BYTES, &record->body) &&
         take_trailing_data(self, record);
}

gboolean
ember_perf_input_next(EmberPerfInput *self, EmberPerfRecord *record)
{
  while (!self->is_broken) {
    if (self->zstd != NULL && next_unpacked(self, record))
      return TRUE;
    if (self->is_broken || !next_stored(self, record))
      return FALSE;
    if (record->type != EMBER_PERF_RECORD_COMPRESSED &&
        record->type != EMBER_PERF_RECORD_COMPRESSED2)
      return TRUE;
    begin_unpacking(self, record);
  }
  return FALSE;
}

guint64
ember_perf_input_get_place(const EmberPerfInput *self)
{
  return self->place;
}
