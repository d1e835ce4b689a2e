/* Heat ranks functions by how much there is to gain in them. For the user's own function it is its
 * self cost plus the cost of the libraries, runtime and kernel that it calls, up to where those
 * call the user's code again. For any other function it is its self cost. It leaves out small
 * stacks, so it orders functions and is never shown as a figure. */
#pragma once

#include "ember-snapshot.h"

/* Blocks. Returns a new array by function, of which none is negative. */
gint64 *ember_snapshot_measure_heat(const EmberSnapshot *self);

/* The user's hottest function, unless another is far hotter. EMBER_NONE if none is listed. */
guint32 ember_snapshot_find_hottest(const EmberSnapshot *self, const gint64 *heat);

/* One bit for each EmberFunctionKind that has enough cost to be seen. Blocks. */
guint ember_snapshot_find_kinds(const EmberSnapshot *self);
