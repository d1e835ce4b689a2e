/* Track events. A typed one goes to its track. A legacy one has a phase of Trace Event JSON. */
#include "ember-details.h"
#include "ember-perfetto-annotations.h"
#include "ember-perfetto-private.h"

#include <glib/gi18n.h>

#define MICROSECOND 1000U

enum {
  EVENT_TIME_DELTA = 1,
  EVENT_CATEGORY_ID = 3,
  EVENT_ANNOTATION = 4,
  EVENT_LEGACY = 6,
  EVENT_TYPE = 9,
  EVENT_NAME_ID = 10,
  EVENT_TRACK = 11,
  EVENT_EXTRA_VALUE = 12,
  EVENT_TIME = 16,
  EVENT_CATEGORY = 22,
  EVENT_NAME = 23,
  EVENT_VALUE = 30,
  EVENT_EXTRA_TRACK = 31,
  EVENT_DOUBLE_VALUE = 44,
  EVENT_EXTRA_DOUBLE_TRACK = 45,
  EVENT_EXTRA_DOUBLE_VALUE = 46,

  TYPE_BEGIN = 1,
  TYPE_END = 2,
  TYPE_INSTANT = 3,
  TYPE_COUNTER = 4,

  LEGACY_NAME_ID = 1,
  LEGACY_PHASE = 2,
  LEGACY_DURATION = 3,
  LEGACY_ID = 6,
  LEGACY_ID_SCOPE = 7,
  LEGACY_LOCAL_ID = 10,
  LEGACY_GLOBAL_ID = 11,
  LEGACY_PID = 18,
  LEGACY_TID = 19,
  N_LEGACY_FIELDS,
};

typedef struct {
  EmberText message;
  EmberTrackEvent common;
  guint64 type;
  guint64 track;
  EmberText legacy;
  double value;
} Event;

EmberPerfettoThread
ember_perfetto_get_writer(EmberPerfetto *self)
{
  const EmberPerfettoThread thread =
      ember_perfetto_tracks_get_thread(self->tracks, self->sequence->track);

  return thread.tid != 0 ? thread
                         : (EmberPerfettoThread){ self->sequence->pid, self->sequence->tid };
}

static EmberText
get_name(EmberPerfetto *self, guint64 id)
{
  const EmberText name =
      ember_perfetto_sequence_get_text(self->sequence, EMBER_INTERNED_EVENT_NAME, id);

  if (name.data == NULL && id != 0)
    ember_reader_warn(self->reader, _("an event refers to a name that the file does not list"));
  return name;
}

static void
parse_field(EmberPerfetto *self, Event *event, const EmberProtoField *field)
{
  EmberPerfettoSequence *sequence = self->sequence;

  switch (field->number) {
  case EVENT_TYPE:
    event->type = field->value;
    break;
  case EVENT_TRACK:
    event->track = field->value;
    break;
  case EVENT_NAME:
    event->common.name = field->bytes;
    break;
  case EVENT_NAME_ID:
    event->common.name = get_name(self, field->value);
    break;
  case EVENT_CATEGORY:
  case EVENT_CATEGORY_ID:
    if (self->details != NULL && event->common.category.length == 0)
      event->common.category =
          field->number == EVENT_CATEGORY
              ? field->bytes
              : ember_perfetto_sequence_get_text(sequence, EMBER_INTERNED_CATEGORY, field->value);
    break;
  case EVENT_ANNOTATION:
    if (self->details != NULL)
      ember_perfetto_append_annotation(self->details, sequence, field->bytes);
    break;
  case EVENT_LEGACY:
    event->legacy = field->bytes;
    break;
  case EVENT_VALUE:
    event->value = (double) (gint64) field->value;
    break;
  case EVENT_DOUBLE_VALUE:
    event->value = ember_proto_to_double(field->value);
    break;
  case EVENT_TIME_DELTA:
    sequence->microseconds += field->value;
    self->time = (EmberPerfettoTime){ EMBER_CLOCK_MONOTONIC, sequence->microseconds * MICROSECOND };
    break;
  case EVENT_TIME:
    self->time = (EmberPerfettoTime){ EMBER_CLOCK_MONOTONIC, field->value * MICROSECOND };
    break;
  default:
    break;
  }
}

/* Any event may carry values for counters, which it lists or else its sequence does. */
static void
read_extra_values(EmberPerfetto *self, const Event *event, guint track_field, guint value_field)
{
  EmberProtoList values = { event->message, value_field };
  EmberProtoList tracks = { event->message, track_field };
  guint64 value;
  guint64 track;

  if (ember_proto_get(event->message, track_field).number == 0)
    tracks.message = self->sequence->event_defaults;
  while (ember_proto_list_take(&values, &value) && ember_proto_list_take(&tracks, &track))
    ember_perfetto_tracks_add_value(
        self->tracks, track, self->sequence->generation, event->common.time,
        value_field == EVENT_EXTRA_VALUE ? (double) (gint64) value : ember_proto_to_double(value));
}

/* Track 0 belongs to the whole trace, unless the writer is too old to know of tracks. */
static void
add_to_track(EmberPerfetto *self, Event *event, EmberTrackEventType type)
{
  event->common.type = type;
  if (event->track == 0 && self->sequence->track == 0 && self->sequence->tid != 0)
    ember_perfetto_tracks_add_to_thread(self->tracks, ember_perfetto_get_writer(self),
                                        &event->common);
  else
    ember_perfetto_tracks_add(self->tracks, event->track, &event->common);
}

