/* An index over a tree of frames that finds any ancestor, and what two stacks have in common, in
 * time that is logarithmic in their depth. */
#pragma once

#include "ember-stacks.h"

typedef struct {
  const EmberFrames *frames;
  guint32 *depths; /* by frame: the frames on its stack, which is 0 for EMBER_ROOT */

  /* Private. */
  guint32 *jumps;
} EmberAncestry;

/* @frames must outlive it. */
void ember_ancestry_init(EmberAncestry *self, const EmberFrames *frames);
void ember_ancestry_clear(EmberAncestry *self);

/* The ancestor of @frame that has this @depth; @frame itself if it is no deeper. */
guint32 ember_ancestry_find(const EmberAncestry *self, guint32 frame, guint32 depth);
/* How many frames, from the outermost, the stacks of @frame and @other have in common. */
guint32 ember_ancestry_count_shared(const EmberAncestry *self, guint32 frame, guint32 other);

/* Whether @frame is @outer or lies below it. */
static inline gboolean
ember_ancestry_contains(const EmberAncestry *self, guint32 outer, guint32 frame)
{
  return outer <= frame && frame < self->frames->end[outer];
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberAncestry, ember_ancestry_clear)
