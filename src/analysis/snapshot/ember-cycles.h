/* Finds the cycles of a call graph: its strongly connected groups of two or more functions. */
#pragma once

#include "ember-graph.h"

/* Fills the cycles of @graph, all but their costs, following the edges marked in @followed. A
 * cycle has the number of the cycle of the whole profile that it lies in, so that it keeps it
 * when parts are switched; if that one falls apart, its largest piece inherits the number. */
void ember_graph_find_cycles(EmberGraph *graph, const guint8 *followed);
