/* A prefix tree that only grows: each node is a parent and a key, and each such pair occurs once.
 * A parent's id is always below its children's. Node 0 is EMBER_ROOT. */
#pragma once

#include "ember-id-table.h"

typedef struct {
  guint32 parent;
  guint32 key;
} EmberPathNode;

typedef struct {
  EmberPathNode *nodes;
  guint32 length;
  guint32 capacity;
  EmberIdTable index;
} EmberPaths;

void ember_paths_init(EmberPaths *self);
void ember_paths_clear(EmberPaths *self);
guint32 ember_paths_add_indexed(EmberPaths *self, guint32 parent, guint32 key);

/* Finds or makes the child of @parent with @key. The new end of a stack is stored as one run, so
 * most children sit right behind their parent and need no hashing. */
static inline guint32
ember_paths_add(EmberPaths *self, guint32 parent, guint32 key)
{
  const guint32 next = parent + 1;

  if (next < self->length && self->nodes[next].parent == parent && self->nodes[next].key == key)
    return next;
  return ember_paths_add_indexed(self, parent, key);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberPaths, ember_paths_clear)
