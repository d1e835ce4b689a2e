#include "ember-cause-stacks.h"

static gpointer
grow_stacks(gpointer snapshot)
{
  ember_snapshot_get_stacks(snapshot);
  return NULL;
}

void
ember_grow_both_stacks(const EmberComparison *comparison)
{
  GThread *helper = g_thread_try_new("stacks", grow_stacks, comparison->sides[0].sum, NULL);

  grow_stacks(comparison->sides[1].sum);
  if (helper != NULL)
    g_thread_join(helper);
}

void
ember_overlap_clear(EmberOverlap *self)
{
  g_free(self->delta);
  g_free(self->is_below);
}

static void
add_overlap(EmberOverlap *self, const EmberStacks *stacks, const guint8 *marked, double factor)
{
  const EmberFrames *frames = stacks->frames;
  g_autofree gint64 *shared = g_new0(gint64, frames->length);
  guint32 inside_until = 0;

  for (guint32 frame = 1; frame < frames->length; frame++) {
    if (frame >= inside_until && marked[frames->function[frame]])
      inside_until = frames->end[frame];
    if (frame < inside_until) {
      shared[frame] = stacks->self[frame];
      self->is_below[frames->function[frame]] |= stacks->in_use[frame];
    }
  }
  for (guint32 frame = frames->length - 1; frame > EMBER_ROOT; frame--) {
    shared[frames->parent[frame]] += shared[frame];
    if (frames->outermost[frame])
      self->delta[frames->function[frame]] += factor * (double) shared[frame];
  }
}

EmberOverlap
ember_overlap_measure(const EmberComparison *comparison, const double factors[2],
                      const guint8 *marked)
{
  EmberOverlap overlap = { g_new0(double, comparison->profile->n_functions),
                           g_new0(guint8, comparison->profile->n_functions) };

  add_overlap(&overlap, ember_snapshot_get_stacks(comparison->sides[0].sum), marked, -factors[0]);
  add_overlap(&overlap, ember_snapshot_get_stacks(comparison->sides[1].sum), marked, factors[1]);
  return overlap;
}

/* One stack that ends in a cause. The sides' frames differ, so a hash of the path joins them. */
typedef struct {
  gint64 hash;
  double delta;
  const EmberFrames *frames;
  guint32 frame;
} StackChange;

static void
add_stack_changes(GHashTable *changes, const EmberStacks *stacks, guint32 function, double factor)
{
  const EmberFrames *frames = stacks->frames;
  g_autofree guint64 *hashes = g_new0(guint64, frames->length);

  for (guint32 frame = 1; frame < frames->length; frame++) {
    const guint64 mixed =
        (hashes[frames->parent[frame]] + frames->function[frame] + 1) * 0x9e3779b97f4a7c15U;

    hashes[frame] = mixed ^ mixed >> 29;
    if (frames->function[frame] != function || !frames->outermost[frame] || !stacks->in_use[frame])
      continue;

    StackChange *change = g_hash_table_lookup(changes, &hashes[frame]);

    if (change == NULL) {
      change =
          g_memdup2(&(StackChange){ (gint64) hashes[frame], 0, frames, frame }, sizeof *change);
      g_hash_table_add(changes, change);
    }
    change->delta += factor * (double) stacks->inclusive[frame];
  }
}

GArray *
ember_find_changed_path(const EmberComparison *comparison, const double factors[2],
                        guint32 function, double delta)
{
  g_autoptr(GHashTable) changes = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  GArray *path = g_array_new(FALSE, FALSE, sizeof(guint32));
  const StackChange *best = NULL;
  GHashTableIter iter;
  guint depth = 0;

  for (EmberSideId id = EMBER_SIDE_BASE; id <= EMBER_SIDE_CANDIDATE; id++)
    add_stack_changes(changes, ember_snapshot_get_stacks(comparison->sides[id].sum), function,
                      id == EMBER_SIDE_BASE ? -factors[id] : factors[id]);
  g_hash_table_iter_init(&iter, changes);
  for (gpointer key; g_hash_table_iter_next(&iter, &key, NULL);) {
    const StackChange *change = key;

    if (best == NULL || (change->delta - best->delta) * delta > 0)
      best = change;
  }
  if (best == NULL)
    return g_array_append_val(path, function);

  for (guint32 frame = best->frame; frame != EMBER_ROOT; frame = best->frames->parent[frame])
    depth++;
  g_array_set_size(path, depth);
  for (guint32 frame = best->frame; frame != EMBER_ROOT; frame = best->frames->parent[frame])
    g_array_index(path, guint32, --depth) = best->frames->function[frame];
  return path;
}
