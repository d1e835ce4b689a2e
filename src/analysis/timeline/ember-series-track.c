#include "ember-series-track.h"

#include "ember-id-table.h"

/* More than this would push the threads out of view. */
#define MAX_MAIN_TRACKS 4U

/* Where item @index of the series starts and ends, on the profile's clock. */

static gint64
get_start(const EmberTimeSeries *series, guint32 index)
{
  return series->marks != NULL ? series->marks[index].start : series->values[index].time;
}

static gint64
get_end(const EmberTimeSeries *series, guint32 index)
{
  if (series->marks != NULL)
    return series->marks[index].end;
  return index + 1 < series->length ? series->values[index + 1].time : G_MAXINT64;
}

/* An item that lasts is over at its end, and an instant just after. */
static gboolean
is_over(const EmberTimeSeries *series, guint32 index, gint64 time)
{
  return get_end(series, index) <= time && get_start(series, index) < time;
}

static gint64
to_clock(const EmberSeriesTrack *track, gint64 time)
{
  return (gint64) CLAMP((__int128) track->origin + time, G_MININT64, G_MAXINT64 - 1);
}

/* Lanes. */

/* A binary tree in an array, whose leaves are the times at which the lanes are free again. Each
 * node has the earliest below it. */
typedef struct {
  gint64 *free_at;
  gsize n_leaves;
} Lanes;

static void
widen(Lanes *self)
{
  const gsize n_leaves = MAX(2 * self->n_leaves, 1);
  gint64 *free_at = g_new(gint64, 2 * n_leaves);

  for (gsize leaf = 0; leaf < n_leaves; leaf++)
    free_at[n_leaves + leaf] =
        leaf < self->n_leaves ? self->free_at[self->n_leaves + leaf] : G_MININT64;
  for (gsize node = n_leaves - 1; node > 0; node--)
    free_at[node] = MIN(free_at[2 * node], free_at[2 * node + 1]);
  g_free(self->free_at);
  *self = (Lanes){ free_at, n_leaves };
}

static guint32
take_first_free_lane(Lanes *self, const EmberMark *mark)
{
  gsize node = 1;

  if (self->n_leaves == 0 || self->free_at[1] > mark->start)
    widen(self);
  while (node < self->n_leaves)
    node = 2 * node + (self->free_at[2 * node] > mark->start);

  const guint32 lane = node - self->n_leaves;

  self->free_at[node] = mark->end;
  while ((node /= 2) > 0)
    self->free_at[node] = MIN(self->free_at[2 * node], self->free_at[2 * node + 1]);
  return lane;
}

/* Returns the lane of each item of the series, or EMBER_NONE for one that is left out. */
static guint32 *
assign_lanes(EmberSeriesTrack *self)
{
  const EmberTimeSeries *series = self->series;
  guint32 *lanes = g_new(guint32, series->length);
  guint32 first_span_lane = 0;
  Lanes tree = { 0 };

  for (guint32 i = 0; i < series->length; i++) {
    lanes[i] = is_over(series, i, self->start) || get_start(series, i) > self->end ? EMBER_NONE : 0;
    self->n_items += lanes[i] == 0;
    first_span_lane |= lanes[i] == 0 && get_start(series, i) == get_end(series, i);
  }
  self->n_lanes = 1;
  for (guint32 i = 0; series->marks != NULL && i < series->length; i++) {
    if (lanes[i] == EMBER_NONE || series->marks[i].start == series->marks[i].end)
      continue;
    lanes[i] = first_span_lane + take_first_free_lane(&tree, &series->marks[i]);
    self->n_lanes = MAX(self->n_lanes, lanes[i] + 1);
  }
  g_free(tree.free_at);
  return lanes;
}

