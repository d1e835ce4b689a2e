/* What the Trace Event and DFTracer readers share: an event's fields. */
#pragma once

#include "ember-json.h"
#include "ember-reader.h"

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
