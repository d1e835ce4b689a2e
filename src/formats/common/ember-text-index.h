/* Numbers distinct byte strings from 0, in the order of their first appearance, so that a reader
 * can keep what it knows of each in an array. Unlike interned strings, the bytes stay as they are.
 */
#pragma once

#include "ember-id-table.h"

/* A zeroed index is empty. @texts and @length are public and read-only. */
typedef struct {
  EmberText *texts;
  guint32 length;

  /* Private. */
  guint32 capacity;
  EmberIdTable table;
  GStringChunk *bytes;
} EmberTextIndex;

/* A text that is new gets the number that @length was before the call. */
guint32 ember_text_index_add(EmberTextIndex *self, EmberText text);
void ember_text_index_clear(EmberTextIndex *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberTextIndex, ember_text_index_clear)
