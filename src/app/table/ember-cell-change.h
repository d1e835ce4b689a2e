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
/* ember_cell_set_cost() and ember_cell_set_count() for a figure of the document's Snapshot. In a
 * comparison that is the sum of the candidate's runs, and these show their mean. */
void ember_cell_set_mean_cost(EmberCellContent *content, EmberDocument *document,
                              const EmberEvent *event, gint64 cost, gint64 whole);
void ember_cell_set_mean_calls(EmberCellContent *content, EmberDocument *document, gint64 calls);
/* The amount, even where the user wants percentages. */
void ember_cell_set_mean_amount(EmberCellContent *content, EmberDocument *document,
                                const EmberEvent *event, gint64 cost);
/* Marks a new or gone function, after ember_cell_set_function(). */
void ember_cell_set_status(EmberCellContent *content, EmberStatus status);
