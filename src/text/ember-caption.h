/* The line under an exported picture's title, which says what it shows. */
#pragma once

#include "ember-comparison.h"

/* Such as "shop · 7.82 M Ir · 2 of 4 parts · focus: main". With a @comparison, the verdict,
 * both totals and the numbers of runs. That and @count_name, which replaces the event's name, may
 * be NULL. Costs are multiplied by @factor. The program has its arguments only with @full_command.
 */
char *ember_caption_new(const EmberSnapshot *snapshot, const EmberComparison *comparison,
                        const char *count_name, double factor, gboolean full_command);

/* @cost times @factor, rounded. A @factor of 0 leaves it as it is. */
gint64 ember_cost_multiply(gint64 cost, double factor);
