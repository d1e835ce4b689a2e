#include "ember-jslb.h"

#include "ember-decimal.h"
#include "ember-words.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAGIC "\xdc\xdfJSLB"
#define VERSION 1U
#define HEADER_BYTES 20U
#define ENTRY_BYTES 12U
#define PLACEHOLDER_KEY "\"$s\""

typedef enum {
  SLAB_INT8,
  SLAB_UINT8,
  SLAB_INT16,
  SLAB_UINT16,
  SLAB_INT32,
  SLAB_UINT32,
  SLAB_FLOAT32,
  SLAB_FLOAT64,
  SLAB_INT64,
  SLAB_UINT64,
  SLAB_JSON,
} SlabType;

static const guint8 number_bytes[SLAB_JSON] = { 1, 1, 2, 2, 4, 4, 4, 8, 8, 8 };

typedef struct {
  guint32 type;
  guint64 offset;
  guint64 length;
} Slab;

/* All numbers are little-endian. */
static guint64
load(const char *bytes, gsize size)
{
  guint64 number = 0;

  memcpy(&number, bytes, size);
  return GUINT64_FROM_LE(number);
}

static Slab
get_slab(const EmberJslb *self, guint32 index)
{
  const char *entry = self->bytes.data + HEADER_BYTES + (gsize) index * ENTRY_BYTES;

  return (Slab){ load(entry, 4), load(entry + 4, 4), load(entry + 8, 4) };
}

gboolean
ember_jslb_sniff(EmberText head)
{
  return ember_text_has_prefix(head, MAGIC);
}

static gboolean
is_whole(const EmberJslb *self)
{
  if (self->bytes.length < HEADER_BYTES + (guint64) self->n_slabs * ENTRY_BYTES)
    return FALSE;
  for (guint32 index = 0; index < self->n_slabs; index++) {
    const Slab slab = get_slab(self, index);

    if (slab.offset + slab.length > self->bytes.length)
      return FALSE;
  }
  return TRUE;
}

gboolean
ember_jslb_init(EmberJslb *self, EmberReader *reader, GError **error)
{
  *self = (EmberJslb){ .bytes = ember_stream_peek_all(reader->stream) };
  if (self->bytes.length >= HEADER_BYTES) {
    const guint32 version = load(self->bytes.data + 8, 4);

    if (version != VERSION)
      return ember_reader_fail(
          reader, error, EMBER_ERROR_UNSUPPORTED,
          _("it is a JSLB file of version %u, and only version %u can be read. "
            "Save the profile under a name that ends in .json."),
          version, VERSION);
    self->n_slabs = load(self->bytes.data + 12, 4);
    self->root = load(self->bytes.data + 16, 4);
  }
  if (!is_whole(self)) {
    reader->offset = self->bytes.length;
    return ember_reader_fail(reader, error, EMBER_ERROR_MALFORMED,
                             _("this JSLB file is cut off: its table lists data beyond its end"));
  }
  if (self->root >= self->n_slabs || get_slab(self, self->root).type != SLAB_JSON)
    return ember_reader_fail(reader, error, EMBER_ERROR_MALFORMED,
                             _("the root of this JSLB file is no JSON text"));
  return TRUE;
}

static void
skip_space(EmberText *text)
{
  while (text->length > 0 && g_ascii_isspace(text->data[0]))
    *text = ember_text_drop(*text, 1);
}

static gboolean
take_word(EmberText *text, const char *word)
{
  skip_space(text);
  if (!ember_text_has_prefix(*text, word))
    return FALSE;
  *text = ember_text_drop(*text, strlen(word));
  return TRUE;
}

/* If @text begins with a placeholder for a JSON slab, consumes it and returns the slab's index;
 * else EMBER_NONE. No string can hold one, as its quotes would be escaped. */
