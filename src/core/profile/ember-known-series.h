/* The names of the series that mean something to the analysis. A reader translates them. */
#pragma once

#include <glib/gi18n.h>

/* Marks for the stretches in which a garbage collector stops all threads of its process. */
#define EMBER_SERIES_PAUSES N_("Collector pauses")
