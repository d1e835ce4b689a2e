/* Finds how far each object lay from where later runs had it. A function without a symbol is named
 * by its address, and the loader puts a library on other pages in every run. */
#pragma once

#include "ember-builder.h"

typedef struct _EmberLoadShifts EmberLoadShifts;

/* @builder gathers the functions of the runs, from the last run to the first. */
EmberLoadShifts *ember_load_shifts_new(EmberBuilder *builder);
void ember_load_shifts_free(EmberLoadShifts *self);

/* Compares the addresses of @run with those that the builder has so far. */
void ember_load_shifts_measure(EmberLoadShifts *self, const EmberProfile *run);
/* If @function of that run is named by an address, names it by the one that the same code has in
 * the builder. Its strings are the builder's. */
void ember_load_shifts_apply(const EmberLoadShifts *self, EmberFunctionInfo *function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberLoadShifts, ember_load_shifts_free)
