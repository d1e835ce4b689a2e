#include "ember-saved-file.h"

#include "ember-reader.h"
#include "ember-saved-tables.h"

#include <glib/gi18n.h>
#include <zlib.h>

/* The record, the runs, and padding. */
#define BODY_TYPE "(ayaa{say}ay)"
#define MAX_RECORD_BYTES (64U << 20)

/* Its numbers are little-endian. */
typedef struct {
  char magic[sizeof EMBER_SAVED_MAGIC - 1];
  guint32 version;
  guint32 checksum; /* CRC-32 of the body */
} Header;

struct _EmberSavedFile {
  GVariant *record;
  GVariant *runs;
  gsize size;
};

static gboolean
sniff(EmberText head)
{
  return ember_text_has_prefix(head, EMBER_SAVED_MAGIC);
}

gboolean
ember_is_saved_file(const char *path)
{
  g_autoptr(EmberStream) stream = ember_file_get_size(path) > 0
                                      ? ember_stream_open_range(path, 0, sizeof(Header), NULL, NULL)
                                      : NULL;

  return stream != NULL && sniff(ember_stream_peek(stream, sizeof(Header)));
}

static guint32
sum_body(const guint8 *data, gsize length)
{
  return GUINT32_TO_LE(crc32_z(0, data + sizeof(Header), length - sizeof(Header)));
}

void
ember_saved_file_seal(guint8 *data, gsize length)
{
  if (length >= sizeof(Header))
    memcpy(data + offsetof(Header, checksum), &(guint32){ sum_body(data, length) },
           sizeof(guint32));
}

static gboolean
check_header(GBytes *bytes, GError **error)
{
  gsize length;
  const guint8 *data = g_bytes_get_data(bytes, &length);
  Header header = { 0 };

  if (length >= sizeof header)
    memcpy(&header, data, sizeof header);

  const guint32 version = GUINT32_FROM_LE(header.version);

  if (version > EMBER_SAVED_VERSION)
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                _("it was saved by a newer Emberscope, in version %u of the format. This one reads "
                  "up to version %u, so update it to open the file."),
                version, EMBER_SAVED_VERSION);
  else if (version == 0 || header.checksum != sum_body(data, length))
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                        _("it is cut off or damaged: its checksum is wrong. Copy it again."));
  else
    return TRUE;
  return FALSE;
}

EmberSavedFile *
ember_saved_file_new(GBytes *bytes, GError **error)
{
  if (!check_header(bytes, error))
    return NULL;

  const gsize size = g_bytes_get_size(bytes);
  g_autoptr(GBytes) rest = g_bytes_new_from_bytes(bytes, sizeof(Header), size - sizeof(Header));
  g_autoptr(GVariant) body =
      g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(BODY_TYPE), rest, FALSE));
  g_autoptr(EmberSavedFile) self = g_atomic_rc_box_new0(EmberSavedFile);

  self->record = g_variant_get_child_value(body, 0);
  self->runs = g_variant_get_child_value(body, 1);
  self->size = size;
  if (g_variant_n_children(self->runs) > 0)
    return g_steal_pointer(&self);
  g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                      _("it is damaged: it holds no run."));
  return NULL;
}

static gboolean
check_size(guint64 size, GError **error)
{
  if (size <= EMBER_MAX_WHOLE_BYTES)
    return TRUE;
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT,
              _("it is larger than %u MiB, the limit for a .ember file."),
              EMBER_MAX_WHOLE_BYTES >> 20);
  return FALSE;
}

EmberSavedFile *
ember_saved_file_open(const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GBytes) bytes = check_size(MAX(ember_file_get_size(path), 0), error)
                                ? g_file_load_bytes(file, cancellable, NULL, error)
                                : NULL;

  return bytes != NULL ? ember_saved_file_new(bytes, error) : NULL;
}

