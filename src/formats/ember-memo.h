/* Remembers what a piece of text stood for, so that a reader parses each distinct frame once. It
 * is only a cache: when it grows large it forgets everything. */
#pragma once

#include "ember-id-table.h"

typedef struct {
  const char *text;
  guint32 length;
  guint32 value;
} EmberMemoEntry;

/* A zeroed memo is empty. */
typedef struct {
  EmberIdTable index;
  EmberMemoEntry *entries;
  guint32 length;
  guint32 capacity;
  GStringChunk *texts;
  gsize size;
} EmberMemo;

/* The value for @text, for the caller to set if it is EMBER_NONE. It lasts until the next call. */
guint32 *ember_memo_lookup(EmberMemo *self, EmberText text);
void ember_memo_clear(EmberMemo *self);
