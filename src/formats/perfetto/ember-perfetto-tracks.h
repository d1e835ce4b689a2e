/* The tracks of a Perfetto trace, and what happens on them. A slice on a thread's track is a span
 * of that thread. All else becomes marks and counters. A track may be described after its use, so
 * its events wait until it is known what they are. */
#pragma once

#include "ember-decimal.h"
#include "ember-trace-threads.h"

typedef struct {
  gint64 pid;
  gint64 tid;
} EmberPerfettoThread;

/* A thread's ids as the Trace Event reader takes them. */
typedef struct {
  char pid[EMBER_DECIMAL_SIZE];
  char tid[EMBER_DECIMAL_SIZE];
} EmberPerfettoIds;

/* An event that has only the ids of @thread, which point into @ids. */
EmberTraceEvent ember_perfetto_thread_to_event(EmberPerfettoThread thread, EmberPerfettoIds *ids);

typedef enum {
  EMBER_TRACK_BEGIN,
  EMBER_TRACK_END,
  EMBER_TRACK_COMPLETE,
  EMBER_TRACK_INSTANT,
} EmberTrackEventType;

typedef struct {
  EmberTrackEventType type;
  gint64 time;
  gint64 duration; /* of a complete slice; not below 0 */
  EmberText name;
  EmberText category;
  EmberText details;
} EmberTrackEvent;

typedef struct _EmberPerfettoTracks EmberPerfettoTracks;

EmberPerfettoTracks *ember_perfetto_tracks_new(EmberReader *reader, EmberTraceThreads *threads);
void ember_perfetto_tracks_free(EmberPerfettoTracks *self);

/* Each takes in the message of its name: TrackDescriptor, ProcessDescriptor, ThreadDescriptor and
 * ProcessTree. */
void ember_perfetto_tracks_read_track(EmberPerfettoTracks *self, EmberText descriptor);
gint64 ember_perfetto_tracks_read_process(EmberPerfettoTracks *self, EmberText descriptor);
EmberPerfettoThread ember_perfetto_tracks_read_thread(EmberPerfettoTracks *self,
                                                      EmberText descriptor);
void ember_perfetto_tracks_read_process_tree(EmberPerfettoTracks *self, EmberText tree);

/* The thread that the track @uuid was described with; zeroed if there is none so far. */
EmberPerfettoThread ember_perfetto_tracks_get_thread(EmberPerfettoTracks *self, guint64 uuid);

void ember_perfetto_tracks_add(EmberPerfettoTracks *self, guint64 uuid,
                               const EmberTrackEvent *event);
void ember_perfetto_tracks_add_to_thread(EmberPerfettoTracks *self, EmberPerfettoThread thread,
                                         const EmberTrackEvent *event);
/* A counter that counts in steps starts from 0 in each @generation of its sequence. */
void ember_perfetto_tracks_add_value(EmberPerfettoTracks *self, guint64 uuid, guint32 generation,
                                     gint64 time, double value);

/* Adds the spans, marks and counters. If there are no slices on threads, nor @has_samples, the
 * slices of the other tracks are all that the trace has to show, and each of those is a part. */
void ember_perfetto_tracks_finish(EmberPerfettoTracks *self, gboolean has_samples);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPerfettoTracks, ember_perfetto_tracks_free)
