/* The index is two segment trees over the steps. Node i stands for nodes 2i and 2i + 1, and node
 * n_steps + s is step s itself, so only the inner nodes are stored. */
#include "ember-track.h"

void
ember_track_append(EmberTrack *self, const EmberStep *step)
{
  EMBER_RESERVE(self->steps, self->n_steps, self->capacity);
  self->steps[self->n_steps++] = *step;
  self->depth = MAX(self->depth, step->depth);
}

static inline guint32
get_least_kept(const EmberTrack *self, gsize node)
{
  return node >= self->n_steps ? self->steps[node - self->n_steps].kept : self->least_kept[node];
}

static inline guint32
get_deepest(const EmberTrack *self, gsize node)
{
  return node >= self->n_steps ? node - self->n_steps : self->deepest[node];
}

static inline guint32
pick_deeper(const EmberTrack *self, guint32 first, guint32 second)
{
  const EmberStep *a = &self->steps[first];
  const EmberStep *b = &self->steps[second];

  if (a->depth != b->depth)
    return a->depth > b->depth ? first : second;
  if (a->end - a->start != b->end - b->start)
    return a->end - a->start > b->end - b->start ? first : second;
  return MIN(first, second);
}

void
ember_track_index(EmberTrack *self)
{
  self->steps = g_renew(EmberStep, self->steps, self->n_steps);
  self->capacity = self->n_steps;
  self->least_kept = g_new(guint32, self->n_steps);
  self->deepest = g_new(guint32, self->n_steps);
  for (gsize node = self->n_steps; node-- > 1;) {
    self->least_kept[node] =
        MIN(get_least_kept(self, 2 * node), get_least_kept(self, 2 * node + 1));
    self->deepest[node] =
        pick_deeper(self, get_deepest(self, 2 * node), get_deepest(self, 2 * node + 1));
  }
}

void
ember_track_clear(EmberTrack *self)
{
  ember_state_band_clear(&self->states);
  g_free(self->steps);
  g_free(self->least_kept);
  g_free(self->deepest);
  *self = (EmberTrack){ 0 };
}

guint32
ember_track_seek(const EmberTrack *self, guint32 from, gint64 time)
{
  gsize low = from;
  gsize high = from;

  /* The answer is usually near, so the search widens from there. */
  for (gsize stride = 1; high < self->n_steps && self->steps[high].start < time; stride *= 2) {
    low = high + 1;
    high = MIN(high + stride, self->n_steps);
  }
  while (low < high) {
    const gsize middle = (low + high) / 2;

    if (self->steps[middle].start < time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

guint32
ember_track_find_deepest(const EmberTrack *self, gint64 from, gint64 to, guint32 *cursor)
{
  *cursor = ember_track_seek(self, *cursor, from);

  const guint32 first = *cursor - (*cursor > 0 && self->steps[*cursor - 1].end > from);
  const guint32 end = ember_track_seek(self, *cursor, to);
  guint32 deepest = first;

  if (first >= end)
    return EMBER_NONE;
  for (gsize low = (gsize) self->n_steps + first + 1, high = (gsize) self->n_steps + end;
       low < high; low /= 2, high /= 2) {
    if (low % 2 == 1)
      deepest = pick_deeper(self, deepest, get_deepest(self, low++));
    if (high % 2 == 1)
      deepest = pick_deeper(self, deepest, get_deepest(self, --high));
  }
  return deepest;
}

guint32
ember_track_count_kept(const EmberTrack *self, guint32 first, guint32 last)
{
  guint32 kept = self->steps[first].depth;

  for (gsize low = (gsize) self->n_steps + first + 1, high = (gsize) self->n_steps + last + 1;
       low < high; low /= 2, high /= 2) {
    const guint32 left = low % 2 == 1 ? get_least_kept(self, low++) : kept;
    const guint32 right = high % 2 == 1 ? get_least_kept(self, --high) : kept;

    kept = MIN(kept, MIN(left, right));
  }
  return kept;
}

/* Moves from @step in @direction for as long as the frame at @level is kept, in strides that
 * double until one fails and then halve. */
static guint32
extend(const EmberTrack *self, guint32 step, guint32 level, int direction)
{
  gboolean growing = TRUE;

  for (gint64 stride = 1; stride > 0; stride = growing ? stride * 2 : stride / 2) {
    const gint64 next = step + direction * stride;

    if (next >= 0 && next < self->n_steps &&
        ember_track_count_kept(self, MIN(step, next), MAX(step, next)) > level)
      step = next;
    else
      growing = FALSE;
  }
  return step;
}

guint32
ember_track_find_first(const EmberTrack *self, guint32 step, guint32 level)
{
  return extend(self, step, level, -1);
}

guint32
ember_track_find_last(const EmberTrack *self, guint32 step, guint32 level)
{
  return extend(self, step, level, 1);
}
