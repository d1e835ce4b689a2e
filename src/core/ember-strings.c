#include "ember-strings.h"

#include "ember-arena.h"
#include "ember-id-table.h"

typedef struct {
  guint32 number;
  guint32 length;
  char text[];
} Stored;

struct _EmberStrings {
  const Stored **stored;
  guint32 length;
  guint32 capacity;
  EmberIdTable index;
  EmberArena arena;
};

EmberStrings *
ember_strings_new(void)
{
  return g_new0(EmberStrings, 1);
}

void
ember_strings_free(EmberStrings *self)
{
  ember_id_table_clear(&self->index);
  ember_arena_clear(&self->arena);
  g_free((gpointer) self->stored);
  g_free(self);
}

gsize
ember_strings_get_size(const EmberStrings *self)
{
  return self->arena.size;
}

guint32
ember_strings_get_number(const char *interned)
{
  return ((const Stored *) (interned - offsetof(Stored, text)))->number;
}

static gboolean
is_text(guint32 id, gconstpointer key, gconstpointer records)
{
  const EmberText *text = key;
  const Stored *stored = ((const Stored *const *) records)[id];

  return stored->length == text->length && memcmp(stored->text, text->data, text->length) == 0;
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
  Stored *stored = ember_arena_alloc(&self->arena, sizeof(Stored) + text.length + 1);

  stored->number = self->length;
  stored->length = (guint32) text.length;
  memcpy(stored->text, text.data, text.length);
  stored->text[text.length] = '\0';

  EMBER_RESERVE(self->stored, self->length, self->capacity);
  self->stored[self->length] = stored;
  ember_id_table_insert(&self->index, hash, self->length++);
  return stored->text;
}

static const char *
find(const EmberStrings *self, EmberText text, guint32 hash)
{
  const guint32 id = ember_id_table_find(&self->index, hash, is_text, &text, self->stored);

  return id != EMBER_NONE ? self->stored[id]->text : NULL;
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
