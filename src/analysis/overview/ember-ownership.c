#include "ember-ownership.h"

void
ember_ownership_init(EmberOwnership *self, const EmberSnapshot *snapshot, const guint8 *is_own)
{
  const EmberStacks *stacks = ember_snapshot_get_stacks(snapshot);
  const EmberFrames *frames = stacks->frames;

  *self = (EmberOwnership){
    .snapshot = snapshot,
    .stacks = stacks,
    .is_own = is_own,
    .owner = g_new0(guint32, frames->length),
    .kept = g_memdup2(stacks->self, frames->length * sizeof(gint64)),
    .costs = g_new0(gint64, snapshot->profile->n_functions),
  };
  for (guint32 frame = 1; frame < frames->length; frame++)
    self->owner[frame] =
        is_own[frames->function[frame]] ? frame : self->owner[frames->parent[frame]];
  for (guint32 frame = frames->length - 1; frame > 0; frame--) {
    if (self->owner[frame] == frame) {
      self->costs[frames->function[frame]] += self->kept[frame];
      self->total += self->kept[frame];
    } else {
      self->kept[frames->parent[frame]] += self->kept[frame];
    }
  }
}

void
ember_ownership_clear(EmberOwnership *self)
{
  g_clear_pointer(&self->owner, g_free);
  g_clear_pointer(&self->kept, g_free);
  g_clear_pointer(&self->costs, g_free);
}

GPtrArray *
ember_ownership_list_library_calls(const EmberOwnership *self, const guint32 *functions,
                                   guint length)
{
  const EmberFrames *frames = self->stacks->frames;
  GPtrArray *tables = g_ptr_array_new_with_free_func((GDestroyNotify) g_hash_table_unref);
  g_autofree GHashTable **table_of = g_new0(GHashTable *, self->snapshot->profile->n_functions);

  for (guint i = 0; i < length; i++) {
    table_of[functions[i]] = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_ptr_array_add(tables, table_of[functions[i]]);
  }
  for (guint32 frame = 1; frame < frames->length; frame++) {
    const guint32 parent = frames->parent[frame];

    if (parent == EMBER_ROOT || self->owner[frame] != parent || self->kept[frame] == 0)
      continue;

    GHashTable *table = table_of[frames->function[parent]];
    gpointer callee = GUINT_TO_POINTER(frames->function[frame]);

    if (table == NULL)
      continue;

    gint64 *cost = g_hash_table_lookup(table, callee);

    if (cost != NULL)
      *cost += self->kept[frame];
    else
      g_hash_table_insert(table, callee, g_memdup2(&self->kept[frame], sizeof *cost));
  }
  return tables;
}
