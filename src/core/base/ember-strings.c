#include "ember-strings.h"

#include "ember-arena.h"
#include "ember-id-table.h"

typedef struct {
  guint32 number;
  guint32 length;
  guint32 hash;
  char text[];
} Stored;

struct _EmberStrings {
  const Stored **stored;
  guint32 length;
  guint32 capacity;
  EmberIdTable index;
  EmberArena arena;
  EmberStrings *shared; /* holds the first strings, or NULL */
};

EmberStrings *
ember_strings_new(void)
{
  return g_atomic_rc_box_new0(EmberStrings);
}

EmberStrings *
ember_strings_new_sharing(const EmberStrings *other)
{
  EmberStrings *self = ember_strings_new();

  self->shared = g_atomic_rc_box_acquire((EmberStrings *) other);
  self->stored = g_memdup2(other->stored, other->length * sizeof *other->stored);
  self->length = self->capacity = other->length;
  self->index = ember_id_table_copy(&other->index);
  return self;
}

static void
clear_strings(gpointer data)
{
  EmberStrings *self = data;

  ember_id_table_clear(&self->index);
  ember_arena_clear(&self->arena);
  g_free((gpointer) self->stored);
  g_clear_pointer(&self->shared, ember_strings_free);
}

void
ember_strings_free(EmberStrings *self)
{
  g_atomic_rc_box_release_full(self, clear_strings);
}

static const Stored *
get_stored(const char *interned)
{
  return (const Stored *) (interned - offsetof(Stored, text));
}

gsize
ember_strings_get_size(const EmberStrings *self)
{
  return self->arena.size;
}

guint32
ember_strings_get_number(const char *interned)
{
  return get_stored(interned)->number;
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
  stored->hash = hash;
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
ember_strings_intern_hashed(EmberStrings *self, EmberText text, guint32 hash)
{
  static const char empty[] = "";

  if (text.length == 0)
    return empty;

  const char *known = find(self, text, hash);

  if (known != NULL)
    return known;
  return is_valid(text) ? store(self, text, hash) : intern_repaired(self, text);
}

const char *
ember_strings_intern(EmberStrings *self, EmberText text)
{
  return ember_strings_intern_hashed(self, text, text.length > 0 ? ember_hash_text(text) : 0);
}

void
ember_strings_prefetch(const EmberStrings *self, guint32 hash)
{
  if (self->index.slots != NULL)
    __builtin_prefetch(&self->index.slots[hash & self->index.mask]);
}

const char *
ember_strings_import(EmberStrings *self, const char *interned)
{
  if (interned[0] == '\0')
    return ember_strings_intern(self, EMBER_TEXT(""));

  const Stored *stored = get_stored(interned);

  if (stored->number < self->length && self->stored[stored->number] == stored)
    return interned;

  const EmberText text = { interned, stored->length };
  const char *known = find(self, text, stored->hash);

  return known != NULL ? known : store(self, text, stored->hash);
}
