#include "ember-paths.h"

void
ember_paths_init(EmberPaths *self)
{
  *self = (EmberPaths){ .nodes = g_new(EmberPathNode, 1), .length = 1, .capacity = 1 };
  self->nodes[EMBER_ROOT] = (EmberPathNode){ EMBER_ROOT, EMBER_NONE };
}

void
ember_paths_clear(EmberPaths *self)
{
  ember_id_table_clear(&self->index);
  g_free(self->nodes);
  *self = (EmberPaths){ 0 };
}

static gboolean
is_node(guint32 id, gconstpointer key, gconstpointer records)
{
  const EmberPathNode *wanted = key;
  const EmberPathNode *node = (const EmberPathNode *) records + id;

  return node->parent == wanted->parent && node->key == wanted->key;
}

guint32
ember_paths_add_indexed(EmberPaths *self, guint32 parent, guint32 key)
{
  const EmberPathNode node = { parent, key };

  /* The newest node has no children yet, and its first one is found without the index. */
  if (parent + 1 < self->length) {
    const guint32 hash = ember_hash_pair(parent, key);
    const guint32 known = ember_id_table_find(&self->index, hash, is_node, &node, self->nodes);

    if (known != EMBER_NONE)
      return known;
    ember_id_table_insert(&self->index, hash, self->length);
  }
  EMBER_RESERVE(self->nodes, self->length, self->capacity);
  self->nodes[self->length] = node;
  return self->length++;
}
