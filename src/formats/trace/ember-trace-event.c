#include "ember-trace-event.h"

EmberTraceEvent
ember_trace_event_parse(const EmberJsonValue *value)
{
  EmberTraceEvent event = { 0 };

  EMBER_JSON_FOREACH (member, value) {
    if (ember_text_is(member->key, "ph"))
      event.phase = member->text;
    else if (ember_text_is(member->key, "ts"))
      event.time = member;
    else if (ember_text_is(member->key, "pid"))
      event.pid = member->text;
    else if (ember_text_is(member->key, "tid"))
      event.tid = member->text;
    else if (ember_text_is(member->key, "dur"))
      event.duration = member;
    else if (ember_text_is(member->key, "cat"))
      event.category = member->text;
    else if (ember_text_is(member->key, "name"))
      event.name = member->text;
    else if (ember_text_is(member->key, "args"))
      event.arguments = member;
  }
  return event;
}
