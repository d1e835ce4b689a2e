/* Stacks: a whole call tree of functions with its costs, as arrays in preorder. Every cost of a
 * stack profile, and of a filtered graph, comes from one. Immutable and reference-counted. */
#pragma once

#include "ember-profile.h"

/* The shape alone, which Stacks with different costs share. Frame 0 is EMBER_ROOT. The frames
 * below f are f + 1 up to end[f], so its first child is f + 1 and a child's next sibling is
 * end[child]. */
typedef struct {
  guint32 length;
  guint32 *parent;
  guint32 *function; /* EMBER_NONE for the root; n_functions + the part for a part's own root */
  guint32 *end;
  guint8 *outermost; /* no frame above it has the same function */
  /* The frame that takes the cost of each of the profile's nodes, or EMBER_NONE if a filter
   * removed that cost. NULL if the frames were not made from the profile's nodes. */
  guint32 *of_node;
  guint32 n_nodes;
} EmberFrames;

/* By frame. A frame with no inclusive cost and no calls below it is not in use, and is not shown.
 */
typedef struct {
  const EmberFrames *frames;
  gint64 *self;
  gint64 *inclusive;
  guint8 *in_use;
  gint64 *calls;    /* NULL where calls are not counted */
  gint64 *absorbed; /* the share of self that filters moved here from other frames; may be NULL */
  gboolean has_negative;
} EmberStacks;

static inline gint64
ember_stacks_get_calls(const EmberStacks *self, guint32 frame)
{
  return self->calls != NULL ? self->calls[frame] : 0;
}

static inline gint64
ember_stacks_get_absorbed(const EmberStacks *self, guint32 frame)
{
  return self->absorbed != NULL ? self->absorbed[frame] : 0;
}

EmberStacks *ember_stacks_ref(const EmberStacks *self);
void ember_stacks_unref(EmberStacks *self);

/* The frame of @function with the largest inclusive cost, or EMBER_ROOT if it has none in use. */
guint32 ember_stacks_find_heaviest(const EmberStacks *self, guint32 function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberStacks, ember_stacks_unref)
