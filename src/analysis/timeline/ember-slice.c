#include "ember-slice.h"

EmberSlice
ember_slice_at(const EmberTimeline *timeline, guint32 track, guint32 step, guint32 level)
{
  const EmberTrack *steps = &timeline->tracks[track];
  EmberSlice slice = {
    .track = track,
    .level = level,
    .frame = ember_timeline_get_ancestor(timeline, steps->steps[step].frame, level),
    .first_step = ember_track_find_first(steps, step, level),
    .last_step = ember_track_find_last(steps, step, level),
  };

  slice.function = timeline->frames->function[slice.frame];
  slice.start = steps->steps[slice.first_step].start;
  slice.end = steps->steps[slice.last_step].end;
  return slice;
}

gboolean
ember_slice_of_span(const EmberTimeline *timeline, guint32 part, guint32 row, EmberSlice *found)
{
  const gint64 start = ember_timeline_from_clock(
      timeline, timeline->snapshot->profile->parts[part].samples.starts[row]);

  for (guint32 id = 0; id < timeline->n_tracks; id++) {
    const EmberTrack *track = &timeline->tracks[id];

    if (track->part != part)
      continue;
    for (guint32 step = ember_track_seek(track, 0, start);
         step < track->n_steps && track->steps[step].start == start; step++) {
      if (track->steps[step].row == row) {
        *found = ember_slice_at(timeline, id, step, track->steps[step].depth - 1);
        return TRUE;
      }
    }
  }
  return FALSE;
}

static const EmberRows *
get_samples(const EmberTimeline *timeline, const EmberTrack *track)
{
  return &timeline->snapshot->profile->parts[track->part].samples;
}

const char *
ember_slice_get_details(const EmberTimeline *timeline, const EmberSlice *slice)
{
  const EmberTrack *track = &timeline->tracks[slice->track];
  const EmberRows *samples = get_samples(timeline, track);
  const EmberStep *first = &track->steps[slice->first_step];

  if (samples->details == NULL || first->frame != slice->frame ||
      !ember_timeline_opens_span(timeline, track, first))
    return NULL;
  return samples->details[first->row];
}

/* The steps of a thread with states are stretches of time, and its samples lie among their rows. A
 * sample is taken at the end of the stretch that it stands for. */
static void
add_samples_between(const EmberTimeline *timeline, const EmberSlice *slice, EmberSliceCosts *costs)
{
  const EmberTrack *track = &timeline->tracks[slice->track];
  const EmberRows *samples = get_samples(timeline, track);
  const EmberThreadStates states =
      ember_thread_states_of_part(timeline->snapshot->profile, track->part);
  const EmberFrames *frames = timeline->frames;
  const gint64 start = ember_timeline_to_clock(timeline, slice->start);
  const gint64 end = ember_timeline_to_clock(timeline, slice->end);

  costs->n_samples = 0;
  for (guint32 row = track->steps[slice->first_step].row;
       row < samples->length && samples->starts[row] <= end; row++) {
    const guint32 frame = frames->of_node[samples->ids[row]];

    if (ember_thread_states_get(&states, row) == EMBER_THREAD_UNKNOWN &&
        samples->starts[row] > start && frame >= slice->frame &&
        frame < frames->end[slice->frame]) {
      const gint64 cost = ember_query_measure_sample(timeline->snapshot->query, samples, row).self;

      costs->cost += cost;
      costs->n_samples += cost != 0;
    }
  }
}

EmberSliceCosts
ember_slice_measure(const EmberTimeline *timeline, const EmberSlice *slice)
{
  const EmberTrack *track = &timeline->tracks[slice->track];
  const EmberRows *samples = get_samples(timeline, track);
  EmberSliceCosts costs = {
    .n_samples = samples->counts == NULL ? slice->last_step - slice->first_step + 1 : 0,
  };

  for (guint32 i = slice->first_step; i <= slice->last_step; i++) {
    const EmberStep *step = &track->steps[i];

    if (step->frame == slice->frame)
      costs.self_time += step->end - step->start;
    costs.cost += ember_query_measure_sample(timeline->snapshot->query, samples, step->row).self;
  }
  if (track->states.length > 0)
    add_samples_between(timeline, slice, &costs);
  costs.states = ember_state_band_measure(&track->states, slice->start, slice->end);
  return costs;
}

/* The step that is running at @time, else the last before it, else the first. */
static guint32
find_step(const EmberTrack *track, gint64 time)
{
  return MAX(ember_track_seek(track, 0, time + 1), 1) - 1;
}

EmberSlice
ember_slice_near(const EmberTimeline *timeline, guint32 track, gint64 time)
{
  return ember_slice_at(timeline, track, find_step(&timeline->tracks[track], time), 0);
}

