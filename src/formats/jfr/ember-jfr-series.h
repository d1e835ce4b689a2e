/* The JFR events that become tracks of the timeline: collections, pauses and the heap's size. */
#pragma once

#include "ember-jfr-chunk.h"

typedef void (*EmberJfrEventFunc)(const EmberJfrChunk *chunk, const EmberJfrStruct *event);

/* What adds an event of the type with this name to its series, or NULL. */
EmberJfrEventFunc ember_jfr_series_find(const char *type_name);
