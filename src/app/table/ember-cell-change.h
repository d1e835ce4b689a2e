/* The cells of a comparison, the same in every table. They show amounts, not percentages of two
 * different totals, unless the runs' units leave nothing else. */
#pragma once

#include "ember-cell.h"
#include "ember-order.h"
#include "ember-verdict-text.h"
/* The difference, coloured by its sign and dimmed if it is noise. Its tooltip has both sides and
 * the confidence interval. */
void ember_cell_set_change(EmberCellContent *content, const EmberComparison *comparison,
                           const EmberChange *change);
/* The difference as a percentage of the baseline. */
void ember_cell_set_relative_change(EmberCellContent *content, const EmberComparison *comparison,
                                    const EmberChange *change);
/* One of those three, for the column that sorts by @key. */
void ember_cell_set_compared(EmberCellContent *content, const EmberComparison *comparison,
                             const EmberChange *change, EmberOrderKey key);
/* Marks a new or gone function, after ember_cell_set_function(). */
void ember_cell_set_status(EmberCellContent *content, EmberStatus status);
