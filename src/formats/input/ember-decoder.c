#include "ember-decoder.h"

#include <archive.h>
#include <glib/gi18n.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#define GZIP_MAGIC "\x1f\x8b"
/* zlib counts in unsigned int, and small steps keep a cancellation prompt. */
#define MAX_STEP_BYTES (1U << 20)

G_GNUC_PRINTF(2, 3)
static void
note_damage(EmberDecoder *self, const char *format, ...)
{
  va_list arguments;

  if (self->damage != NULL)
    return;
  va_start(arguments, format);
  self->damage = g_strdup_vprintf(format, arguments);
  va_end(arguments);
}

static void
note_broken_data(EmberDecoder *self, const char *cause)
{
  g_autofree char *offset =
      g_strdup_printf("%" G_GUINT64_FORMAT, ember_stream_get_offset(self->input));

  /* Translators: a byte offset, then the words of the decompressor. */
  note_damage(self,
              _("the compressed data is damaged or cut off near byte %s (%s), and the rest "
                "was skipped"),
              offset, cause != NULL ? cause : _("it ends too soon"));
}

/* gzip, by zlib: libarchive checks no CRC and loses the last block of a cut file. */

typedef struct {
  EmberDecoder parent;
  z_stream zlib;
  gboolean in_member;
  gboolean ended;
} Gzip;

/* Between members: returns whether another follows. Tape and some writers pad with zeros. */
static gboolean
gzip_start_member(Gzip *self)
{
  EmberStream *input = self->parent.input;
  EmberText next = ember_stream_peek(input, 2);

  while (next.length > 0 && next.data[0] == '\0') {
    ember_stream_skip(input, 1);
    next = ember_stream_peek(input, 2);
  }
  self->in_member = next.length > 0 && inflateReset(&self->zlib) == Z_OK;
  return self->in_member;
}

static void
gzip_inflate(Gzip *self)
{
  EmberStream *input = self->parent.input;
  const EmberText packed = ember_stream_peek(input, 1);
  int status;

  self->zlib.next_in = (const Bytef *) packed.data;
  self->zlib.avail_in = (uInt) MIN(packed.length, MAX_STEP_BYTES);
  status = inflate(&self->zlib, Z_NO_FLUSH);
  ember_stream_skip(input, (gsize) ((const char *) self->zlib.next_in - packed.data));

  if (status == Z_STREAM_END) {
    self->in_member = FALSE;
  } else if (status != Z_OK) {
    if (g_strcmp0(self->zlib.msg, "incorrect data check") == 0)
      note_damage(&self->parent,
                  _("the gzip checksum is wrong, so any name or number in it may be wrong too"));
    else
      note_broken_data(&self->parent, self->zlib.msg);
    self->ended = TRUE;
  }
}

static gsize
gzip_read(EmberDecoder *decoder, char *buffer, gsize size)
{
  Gzip *self = (Gzip *) decoder;
  const uInt room = (uInt) MIN(size, MAX_STEP_BYTES);

  self->zlib.next_out = (Bytef *) buffer;
  self->zlib.avail_out = room;
  while (!self->ended && self->zlib.avail_out == room) {
    if (self->in_member || gzip_start_member(self))
      gzip_inflate(self);
    else
      self->ended = TRUE;
  }
  return room - self->zlib.avail_out;
}

static void
gzip_clear(EmberDecoder *decoder)
{
  inflateEnd(&((Gzip *) decoder)->zlib);
}

static EmberDecoder *
gzip_new(EmberStream *input)
{
  Gzip *self = g_new0(Gzip, 1);

  self->parent = (EmberDecoder){ .read = gzip_read, .clear = gzip_clear, .input = input };
  if (inflateInit2(&self->zlib, 16 + MAX_WBITS) != Z_OK) {
    note_broken_data(&self->parent, self->zlib.msg);
    self->ended = TRUE;
  }
  return &self->parent;
}

/* zstd, by libzstd: libarchive refuses the large windows of "zstd --long". */

typedef struct {
  EmberDecoder parent;
  ZSTD_DStream *zstd;
  guint64 n_written;
  gboolean in_frame;
} Zstd;

static gsize
zstd_read(EmberDecoder *decoder, char *buffer, gsize size)
{
  Zstd *self = (Zstd *) decoder;
  ZSTD_outBuffer out = { .size = size };

  out.dst = buffer;
  while (out.pos == 0 && decoder->damage == NULL) {
    const EmberText packed = ember_stream_peek(decoder->input, 1);
    ZSTD_inBuffer in = { .src = packed.data, .size = packed.length };
    size_t status;

    if (packed.length == 0 && !self->in_frame)
      break;
    status = ZSTD_decompressStream(self->zstd, &out, &in);
    ember_stream_skip(decoder->input, in.pos);
    self->in_frame = status != 0;
    if (ZSTD_isError(status))
      note_broken_data(decoder, ZSTD_getErrorName(status));
    else if (packed.length == 0 && out.pos == 0 && self->in_frame)
      note_broken_data(decoder, NULL);
  }
  self->n_written += out.pos;
  decoder->held = MIN(self->n_written, ZSTD_sizeof_DStream(self->zstd));
  return out.pos;
}

static void
zstd_clear(EmberDecoder *decoder)
{
  ZSTD_freeDStream(((Zstd *) decoder)->zstd);
}

