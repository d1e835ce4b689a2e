#include "ember-columns.h"

#include "ember-reader.h"

#include <glib/gi18n.h>
#include <zstd.h>

/* Higher levels save a few percent in several times as long. */
#define ZSTD_LEVEL 9
/* What a row, and a text, count as towards the limit on memory, beside their costs and bytes. */
#define ROW_MEMORY 64U
#define TEXT_MEMORY 32U

static const char *const pool_names[EMBER_N_POOLS] = { "names", "details", "code" };

GVariant *
ember_pack(EmberText bytes)
{
  const gsize room = ZSTD_compressBound(bytes.length);
  char *data = g_malloc(room);
  const gsize length = ZSTD_compress(data, room, bytes.data, bytes.length, ZSTD_LEVEL);

  /* With that much room it fails only as g_malloc() does. */
  if (ZSTD_isError(length))
    g_error("zstd: %s", ZSTD_getErrorName(length));
  data = g_realloc(data, length);
  return g_variant_new_from_data(G_VARIANT_TYPE_BYTESTRING, data, length, TRUE, g_free, data);
}

guint64
ember_unpacked_size(GVariant *packed)
{
  const gsize length = g_variant_get_size(packed);
  const guint64 size =
      length > 0 ? ZSTD_getFrameContentSize(g_variant_get_data(packed), length) : G_MAXUINT64;

  return size != ZSTD_CONTENTSIZE_ERROR ? size : G_MAXUINT64;
}

GBytes *
ember_unpack(GVariant *packed)
{
  const gsize size = ember_unpacked_size(packed);
  g_autofree char *data = g_malloc(size + 1);

  if (ZSTD_decompress(data, size, g_variant_get_data(packed), g_variant_get_size(packed)) != size)
    return NULL;
  return g_bytes_new_take(g_steal_pointer(&data), size);
}

static guint64
measure_rows(guint32 n_rows, guint32 n_costs)
{
  return n_rows * (ROW_MEMORY + (guint64) n_costs * sizeof(gint64));
}

/* Writing */

struct _EmberColumnWriter {
  GTree *columns;                     /* by name, so that equal profiles give equal files */
  GHashTable *numbers[EMBER_N_POOLS]; /* by text */
  guint64 memory;
};

static void
free_out_column(gpointer data)
{
  g_string_free(((EmberOutColumn *) data)->bytes, TRUE);
  g_free(data);
}

static int
compare_names(gconstpointer a, gconstpointer b, gpointer unused)
{
  return strcmp(a, b);
}

EmberColumnWriter *
ember_column_writer_new(void)
{
  EmberColumnWriter *self = g_new0(EmberColumnWriter, 1);

  self->columns = g_tree_new_full(compare_names, NULL, g_free, free_out_column);
  for (EmberPool pool = 0; pool < EMBER_N_POOLS; pool++)
    self->numbers[pool] = g_hash_table_new(g_str_hash, g_str_equal);
  return self;
}

void
ember_column_writer_free(EmberColumnWriter *self)
{
  g_tree_unref(self->columns);
  for (EmberPool pool = 0; pool < EMBER_N_POOLS; pool++)
    g_hash_table_unref(self->numbers[pool]);
  g_free(self);
}

EmberOutColumn *
ember_column_writer_get(EmberColumnWriter *self, const char *table, const char *field)
{
  g_autofree char *name = g_strconcat(table, ".", field, NULL);
  EmberOutColumn *column = g_tree_lookup(self->columns, name);

  if (column == NULL) {
    column = g_new0(EmberOutColumn, 1);
    column->bytes = g_string_new(NULL);
    g_tree_insert(self->columns, g_steal_pointer(&name), column);
  }
  return column;
}

void
ember_column_writer_put_length(EmberColumnWriter *self, const char *table, guint32 n_rows,
                               guint32 n_costs)
{
  ember_column_put(ember_column_writer_get(self, table, "length"), n_rows);
  self->memory += measure_rows(n_rows, n_costs);
}

guint32
ember_column_writer_number_text(EmberColumnWriter *self, EmberPool pool, const char *text)
{
  if (text == NULL || *text == '\0')
    return 0;

  guint32 number = GPOINTER_TO_UINT(g_hash_table_lookup(self->numbers[pool], text));

  if (number == 0) {
    EmberOutColumn *column = ember_column_writer_get(self, "texts", pool_names[pool]);

    number = g_hash_table_size(self->numbers[pool]) + 1;
    g_hash_table_insert(self->numbers[pool], (gpointer) text, GUINT_TO_POINTER(number));
    g_string_append_len(column->bytes, text, (gssize) strlen(text) + 1);
    column->has_value = TRUE;
    self->memory += TEXT_MEMORY;
  }
  return number;
}

GVariant *
ember_column_writer_pack(EmberColumnWriter *self)
{
  GVariantBuilder packed;

  g_variant_builder_init(&packed, G_VARIANT_TYPE("a{say}"));
  for (GTreeNode *node = g_tree_node_first(self->columns); node != NULL;
       node = g_tree_node_next(node)) {
    const EmberOutColumn *column = g_tree_node_value(node);

    if (!column->has_value)
      continue;
    self->memory += column->bytes->len;
    g_variant_builder_add(&packed, "{s@ay}", g_tree_node_key(node),
                          ember_pack((EmberText){ column->bytes->str, column->bytes->len }));
  }
  return g_variant_builder_end(&packed);
}

