#include "ember-timeline.h"

#include "ember-stacks-private.h"

/* Further overlapping spans share the last lane. */
#define MAX_LANES 16U
/* Far beyond any run, and low enough for sums of two times. */
#define MAX_TIME (G_MAXINT64 / 4)
/* A part is nearly idle if the busiest has this many times its time. */
#define IDLE_RATIO 100
#define GAPS_PROBED 65536U
#define LONE_SAMPLE_NS 1000000
/* A typical clock rate. With SLEEP_PERIODS, a core that runs at 700 MHz still leaves no holes. */
#define CYCLES_PER_NS 2
/* A thread has slept if this many periods pass without a sample. */
#define SLEEP_PERIODS 3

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

static int
compare_times(gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE(*(const gint64 *) a, *(const gint64 *) b);
}

static gboolean
is_instant(const EmberRows *samples, guint32 row)
{
  return samples->ends == NULL || samples->ends[row] == samples->starts[row];
}

/* A sample without a cost is one of another event. */
static gint64
get_cost(const EmberTimeline *self, const EmberRows *samples, guint32 row)
{
  return ember_query_measure_sample(self->snapshot->query, samples, row).self;
}

/* Appends every @stride-th gap between two instants of a part to @gaps. */
static void
probe_gaps(const EmberTimeline *self, const EmberRows *samples, guint64 stride, GArray *gaps)
{
  gint64 before = -1;
  guint64 n_gaps = 0;

  for (guint32 row = 0; row < samples->length; row++) {
    if (!is_instant(samples, row) || get_cost(self, samples, row) == 0)
      continue;

    const gint64 time = ember_timeline_from_clock(self, samples->starts[row]);
    const gint64 gap = time - before;

    if (before >= 0 && n_gaps++ % stride == 0)
      g_array_append_val(gaps, gap);
    before = time;
  }
}

/* The median time from one instant of a thread to its next. It is taken over all threads, active
 * or not, since the gaps of a thread that mostly sleeps say nothing about the rate of sampling. */
static gint64
find_interval(const EmberTimeline *self)
{
  const EmberProfile *profile = self->snapshot->profile;
  g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(gint64));
  guint64 n_rows = 0;

  for (guint32 part = 0; part < profile->n_parts; part++)
    n_rows += profile->parts[part].samples.length;
  for (guint32 part = 0; part < profile->n_parts; part++) {
    const EmberRows *samples = &profile->parts[part].samples;

    if (samples->starts != NULL && samples->counts == NULL)
      probe_gaps(self, samples, n_rows / GAPS_PROBED + 1, gaps);
  }
  if (gaps->len == 0)
    return MIN(LONE_SAMPLE_NS, MAX((self->end - self->start) / 100, 1));
  g_array_sort(gaps, compare_times);
  return MAX(g_array_index(gaps, gint64, (gaps->len - 1) / 2), 1);
}

/* Whether the costs are clock cycles, and so a measure of the time that a thread ran. */
static gboolean
counts_cycles(const EmberTimeline *self)
{
  const EmberEvent *event = self->snapshot->event;

  return g_str_equal(event->unit, EMBER_UNIT_COUNT) &&
         g_regex_match_simple("(^|/)(cpu-|ref-)?cycles($|[:/])", event->name, 0, 0);
}

/* A sample that is an instant gets its likely period: the usual @interval or, if that is 0, the
 * time that its cycles take. If the next sample comes about then, the thread ran on, and the two
 * meet. */
static void
add_samples(const EmberTimeline *self, const EmberRows *samples, gint64 interval, EmberTrack *track)
{
  EmberStep step;

  for (guint32 row = 0, next; row < samples->length; row = next) {
    const gint64 cost = get_cost(self, samples, row);

    next = row + 1;
    if (cost == 0 || !make_step(self, samples, row, &step))
      continue;
    if (is_instant(samples, row)) {
      const gint64 period = interval > 0 ? interval : CLAMP(cost / CYCLES_PER_NS, 1, MAX_TIME);

      while (next < samples->length && get_cost(self, samples, next) == 0)
        next++;
      step.end = next < samples->length ? ember_timeline_from_clock(self, samples->starts[next])
                                        : G_MAXINT64;
      if ((step.end - step.start) / SLEEP_PERIODS >= period)
        step.end = step.start + period;
      step.end = MIN(step.end, MAX_TIME);
    }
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
add_tracks(const EmberTimeline *self, guint32 part, gint64 interval, GArray *tracks)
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
      add_samples(self, samples, interval, lanes);
    n_lanes = lanes[0].n_steps > 0;
  }
  for (guint32 lane = 0; lane < n_lanes; lane++)
    ember_track_index(&lanes[lane]);
  g_array_append_vals(tracks, lanes, n_lanes);
}

static gboolean
is_wait(const EmberThreadStates *states, const EmberStep *step)
{
  const EmberThreadState state = ember_thread_states_get(states, step->row);

  return state == EMBER_THREAD_BLOCKED || state == EMBER_THREAD_PREEMPTED;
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
      busy[track->part] += is_wait(&states, step) ? 0 : (double) (step->end - step->start);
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
    const EmberThreadStates states =
        ember_thread_states_of_part(self->snapshot->profile, track->part);

    for (const EmberStep *step = track->steps; step < track->steps + track->n_steps; step++) {
      const double from = (double) (step->start - self->start) * scale;
      const double to = MIN((double) (step->end - self->start) * scale, EMBER_TIMELINE_BUCKETS);

      for (int bucket = (int) from; bucket < to && !is_wait(&states, step); bucket++)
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
    const gint64 interval = counts_cycles(self) ? 0 : find_interval(self);

    ember_ancestry_init(&self->ancestry, self->frames);
    for (guint32 part = 0; part < profile->n_parts; part++) {
      if (is_on_show(self, part) && !g_cancellable_is_cancelled(cancellable))
        add_tracks(self, part, interval, tracks);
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
    measure_activity(self);
    ember_series_tracks_init(&self->series, self->snapshot->query, self->start, self->end);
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
