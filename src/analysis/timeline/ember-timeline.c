#include "ember-timeline.h"

#include "ember-periods.h"
#include "ember-stacks-private.h"
#include "ember-whole-time.h"

/* Further overlapping spans share the last lane. */
#define MAX_LANES 16U
/* A part is nearly idle if the busiest has this many times its time. */
#define IDLE_RATIO 100

gint64
ember_timeline_from_clock(const EmberTimeline *self, gint64 time)
{
  return ember_profile_get_elapsed(self->snapshot->profile, time);
}

gint64
ember_timeline_to_clock(const EmberTimeline *self, gint64 time)
{
  gint64 sum;

  return __builtin_add_overflow(self->snapshot->profile->start_time, time, &sum) ? G_MAXINT64 : sum;
}

guint32
ember_timeline_get_ancestor(const EmberTimeline *self, guint32 frame, guint32 level)
{
  return ember_ancestry_find(&self->ancestry, frame, level + 1);
}

gboolean
ember_timeline_opens_span(const EmberTimeline *self, const EmberTrack *track, const EmberStep *step)
{
  const EmberProfile *profile = self->snapshot->profile;
  const EmberRows *samples = &profile->parts[track->part].samples;
  const guint32 node = samples->ids[step->row];

  /* A filter may have given the span's time to a frame that was open already. */
  return samples->counts != NULL && samples->counts[step->row] > 0 && node != EMBER_ROOT &&
         ember_profile_get_node_function(profile, node) == self->frames->function[step->frame] &&
         !ember_ancestry_contains(&self->ancestry, step->frame,
                                  self->frames->of_node[profile->nodes.nodes[node].parent]);
}

static const EmberStep *
get_last_step(const EmberTrack *track)
{
  return track->n_steps > 0 ? &track->steps[track->n_steps - 1] : NULL;
}

static guint32
count_kept(const EmberTimeline *self, const EmberTrack *track, const EmberStep *step)
{
  const EmberStep *last = get_last_step(track);

  if (last == NULL || last->end != step->start)
    return 0;

  const guint32 shared = ember_ancestry_count_shared(&self->ancestry, last->frame, step->frame);

  return MIN(shared, step->depth - ember_timeline_opens_span(self, track, step));
}

static void
append_step(const EmberTimeline *self, EmberTrack *track, EmberStep step)
{
  if (track->n_steps > 0) {
    EmberStep *last = &track->steps[track->n_steps - 1];

    last->end = MIN(last->end, step.start);
  }
  step.kept = count_kept(self, track, &step);
  ember_track_append(track, &step);
}

/* The lane whose open spans @step carries on, else the first that is free. */
static guint32
choose_lane(const EmberTimeline *self, const EmberTrack *lanes, guint32 n_lanes,
            const EmberStep *step)
{
  guint32 chosen = MIN(n_lanes, MAX_LANES - 1);
  guint32 most_kept = 0;

  for (guint32 lane = n_lanes; lane-- > 0;) {
    if (get_last_step(&lanes[lane])->end > step->start)
      continue;

    const guint32 kept = n_lanes > 1 ? count_kept(self, &lanes[lane], step) : 0;

    if (kept >= most_kept) {
      chosen = lane;
      most_kept = kept;
    }
  }
  return chosen;
}

/* Returns FALSE if a filter removed the row. */
static gboolean
make_step(const EmberTimeline *self, const EmberRows *samples, guint32 row, EmberStep *step)
{
  const guint32 frame = self->frames->of_node[samples->ids[row]];
  const gint64 start = ember_timeline_from_clock(self, samples->starts[row]);
  const gint64 end =
      samples->ends != NULL ? ember_timeline_from_clock(self, samples->ends[row]) : start;

  if (frame == EMBER_NONE || frame == EMBER_ROOT)
    return FALSE;
  *step = (EmberStep){ .start = start,
                       .end = MAX(start, end),
                       .frame = frame,
                       .depth = self->ancestry.depths[frame],
                       .row = row };
  return TRUE;
}

