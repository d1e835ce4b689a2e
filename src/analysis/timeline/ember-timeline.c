#include "ember-timeline.h"

#include "ember-stacks-private.h"

/* Further overlapping spans share the last lane. */
#define MAX_LANES 16U
/* Far beyond any run, and low enough for sums of two times. */
#define MAX_TIME (G_MAXINT64 / 4)
/* A part is nearly idle if the busiest has this many times its time. */
#define IDLE_RATIO 100
#define INTERVALS_PROBED 1024U
#define LONE_SAMPLE_NS 1000000

gint64
ember_timeline_from_clock(const EmberTimeline *self, gint64 time)
{
  const gint64 origin = self->snapshot->profile->start_time;

  return time <= origin ? 0 : (gint64) MIN((guint64) time - (guint64) origin, MAX_TIME);
}

gint64
ember_timeline_to_clock(const EmberTimeline *self, gint64 time)
{
  gint64 sum;

  return __builtin_add_overflow(self->snapshot->profile->start_time, time, &sum) ? G_MAXINT64 : sum;
}

/* Beside its parent each frame gets one longer jump, laid out as in a skew-binary list, so that
 * any ancestor is a logarithmic number of jumps away. */
static void
index_frames(EmberTimeline *self)
{
  guint32 *depths = self->depths = g_new0(guint32, self->frames->length);
  guint32 *jumps = self->jumps = g_new0(guint32, self->frames->length);

  for (guint32 frame = 1; frame < self->frames->length; frame++) {
    const guint32 parent = self->frames->parent[frame];
    const guint32 jump = jumps[parent];

    depths[frame] = depths[parent] + 1;
    jumps[frame] =
        depths[parent] - depths[jump] == depths[jump] - depths[jumps[jump]] ? jumps[jump] : parent;
  }
}

guint32
ember_timeline_get_ancestor(const EmberTimeline *self, guint32 frame, guint32 level)
{
  while (self->depths[frame] > level + 1)
    frame =
        self->depths[self->jumps[frame]] > level ? self->jumps[frame] : self->frames->parent[frame];
  return frame;
}

static gboolean
contains(const EmberTimeline *self, guint32 outer, guint32 frame)
{
  return outer <= frame && frame < self->frames->end[outer];
}

