#include "ember-heap-history.h"

#include "ember-costs.h"
#include "ember-held.h"
#include "ember-sort.h"

/* A band that never reaches this share of the highest total could not be seen. */
#define LEAST_BAND_SHARE 0.002

/* From a point on, a function holds so much more. */
typedef struct {
  guint32 point;
  guint32 function;
  gint64 amount;
} Change;

/* Which heap. */

static gboolean
has_cost(const EmberQuery *query, guint32 part)
{
  return ember_metric_evaluate(query->metric, query->profile->parts[part].totals,
                               query->profile->n_events) != 0;
}

static gint64
get_peak(const EmberProfile *profile, guint32 part)
{
  gint64 peak = 0;

  for (guint32 event = 0; event < profile->n_events; event++) {
    if (profile->events[event].kind == EMBER_EVENT_PEAK)
      peak = MAX(peak, profile->parts[part].totals[event]);
  }
  return peak;
}

/* The active part with lifetimes and the highest peak. None if the event is one of threads. */
static guint32
choose_heap(const EmberQuery *query)
{
  const EmberProfile *profile = query->profile;
  guint32 chosen = EMBER_NONE;

  for (guint32 part = 0; part < profile->n_parts; part++) {
    if (!query->active_parts[part] || profile->parts[part].samples.starts == NULL)
      continue;
    if (ember_part_get_block_sizes(profile, part) == NULL) {
      if (has_cost(query, part))
        return EMBER_NONE;
    } else if (chosen == EMBER_NONE || get_peak(profile, part) >= get_peak(profile, chosen)) {
      chosen = part;
    }
  }
  return chosen;
}

static gboolean
is_snapshot(const EmberQuery *query, guint32 part)
{
  const EmberPartInfo *info = &query->profile->parts[part];

  return info->clock != EMBER_CLOCK_NONE || (info->samples.length > 0 && has_cost(query, part));
}

/* Snapshots with times make a row within their file, and those without within their run. */
static gboolean
is_in_row(const EmberQuery *query, guint32 part, guint32 member)
{
  const EmberPartInfo *a = &query->profile->parts[part];
  const EmberPartInfo *b = &query->profile->parts[member];

  return a->run == b->run && a->clock == b->clock &&
         (a->clock == EMBER_CLOCK_NONE || a->path == b->path) && is_snapshot(query, part);
}

/* The first part in the row of the last active snapshot, unless that stands alone. */
static guint32
choose_snapshots(const EmberQuery *query)
{
  const EmberProfile *profile = query->profile;
  guint32 member = EMBER_NONE;
  guint32 first = EMBER_NONE;

  for (guint32 part = 0; query->metric->event.kind == EMBER_EVENT_HELD && part < profile->n_parts;
       part++) {
    if (query->active_parts[part] && is_snapshot(query, part))
      member = part;
  }
  for (guint32 part = 0; member != EMBER_NONE && part < profile->n_parts; part++) {
    if (!is_in_row(query, part, member))
      continue;
    first = MIN(first, part);
    if (!ember_parts_are_simultaneous(&profile->parts[first], &profile->parts[part]))
      return first;
  }
  return EMBER_NONE;
}

static guint32
choose_part(const EmberQuery *query)
{
  const guint32 snapshots = choose_snapshots(query);

  return snapshots != EMBER_NONE ? snapshots : choose_heap(query);
}

gboolean
ember_query_has_heap_history(const EmberQuery *query)
{
  return choose_part(query) != EMBER_NONE;
}

gboolean
ember_heap_history_answers(const EmberHeapHistory *self, const EmberQuery *query)
{
  const EmberQuery *own = self->snapshot->query;

  if (own->profile != query->profile || choose_part(query) != self->part ||
      own->filters->len != query->filters->len ||
      (!self->has_lifetimes && !g_str_equal(own->metric->event.name, query->metric->event.name)))
    return FALSE;
  for (guint i = 0; i < own->filters->len; i++) {
    if (own->filters->pdata[i] != query->filters->pdata[i])
      return FALSE;
  }
  return TRUE;
}

