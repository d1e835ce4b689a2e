/* Costs for formats that store a call graph. @costs are by event id, and repeats add up. */
#pragma once

#include "ember-builder.h"

void ember_builder_add_self_cost(EmberBuilder *self, guint32 part, guint32 function,
                                 const gint64 *costs, guint32 n_costs);

/* @costs are inclusive. A @count of 0 with a cost is a call that began in an earlier dump. */
void ember_builder_add_call(EmberBuilder *self, guint32 part, EmberEdge edge, gint64 count,
                            const gint64 *costs, guint32 n_costs);

/* A function's true inclusive cost and calls. A part that states them does so for every
 * function, and has no cycles. */
void ember_builder_add_stated_cost(EmberBuilder *self, guint32 part, guint32 function, gint64 calls,
                                   const gint64 *costs, guint32 n_costs);
