#include "ember-strings.h"

#include "ember-id-table.h"

#define FIRST_BLOCK_SIZE ((gsize) 4096)
#define LARGEST_BLOCK_SIZE ((gsize) 4 << 20)

struct _EmberStrings {
  EmberText *texts;
  guint32 length;
  guint32 capacity;
  EmberIdTable index;
  GPtrArray *blocks;
  char *unused;
  gsize n_unused;
  gsize size;
};

EmberStrings *
ember_strings_new(void)
{
  EmberStrings *self = g_new0(EmberStrings, 1);

  self->blocks = g_ptr_array_new_with_free_func(g_free);
  return self;
}

void
ember_strings_free(EmberStrings *self)
{
  ember_id_table_clear(&self->index);
  g_ptr_array_unref(self->blocks);
  g_free(self->texts);
  g_free(self);
}

gsize
ember_strings_get_size(const EmberStrings *self)
{
  return self->size;
}

static gboolean
is_text(guint32 id, gconstpointer key, gconstpointer records)
{
  const EmberText *text = key;
  const EmberText *stored = (const EmberText *) records + id;

  return stored->length == text->length && memcmp(stored->data, text->data, text->length) == 0;
}

/* Names are nearly always ASCII, and GLib validates a byte at a time. */
static gboolean
is_valid(EmberText text)
{
  const guint64 ones = 0x0101010101010101U;
  gsize at = 0;

  for (guint64 word; at + sizeof word <= text.length; at += sizeof word) {
    memcpy(&word, text.data + at, sizeof word);
    if ((word | (word - ones)) & (ones << 7))
      break;
  }
  return g_utf8_validate_len(text.data + at, text.length - at, NULL);
}

static const char *
store(EmberStrings *self, EmberText text, guint32 hash)
{
  if (text.length >= self->n_unused) {
    const gsize usual = CLAMP(self->size, FIRST_BLOCK_SIZE, LARGEST_BLOCK_SIZE);

    self->n_unused = MAX(usual, text.length + 1);
    self->unused = g_malloc(self->n_unused);
    self->size += self->n_unused;
    g_ptr_array_add(self->blocks, self->unused);
  }

  char *copy = memcpy(self->unused, text.data, text.length);

  copy[text.length] = '\0';
  self->unused += text.length + 1;
  self->n_unused -= text.length + 1;

  EMBER_RESERVE(self->texts, self->length, self->capacity);
  self->texts[self->length] = (EmberText){ copy, text.length };
  ember_id_table_insert(&self->index, hash, self->length++);
  return copy;
}

static const char *
find(const EmberStrings *self, EmberText text, guint32 hash)
{
  const guint32 id = ember_id_table_find(&self->index, hash, is_text, &text, self->texts);

  return id != EMBER_NONE ? self->texts[id].data : NULL;
}

static const char *
intern_repaired(EmberStrings *self, EmberText broken)
{
  g_autofree char *repaired = g_utf8_make_valid(broken.data, (gssize) broken.length);
  const EmberText text = ember_text(repaired);
  const guint32 hash = ember_hash_text(text);
  const char *known = find(self, text, hash);

  return known != NULL ? known : store(self, text, hash);
}

const char *
ember_strings_intern(EmberStrings *self, EmberText text)
{
  static const char empty[] = "";

  if (text.length == 0)
    return empty;

  const guint32 hash = ember_hash_text(text);
  const char *known = find(self, text, hash);

  if (known != NULL)
    return known;
  return is_valid(text) ? store(self, text, hash) : intern_repaired(self, text);
}