static void
sort_into_lanes(EmberSeriesTrack *self, const guint32 *lanes)
{
  const guint32 length = self->series->length;
  /* Each lane's entry moves from its start to its end, and so becomes the start of the next. */
  guint32 *starts = g_new0(guint32, self->n_lanes + 2);

  self->items = g_new0(guint32, self->n_items);
  self->lane_starts = starts;
  for (guint32 i = 0; i < length; i++) {
    if (lanes[i] != EMBER_NONE)
      starts[lanes[i] + 2]++;
  }
  for (guint32 lane = 0; lane < self->n_lanes; lane++)
    starts[lane + 2] += starts[lane + 1];
  for (guint32 i = 0; i < length; i++) {
    if (lanes[i] != EMBER_NONE)
      self->items[starts[lanes[i] + 1]++] = i;
  }
}

/* Counters. */

static double
get_value(const EmberSeriesTrack *self, guint32 position)
{
  return self->series->values[self->items[position]].value;
}

static guint32
choose_higher(const EmberSeriesTrack *self, guint32 a, guint32 b)
{
  return get_value(self, b) > get_value(self, a) ? b : a;
}

static void
index_peaks(EmberSeriesTrack *self)
{
  const gsize length = self->n_items;

  self->peaks = g_new0(guint32, 2 * length);
  self->least = get_value(self, 0);
  for (guint32 position = 0; position < length; position++) {
    self->peaks[length + position] = position;
    self->least = MIN(self->least, get_value(self, position));
  }
  for (gsize node = length - 1; node > 0; node--)
    self->peaks[node] = choose_higher(self, self->peaks[2 * node], self->peaks[2 * node + 1]);
  self->most = get_value(self, self->peaks[1]);
}

static guint32
find_peak(const EmberSeriesTrack *self, guint32 first, guint32 last)
{
  guint32 peak = first;

  for (gsize low = first + self->n_items, high = (gsize) last + 1 + self->n_items; low < high;
       low /= 2, high /= 2) {
    if (low % 2 == 1)
      peak = choose_higher(self, peak, self->peaks[low++]);
    if (high % 2 == 1)
      peak = choose_higher(self, peak, self->peaks[--high]);
  }
  return peak;
}

/* Which series are shown. */

/* A run, a process of it, or a thread of that. What is not meant is 0. */
typedef struct {
  gint64 run;
  gint64 pid;
  gint64 thread;
} Owner;

static guint
hash_owner(gconstpointer key)
{
  const Owner *owner = key;

  return ember_hash_pair(owner->pid, (guint64) owner->thread ^ (guint64) owner->run << 40);
}

static gboolean
is_same_owner(gconstpointer a, gconstpointer b)
{
  return memcmp(a, b, sizeof(Owner)) == 0;
}

/* From each owner of parts to whether any of those is active. */
static GHashTable *
find_owners(const EmberQuery *query)
{
  GHashTable *owners = g_hash_table_new_full(hash_owner, is_same_owner, g_free, NULL);

  for (guint32 index = 0; index < query->profile->n_parts; index++) {
    const EmberPartInfo *part = &query->profile->parts[index];
    const Owner keys[] = { { part->run, part->pid, part->thread },
                           { part->run, part->pid },
                           { part->run } };

    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
      if (g_hash_table_lookup(owners, &keys[i]) == NULL)
        g_hash_table_insert(owners, g_memdup2(&keys[i], sizeof keys[i]),
                            GINT_TO_POINTER(query->active_parts[index]));
    }
  }
  return owners;
}

/* A series follows the parts of its thread, else of its process, else of its run. */
static gboolean
is_active(GHashTable *owners, const EmberTimeSeries *series)
{
  const Owner keys[] = { { series->run, series->pid, series->thread },
                         { series->run, series->pid },
                         { series->run } };
  gpointer active;

  for (gsize i = series->thread == 0; i < G_N_ELEMENTS(keys); i++) {
    if (g_hash_table_lookup_extended(owners, &keys[i], NULL, &active))
      return active != NULL;
  }
  return FALSE;
}