guint64
ember_column_writer_get_memory(const EmberColumnWriter *self)
{
  return self->memory;
}

/* Reading */

struct _EmberColumnReader {
  GHashTable *packed;           /* "ay" by name */
  GHashTable *columns;          /* by name */
  GArray *texts[EMBER_N_POOLS]; /* EmberText by number; NULL until one is wanted */
  guint64 memory;               /* what is left */
  GCancellable *cancellable;
  GError *error;
};

static void
free_in_column(gpointer data)
{
  EmberInColumn *column = data;

  g_clear_pointer(&column->bytes, g_bytes_unref);
  g_free(column->name);
  g_free(column);
}

static gboolean
spend(EmberColumnReader *self, guint64 memory)
{
  if (self->error != NULL || g_cancellable_set_error_if_cancelled(self->cancellable, &self->error))
    return FALSE;
  if (memory <= self->memory) {
    self->memory -= memory;
    return TRUE;
  }
  g_set_error(&self->error, EMBER_ERROR, EMBER_ERROR_LIMIT,
              _("it expands beyond the limit on memory, which is %u MiB plus %u times its size."),
              EMBER_BASE_MEMORY >> 20, EMBER_MEMORY_PER_BYTE);
  return FALSE;
}

EmberColumnReader *
ember_column_reader_new(GVariant *packed, guint64 memory, GCancellable *cancellable)
{
  EmberColumnReader *self = g_new0(EmberColumnReader, 1);
  GVariantIter iter;
  GVariant *column;
  char *name;

  self->packed =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_variant_unref);
  self->columns = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_in_column);
  self->memory = memory;
  self->cancellable = cancellable;
  g_variant_iter_init(&iter, packed);
  while (g_variant_iter_next(&iter, "{s@ay}", &name, &column))
    g_hash_table_insert(self->packed, name, column);
  return self;
}

void
ember_column_reader_free(EmberColumnReader *self)
{
  g_hash_table_unref(self->packed);
  g_hash_table_unref(self->columns);
  for (EmberPool pool = 0; pool < EMBER_N_POOLS; pool++)
    g_clear_pointer(&self->texts[pool], g_array_unref);
  g_clear_error(&self->error);
  g_free(self);
}

void
ember_column_reject(EmberInColumn *self)
{
  if (self->reader->error == NULL)
    g_set_error(&self->reader->error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                _("it is damaged: its column “%s” has a value that is missing or out of range."),
                self->name);
}

static void
unpack_column(EmberInColumn *self, GVariant *packed)
{
  const guint64 size = ember_unpacked_size(packed);

  if (size != G_MAXUINT64 && spend(self->reader, size))
    self->bytes = ember_unpack(packed);
  if (self->bytes != NULL)
    self->rest.data = g_bytes_get_data(self->bytes, &self->rest.length);
  else
    ember_column_reject(self);
}

EmberInColumn *
ember_column_reader_get(EmberColumnReader *self, const char *table, const char *field)
{
  g_autofree char *name = g_strconcat(table, ".", field, NULL);
  EmberInColumn *column = g_hash_table_lookup(self->columns, name);

  if (column != NULL)
    return column;

  GVariant *packed = g_hash_table_lookup(self->packed, name);

  column = g_new0(EmberInColumn, 1);
  column->reader = self;
  column->name = g_steal_pointer(&name);
  g_hash_table_insert(self->columns, column->name, column);
  if (packed != NULL)
    unpack_column(column, packed);
  return column;
}

guint32
ember_column_reader_take_length(EmberColumnReader *self, const char *table, guint32 n_costs)
{
  EmberInColumn *column = ember_column_reader_get(self, table, "length");
  const guint64 length = ember_column_take(column);

  return ember_column_check(column, length, G_MAXINT32) &&
                 spend(self, measure_rows(length, n_costs))
             ? length
             : 0;
}

static GArray *
split_pool(EmberColumnReader *self, EmberPool pool)
{
  EmberText rest = ember_column_reader_get(self, "texts", pool_names[pool])->rest;
  GArray *texts = g_array_new(FALSE, FALSE, sizeof(EmberText));
  const char *end;

  g_array_append_vals(texts, &EMBER_TEXT(""), 1);
  while (rest.length > 0 && (end = memchr(rest.data, '\0', rest.length)) != NULL &&
         spend(self, TEXT_MEMORY)) {
    const EmberText text = ember_text_between(rest.data, end);

    g_array_append_val(texts, text);
    rest = ember_text_between(end + 1, rest.data + rest.length);
  }
  return texts;
}

EmberText
ember_column_get_text(EmberInColumn *column, EmberPool pool, guint64 number)
{
  GArray **texts = &column->reader->texts[pool];

  if (*texts == NULL)
    *texts = split_pool(column->reader, pool);
  return g_array_index(*texts, EmberText,
                       ember_column_check(column, number, (*texts)->len) ? number : 0);
}

gboolean
ember_column_reader_has_failed(const EmberColumnReader *self)
{
  return self->error != NULL;
}

gboolean
ember_column_reader_check(EmberColumnReader *self, GError **error)
{
  if (self->error == NULL)
    return TRUE;
  g_propagate_error(error, g_error_copy(self->error));
  return FALSE;
}
