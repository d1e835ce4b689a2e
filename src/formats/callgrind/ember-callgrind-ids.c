#include "ember-callgrind-ids.h"

#include "ember-decimal.h"
#include "ember-words.h"

#define MAX_SPELLED_BYTES (1U << 20)

#include "ember-id-table.h"

/* Bounds what scattered ids can make a table take, at 64 MiB. */
#define FIRST_LARGE_ID (1U << 21)
#define PAGE_BYTES (EMBER_CALLGRIND_PAGE_LENGTH * sizeof(EmberCallgrindEntry))

typedef struct {
  guint64 id;
  EmberCallgrindEntry entry;
} LargeId;

/* GLib's own hash for 64 bits ignores the upper half. */
static guint
hash_id(gconstpointer id)
{
  return ember_hash_pair(*(const guint64 *) id, 0);
}

static EmberCallgrindEntry *
get_large(EmberCallgrindIds *self, guint64 id)
{
  LargeId *large;

  if (self->large_ids == NULL)
    self->large_ids = g_hash_table_new_full(hash_id, g_int64_equal, g_free, NULL);
  large = g_hash_table_lookup(self->large_ids, &id);
  if (large == NULL) {
    large = g_new0(LargeId, 1);
    large->id = id;
    g_hash_table_add(self->large_ids, large);
  }
  return &large->entry;
}

EmberCallgrindEntry *
ember_callgrind_ids_get(EmberCallgrindIds *self, guint64 id)
{
  const gsize page = id / EMBER_CALLGRIND_PAGE_LENGTH;

  if (id >= FIRST_LARGE_ID)
    return get_large(self, id);
  if (page >= self->n_pages) {
    self->pages = g_renew(EmberCallgrindEntry *, self->pages, 2 * page + 1);
    while (self->n_pages < 2 * page + 1)
      self->pages[self->n_pages++] = NULL;
  }
  if (self->pages[page] == NULL)
    self->pages[page] = memset(ember_arena_alloc(&self->arena, PAGE_BYTES), 0, PAGE_BYTES);
  return &self->pages[page][id % EMBER_CALLGRIND_PAGE_LENGTH];
}

void
ember_callgrind_ids_clear(EmberCallgrindIds *self)
{
  ember_arena_clear(&self->arena);
  g_free(self->pages);
  g_clear_pointer(&self->large_ids, g_hash_table_unref);
}

const char *
ember_callgrind_ids_spell_out(EmberCallgrindIds *self, EmberReader *reader, EmberText name)
{
  g_autoptr(GString) whole = NULL;

  if (name.length < 3 || !g_ascii_isdigit(name.data[1]))
    return NULL;
  whole = g_string_new(NULL);
  while (name.length > 0) {
    EmberText piece = ember_text_take_until(&name, '\'');
    const char *text = NULL;
    gint64 id = 0;

    if (ember_text_has_prefix(piece, "(") && ember_text_strip_suffix(&piece, ")") &&
        ember_decimal_parse(ember_text_drop(piece, 1), 0, &id))
      text = ember_callgrind_ids_get(self, (guint64) id)->text;
    /* Names that repeat each other could double with each line. */
    if ((text == NULL && !ember_text_is_digits(piece)) || !ember_stream_check(reader->stream) ||
        whole->len > MAX_SPELLED_BYTES)
      return NULL;
    if (text != NULL)
      piece = ember_text(text);
    g_string_append_len(whole, piece.data, (gssize) piece.length);
    if (name.length > 0)
      g_string_append_c(whole, '\'');
  }
  return ember_builder_intern(reader->builder, (EmberText){ whole->str, whole->len });
}
