/* Which frame of a flame graph or treemap gets the keyboard focus. Each call returns a node of the
 * layout's tree, or EMBER_NONE if there is none. */
#pragma once

#include "ember-layout.h"

typedef enum {
  EMBER_STEP_LEFT,
  EMBER_STEP_RIGHT,
  EMBER_STEP_UP, /* on screen: to the caller, unless the flames grow upward */
  EMBER_STEP_DOWN,
} EmberFocusStep;

/* The frame next to @node. From EMBER_NONE, every step leads to the outermost frame in view. */
guint32 ember_flame_focus_step(EmberLayout *layout, guint32 node, EmberFocusStep step);
/* The largest frame of @function that has a box. */
guint32 ember_flame_focus_find_function(const EmberLayout *layout, guint32 function);
/* A frame that shows much of the cost of @function, whether or not it has a box. It may block. */
guint32 ember_flame_focus_find_place(EmberLayout *layout, guint32 function);
/* The frame with the same path as @node of @other, which may be EMBER_NONE. */
guint32 ember_flame_focus_find_same(EmberLayout *layout, const EmberLayout *other, guint32 node);
