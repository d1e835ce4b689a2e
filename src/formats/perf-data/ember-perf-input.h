/* The records of one stream of perf.data, in the order in which they are stored, with those that
 * perf record -z compressed unpacked in their place. */
#pragma once

#include "ember-perf-record.h"
#include "ember-reader.h"

typedef struct _EmberPerfInput EmberPerfInput;

/* @stream is borrowed, and stands at a record. Damage is reported to @reader. */
EmberPerfInput *ember_perf_input_new(EmberReader *reader, EmberStream *stream, gboolean swaps);
void ember_perf_input_free(EmberPerfInput *self);

/* FALSE at the end, or at damage that hides where the next record starts. The body lasts until the
 * next call. That of a record of tracing data is the data that follows it. */
gboolean ember_perf_input_next(EmberPerfInput *self, EmberPerfRecord *record);
/* The offset of that record, or of the compressed one that held it. */
guint64 ember_perf_input_get_place(const EmberPerfInput *self);

/* Fails the load, where @reader has met the start of a recording after the end of the first. */
void ember_perf_refuse_second_recording(EmberReader *reader);

/* Returns @reader, with @offset as the place of its next message. */
static inline EmberReader *
ember_perf_at(EmberReader *reader, guint64 offset)
{
  reader->offset = offset - ember_stream_get_offset(reader->stream);
  return reader;
}
