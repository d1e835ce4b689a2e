/* Beside its parent each frame gets one longer jump, laid out as in a skew-binary list, so that
 * any ancestor is a logarithmic number of jumps away. */
#include "ember-ancestry.h"

void
ember_ancestry_init(EmberAncestry *self, const EmberFrames *frames)
{
  guint32 *depths = g_new0(guint32, frames->length);
  guint32 *jumps = g_new0(guint32, frames->length);

  for (guint32 frame = 1; frame < frames->length; frame++) {
    const guint32 parent = frames->parent[frame];
    const guint32 jump = jumps[parent];

    depths[frame] = depths[parent] + 1;
    jumps[frame] =
        depths[parent] - depths[jump] == depths[jump] - depths[jumps[jump]] ? jumps[jump] : parent;
  }
  *self = (EmberAncestry){ .frames = frames, .depths = depths, .jumps = jumps };
}

void
ember_ancestry_clear(EmberAncestry *self)
{
  g_clear_pointer(&self->depths, g_free);
  g_clear_pointer(&self->jumps, g_free);
}

guint32
ember_ancestry_find(const EmberAncestry *self, guint32 frame, guint32 depth)
{
  while (self->depths[frame] > depth) {
    const guint32 jump = self->jumps[frame];

    frame = self->depths[jump] >= depth ? jump : self->frames->parent[frame];
  }
  return frame;
}

guint32
ember_ancestry_count_shared(const EmberAncestry *self, guint32 frame, guint32 other)
{
  while (!ember_ancestry_contains(self, frame, other)) {
    const guint32 jump = self->jumps[frame];

    frame = ember_ancestry_contains(self, jump, other) ? self->frames->parent[frame] : jump;
  }
  return self->depths[frame];
}
