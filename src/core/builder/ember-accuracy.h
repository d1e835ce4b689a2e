/* Works out each event's EmberAccuracy and period. A reader states what its format tells it, and
 * the rest follows from the costs:
 *
 * - An event in the unit "samples" is sampled, and so is one whose rows have such a count too.
 * - Any other time is measured.
 * - Any other count is exact in a call graph or where calls are counted, and else measured. */
#pragma once

#include "ember-builder.h"

/* Says that @event is sampled, and that @n_samples more samples stand behind its costs. With
 * 0 it says only that the event is not exact. */
void ember_builder_count_samples(EmberBuilder *self, guint32 event, double n_samples);

/* Fills in what no reader stated. The loader calls it after each file, before files are joined. */
void ember_builder_settle_accuracy(EmberBuilder *self);

/* Makes @self describe its own costs and those of @other together. One stored unit of @other is
 * @factor of those of @self. */
void ember_event_join_accuracy(EmberEvent *self, const EmberEvent *other, double factor);
