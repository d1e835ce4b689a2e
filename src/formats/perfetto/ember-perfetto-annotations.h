/* Debug annotations, which are the arguments of a track event. */
#pragma once

#include "ember-perfetto-sequence.h"

/* Appends "name: value" lines for one DebugAnnotation. Of a dictionary it shows one level. */
void ember_perfetto_append_annotation(GString *details, const EmberPerfettoSequence *sequence,
                                      EmberText annotation);
/* The JSON that @annotation holds if it is called @name; else empty. */
EmberText ember_perfetto_get_annotation_json(const EmberPerfettoSequence *sequence,
                                             EmberText annotation, const char *name);