/* The first step from @from towards @end, which is left out, that reaches @level; or EMBER_NONE. */
static guint32
find_reaching(const EmberTrack *track, gint64 from, gint64 end, guint32 level)
{
  for (gint64 step = from; step != end; step += from < end ? 1 : -1) {
    if (track->steps[step].depth > level)
      return step;
  }
  return EMBER_NONE;
}

static guint32
find_callee(const EmberTrack *track, const EmberSlice *slice, gint64 time)
{
  const guint32 near = find_step(track, time);
  const gint64 from = CLAMP(near, slice->first_step, slice->last_step);
  const guint32 later = find_reaching(track, from, (gint64) slice->last_step + 1, slice->level + 1);

  if (later != EMBER_NONE)
    return later;
  return find_reaching(track, from, (gint64) slice->first_step - 1, slice->level + 1);
}

gboolean
ember_slice_move(const EmberTimeline *timeline, EmberSlice *slice, EmberSliceDirection direction,
                 gint64 time)
{
  const EmberTrack *track = &timeline->tracks[slice->track];
  guint32 other_track = EMBER_NONE;
  guint32 level = slice->level;
  guint32 step = EMBER_NONE;

  switch (direction) {
  case EMBER_SLICE_BEFORE:
    step = find_reaching(track, (gint64) slice->first_step - 1, -1, level);
    break;
  case EMBER_SLICE_AFTER:
    step = find_reaching(track, (gint64) slice->last_step + 1, track->n_steps, level);
    break;
  case EMBER_SLICE_ABOVE:
    step = level-- > 0 ? slice->first_step : EMBER_NONE;
    other_track = slice->track > 0 ? slice->track - 1 : EMBER_NONE;
    break;
  case EMBER_SLICE_BELOW:
    step = find_callee(track, slice, time);
    level++;
    other_track = slice->track + 1;
    break;
  }

  if (step != EMBER_NONE)
    *slice = ember_slice_at(timeline, slice->track, step, level);
  else if (other_track < timeline->n_tracks)
    *slice = ember_slice_near(timeline, other_track, time);
  else
    return FALSE;
  return TRUE;
}

static int
compare_places(const EmberSlice *a, const EmberSlice *b)
{
  if (a->start != b->start)
    return EMBER_COMPARE(a->start, b->start);
  if (a->track != b->track)
    return EMBER_COMPARE(a->track, b->track);
  return EMBER_COMPARE(a->first_step, b->first_step);
}

static gboolean
is_better(const EmberSlice *slice, const EmberSlice *best, EmberSliceSearch search,
          const EmberSlice *from)
{
  if (search == EMBER_FIND_LONGEST)
    return slice->end - slice->start > best->end - best->start;

  const int direction = search == EMBER_FIND_NEXT ? 1 : -1;
  const gboolean is_ahead = from == NULL || direction * compare_places(slice, from) > 0;
  const gboolean best_is_ahead = from == NULL || direction * compare_places(best, from) > 0;

  return is_ahead != best_is_ahead ? is_ahead : direction * compare_places(slice, best) < 0;
}

/* By frame: the level of the outermost frame of @function on its stack, or EMBER_NONE. */
static guint32 *
find_levels(const EmberTimeline *timeline, guint32 function)
{
  const EmberFrames *frames = timeline->frames;
  guint32 *levels = g_new(guint32, frames->length);

  levels[EMBER_ROOT] = EMBER_NONE;
  for (guint32 frame = 1; frame < frames->length; frame++) {
    levels[frame] = levels[frames->parent[frame]];
    if (levels[frame] == EMBER_NONE && frames->function[frame] == function)
      levels[frame] = timeline->ancestry.depths[frame] - 1;
  }
  return levels;
}

gboolean
ember_slice_find(const EmberTimeline *timeline, guint32 function, EmberSliceSearch search,
                 const EmberSlice *from, EmberSlice *found)
{
  g_autofree guint32 *levels = timeline->n_tracks > 0 ? find_levels(timeline, function) : NULL;
  gboolean has_found = FALSE;

  for (guint32 i = 0; i < timeline->n_tracks; i++) {
    const EmberTrack *track = &timeline->tracks[i];

    for (guint32 step = 0; step < track->n_steps; step++) {
      if (levels[track->steps[step].frame] == EMBER_NONE)
        continue;

      const EmberSlice slice = ember_slice_at(timeline, i, step, levels[track->steps[step].frame]);

      if (!has_found || is_better(&slice, found, search, from))
        *found = slice;
      has_found = TRUE;
      step = slice.last_step;
    }
  }
  return has_found;
}
