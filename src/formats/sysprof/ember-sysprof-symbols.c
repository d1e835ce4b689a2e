#include "ember-sysprof-symbols.h"

#include "ember-kallsyms.h"
#include "ember-words.h"

#include <glib/gi18n.h>

#define PIECE_BYTES (64U << 10)

typedef enum {
  FILE_BUNDLE,
  FILE_KALLSYMS,
  N_FILES,
} FileId;

/* A file that is stored in the capture. */
typedef struct {
  GString *bytes;
  gboolean is_compressed;
  gboolean is_whole;
} File;

/* The bundle begins with these, up to one of zeros. Its names follow. */
typedef struct {
  guint64 first;
  guint64 last; /* Sysprof 3 includes it, and later versions give the address after it */
  guint32 pid;
  guint32 name; /* an offset in the bundle */
} Row;

struct _EmberSysprofSymbols {
  EmberReader *reader;
  File files[N_FILES];
  GArray *rows;
  EmberSymbolTable kernel;
  GStringChunk *strings;
  GHashTable *jit_names; /* by address */
};

EmberSysprofSymbols *
ember_sysprof_symbols_new(EmberReader *reader)
{
  EmberSysprofSymbols *self = g_new(EmberSysprofSymbols, 1);

  *self = (EmberSysprofSymbols){
    .reader = reader,
    .rows = g_array_new(FALSE, FALSE, sizeof(Row)),
    .strings = g_string_chunk_new(PIECE_BYTES),
    .jit_names = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free),
  };
  for (FileId id = 0; id < N_FILES; id++)
    self->files[id].bytes = g_string_new(NULL);
  return self;
}

void
ember_sysprof_symbols_free(EmberSysprofSymbols *self)
{
  for (FileId id = 0; id < N_FILES; id++)
    g_string_free(self->files[id].bytes, TRUE);
  g_array_unref(self->rows);
  ember_symbol_table_clear(&self->kernel);
  g_string_chunk_free(self->strings);
  g_hash_table_unref(self->jit_names);
  g_free(self);
}

void
ember_sysprof_symbols_add_chunk(EmberSysprofSymbols *self, EmberSysprofFrame *frame)
{
  const gboolean is_last =
      (ember_sysprof_take_number(frame, 2) & (frame->is_big_endian ? 0x8000 : 1)) != 0;
  const gsize length = ember_sysprof_take_number(frame, 2);
  EmberText path = ember_sysprof_take_field(frame, 256);
  const gboolean is_compressed = ember_text_strip_suffix(&path, ".gz");
  const EmberText data = ember_sysprof_take(frame, length);
  File *file = &self->files[ember_text_is(path, "__symbols__") ? FILE_BUNDLE : FILE_KALLSYMS];

  if (!ember_text_is(path, "__symbols__") && !ember_text_is(path, "/proc/kallsyms"))
    return;
  /* A capture that was given symbols again has the file twice. */
  if (file->is_whole)
    g_string_truncate(file->bytes, 0);
  g_string_append_len(file->bytes, data.data, (gssize) data.length);
  file->is_compressed = is_compressed;
  file->is_whole = is_last;
  self->reader->held += data.length;
}

void
ember_sysprof_symbols_add_jit_names(EmberSysprofSymbols *self, EmberSysprofFrame *frame)
{
  for (guint64 n_left = ember_sysprof_take_number(frame, 4); n_left > 0; n_left--) {
    const guint64 address = ember_sysprof_take_number(frame, 8);
    const EmberText name = ember_sysprof_take_string(frame);

    if (frame->overran)
      return;
    g_hash_table_insert(self->jit_names, g_memdup2(&address, sizeof address),
                        g_strndup(name.data, name.length));
    self->reader->held += name.length + 8 * sizeof(gpointer);
  }
}

static void
unpack(const EmberSysprofSymbols *self, File *file)
{
  g_autoptr(GString) packed = g_steal_pointer(&file->bytes);
  g_autoptr(GInputStream) input =
      g_memory_input_stream_new_from_data(packed->str, (gssize) packed->len, NULL);
  g_autoptr(GZlibDecompressor) gzip = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP);
  g_autoptr(GInputStream) output = g_converter_input_stream_new(input, G_CONVERTER(gzip));
  g_autofree char *piece = g_malloc(PIECE_BYTES);
  gssize length = 0;

  file->bytes = g_string_new(NULL);
  while (ember_stream_check(self->reader->stream) &&
         (length = g_input_stream_read(output, piece, PIECE_BYTES, NULL, NULL)) > 0) {
    g_string_append_len(file->bytes, piece, length);
    self->reader->held += (gsize) length;
  }
  if (length < 0)
    ember_reader_advise(self->reader, _("the symbols in the capture are damaged"));
}

static int
compare_rows(gconstpointer first, gconstpointer second)
{
  const Row *a = first;
  const Row *b = second;

  return a->pid != b->pid ? EMBER_COMPARE(a->pid, b->pid) : EMBER_COMPARE(a->first, b->first);
}

static void
read_rows(EmberSysprofSymbols *self, gboolean is_big_endian)
{
  const GString *bundle = self->files[FILE_BUNDLE].bytes;
  EmberSysprofFrame table = { { bundle->str, bundle->len }, is_big_endian };

  for (;;) {
    Row row;

    row.first = ember_sysprof_take_number(&table, 8);
    row.last = ember_sysprof_take_number(&table, 8);
    row.pid = ember_sysprof_take_number(&table, 4);
    row.name = ember_sysprof_take_number(&table, 4);
    ember_sysprof_take(&table, 8); /* the offset of a nickname for the library, and padding */
    if (table.overran || (row.first == 0 && row.last == 0 && row.name == 0))
      break;
    if (row.name != 0 && row.name < bundle->len)
      g_array_append_val(self->rows, row);
  }
  g_array_sort(self->rows, compare_rows);
}

void
ember_sysprof_symbols_finish(EmberSysprofSymbols *self, gboolean is_big_endian)
{
  for (FileId id = 0; id < N_FILES; id++) {
    if (self->files[id].is_compressed)
      unpack(self, &self->files[id]);
  }

  const GString *kallsyms = self->files[FILE_KALLSYMS].bytes;

  read_rows(self, is_big_endian);
  ember_kallsyms_parse((EmberText){ kallsyms->str, kallsyms->len }, &self->kernel, self->strings);
}

const char *
ember_sysprof_symbols_find_bundled(const EmberSysprofSymbols *self, guint32 pid, guint64 address)
{
  const Row *rows = (const Row *) self->rows->data;
  const Row wanted = { .first = address, .pid = pid };
  guint low = 0;

  for (guint high = self->rows->len; low < high;) {
    const guint middle = low + (high - low) / 2;

    if (compare_rows(&rows[middle], &wanted) <= 0)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == 0 || rows[low - 1].pid != pid || address > rows[low - 1].last)
    return NULL;

  const char *name = self->files[FILE_BUNDLE].bytes->str + rows[low - 1].name;

  /* Sysprof's stand-in for a name. */
  return *name == '\0' || g_ascii_strncasecmp(name, "In file ", strlen("In file ")) == 0 ? NULL
                                                                                         : name;
}

const char *
ember_sysprof_symbols_find_jit(const EmberSysprofSymbols *self, guint64 address)
{
  return g_hash_table_lookup(self->jit_names, &address);
}

const char *
ember_sysprof_symbols_find_in_kernel(EmberSysprofSymbols *self, guint64 address)
{
  EmberRange range;
  const EmberSymbol *symbol = ember_symbol_table_find(&self->kernel, address, &range);

  return symbol != NULL ? symbol->name : NULL;
}