void
ember_series_widen_to_marks(const EmberQuery *query, gint64 *start, gint64 *end)
{
  const EmberProfile *profile = query->profile;
  g_autoptr(GHashTable) owners = profile->n_series > 0 ? find_owners(query) : NULL;
  /* A mark that never ends, or one on another clock, must not squeeze the costs into a corner. */
  const __int128 reach = 2 * (__int128) profile->end_time - profile->start_time;

  for (guint32 index = 0; index < profile->n_series; index++) {
    const EmberTimeSeries *series = &profile->series[index];

    if (series->marks == NULL || !series->is_prominent || !is_active(owners, series))
      continue;
    for (guint32 i = 0; i < series->length; i++) {
      const EmberMark *mark = &series->marks[i];

      if (is_over(series, i, profile->start_time) || mark->start > reach)
        continue;
      *start = MIN(*start, mark->start);
      *end = MAX(*end, mark->end <= reach ? mark->end : mark->start);
    }
  }
}

static int
compare_ranks(gconstpointer first, gconstpointer second, gpointer unused)
{
  const EmberSeriesTrack *a = first;
  const EmberSeriesTrack *b = second;

  if (a->series->is_prominent != b->series->is_prominent)
    return EMBER_COMPARE(b->series->is_prominent, a->series->is_prominent);
  if (a->series->kind != b->series->kind)
    return EMBER_COMPARE(a->series->kind, b->series->kind);
  return EMBER_COMPARE(b->n_items, a->n_items);
}

static int
compare_names(gconstpointer first, gconstpointer second, gpointer unused)
{
  const EmberTimeSeries *a = ((const EmberSeriesTrack *) first)->series;
  const EmberTimeSeries *b = ((const EmberSeriesTrack *) second)->series;

  if (a->pid != b->pid)
    return EMBER_COMPARE(a->pid, b->pid);
  if (a->thread != b->thread)
    return EMBER_COMPARE(a->thread, b->thread);
  return a->kind != b->kind ? EMBER_COMPARE(a->kind, b->kind)
                            : g_ascii_strcasecmp(a->name, b->name);
}

static void
swap_tracks(EmberSeriesTracks *self, guint32 a, guint32 b)
{
  const EmberSeriesTrack track = self->tracks[a];

  self->tracks[a] = self->tracks[b];
  self->tracks[b] = track;
}

/* Each process of a browser has a heap. One is enough, at best that beside the first marks. */
static void
offer_main_track(EmberSeriesTracks *self, guint32 track)
{
  const EmberTimeSeries *series = self->tracks[track].series;

  for (guint32 i = 0; i < self->n_main && series->kind == EMBER_SERIES_COUNTER; i++) {
    if (self->tracks[i].series->name != series->name)
      continue;
    if (series->pid == self->tracks[0].series->pid && self->tracks[i].series->pid != series->pid)
      swap_tracks(self, i, track);
    return;
  }
  if (self->n_main < MAX_MAIN_TRACKS)
    swap_tracks(self, self->n_main++, track);
}

static void
choose_main_tracks(EmberSeriesTracks *self)
{
  g_qsort_with_data(self->tracks, (int) self->n_tracks, sizeof *self->tracks, compare_ranks, NULL);
  if (self->n_tracks <= MAX_MAIN_TRACKS) {
    self->n_main = self->n_tracks;
    return;
  }
  for (guint32 i = 0; i < self->n_tracks && self->tracks[i].series->is_prominent; i++)
    offer_main_track(self, i);
  g_qsort_with_data(self->tracks + self->n_main, (int) (self->n_tracks - self->n_main),
                    sizeof *self->tracks, compare_names, NULL);
}