static guint32
count_shared_frames(const EmberTimeline *self, guint32 frame, guint32 other)
{
  while (!contains(self, frame, other))
    frame = contains(self, self->jumps[frame], other) ? self->frames->parent[frame]
                                                      : self->jumps[frame];
  return self->depths[frame];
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
         !contains(self, step->frame, self->frames->of_node[profile->nodes.nodes[node].parent]);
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

  const guint32 shared = count_shared_frames(self, last->frame, step->frame);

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
  *step = (EmberStep){
    .start = start, .end = MAX(start, end), .frame = frame, .depth = self->depths[frame], .row = row
  };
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

static int
compare_times(gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE(*(const gint64 *) a, *(const gint64 *) b);
}

static gint64
get_gap(const EmberTimeline *self, const EmberRows *samples, const GArray *rows, guint index)
{
  return ember_timeline_from_clock(self, samples->starts[g_array_index(rows, guint32, index + 1)]) -
         ember_timeline_from_clock(self, samples->starts[g_array_index(rows, guint32, index)]);
}

/* The median time from one of @rows to the next. */
static gint64
find_interval(const EmberTimeline *self, const EmberRows *samples, const GArray *rows)
{
  gint64 gaps[INTERVALS_PROBED];
  const guint n_gaps = MIN(MAX(rows->len, 1) - 1, INTERVALS_PROBED);

  if (n_gaps == 0)
    return MIN(LONE_SAMPLE_NS, MAX((self->end - self->start) / 100, 1));
  for (guint i = 0; i < n_gaps; i++)
    gaps[i] = get_gap(self, samples, rows, ember_share(i, rows->len - 1, n_gaps));
  qsort(gaps, n_gaps, sizeof *gaps, compare_times);
  return MAX(gaps[(n_gaps - 1) / 2], 1);
}

/* A sample that is an instant lasts until the next, unless the thread then seems to have slept. */
static void
add_samples(const EmberTimeline *self, const EmberRows *samples, EmberTrack *track)
{
  g_autoptr(GArray) rows = g_array_sized_new(FALSE, FALSE, sizeof(guint32), samples->length);
  EmberStep step;

  /* Instants without a cost are those of another event. */
  for (guint32 row = 0; row < samples->length; row++) {
    if (samples->ends != NULL ||
        ember_query_measure_sample(self->snapshot->query, samples, row).self != 0)
      g_array_append_val(rows, row);
  }

  const gint64 interval = samples->ends == NULL ? find_interval(self, samples, rows) : 0;

  for (guint i = 0; i < rows->len; i++) {
    if (!make_step(self, samples, g_array_index(rows, guint32, i), &step))
      continue;
    if (samples->ends == NULL) {
      const gint64 gap = i + 1 < rows->len ? get_gap(self, samples, rows, i) : interval;

      step.end = step.start + (gap / 3 < interval ? gap : interval);
    }
    append_step(self, track, step);
  }
}

static void
add_tracks(const EmberTimeline *self, guint32 part, GArray *tracks)
{
  const EmberRows *samples = &self->snapshot->profile->parts[part].samples;
  EmberTrack lanes[MAX_LANES];
  guint32 n_lanes;

  for (guint32 lane = 0; lane < MAX_LANES; lane++)
    lanes[lane] = (EmberTrack){ .part = part, .lane = lane };
  if (samples->counts != NULL) {
    n_lanes = add_spans(self, samples, lanes);
  } else {
    add_samples(self, samples, lanes);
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
    for (guint32 i = 0; i < track->n_steps; i++)
      busy[track->part] += (double) (track->steps[i].end - track->steps[i].start);
    most = MAX(most, busy[track->part]);
  }
  for (int idle = FALSE; idle <= TRUE; idle++) {
    for (guint32 i = 0; i < self->n_tracks; i++) {
      if ((busy[tracks[i].part] * IDLE_RATIO < most) == idle)
        self->tracks[n_placed++] = tracks[i];
    }
  }
}

static void
measure_activity(EmberTimeline *self)
{
  const double scale = EMBER_TIMELINE_BUCKETS / (double) (self->end - self->start);
  g_autofree double *sums = g_new0(double, EMBER_TIMELINE_BUCKETS);
  double peak = G_MINDOUBLE;

  for (const EmberTrack *track = self->tracks; track < self->tracks + self->n_tracks; track++) {
    for (const EmberStep *step = track->steps; step < track->steps + track->n_steps; step++) {
      const double from = (double) (step->start - self->start) * scale;
      const double to = MIN((double) (step->end - self->start) * scale, EMBER_TIMELINE_BUCKETS);

      for (int bucket = (int) from; bucket < to; bucket++)
        sums[bucket] += (MIN(to, bucket + 1) - MAX(from, bucket)) * step->depth;
    }
  }
  for (guint i = 0; i < EMBER_TIMELINE_BUCKETS; i++)
    peak = MAX(peak, sums[i]);
  for (guint i = 0; i < EMBER_TIMELINE_BUCKETS; i++)
    self->activity[i] = (float) (sums[i] / peak);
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

  self->start = MAX_TIME;
  for (guint32 part = 0; part < profile->n_parts; part++) {
    const EmberPartInfo *info = &profile->parts[part];

    if (is_on_show(self, part)) {
      self->start = MIN(self->start, ember_timeline_from_clock(self, info->start_time));
      self->end = MAX(self->end, ember_timeline_from_clock(self, info->end_time));
    }
  }
  self->start = MIN(self->start, self->end);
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
    index_frames(self);
    for (guint32 part = 0; part < profile->n_parts; part++) {
      if (is_on_show(self, part) && !g_cancellable_is_cancelled(cancellable))
        add_tracks(self, part, tracks);
    }
  }
  self->n_tracks = tracks->len;
  self->tracks = (EmberTrack *) (gpointer) g_array_free(tracks, FALSE);

  self->end = MAX(self->end, self->start + 1);
  for (guint32 i = 0; i < self->n_tracks; i++)
    self->end = MAX(self->end, get_last_step(&self->tracks[i])->end);
  if (self->n_tracks > 0) {
    move_idle_tracks_last(self);
    measure_activity(self);
  }
  return !g_cancellable_set_error_if_cancelled(cancellable, error);
}

static EmberSnapshot *
take_without_range(const EmberSnapshot *snapshot, GCancellable *cancellable, GError **error)
{
  if (!ember_query_has_time_range(snapshot->query))
    return ember_snapshot_ref(snapshot);

  g_autoptr(EmberQuery) query = ember_query_copy(snapshot->query);

  query->time_from = G_MININT64;
  query->time_to = G_MAXINT64;
  return ember_snapshot_new(query, cancellable, error);
}

EmberTimeline *
ember_timeline_new(const EmberSnapshot *snapshot, const guint8 *libraries,
                   GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberTimeline) self = g_atomic_rc_box_new0(EmberTimeline);

  self->snapshot = take_without_range(snapshot, cancellable, error);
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
  g_clear_pointer(&self->grouped, ember_stacks_unref);
  g_free(self->is_group);
  g_free(self->depths);
  g_free(self->jumps);
  if (self->snapshot != NULL)
    ember_snapshot_unref((EmberSnapshot *) self->snapshot);
}

void
ember_timeline_unref(EmberTimeline *self)
{
  g_atomic_rc_box_release_full(self, clear_timeline);
}

static gboolean
is_same_metric(const EmberMetric *a, const EmberMetric *b)
{
  return g_str_equal(a->event.name, b->event.name) && g_strcmp0(a->formula, b->formula) == 0;
}

gboolean
ember_timeline_answers(const EmberTimeline *self, const EmberQuery *query)
{
  const EmberQuery *own = self->snapshot->query;

  if (own->profile != query->profile || !is_same_metric(own->metric, query->metric) ||
      own->filters->len != query->filters->len ||
      memcmp(own->active_parts, query->active_parts, own->profile->n_parts) != 0)
    return FALSE;
  for (guint i = 0; i < own->filters->len; i++) {
    if (own->filters->pdata[i] != query->filters->pdata[i])
      return FALSE;
  }
  return TRUE;
}
