/* Finds the cycles of a call graph: its strongly connected groups of two or more functions. */
#pragma once

#include "ember-costs.h"

typedef struct {
  guint32 number;   /* from 1; it stays when parts are switched */
  EmberCosts costs; /* calls are those that enter it from outside */
  const guint32 *members;
  guint32 n_members;
} EmberCycle;

typedef struct {
  EmberCycle *items; /* by number */
  guint32 length;
  guint32 *cycle_of; /* by function: an index into items, or EMBER_NONE; NULL without cycles */
  guint32 *members;  /* of all the items, which point into it */
} EmberCycles;

/* Follows the edges that are marked in @followed, and leaves the costs at 0.
 *
 * A cycle takes the number of the cycle of the whole profile that it lies in, so that it keeps its
 * number when parts are switched. If that cycle falls apart, its largest piece gets the number. */
EmberCycles ember_cycles_find(const EmberProfile *profile, const guint8 *followed);
void ember_cycles_clear(EmberCycles *self);
