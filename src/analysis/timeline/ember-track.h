/* A track is what one thread did, as steps that follow each other in time, each with one stack.
 * The boxes of a flame chart are not stored: a box is a run of steps that keep its frame. Any
 * question about a run is answered in logarithmic time, so drawing never visits every step. */
#pragma once

#include "ember-state-band.h"

typedef struct {
  gint64 start; /* ns from the profile's start */
  gint64 end;
  guint32 frame;
  guint32 depth; /* the frames on its stack */
  guint32 kept;  /* how many of those, from the outermost, carry on from the step before */
  guint32 row;   /* in its part's samples */
} EmberStep;

static inline gboolean
ember_step_is_wait(const EmberStep *self, const EmberThreadStates *states)
{
  const EmberThreadState state = ember_thread_states_get(states, self->row);

  return state == EMBER_THREAD_BLOCKED || state == EMBER_THREAD_PREEMPTED;
}

/* The fields are public and read-only. A zeroed track is empty. */
typedef struct {
  guint32 part;
  guint32 lane;  /* above 0 for the spans of a part that overlap its others */
  guint32 depth; /* of its deepest step */
  guint32 n_steps;
  EmberStep *steps;
  EmberStateBand states; /* whatever the filters; empty if the profile does not tell them */

  /* Private. */
  guint32 capacity;
  guint32 *least_kept;
  guint32 *deepest;
} EmberTrack;

/* @step must not start before the last one ends. */
void ember_track_append(EmberTrack *self, const EmberStep *step);
/* Comes after the last step, and before any of the questions below. */
void ember_track_index(EmberTrack *self);
void ember_track_clear(EmberTrack *self);

/* The first step that starts at or after @time, which is known not to be before step @from. */
guint32 ember_track_seek(const EmberTrack *self, guint32 from, gint64 time);
/* The deepest step, then the longest, that touches the time from @from up to @to; or EMBER_NONE.
 * @cursor starts at 0 and speeds up a series of calls that move forwards. */
guint32 ember_track_find_deepest(const EmberTrack *self, gint64 from, gint64 to, guint32 *cursor);
/* How many frames carry on all the way from step @first to the later step @last. */
guint32 ember_track_count_kept(const EmberTrack *self, guint32 first, guint32 last);
/* The first and the last step of the box that @step has at @level, where 0 is the outermost. */
guint32 ember_track_find_first(const EmberTrack *self, guint32 step, guint32 level);
guint32 ember_track_find_last(const EmberTrack *self, guint32 step, guint32 level);
