/* Remembers the last stack that a reader added. The next one mostly starts the same way, and those
 * frames then need no search in the tree. */
#pragma once

#include "ember-stack-builder.h"

/* A zeroed trail is empty. */
typedef struct {
  struct {
    guint32 location;
    guint32 node;
  } * steps;
  guint32 n_known;
  guint32 capacity;
  guint32 depth;
} EmberTrail;

/* Starts a new stack at EMBER_ROOT. */
static inline void
ember_trail_restart(EmberTrail *self)
{
  self->depth = 0;
}

static inline guint32
ember_trail_get_node(const EmberTrail *self)
{
  return self->depth > 0 ? self->steps[self->depth - 1].node : EMBER_ROOT;
}

/* Goes one frame further in. */
static inline void
ember_trail_step(EmberTrail *self, EmberBuilder *builder, guint32 location)
{
  if (self->depth >= self->n_known || self->steps[self->depth].location != location) {
    EMBER_RESERVE(self->steps, self->depth, self->capacity);
    self->steps[self->depth].location = location;
    self->steps[self->depth].node =
        ember_builder_add_node(builder, ember_trail_get_node(self), location);
    self->n_known = self->depth + 1;
  }
  self->depth++;
}

static inline void
ember_trail_clear(EmberTrail *self)
{
  g_free(self->steps);
  *self = (EmberTrail){ 0 };
}
