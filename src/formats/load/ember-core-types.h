/* On a CPU with several types of core, perf records one event for each type: "cpu_core/cycles/" and
 * "cpu_atom/cycles/". Either is only a part of the program's work. */
#pragma once

#include "ember-builder.h"

/* Adds their sum as an event, "cycles", which becomes the default if one of them was. */
void ember_builder_sum_core_types(EmberBuilder *builder);