static guint32
add_spans(const EmberTimeline *self, const EmberRows *samples, EmberTrack *lanes)
{
  guint32 n_lanes = 0;
  EmberStep step;

  for (guint32 row = 0; row < samples->length; row++) {
    if (!make_step(self, samples, row, &step))
      continue;

    const guint32 lane = choose_lane(self, lanes, n_lanes, &step);

    append_step(self, &lanes[lane], step);
    n_lanes = MAX(n_lanes, lane + 1);
  }
  return n_lanes;
}

static void
add_samples(const EmberTimeline *self, const EmberRows *samples, const EmberPeriods *periods,
            EmberTrack *track)
{
  EmberStep step;

  for (guint32 row = 0; row < samples->length; row++) {
    if (make_step(self, samples, row, &step) &&
        ember_periods_measure(periods, samples, row, &step.start, &step.end))
      append_step(self, track, step);
  }
}

/* A thread with states has a row for each stretch of its time. Those are drawn, whatever the event.
 */
static void
add_stretches(const EmberTimeline *self, const EmberRows *samples, const EmberThreadStates *states,
              EmberTrack *track)
{
  EmberStep step;

  for (guint32 row = 0; row < samples->length; row++) {
    const EmberThreadState state = ember_thread_states_get(states, row);

    if (state == EMBER_THREAD_UNKNOWN)
      continue;
    ember_state_band_append(&track->states, ember_timeline_from_clock(self, samples->starts[row]),
                            ember_timeline_from_clock(self, samples->ends[row]), state);
    if (make_step(self, samples, row, &step))
      append_step(self, track, step);
  }
  if (track->n_steps == 0)
    ember_track_clear(track);
}

static void
add_tracks(const EmberTimeline *self, guint32 part, const EmberPeriods *periods, GArray *tracks)
{
  const EmberRows *samples = &self->snapshot->profile->parts[part].samples;
  const EmberThreadStates states = ember_thread_states_of_part(self->snapshot->profile, part);
  EmberTrack lanes[MAX_LANES];
  guint32 n_lanes;

  for (guint32 lane = 0; lane < MAX_LANES; lane++)
    lanes[lane] = (EmberTrack){ .part = part, .lane = lane };
  if (samples->counts != NULL) {
    n_lanes = add_spans(self, samples, lanes);
  } else {
    if (states.wall != NULL)
      add_stretches(self, samples, &states, lanes);
    else
      add_samples(self, samples, periods, lanes);
    n_lanes = lanes[0].n_steps > 0;
  }
  for (guint32 lane = 0; lane < n_lanes; lane++)
    ember_track_index(&lanes[lane]);
  g_array_append_vals(tracks, lanes, n_lanes);
}

/* A process may have many helper threads, which would push the next process out of view. */
static void
move_idle_tracks_last(EmberTimeline *self)
{
  g_autofree double *busy = g_new0(double, self->snapshot->profile->n_parts);
  g_autofree EmberTrack *tracks = g_memdup2(self->tracks, self->n_tracks * sizeof *tracks);
  double most = 0;
  guint32 n_placed = 0;

  for (const EmberTrack *track = tracks; track < tracks + self->n_tracks; track++) {
    const EmberThreadStates states =
        ember_thread_states_of_part(self->snapshot->profile, track->part);

    for (const EmberStep *step = track->steps; step < track->steps + track->n_steps; step++)
      busy[track->part] +=
          ember_step_is_wait(step, &states) ? 0 : (double) (step->end - step->start);
    most = MAX(most, busy[track->part]);
  }
  for (int idle = FALSE; idle <= TRUE; idle++) {
    for (guint32 i = 0; i < self->n_tracks; i++) {
      if ((busy[tracks[i].part] * IDLE_RATIO < most) == idle)
        self->tracks[n_placed++] = tracks[i];
    }
  }
}

static gboolean
is_on_show(const EmberTimeline *self, guint32 part)
{
  return self->snapshot->query->active_parts[part] &&
         self->snapshot->profile->parts[part].samples.starts != NULL;
}

