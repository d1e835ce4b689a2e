#include "ember-draft.h"

#include "ember-limits.h"

void
ember_draft_init(EmberDraft *self, EmberReader *reader)
{
  *self = (EmberDraft){ .reader = reader };
  ember_paths_init(&self->nodes);
}

void
ember_draft_clear(EmberDraft *self)
{
  ember_paths_clear(&self->nodes);
  ember_id_table_clear(&self->index);
  g_clear_pointer(&self->rows, g_free);
}

guint32
ember_draft_add_node(EmberDraft *self, guint32 parent, guint32 frame)
{
  const guint32 length = self->nodes.length;
  guint32 node;

  if (!ember_builder_has_room(self->reader->builder, length, &ember_limit_nodes))
    return parent;
  node = ember_paths_add(&self->nodes, parent, frame);
  if (node == length)
    self->reader->held += sizeof(EmberPathNode) + sizeof(EmberIdSlot);
  return node;
}

static gboolean
has_same_stack(guint32 id, gconstpointer key, gconstpointer records)
{
  const EmberDraftRow *wanted = key;
  const EmberDraftRow *row = (const EmberDraftRow *) records + id;

  return row->part == wanted->part && row->node == wanted->node;
}

static void
join_rows(EmberDraft *self, EmberDraftRow *sum, const EmberDraftRow *row)
{
  if (__builtin_add_overflow(sum->count, row->count, &sum->count) ||
      __builtin_add_overflow(sum->weight, row->weight, &sum->weight))
    ember_builder_fail_overflow(self->reader->builder);
  sum->start = MIN(sum->start, row->start);
  sum->end = MAX(sum->end, row->end);
}

void
ember_draft_add_row(EmberDraft *self, const EmberDraftRow *row)
{
  const gboolean joins = !ember_builder_keeps(self->reader->builder, EMBER_KEEP_TIMES);
  const guint32 hash = ember_hash_pair(row->part, row->node);
  const guint32 same = ember_id_table_find(&self->index, hash, has_same_stack, row, self->rows);

  if (same != EMBER_NONE) {
    join_rows(self, &self->rows[same], row);
    return;
  }
  if (!ember_builder_has_room(self->reader->builder, self->n_rows, &ember_limit_rows))
    return;
  self->reader->held += sizeof *row;
  if (joins)
    ember_id_table_insert(&self->index, hash, self->n_rows);
  EMBER_RESERVE(self->rows, self->n_rows, self->capacity);
  self->rows[self->n_rows++] = *row;
}

guint32 *
ember_draft_resolve(const EmberDraft *self, EmberDraftResolve resolve, gpointer user_data)
{
  guint32 *resolved = g_new(guint32, self->nodes.length);

  resolved[EMBER_ROOT] = EMBER_ROOT;
  for (guint32 id = 1; id < self->nodes.length; id++) {
    const EmberPathNode *node = &self->nodes.nodes[id];

    resolved[id] = resolve(resolved[node->parent], node->key, user_data);
  }
  return resolved;
}