static guint32
take_placeholder(const EmberJslb *self, EmberText *text)
{
  EmberText rest = *text;
  guint64 index = 0;

  if (!take_word(&rest, "{") || !take_word(&rest, PLACEHOLDER_KEY) || !take_word(&rest, ":"))
    return EMBER_NONE;
  for (skip_space(&rest); rest.length > 0 && g_ascii_isdigit(rest.data[0]) && index < self->n_slabs;
       rest = ember_text_drop(rest, 1))
    index = 10 * index + g_ascii_digit_value(rest.data[0]);
  if (!take_word(&rest, "}") || index >= self->n_slabs || get_slab(self, index).type != SLAB_JSON)
    return EMBER_NONE;
  *text = rest;
  return index;
}

/* Moves @text to @joined up to a placeholder for a JSON slab, and returns that slab or EMBER_NONE.
 */
static guint32
copy_to_placeholder(const EmberJslb *self, EmberText *text, GString *joined)
{
  const char *brace;

  while ((brace = memchr(text->data, '{', text->length)) != NULL) {
    g_string_append_len(joined, text->data, brace - text->data);
    *text = ember_text_drop(*text, brace - text->data);

    const guint32 index = take_placeholder(self, text);

    if (index != EMBER_NONE)
      return index;
    g_string_append_c(joined, '{');
    *text = ember_text_drop(*text, 1);
  }
  g_string_append_len(joined, text->data, (gssize) text->length);
  return EMBER_NONE;
}

GBytes *
ember_jslb_join_text(const EmberJslb *self, EmberReader *reader, GError **error)
{
  g_autoptr(GString) joined = g_string_new(NULL);
  g_autoptr(GArray) unfinished = g_array_new(FALSE, FALSE, sizeof(EmberText));
  guint64 n_entered_bytes = 0;
  guint32 index = self->root;

  do {
    if (index != EMBER_NONE) {
      const Slab slab = get_slab(self, index);
      const EmberText text = { self->bytes.data + slab.offset, slab.length };

      /* Only slabs that hold themselves, or are used over and over, add up to this much. */
      n_entered_bytes += slab.length;
      if (n_entered_bytes > 2 * (guint64) self->bytes.length) {
        reader->offset = slab.offset;
        ember_reader_fail(reader, error, EMBER_ERROR_MALFORMED,
                          _("the parts of this JSLB file refer to each other without end"));
        return NULL;
      }
      g_array_append_val(unfinished, text);
    }
    index = copy_to_placeholder(self, &g_array_index(unfinished, EmberText, unfinished->len - 1),
                                joined);
    if (index == EMBER_NONE)
      g_array_set_size(unfinished, unfinished->len - 1);
  } while (unfinished->len > 0);

  reader->held += joined->len;
  return g_string_free_to_bytes(g_steal_pointer(&joined));
}

static double
to_number(SlabType type, guint64 bits)
{
  const union {
    guint32 bits;
    float value;
  } single = { (guint32) bits };
  const union {
    guint64 bits;
    double value;
  } twofold = { bits };

  switch (type) {
  case SLAB_INT8:
    return (gint8) bits;
  case SLAB_INT16:
    return (gint16) bits;
  case SLAB_INT32:
    return (gint32) bits;
  case SLAB_INT64:
    return (double) (gint64) bits;
  case SLAB_FLOAT32:
    return single.value;
  case SLAB_FLOAT64:
    return twofold.value;
  default:
    return (double) bits;
  }
}

GArray *
ember_jslb_read_numbers(const EmberJslb *self, EmberReader *reader, gint64 index, int power,
                        gint64 fallback)
{
  if (index < 0 || index >= self->n_slabs || get_slab(self, index).type >= SLAB_JSON)
    return NULL;

  const Slab slab = get_slab(self, index);
  const gsize size = number_bytes[slab.type];
  const double factor = (double) ember_power_of_ten(power);

  reader->held += slab.length / size * sizeof(gint64);
  if (!ember_stream_check(reader->stream))
    return NULL;

  GArray *numbers = g_array_sized_new(FALSE, FALSE, sizeof(gint64), slab.length / size);

  for (guint64 at = 0; at + size <= slab.length; at += size) {
    const double value =
        to_number(slab.type, load(self->bytes.data + slab.offset + at, size)) * factor;
    const gint64 number = fabs(value) < (double) G_MAXINT64 ? llround(value) : fallback;

    g_array_append_val(numbers, number);
  }
  return numbers;
}