/* A Snapshot of every block that the heap ever had, so that its filtered tree has all stacks. */
static EmberSnapshot *
take_all_blocks(const EmberHeapHistory *self, const EmberQuery *model, GCancellable *cancellable,
                GError **error)
{
  const EmberProfile *profile = model->profile;
  g_autoptr(EmberQuery) query = ember_query_copy(model);
  g_autofree char *definition =
      model->metric->formula != NULL
          ? g_strjoin(" = ", model->metric->event.name, model->metric->formula, NULL)
          : NULL;
  const char *name = model->metric->event.name;

  for (guint32 event = 0; self->has_lifetimes && event < profile->n_events; event++) {
    if (profile->events[event].kind == EMBER_EVENT_BLOCKS)
      name = profile->events[event].name;
  }

  g_autoptr(EmberMetric) metric =
      ember_metric_new(profile, name, (const char *const[]){ definition, NULL }, error);

  if (metric == NULL)
    return NULL;
  metric->event.kind = EMBER_EVENT_SUM;
  ember_query_set_metric(query, metric);
  ember_query_set_time_range(query, EMBER_WHOLE_TIME);
  for (guint32 part = 0; part < profile->n_parts; part++)
    query->active_parts[part] =
        self->has_lifetimes ? part == self->part : is_in_row(model, part, self->part);
  return ember_snapshot_new(query, cancellable, error);
}

/* Points and changes. */

/* By node: the function that is charged with its blocks, or EMBER_NONE if a filter removed them. */
static guint32 *
find_owners(const EmberSnapshot *snapshot, const guint8 *libraries)
{
  const EmberFrames *frames = ember_snapshot_get_stacks(snapshot)->frames;
  g_autofree guint32 *of_frame = g_new(guint32, frames->length);
  guint32 *of_node = g_new(guint32, frames->n_nodes);

  of_frame[EMBER_ROOT] = EMBER_NONE;
  for (guint32 frame = 1; frame < frames->length; frame++) {
    const guint32 above = of_frame[frames->parent[frame]];
    const gboolean defers = libraries != NULL && libraries[frames->function[frame]] &&
                            above != EMBER_NONE && !libraries[above];

    of_frame[frame] = defers ? above : frames->function[frame];
  }
  for (guint32 node = 0; node < frames->n_nodes; node++)
    of_node[node] =
        frames->of_node[node] != EMBER_NONE ? of_frame[frames->of_node[node]] : EMBER_NONE;
  return of_node;
}