/* The argument "data" is the JSON that a Trace Event file has there. */
static void
read_v8_piece(EmberPerfetto *self, const Event *event, const EmberTraceEvent *owner, guint64 id)
{
  EmberText rest = event->message;
  EmberText data = { 0 };
  EmberProtoField field;
  char time[EMBER_DECIMAL_SIZE];

  while (data.length == 0 && ember_proto_take_numbered(&rest, EVENT_ANNOTATION, &field))
    data = ember_perfetto_get_annotation_json(self->sequence, field.bytes, "data");
  if (data.length == 0)
    return;
  g_string_printf(self->text, "{\"ph\":\"P\",\"id\":%" G_GUINT64_FORMAT ",\"ts\":%s,", id,
                  ember_decimal_format(time, event->common.time, 3));
  g_string_append(self->text, "\"args\":{\"data\":");
  g_string_append(g_string_append_len(self->text, data.data, (gssize) data.length), "}}");

  const EmberJsonValue *value =
      ember_json_parse_line(self->json, (EmberText){ self->text->str, self->text->len });
  EmberTraceEvent piece = ember_trace_event_parse(value);

  piece.name = event->common.name;
  piece.pid = owner->pid;
  piece.tid = owner->tid;
  if (value != NULL)
    ember_trace_samples_read_v8(self->v8_samples, &piece, value);
  else
    ember_reader_warn(self->reader, _("skipped a record with a JSON syntax error"));
}

static void
read_legacy_slice(EmberPerfetto *self, Event *event, const guint64 *legacy,
                  EmberPerfettoThread thread)
{
  const guint64 phase = legacy[LEGACY_PHASE];
  EmberTrackEventType type = phase == 'B' ? EMBER_TRACK_BEGIN : EMBER_TRACK_END;

  if (phase == 'X') {
    type = EMBER_TRACK_COMPLETE;
    event->common.duration = MAX((gint64) (legacy[LEGACY_DURATION] * MICROSECOND), 0);
  }
  event->common.type = type;
  if (event->track != 0 && legacy[LEGACY_TID] == 0)
    ember_perfetto_tracks_add(self->tracks, event->track, &event->common);
  else
    ember_perfetto_tracks_add_to_thread(self->tracks, thread, &event->common);
}

static void
read_legacy(EmberPerfetto *self, Event *event)
{
  EmberPerfettoThread thread = ember_perfetto_get_writer(self);
  guint64 legacy[N_LEGACY_FIELDS];
  EmberPerfettoIds ids;

  ember_proto_get_numbers(event->legacy, legacy, N_LEGACY_FIELDS);
  if (legacy[LEGACY_NAME_ID] != 0)
    event->common.name = get_name(self, legacy[LEGACY_NAME_ID]);
  thread.pid = legacy[LEGACY_PID] != 0 ? (gint32) legacy[LEGACY_PID] : thread.pid;
  thread.tid = legacy[LEGACY_TID] != 0 ? (gint32) legacy[LEGACY_TID] : thread.tid;

  const guint64 id = legacy[LEGACY_ID] | legacy[LEGACY_LOCAL_ID] | legacy[LEGACY_GLOBAL_ID];
  const EmberTraceEvent owner = ember_perfetto_thread_to_event(thread, &ids);
  const EmberTraceMoment moment = {
    .phase = (char) legacy[LEGACY_PHASE],
    .pid = owner.pid,
    .category = event->common.category,
    .id = { (const char *) &id, sizeof id },
    .scope = ember_proto_get(event->legacy, LEGACY_ID_SCOPE).bytes,
    .is_global = legacy[LEGACY_GLOBAL_ID] != 0,
    .mark = { event->common.name, event->common.time, event->common.time, event->common.details },
  };

  if (moment.phase == 'B' || moment.phase == 'E' || moment.phase == 'X')
    read_legacy_slice(self, event, legacy, thread);
  else if (moment.phase == 'P')
    read_v8_piece(self, event, &owner, id);
  else if (self->details != NULL)
    ember_trace_add_moment(self->reader->builder, self->async_spans, &moment);
}

void
ember_perfetto_read_event(EmberPerfetto *self, EmberText message)
{
  Event event = { .message = message, .track = self->sequence->track };
  EmberProtoField field;

  if (self->details != NULL)
    g_string_truncate(self->details, 0);
  while (ember_proto_take_field(&message, &field))
    parse_field(self, &event, &field);
  if (message.length > 0) {
    ember_reader_warn(self->reader, _("skipped a damaged packet"));
    return;
  }
  event.common.time = ember_perfetto_clocks_convert(self->clocks, self->time);
  if (self->details != NULL) {
    if (event.type == TYPE_BEGIN)
      ember_details_append(self->details, EMBER_TEXT("category"), event.common.category);
    event.common.details = (EmberText){ self->details->str, self->details->len };
    read_extra_values(self, &event, EVENT_EXTRA_TRACK, EVENT_EXTRA_VALUE);
    read_extra_values(self, &event, EVENT_EXTRA_DOUBLE_TRACK, EVENT_EXTRA_DOUBLE_VALUE);
  }

  if (event.type == TYPE_BEGIN)
    add_to_track(self, &event, EMBER_TRACK_BEGIN);
  else if (event.type == TYPE_END)
    add_to_track(self, &event, EMBER_TRACK_END);
  else if (event.type == TYPE_INSTANT)
    add_to_track(self, &event, EMBER_TRACK_INSTANT);
  else if (event.type == TYPE_COUNTER && self->details != NULL)
    ember_perfetto_tracks_add_value(self->tracks, event.track, self->sequence->generation,
                                    event.common.time, event.value);
  else if (event.type == 0 && event.legacy.length > 0)
    read_legacy(self, &event);
}
