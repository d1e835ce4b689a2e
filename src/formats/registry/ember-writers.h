/* The table of writers. A new one is one file that defines an EmberWriter, and one row in
 * ember-writers.c. */
#pragma once

#include "ember-writer.h"

/* Every writer, ending in NULL. */
const EmberWriter *const *ember_writers_get_all(void);
