/* What the search for causes asks of the stacks of both sides. The @factors, by EmberSideId, turn
 * the sums of the sides into the costs that are compared. */
#pragma once

#include "ember-comparison.h"

/* The stacks of a call graph are estimated at their first use, which takes about as long as reading
 * it. This makes those of the two sides at once. */
void ember_grow_both_stacks(const EmberComparison *comparison);

/* By function. */
typedef struct {
  double *delta;    /* the change of those of its stacks that also go through a marked function */
  guint8 *is_below; /* it is called, however indirectly, by a marked one */
} EmberOverlap;

EmberOverlap ember_overlap_measure(const EmberComparison *comparison, const double factors[2],
                                   const guint8 *marked);
void ember_overlap_clear(EmberOverlap *self);

/* The stack on which @function changed most in the direction of @delta, as in EmberCause. */
GArray *ember_find_changed_path(const EmberComparison *comparison, const double factors[2],
                                guint32 function, double delta);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberOverlap, ember_overlap_clear)
