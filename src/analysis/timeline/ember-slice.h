/* A slice is one box of a timeline: a span, or a run of samples that have a frame in common. It
 * is a plain value, worked out when it is asked for, and belongs to the timeline that gave it. */
#pragma once

#include "ember-timeline.h"

typedef struct {
  guint32 track;
  guint32 level; /* 0 is the outermost */
  guint32 frame;
  guint32 function;
  guint32 first_step;
  guint32 last_step;
  gint64 start;
  gint64 end;
} EmberSlice;

/* The slice of @step at @level, which must be below the step's depth. */
EmberSlice ember_slice_at(const EmberTimeline *timeline, guint32 track, guint32 step,
                          guint32 level);

/* The slice of the span that begins in @row of @part's samples; FALSE if it is not shown. */
gboolean ember_slice_of_span(const EmberTimeline *timeline, guint32 part, guint32 row,
                             EmberSlice *found);

static inline gboolean
ember_slice_is(const EmberSlice *self, const EmberSlice *other)
{
  return self->track == other->track && self->level == other->level &&
         self->first_step == other->first_step;
}

/* A span's arguments as "name: value" lines, or NULL. */
const char *ember_slice_get_details(const EmberTimeline *timeline, const EmberSlice *slice);

typedef struct {
  gint64 self_time;
  gint64 cost;            /* inclusive, in the query's metric */
  guint32 n_samples;      /* 0 for a span */
  EmberStateTimes states; /* all 0 if the profile does not tell them */
} EmberSliceCosts;

/* Takes time in proportion to the slice's steps. */
EmberSliceCosts ember_slice_measure(const EmberTimeline *timeline, const EmberSlice *slice);

typedef enum {
  EMBER_SLICE_BEFORE, /* the nearest at the same level */
  EMBER_SLICE_AFTER,
  EMBER_SLICE_ABOVE, /* its caller; from the outermost level, the track before */
  EMBER_SLICE_BELOW, /* a callee; from a leaf, the next track */
} EmberSliceDirection;

/* Changes @slice to its neighbour, of which one near @time is preferred; FALSE if there is none. */
gboolean ember_slice_move(const EmberTimeline *timeline, EmberSlice *slice,
                          EmberSliceDirection direction, gint64 time);
/* The outermost slice of @track at or near @time. */
EmberSlice ember_slice_near(const EmberTimeline *timeline, guint32 track, gint64 time);

typedef enum {
  EMBER_FIND_NEXT,
  EMBER_FIND_PREVIOUS,
  EMBER_FIND_LONGEST,
} EmberSliceSearch;

/* Looks through all tracks, in time order and wrapping round, for an outermost slice of @function.
 * It starts from @from, which may be NULL. Blocks. */
gboolean ember_slice_find(const EmberTimeline *timeline, guint32 function, EmberSliceSearch search,
                          const EmberSlice *from, EmberSlice *found);