static void
find_bounds(EmberTimeline *self)
{
  const EmberProfile *profile = self->snapshot->profile;

  self->start = EMBER_MAX_TIME;
  for (guint32 part = 0; part < profile->n_parts; part++) {
    const EmberPartInfo *info = &profile->parts[part];

    if (is_on_show(self, part)) {
      self->start = MIN(self->start, ember_timeline_from_clock(self, info->start_time));
      self->end = MAX(self->end, ember_timeline_from_clock(self, info->end_time));
    }
  }
  self->start = MIN(self->start, self->end);
}

/* A collection or a measure may lie where no thread was sampled. */
static void
widen_to_marks(EmberTimeline *self)
{
  gint64 start = ember_timeline_to_clock(self, self->start);
  gint64 end = ember_timeline_to_clock(self, self->end);

  ember_series_widen_to_marks(self->snapshot->query, &start, &end);
  self->start = MIN(self->start, ember_timeline_from_clock(self, start));
  self->end = MAX(self->end, ember_timeline_from_clock(self, end));
}

static void
choose_frames(EmberTimeline *self, const guint8 *libraries)
{
  const EmberStacks *stacks = ember_snapshot_get_stacks(self->snapshot);

  if (libraries != NULL && stacks->frames->of_node != NULL)
    stacks = self->grouped =
        ember_stacks_group(stacks, self->snapshot->profile, libraries, &self->is_group);
  self->frames = stacks->frames;
}

static gboolean
build(EmberTimeline *self, const guint8 *libraries, GCancellable *cancellable, GError **error)
{
  const EmberProfile *profile = self->snapshot->profile;
  GArray *tracks = g_array_new(FALSE, FALSE, sizeof(EmberTrack));

  find_bounds(self);
  if (profile->features & EMBER_HAS_TIMES)
    choose_frames(self, libraries);
  if (self->frames != NULL && self->frames->of_node != NULL) {
    const EmberPeriods periods = ember_periods_new(self->snapshot->query, self->end - self->start);

    ember_ancestry_init(&self->ancestry, self->frames);
    for (guint32 part = 0; part < profile->n_parts; part++) {
      if (is_on_show(self, part) && !g_cancellable_is_cancelled(cancellable))
        add_tracks(self, part, &periods, tracks);
    }
  }
  self->n_tracks = tracks->len;
  self->tracks = (EmberTrack *) (gpointer) g_array_free(tracks, FALSE);

  self->end = MAX(self->end, self->start + 1);
  for (guint32 i = 0; i < self->n_tracks; i++)
    self->end = MAX(self->end, get_last_step(&self->tracks[i])->end);
  if (self->n_tracks > 0) {
    widen_to_marks(self);
    move_idle_tracks_last(self);
    ember_series_tracks_init(&self->series, self->snapshot->query, self->start, self->end);
  }
  return !g_cancellable_set_error_if_cancelled(cancellable, error);
}

EmberTimeline *
ember_timeline_new(const EmberSnapshot *snapshot, const guint8 *libraries,
                   GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberTimeline) self = g_atomic_rc_box_new0(EmberTimeline);

  self->snapshot = ember_snapshot_without_range(snapshot, cancellable, error);
  if (self->snapshot == NULL || !build(self, libraries, cancellable, error))
    return NULL;
  return g_steal_pointer(&self);
}

EmberTimeline *
ember_timeline_ref(const EmberTimeline *self)
{
  return g_atomic_rc_box_acquire((gpointer) self);
}

static void
clear_timeline(gpointer data)
{
  EmberTimeline *self = data;

  for (guint32 i = 0; i < self->n_tracks; i++)
    ember_track_clear(&self->tracks[i]);
  g_free(self->tracks);
  ember_series_tracks_clear(&self->series);
  g_clear_pointer(&self->grouped, ember_stacks_unref);
  g_free(self->is_group);
  ember_ancestry_clear(&self->ancestry);
  if (self->snapshot != NULL)
    ember_snapshot_unref((EmberSnapshot *) self->snapshot);
}

void
ember_timeline_unref(EmberTimeline *self)
{
  g_atomic_rc_box_release_full(self, clear_timeline);
}

gboolean
ember_timeline_answers(const EmberTimeline *self, const EmberQuery *query)
{
  return ember_queries_agree_but_for_range(self->snapshot->query, query);
}