EmberSavedFile *
ember_saved_file_ref(const EmberSavedFile *self)
{
  return g_atomic_rc_box_acquire((gpointer) self);
}

static void
clear_file(gpointer data)
{
  EmberSavedFile *self = data;

  g_variant_unref(self->record);
  g_variant_unref(self->runs);
}

void
ember_saved_file_unref(EmberSavedFile *self)
{
  g_atomic_rc_box_release_full(self, clear_file);
}

guint
ember_saved_file_count_runs(const EmberSavedFile *self)
{
  return g_variant_n_children(self->runs);
}

/* Between this machine's byte order and the file's. */
static GVariant *
swap_if_big_endian(GVariant *value)
{
  return G_BYTE_ORDER == G_BIG_ENDIAN ? g_variant_byteswap(value) : g_variant_ref(value);
}

GVariant *
ember_saved_file_read_record(const EmberSavedFile *self, GError **error)
{
  g_autoptr(GBytes) bytes =
      ember_unpacked_size(self->record) <= MAX_RECORD_BYTES ? ember_unpack(self->record) : NULL;
  g_autoptr(GVariant) record =
      bytes != NULL
          ? g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE_VARDICT, bytes, FALSE))
          : NULL;

  if (record != NULL && g_variant_is_normal_form(record))
    return swap_if_big_endian(record);
  g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                      _("it is damaged: its record of the analysis cannot be read."));
  return NULL;
}

static gboolean
has_entries(GVariant *dictionary, const char *key)
{
  g_autoptr(GVariant) list = g_variant_lookup_value(dictionary, key, G_VARIANT_TYPE_ARRAY);

  return list != NULL && g_variant_n_children(list) > 0;
}

void
ember_saved_file_warn_of_unused(const EmberSavedFile *self, const char *path, EmberProfile *profile)
{
  g_autoptr(GVariant) record = ember_saved_file_read_record(self, NULL);
  g_autofree char *name = ember_describe_path(path);
  gboolean is_narrowed = FALSE;

  if (record == NULL)
    return;
  g_variant_lookup(record, "is-narrowed", "b", &is_narrowed);
  if (is_narrowed || has_entries(record, "notes"))
    g_ptr_array_add(profile->warnings,
                    g_strdup_printf(_("%s: its notes, filters, parts and time range were not used. "
                                      "For those, open the file by itself, and not compressed."),
                                    name));
}

/* The runs share the file's limit on memory evenly. */
static gboolean
read_run(const EmberSavedFile *self, guint run, EmberBuilder *builder, gboolean keep_order,
         GCancellable *cancellable, GError **error)
{
  const guint64 memory = EMBER_BASE_MEMORY + (guint64) EMBER_MEMORY_PER_BYTE * self->size;
  g_autoptr(GVariant) packed = g_variant_get_child_value(self->runs, run);
  g_autoptr(EmberColumnReader) columns =
      ember_column_reader_new(packed, memory / ember_saved_file_count_runs(self), cancellable);

  ember_saved_read_profile(columns, builder, keep_order);
  return ember_column_reader_check(columns, error);
}

static gboolean
has_cost(const EmberProfile *profile)
{
  for (guint32 event = 0; event < profile->n_events; event++) {
    if (profile->magnitudes[event] != 0)
      return TRUE;
  }
  return FALSE;
}

EmberProfile *
ember_saved_file_read_run(const EmberSavedFile *self, guint run, const char *path, EmberKeep keep,
                          gboolean keep_order, GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberBuilder) builder = ember_builder_new(keep);
  g_autoptr(EmberProfile) profile = NULL;

  g_return_val_if_fail(run < ember_saved_file_count_runs(self), NULL);

  if (!read_run(self, run, builder, keep_order, cancellable, error))
    return NULL;
  ember_builder_get_profile(builder)->reader = EMBER_SAVED_FORMAT_ID;
  g_ptr_array_add(ember_builder_get_profile(builder)->paths, g_strdup(path));
  profile = ember_builder_finish(g_steal_pointer(&builder), error);
  if (profile == NULL || has_cost(profile))
    return g_steal_pointer(&profile);
  g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_EMPTY, _("it holds no cost at all."));
  return NULL;
}

