#include "ember-archive.h"

#include "ember-decoder.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n.h>

#define TAR_MAGIC_OFFSET 257
#define TAR_BLOCK_BYTES ((gsize) 512)

struct _EmberArchive {
  EmberStream *stream;
  struct archive *archive;
  gboolean ended;
  gsize n_last_zeros; /* at the end of what was taken from the stream */
  char *damage;
};

typedef struct {
  EmberDecoder parent;
  EmberArchive *owner;
} Member;

gboolean
ember_archive_sniff(EmberStream *stream)
{
  const EmberText head = ember_stream_peek(stream, TAR_BLOCK_BYTES);

  /* Text may have the word at that place too, but no NUL after it. */
  return ember_text_has_prefix(head, "PK\3\4") ||
         (head.length >= TAR_BLOCK_BYTES &&
          (memcmp(head.data + TAR_MAGIC_OFFSET, "ustar", sizeof "ustar") == 0 ||
           memcmp(head.data + TAR_MAGIC_OFFSET, "ustar  ", sizeof "ustar  ") == 0));
}

static la_ssize_t
take_input(struct archive *archive, void *user_data, const void **buffer)
{
  EmberArchive *self = user_data;
  const EmberText bytes = ember_stream_peek(self->stream, 1);
  gsize n_zeros = 0;

  while (n_zeros < bytes.length && bytes.data[bytes.length - n_zeros - 1] == '\0')
    n_zeros++;
  self->n_last_zeros = n_zeros + (n_zeros == bytes.length ? self->n_last_zeros : 0);
  ember_stream_skip(self->stream, bytes.length);
  *buffer = bytes.data;
  return (la_ssize_t) bytes.length;
}

static char *
describe_failure(const EmberArchive *self)
{
  const char *cause = archive_error_string(self->archive);
  g_autofree char *valid = g_utf8_make_valid(cause != NULL ? cause : _("it ends too soon"), -1);

  /* Translators: %s is the words of libarchive. */
  return g_strdup_printf(_("the archive is damaged or cut off (%s), and the rest was skipped"),
                         g_strstrip(valid));
}

/* libarchive takes a tar archive that is cut between two members for whole. A whole one ends in two
 * blocks of zeros. */
static void
end(EmberArchive *self, int status)
{
  const gboolean is_tar =
      (archive_format(self->archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR;

  self->ended = TRUE;
  if (status != ARCHIVE_EOF || (is_tar && self->n_last_zeros < 2 * TAR_BLOCK_BYTES))
    self->damage = describe_failure(self);
}

EmberArchive *
ember_archive_new(EmberStream *stream)
{
  EmberArchive *self = g_new0(EmberArchive, 1);
  int status;

  self->stream = stream;
  self->archive = archive_read_new();
  archive_read_support_format_tar(self->archive);
  archive_read_support_format_zip_streamable(self->archive);
  archive_read_set_format_option(self->archive, "tar", "read_concatenated_archives", "1");
  status = archive_read_open(self->archive, self, NULL, take_input, NULL);
  if (status != ARCHIVE_OK)
    end(self, status);
  return self;
}

void
ember_archive_free(EmberArchive *self)
{
  archive_read_free(self->archive);
  g_free(self->damage);
  g_free(self);
}

static gsize
member_read(EmberDecoder *decoder, char *buffer, gsize size)
{
  const EmberArchive *owner = ((Member *) decoder)->owner;
  const la_ssize_t length =
      decoder->damage == NULL ? archive_read_data(owner->archive, buffer, size) : 0;

  if (length < 0)
    decoder->damage = describe_failure(owner);
  return MAX(length, 0);
}

EmberStream *
ember_archive_open_next(EmberArchive *self, const char **name)
{
  while (!self->ended) {
    struct archive_entry *entry = NULL;
    int status;

    status = archive_read_next_header(self->archive, &entry);
    /* The warning is about a name that the locale cannot spell. */
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
      end(self, status);
    } else if (archive_entry_filetype(entry) == AE_IFREG) {
      Member *member = g_new(Member, 1);

      *member = (Member){ { .read = member_read, .input = self->stream, .is_member = TRUE }, self };
      *name = archive_entry_pathname(entry) != NULL ? archive_entry_pathname(entry) : "?";
      return ember_stream_new_decoded(&member->parent);
    }
  }
  return NULL;
}

const char *
ember_archive_get_damage(const EmberArchive *self)
{
  const char *below = ember_stream_get_damage(self->stream);

  return below != NULL ? below : self->damage;
}
