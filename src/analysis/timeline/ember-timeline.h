/* A Timeline is a profile in time order: a track for each active part that has times. It follows
 * a Query's parts and filters but not its time range, which is chosen on it. Immutable and
 * reference-counted. Its times are nanoseconds from the profile's start. */
#pragma once

#include "ember-ancestry.h"
#include "ember-series-track.h"
#include "ember-snapshot.h"
#include "ember-track.h"

/* The fields are public and read-only. */
typedef struct {
  const EmberSnapshot *snapshot; /* without a time range */
  const EmberFrames *frames;
  gint64 start; /* of the active parts and their main marks, whatever the filters; before the end */
  gint64 end;
  EmberTrack *tracks; /* by part, the nearly idle ones last, then by lane; none is empty */
  guint32 n_tracks;
  EmberSeriesTracks series; /* marks and counters, whatever the filters */

  /* Private. */
  EmberStacks *grouped; /* these two are NULL unless library frames are grouped */
  guint8 *is_group;
  EmberAncestry ancestry;
} EmberTimeline;

/* Blocks, and fails as ember_snapshot_new() does. With @libraries, from
 * ember_my_code_find_libraries(), each run of library frames is one frame, that of its first
 * function; NULL groups nothing. */
EmberTimeline *ember_timeline_new(const EmberSnapshot *snapshot, const guint8 *libraries,
                                  GCancellable *cancellable, GError **error);
EmberTimeline *ember_timeline_ref(const EmberTimeline *self);
void ember_timeline_unref(EmberTimeline *self);

/* Whether @query would give the same timeline, if grouped alike, as it differs in its time range
 * at most. */
gboolean ember_timeline_answers(const EmberTimeline *self, const EmberQuery *query);

/* A time on the profile's own clock as one of the timeline, and back. */
gint64 ember_timeline_from_clock(const EmberTimeline *self, gint64 time);
gint64 ember_timeline_to_clock(const EmberTimeline *self, gint64 time);

/* Whether @frame stands for a run of two or more library frames, at least some of the time. */
static inline gboolean
ember_timeline_is_group(const EmberTimeline *self, guint32 frame)
{
  return self->is_group != NULL && self->is_group[frame];
}

/* The frame at @level of the stack that ends in @frame, where 0 is the outermost. */
guint32 ember_timeline_get_ancestor(const EmberTimeline *self, guint32 frame, guint32 level);
/* Whether @step is where a span of its innermost frame begins. */
gboolean ember_timeline_opens_span(const EmberTimeline *self, const EmberTrack *track,
                                   const EmberStep *step);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberTimeline, ember_timeline_unref)
