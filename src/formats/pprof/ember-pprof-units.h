/* The units that pprof knows, under all the spellings that it accepts. */
#pragma once

#include "ember-basics.h"

typedef struct {
  const char *unit; /* EMBER_UNIT_NANOSECONDS or EMBER_UNIT_BYTES; NULL for any other */
  gint64 factor;    /* how many of those one of the file's is; 1 for any other */
} EmberPprofUnit;

EmberPprofUnit ember_pprof_find_unit(EmberText spelling);