static EmberDecoder *
zstd_new(EmberStream *input)
{
  Zstd *self = g_new0(Zstd, 1);

  self->parent = (EmberDecoder){ .read = zstd_read, .clear = zstd_clear, .input = input };
  self->zstd = ZSTD_createDStream();
  ZSTD_DCtx_setParameter(self->zstd, ZSTD_d_windowLogMax,
                         ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  return &self->parent;
}

/* xz and bzip2, by libarchive. */

typedef struct {
  EmberDecoder parent;
  struct archive *archive;
  EmberText block; /* decoded and not yet delivered */
  gboolean ended;
} Archive;

static la_ssize_t
archive_take_input(struct archive *archive, void *user_data, const void **buffer)
{
  EmberStream *input = user_data;
  const EmberText packed = ember_stream_peek(input, 1);

  ember_stream_skip(input, packed.length);
  *buffer = packed.data;
  return (la_ssize_t) packed.length;
}

static void
archive_end(Archive *self, int status)
{
  if (status != ARCHIVE_EOF)
    note_broken_data(&self->parent, archive_error_string(self->archive));
  self->ended = TRUE;
}

static gsize
archive_decode(EmberDecoder *decoder, char *buffer, gsize size)
{
  Archive *self = (Archive *) decoder;

  while (self->block.length == 0) {
    const void *data = NULL;
    size_t length = 0;
    la_int64_t offset = 0;
    int status;

    if (self->ended)
      return 0;
    status = archive_read_data_block(self->archive, &data, &length, &offset);
    if (status == ARCHIVE_OK)
      self->block = (EmberText){ data, length };
    else
      archive_end(self, status);
  }
  size = MIN(size, self->block.length);
  memcpy(buffer, self->block.data, size);
  self->block = (EmberText){ self->block.data + size, self->block.length - size };
  return size;
}

static void
archive_clear(EmberDecoder *decoder)
{
  archive_read_free(((Archive *) decoder)->archive);
}

static EmberDecoder *
archive_new(EmberStream *input, int filter)
{
  Archive *self = g_new0(Archive, 1);
  struct archive_entry *entry = NULL;
  int status;

  self->parent = (EmberDecoder){ .read = archive_decode, .clear = archive_clear, .input = input };
  self->archive = archive_read_new();
  archive_read_support_filter_by_code(self->archive, filter);
  archive_read_support_format_raw(self->archive);
  archive_read_support_format_empty(self->archive);
  status = archive_read_open(self->archive, input, NULL, archive_take_input, NULL);
  if (status == ARCHIVE_OK)
    status = archive_read_next_header(self->archive, &entry);
  if (status != ARCHIVE_OK)
    archive_end(self, status);
  return &self->parent;
}

EmberDecoder *
ember_decoder_new_decompressor(EmberStream *input)
{
  const EmberText head = ember_stream_peek(input, 16);

  if (ember_text_has_prefix(head, GZIP_MAGIC))
    return gzip_new(input);
  /* pzstd opens with a skippable frame. */
  if (ember_text_has_prefix(head, "\x28\xb5\x2f\xfd") ||
      ember_text_has_prefix(head, "\x50\x2a\x4d\x18"))
    return zstd_new(input);
  if (ember_text_has_prefix(head, "\xfd\x37zXZ"))
    return archive_new(input, ARCHIVE_FILTER_XZ);
  if (ember_text_has_prefix(head, "BZh") && head.length >= 10 &&
      memcmp(head.data + 4, "1AY&SY", 6) == 0)
    return archive_new(input, ARCHIVE_FILTER_BZIP2);
  return NULL;
}

/* UTF-16 behind a byte-order mark. */

typedef struct {
  EmberDecoder parent;
  GCharsetConverter *converter;
} Utf16;

static gsize
utf16_read(EmberDecoder *decoder, char *buffer, gsize size)
{
  Utf16 *self = (Utf16 *) decoder;
  const EmberText text = ember_stream_peek(decoder->input, 4);
  g_autoptr(GError) error = NULL;
  gsize n_read = 0;
  gsize n_written = 0;

  if (text.length == 0 || self->converter == NULL || decoder->damage != NULL)
    return 0;
  if (g_converter_convert(G_CONVERTER(self->converter), text.data, text.length, buffer, size,
                          G_CONVERTER_NO_FLAGS, &n_read, &n_written, &error) == G_CONVERTER_ERROR)
    note_damage(decoder, _("the UTF-16 text is damaged or cut off (%s), and the rest was skipped"),
                error->message);
  ember_stream_skip(decoder->input, n_read);
  return n_written;
}

static void
utf16_clear(EmberDecoder *decoder)
{
  g_clear_object(&((Utf16 *) decoder)->converter);
}

EmberDecoder *
ember_decoder_new_utf16(EmberStream *input)
{
  const EmberText head = ember_stream_peek(input, 2);
  g_autoptr(GError) error = NULL;
  Utf16 *self;

  if (!ember_text_has_prefix(head, "\xff\xfe") && !ember_text_has_prefix(head, "\xfe\xff"))
    return NULL;
  self = g_new0(Utf16, 1);
  self->parent = (EmberDecoder){ .read = utf16_read, .clear = utf16_clear, .input = input };
  self->converter = g_charset_converter_new("UTF-8", "UTF-16", &error);
  if (self->converter == NULL)
    note_damage(&self->parent, "%s", error->message);
  return &self->parent;
}

void
ember_decoder_free(EmberDecoder *self)
{
  if (self->clear != NULL)
    self->clear(self);
  g_free(self->damage);
  g_free(self);
}
