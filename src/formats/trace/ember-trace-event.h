/* What the Trace Event and DFTracer readers share: an event's fields, and its arguments as text. */
#pragma once

#include "ember-json.h"

/* Each is empty or NULL if the event lacks it. Numbers may have been written as strings. */
typedef struct {
  EmberText phase;
  EmberText name;
  EmberText category;
  EmberText pid;
  EmberText tid;
  const EmberJsonValue *time;
  const EmberJsonValue *duration;
  const EmberJsonValue *arguments;
} EmberTraceEvent;

EmberTraceEvent ember_trace_event_parse(const EmberJsonValue *value);

/* These append "name: value" lines for a span's tooltip, and cut what would be too long for it. */
void ember_trace_append_detail(GString *details, EmberText name, EmberText value);
void ember_trace_append_argument(GString *details, const EmberJsonValue *argument);
