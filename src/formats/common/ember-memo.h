/* Remembers what a piece of text stood for, so that a reader parses each distinct frame once. It
 * is only a cache: when it grows large it forgets everything.
 *
 * Frames mostly come in an order that was seen before, so each entry knows which one followed it
 * last time, and trying that one first saves the hashing. */
#pragma once

#include "ember-id-table.h"

typedef struct {
  const char *text;
  guint32 length;
  guint32 value;
  guint32 successor;
} EmberMemoEntry;

/* A zeroed memo is empty. */
typedef struct {
  EmberIdTable index;
  EmberMemoEntry *entries;
  guint32 length;
  guint32 capacity;
  guint32 latest;
  GStringChunk *texts;
  gsize size;
} EmberMemo;

guint32 *ember_memo_search(EmberMemo *self, EmberText text);
void ember_memo_clear(EmberMemo *self);

/* The value for @text, for the caller to set if it is EMBER_NONE. It lasts until the next call. */
static inline guint32 *
ember_memo_lookup(EmberMemo *self, EmberText text)
{
  if (self->length > 0) {
    const guint32 guess = self->entries[self->latest].successor;
    EmberMemoEntry *entry = &self->entries[guess];

    if (entry->length == text.length && memcmp(entry->text, text.data, text.length) == 0) {
      self->latest = guess;
      return &entry->value;
    }
  }
  return ember_memo_search(self, text);
}