void
ember_series_tracks_init(EmberSeriesTracks *self, const EmberQuery *query, gint64 start, gint64 end)
{
  const EmberProfile *profile = query->profile;

  *self = (EmberSeriesTracks){ 0 };
  if (profile->n_series == 0)
    return;

  g_autoptr(GHashTable) owners = find_owners(query);

  self->tracks = g_new(EmberSeriesTrack, profile->n_series);
  for (guint32 i = 0; i < profile->n_series; i++) {
    EmberSeriesTrack track = { .series = &profile->series[i], .origin = profile->start_time };

    if (!is_active(owners, track.series))
      continue;
    track.start = to_clock(&track, start);
    track.end = to_clock(&track, end);

    g_autofree guint32 *lanes = assign_lanes(&track);

    if (track.n_items == 0)
      continue;
    sort_into_lanes(&track, lanes);
    if (track.series->kind == EMBER_SERIES_COUNTER)
      index_peaks(&track);
    self->tracks[self->n_tracks++] = track;
  }
  choose_main_tracks(self);
}

void
ember_series_tracks_clear(EmberSeriesTracks *self)
{
  for (guint32 i = 0; i < self->n_tracks; i++) {
    g_free(self->tracks[i].items);
    g_free(self->tracks[i].lane_starts);
    g_free(self->tracks[i].peaks);
  }
  g_free(self->tracks);
}

/* Questions. */

gboolean
ember_series_tracks_get(const EmberSeriesTracks *self, guint32 track, guint32 lane,
                        guint32 position, EmberSeriesItem *item)
{
  const EmberSeriesTrack *own = &self->tracks[track];
  const EmberTimeSeries *series = own->series;

  if (position >= own->lane_starts[lane + 1] - own->lane_starts[lane])
    return FALSE;

  const guint32 index = own->items[own->lane_starts[lane] + position];

  *item = (EmberSeriesItem){
    .track = track,
    .lane = lane,
    .position = position,
    .start = MAX(get_start(series, index), own->start) - own->origin,
    .end = MIN(get_end(series, index), own->end) - own->origin,
    .mark = series->marks != NULL ? &series->marks[index] : NULL,
    .value = series->values != NULL ? series->values[index].value : 0,
  };
  return TRUE;
}

/* How many items of @lane are over at @time, or with @count_begun, have begun before it. */
static guint32
count_before(const EmberSeriesTrack *self, guint32 lane, gint64 time, gboolean count_begun)
{
  const guint32 *items = self->items + self->lane_starts[lane];
  const gint64 moment = to_clock(self, time);
  guint32 low = 0;
  guint32 high = self->lane_starts[lane + 1] - self->lane_starts[lane];

  while (low < high) {
    const guint32 middle = low + (high - low) / 2;

    if (count_begun ? get_start(self->series, items[middle]) < moment
                    : is_over(self->series, items[middle], moment))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

guint32
ember_series_tracks_seek(const EmberSeriesTracks *self, guint32 track, guint32 lane, gint64 time)
{
  return count_before(&self->tracks[track], lane, time, FALSE);
}

gboolean
ember_series_tracks_find(const EmberSeriesTracks *self, guint32 track, guint32 lane, gint64 from,
                         gint64 to, EmberSeriesItem *item)
{
  const EmberSeriesTrack *own = &self->tracks[track];
  const guint32 first = count_before(own, lane, from, FALSE);
  const guint32 end = count_before(own, lane, to, TRUE);
  EmberSeriesItem last;

  if (first >= end)
    return FALSE;
  if (own->peaks != NULL)
    return ember_series_tracks_get(self, track, lane, find_peak(own, first, end - 1), item);
  if (ember_series_tracks_get(self, track, lane, first, item) &&
      ember_series_tracks_get(self, track, lane, end - 1, &last) &&
      last.end - last.start > item->end - item->start)
    *item = last;
  return TRUE;
}

EmberSeriesItem
ember_series_tracks_find_nearest(const EmberSeriesTracks *self, guint32 track, guint32 lane,
                                 gint64 time)
{
  const guint32 position = ember_series_tracks_seek(self, track, lane, time);
  EmberSeriesItem before = { 0 };
  EmberSeriesItem after = { 0 };
  const gboolean has_before = ember_series_tracks_get(self, track, lane, position - 1, &before);
  const gboolean has_after = ember_series_tracks_get(self, track, lane, position, &after);

  return has_after && (!has_before || after.start - time <= time - before.end) ? after : before;
}