/* How many of the first points lie before @time. */
static guint32
count_before(const EmberHeapHistory *self, gint64 time)
{
  guint32 low = 0;
  guint32 high = self->n_points;

  while (low < high) {
    const guint32 middle = low + (high - low) / 2;

    if (self->points[middle].time < time)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* The blocks are there from the point @first until the point @end. */
static void
add_changes(GArray *changes, guint32 function, gint64 amount, guint32 first, guint32 end)
{
  if (function != EMBER_NONE && amount != 0)
    g_array_append_vals(changes,
                        (Change[]){ { first, function, amount }, { end, function, -amount } }, 2);
}

static void
follow_lifetimes(EmberHeapHistory *self, const guint32 *owners, GArray *changes)
{
  const EmberProfile *profile = self->snapshot->profile;
  const EmberPartInfo *part = &profile->parts[self->part];
  const EmberRows *rows = &part->samples;
  const EmberHeapLevels *levels = ember_part_get_heap_levels(profile, self->part);
  const gint64 *sizes = ember_part_get_block_sizes(profile, self->part);

  self->clock = EMBER_CLOCK_NANOSECONDS;
  self->origin = profile->start_time;
  self->n_points = levels->length;
  self->points = g_new(EmberHeapPoint, levels->length);
  for (guint32 i = 0; i < levels->length; i++) {
    self->points[i] = (EmberHeapPoint){ levels->times[i] - self->origin, EMBER_NONE };
    if (levels->levels[i] > levels->levels[self->peak])
      self->peak = i;
  }
  for (guint32 row = 0; row < rows->length; row++) {
    if (rows->ends[row] > rows->starts[row])
      add_changes(changes, owners[rows->ids[row]], sizes[row],
                  count_before(self, rows->starts[row] - self->origin),
                  rows->ends[row] < part->end_time
                      ? count_before(self, rows->ends[row] - self->origin)
                      : self->n_points);
  }
}

static void
follow_snapshots(EmberHeapHistory *self, const guint32 *owners, GArray *changes)
{
  const EmberQuery *query = self->snapshot->query;
  const EmberProfile *profile = query->profile;
  double size = 0;
  double most = 0;

  self->clock = profile->parts[self->part].clock;
  self->points = g_new0(EmberHeapPoint, profile->n_parts);
  for (guint32 index = 0; index < profile->n_parts; index++) {
    const EmberPartInfo *part = &profile->parts[index];
    const EmberHeapPoint *last = self->n_points > 0 ? &self->points[self->n_points - 1] : NULL;

    if (!query->active_parts[index])
      continue;
    if (last == NULL || !ember_parts_are_simultaneous(&profile->parts[last->part], part)) {
      const gint64 time = self->clock != EMBER_CLOCK_NONE ? part->taken_at : self->n_points + 1;

      /* Each gets a time of its own, by which it can be chosen. */
      self->points[self->n_points++] =
          (EmberHeapPoint){ MAX(MIN(time, G_MAXINT64 / 4), last != NULL ? last->time + 1 : 0),
                            index };
      size = 0;
    }
    size += (double) ember_metric_evaluate(query->metric, part->totals, profile->n_events);
    if (size > most) {
      most = size;
      self->peak = self->n_points - 1;
    }
    for (guint32 row = 0; row < part->samples.length; row++)
      add_changes(changes, owners[part->samples.ids[row]],
                  ember_query_measure_sample(query, &part->samples, row).self, self->n_points - 1,
                  self->n_points);
  }
}

/* Bands. */

/* By point, and at each what is freed first, so that no sum on the way is too high. */
static Change *
sort_changes(const GArray *changes, guint32 n_points)
{
  g_autofree guint *starts = g_new0(guint, 2 * (gsize) n_points + 3);
  const Change *all = (const Change *) (gconstpointer) changes->data;
  Change *sorted = g_new0(Change, changes->len + 1);

  for (guint i = 0; i < changes->len; i++)
    starts[2 * (gsize) all[i].point + (all[i].amount > 0) + 1]++;
  for (gsize key = 1; key < 2 * (gsize) n_points + 3; key++)
    starts[key] += starts[key - 1];
  for (guint i = 0; i < changes->len; i++)
    sorted[starts[2 * (gsize) all[i].point + (all[i].amount > 0)]++] = all[i];
  return sorted;
}

/* The bands are the functions that held the most at any one time. Those that stay near that height
 * lie at the bottom, where a brief one cannot push them about. */
static void
choose_bands(EmberHeapHistory *self, const Change *changes, guint n_changes)
{
  const guint32 n_functions = self->snapshot->profile->n_functions;
  g_autofree gint64 *levels = g_new0(gint64, n_functions);
  g_autofree gint64 *most = g_new0(gint64, n_functions);
  g_autofree double *areas = g_new0(double, n_functions);
  g_autofree guint32 *order = g_new(guint32, n_functions);
  const gint64 end = self->points[self->n_points - 1].time;
  gint64 total = 0;

  for (const Change *change = changes; change < changes + n_changes; change++) {
    const gint64 time = change->point < self->n_points ? self->points[change->point].time : end;

    levels[change->function] += change->amount;
    most[change->function] = MAX(most[change->function], levels[change->function]);
    areas[change->function] += (double) change->amount * (double) (end - time);
    total += change->amount;
    self->highest = MAX(self->highest, total);
  }
  for (guint32 function = 0; function < n_functions; function++)
    order[function] = function;
  ember_sort_ids_by_key(order, n_functions, most);
  for (guint32 i = 0; i < MIN(n_functions, EMBER_HEAP_MAX_BANDS) &&
                      (double) most[order[i]] > LEAST_BAND_SHARE * (double) self->highest;
       i++) {
    self->functions[self->n_bands++] = order[i];
    levels[order[i]] = (gint64) CLAMP(areas[order[i]] / (double) most[order[i]], 0, 0x1p62);
  }
  ember_sort_ids_by_key(self->functions, self->n_bands, levels);
}

static void
fill_points(EmberHeapHistory *self, const Change *changes, guint n_changes)
{
  const Change *change = changes;
  EmberHeapPoint sums = { 0 };

  for (guint32 i = 0; i < self->n_points; i++) {
    for (; change < changes + n_changes && change->point == i; change++) {
      sums.total += change->amount;
      for (guint band = 0; band < self->n_bands; band++)
        sums.bands[band] += self->functions[band] == change->function ? change->amount : 0;
    }
    sums.time = self->points[i].time;
    sums.part = self->points[i].part;
    self->points[i] = sums;
  }
}

/* Snapshots that gave only their size. */

static const EmberTimeSeries *
find_sizes(const EmberHeapHistory *self)
{
  const EmberProfile *profile = self->snapshot->profile;
  const EmberPartInfo *part = &profile->parts[self->part];

  for (guint32 i = 0; i < profile->n_series; i++) {
    const EmberTimeSeries *series = &profile->series[i];

    if (series->values != NULL && series->run == part->run && series->owner == part->path &&
        g_str_equal(series->name, self->snapshot->event->name))
      return series;
  }
  return NULL;
}

/* Outside the snapshots that have stacks, @before or @after is NULL, and no band is known. */
static EmberHeapPoint
interpolate(EmberCounterValue size, const EmberHeapPoint *before, const EmberHeapPoint *after)
{
  EmberHeapPoint point = { size.time, EMBER_NONE, (gint64) CLAMP(size.value, 0, 0x1p62) };
  gint64 left = point.total;

  for (guint band = 0; before != NULL && after != NULL && band < EMBER_HEAP_MAX_BANDS; band++) {
    const gint64 gain = ember_share(after->bands[band] - before->bands[band],
                                    size.time - before->time, after->time - before->time);

    point.bands[band] = MIN(before->bands[band] + gain, left);
    left -= point.bands[band];
  }
  return point;
}

static void
add_sizes(EmberHeapHistory *self, const EmberTimeSeries *sizes)
{
  g_autofree EmberHeapPoint *known = self->points;
  const guint32 n_known = self->n_points;
  const guint32 peak = self->peak;
  const EmberCounterValue *size = sizes->values;

  self->points = g_new(EmberHeapPoint, n_known + sizes->length);
  self->n_points = 0;
  for (guint32 i = 0; i <= n_known; i++) {
    const EmberHeapPoint *before = i > 0 ? &known[i - 1] : NULL;
    const EmberHeapPoint *after = i < n_known ? &known[i] : NULL;

    for (; size < sizes->values + sizes->length &&
           size->time < (after != NULL ? after->time : G_MAXINT64 / 4);
         size++) {
      if (before != NULL && size->time <= before->time)
        continue;
      self->points[self->n_points] = interpolate(*size, before, after);
      self->highest = MAX(self->highest, self->points[self->n_points].total);
      self->n_points++;
    }
    if (i == peak)
      self->peak = self->n_points;
    if (after != NULL)
      self->points[self->n_points++] = *after;
  }
}

EmberHeapHistory *
ember_heap_history_new(const EmberQuery *query, const guint8 *libraries, GCancellable *cancellable,
                       GError **error)
{
  g_return_val_if_fail(ember_query_has_heap_history(query), NULL);

  g_autoptr(EmberHeapHistory) self = g_atomic_rc_box_new0(EmberHeapHistory);
  g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(Change));

  self->part = choose_part(query);
  self->has_lifetimes = choose_snapshots(query) == EMBER_NONE;
  self->snapshot = take_all_blocks(self, query, cancellable, error);
  if (self->snapshot == NULL)
    return NULL;

  g_autofree guint32 *owners = find_owners(self->snapshot, libraries);

  (self->has_lifetimes ? follow_lifetimes : follow_snapshots)(self, owners, changes);

  g_autofree Change *sorted = sort_changes(changes, self->n_points);
  const EmberTimeSeries *sizes = self->has_lifetimes ? NULL : find_sizes(self);

  choose_bands(self, sorted, changes->len);
  fill_points(self, sorted, changes->len);
  if (sizes != NULL && query->filters->len == 0)
    add_sizes(self, sizes);
  return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL : g_steal_pointer(&self);
}

static void
clear_history(gpointer data)
{
  EmberHeapHistory *self = data;

  g_clear_pointer(&self->snapshot, ember_snapshot_unref);
  g_free(self->points);
}

EmberHeapHistory *
ember_heap_history_ref(const EmberHeapHistory *self)
{
  return g_atomic_rc_box_acquire((EmberHeapHistory *) self);
}

void
ember_heap_history_unref(EmberHeapHistory *self)
{
  g_atomic_rc_box_release_full(self, clear_history);
}

/* Choosing a point. */

guint32
ember_heap_history_find(const EmberHeapHistory *self, gint64 time)
{
  guint32 nearest = self->peak;

  if (self->has_lifetimes)
    return MAX(count_before(self, time), 1) - 1;
  for (guint32 i = 0; i < self->n_points; i++) {
    if (self->points[i].part != EMBER_NONE &&
        ABS(self->points[i].time - time) < ABS(self->points[nearest].time - time))
      nearest = i;
  }
  return nearest;
}

gint64
ember_heap_history_get_moment(const EmberHeapHistory *self, guint32 point)
{
  return self->points[point].time + (self->has_lifetimes && point + 1 < self->n_points);
}

guint32
ember_heap_history_find_active(const EmberHeapHistory *self, const guint8 *active)
{
  for (guint32 i = self->n_points; i-- > 0;) {
    if (self->points[i].part != EMBER_NONE && active[self->points[i].part])
      return i;
  }
  return EMBER_NONE;
}

void
ember_heap_history_activate(const EmberHeapHistory *self, guint32 point, guint8 *active)
{
  const EmberProfile *profile = self->snapshot->profile;
  const EmberPartInfo *chosen = &profile->parts[self->points[point].part];

  for (guint32 part = 0; part < profile->n_parts; part++) {
    if (profile->parts[part].run == chosen->run)
      active[part] = ember_parts_are_simultaneous(&profile->parts[part], chosen);
  }
}