/* A file that packs very well would pass the limit on memory when it is read, so it is padded. The
 * loader counts the memory in its own way, for which this leaves as much again. */
static GVariant *
make_padding(guint64 memory, gsize size)
{
  const guint64 allowed = EMBER_BASE_MEMORY + (guint64) EMBER_MEMORY_PER_BYTE * size;
  const gsize length =
      2 * memory > allowed ? (2 * memory - allowed) / EMBER_MEMORY_PER_BYTE + 1 : 0;
  g_autoptr(GBytes) zeros = g_bytes_new_take(g_malloc0(length), length);

  return g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, zeros, TRUE);
}

static GBytes *
add_header(GVariant *body)
{
  const gsize length = sizeof(Header) + g_variant_get_size(body);
  Header *header = g_malloc(length);

  memcpy(header->magic, EMBER_SAVED_MAGIC, sizeof header->magic);
  header->version = GUINT32_TO_LE(EMBER_SAVED_VERSION);
  g_variant_store(body, header + 1);
  ember_saved_file_seal((guint8 *) header, length);
  return g_bytes_new_take(header, length);
}

GBytes *
ember_saved_file_write(GVariant *record, const GPtrArray *profiles, gboolean with_code,
                       GCancellable *cancellable, GError **error)
{
  g_auto(GVariantBuilder) runs = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{say}"));
  g_autoptr(GVariant) stored = swap_if_big_endian(record);
  guint64 most_memory = 0;
  gsize size = 0;

  if (g_variant_get_size(stored) > MAX_RECORD_BYTES) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT,
                _("The notes and settings are larger than %u MiB, the limit for a .ember file."),
                MAX_RECORD_BYTES >> 20);
    return NULL;
  }
  for (guint i = 0; i < profiles->len; i++) {
    g_autoptr(EmberColumnWriter) columns = ember_column_writer_new();
    GVariant *packed;

    ember_saved_write_profile(columns, profiles->pdata[i], with_code);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    packed = ember_column_writer_pack(columns);
    size += g_variant_get_size(packed);
    most_memory = MAX(most_memory, ember_column_writer_get_memory(columns));
    g_variant_builder_add_value(&runs, packed);
  }

  g_autoptr(GVariant) body = g_variant_ref_sink(g_variant_new(
      "(@ayaa{say}@ay)",
      ember_pack((EmberText){ g_variant_get_data(stored), g_variant_get_size(stored) }), &runs,
      make_padding(most_memory * profiles->len, size)));

  return add_header(body);
}

/* The file as one of several that make up a run, or from a pipe. Its record is not read. */
static gboolean
read_as_profile(EmberReader *reader, GError **error)
{
  const EmberText all = ember_stream_peek_all(reader->stream);
  g_autoptr(GBytes) bytes = g_bytes_new_static(all.data, all.length);
  g_autoptr(EmberSavedFile) self = ember_saved_file_new(bytes, error);

  if (self != NULL && ember_saved_file_count_runs(self) > 1) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                        _("it holds several runs, which do not add up. Open it by itself."));
  } else if (self != NULL && read_run(self, 0, reader->builder, reader->options->keep_order,
                                      reader->cancellable, error)) {
    ember_saved_file_warn_of_unused(self, reader->path, ember_builder_get_profile(reader->builder));
    return TRUE;
  }

  g_autofree char *name = ember_describe_path(reader->path);

  g_prefix_error(error, "%s: ", name);
  return FALSE;
}

const EmberFormat ember_format_ember = {
  .id = EMBER_SAVED_FORMAT_ID,
  .title = N_("Saved analysis"),
  .sniff = sniff,
  .read = read_as_profile,
};
