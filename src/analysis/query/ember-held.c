#include "ember-held.h"

struct _EmberHeldRange {
  const gint64 *sizes; /* NULL for a part that is inactive or has no lifetimes */
  gint64 end;          /* the last moment of the range that the part has */
  gint64 peak_time;    /* EMBER_NO_TIME if it has none of the range */
  gint64 peak;
};

guint32
ember_part_find_event(const EmberProfile *profile, guint32 part, EmberEventKind kind)
{
  for (guint32 event = 0; event < profile->n_events; event++) {
    if (profile->events[event].kind == kind &&
        ember_rows_get_costs(&profile->parts[part].samples, event) != NULL)
      return event;
  }
  return EMBER_NONE;
}

const gint64 *
ember_part_get_block_sizes(const EmberProfile *profile, guint32 part)
{
  const EmberRows *samples = &profile->parts[part].samples;

  /* Another format's event of the same name may have been joined with this one. */
  if (samples->ends == NULL || ember_part_find_event(profile, part, EMBER_EVENT_PEAK) == EMBER_NONE)
    return NULL;
  return ember_rows_get_costs(samples, ember_part_find_event(profile, part, EMBER_EVENT_BLOCKS));
}

/* Levels. */

typedef struct {
  gint64 time;
  gint64 change;
} Step;

static int
compare_steps(gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE(((const Step *) a)->time, ((const Step *) b)->time);
}

static gboolean
is_at(guint32 id, gconstpointer time, gconstpointer steps)
{
  return ((const Step *) steps)[id].time == *(const gint64 *) time;
}

/* Millions of rows share a few thousand times, so those are gathered before they are sorted. */
static void
add_step(GArray *steps, EmberIdTable *index, gint64 time, gint64 change)
{
  const guint32 hash = ember_hash_pair((guint64) time, 0);
  const guint32 known = ember_id_table_find(index, hash, is_at, &time, steps->data);

  if (known != EMBER_NONE) {
    g_array_index(steps, Step, known).change += change;
    return;
  }
  ember_id_table_insert(index, hash, steps->len);
  g_array_append_vals(steps, &(Step){ time, change }, 1);
}

static EmberHeapLevels
measure_levels(const EmberPartInfo *part, const gint64 *sizes)
{
  const EmberRows *rows = &part->samples;
  g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(Step));
  g_auto(EmberIdTable) index = { 0 };
  gint64 level = 0;

  add_step(steps, &index, part->start_time, 0);
  add_step(steps, &index, part->end_time, 0);
  for (guint32 row = 0; row < rows->length; row++) {
    if (rows->ends[row] == rows->starts[row])
      continue;
    add_step(steps, &index, rows->starts[row], sizes[row]);
    /* What lasts to the end was never freed. */
    if (rows->ends[row] < part->end_time)
      add_step(steps, &index, rows->ends[row], -sizes[row]);
  }
  g_array_sort(steps, compare_steps);

  const EmberHeapLevels levels = { g_new(gint64, steps->len), g_new(gint64, steps->len),
                                   steps->len };

  for (guint32 i = 0; i < steps->len; i++) {
    levels.times[i] = g_array_index(steps, Step, i).time;
    levels.levels[i] = level += g_array_index(steps, Step, i).change;
  }
  return levels;
}

static void
clear_levels(gpointer data)
{
  const EmberHeapLevels *levels = data;

  g_free(levels->times);
  g_free(levels->levels);
}

static gpointer
build_levels(const EmberProfile *profile)
{
  GArray *all = g_array_new(FALSE, TRUE, sizeof(EmberHeapLevels));

  g_array_set_clear_func(all, clear_levels);
  g_array_set_size(all, profile->n_parts);
  for (guint32 part = 0; part < profile->n_parts; part++) {
    const gint64 *sizes = ember_part_get_block_sizes(profile, part);

    if (sizes != NULL)
      g_array_index(all, EmberHeapLevels, part) = measure_levels(&profile->parts[part], sizes);
  }
  return all;
}

const EmberHeapLevels *
ember_part_get_heap_levels(const EmberProfile *profile, guint32 part)
{
  const GArray *all =
      ember_profile_get_index(profile, "heap-levels", build_levels, (GDestroyNotify) g_array_unref);

  return &g_array_index(all, EmberHeapLevels, part);
}

gint64
ember_heap_levels_find_peak(const EmberHeapLevels *self, gint64 from, gint64 to, gint64 *level)
{
  gint64 time = MAX(from, self->times[0]);

  *level = 0;
  if (from > self->times[self->length - 1])
    return EMBER_NO_TIME;
  for (guint32 i = 0; i < self->length && self->times[i] < to; i++) {
    if (self->times[i] < from || self->levels[i] > *level) {
      *level = self->levels[i];
      time = MAX(from, self->times[i] + 1);
    }
  }
  return time;
}

/* Time ranges. */

static void
find_ranges(EmberQuery *self)
{
  const EmberProfile *profile = self->profile;

  for (guint32 part = 0; part < profile->n_parts; part++) {
    const gint64 *sizes =
        self->active_parts[part] ? ember_part_get_block_sizes(profile, part) : NULL;

    if (sizes == NULL)
      continue;
    if (self->held_ranges == NULL)
      self->held_ranges = g_new0(EmberHeldRange, profile->n_parts);

    EmberHeldRange *range = &self->held_ranges[part];

    range->sizes = sizes;
    range->end = MIN(self->time_to, profile->parts[part].end_time);
    range->peak_time = ember_heap_levels_find_peak(ember_part_get_heap_levels(profile, part),
                                                   self->time_from, self->time_to, &range->peak);
  }
}

static gboolean
depends_on_lifetimes(EmberEventKind kind)
{
  return kind == EMBER_EVENT_LEAKED || kind == EMBER_EVENT_PEAK;
}

gboolean
ember_query_follows_blocks(const EmberQuery *self)
{
  return self->held_ranges != NULL && depends_on_lifetimes(self->metric->event.kind);
}

gboolean
ember_query_measure_blocks(const EmberQuery *self, const EmberRows *samples, guint32 row,
                           guint32 event, gint64 *cost)
{
  const EmberEvent *about = &self->profile->events[event];

  if (!depends_on_lifetimes(about->kind) || self->held_ranges == NULL)
    return FALSE;

  const gsize part = (gsize) ((const char *) samples - (const char *) self->profile->parts) /
                     sizeof(EmberPartInfo);
  const EmberHeldRange *range = &self->held_ranges[part];

  if (range->sizes == NULL)
    return FALSE;

  const gboolean is_moment = about->kind == EMBER_EVENT_PEAK || self->time_from == self->time_to;
  const gint64 time = is_moment ? range->peak_time : range->end;
  const gboolean counts = samples->starts[row] < time && time <= samples->ends[row] &&
                          (is_moment || samples->starts[row] >= self->time_from);

  *cost = counts ? range->sizes[row] : 0;
  return TRUE;
}

guint32
ember_profile_find_leak_event(const EmberProfile *profile)
{
  for (guint32 part = 0; part < profile->n_parts; part++) {
    if (ember_part_get_block_sizes(profile, part) != NULL)
      return ember_part_find_event(profile, part, EMBER_EVENT_LEAKED);
  }
  return EMBER_NONE;
}

/* Parts. */

/* Parts of which only one moment may count. Snapshots in different files add up if they are active,
 * as only the user knows whether those are different processes. */
static gboolean
are_rivals(EmberEventKind kind, const EmberPartInfo *a, const EmberPartInfo *b)
{
  return a->run == b->run && (kind == EMBER_EVENT_PEAK || a->path == b->path);
}

/* The processes of one file each reach their peak at a moment of their own. */
static gboolean
add_up(const EmberQuery *self, const EmberPartInfo *a, const EmberPartInfo *b)
{
  return ember_parts_are_simultaneous(a, b) &&
         (self->metric->event.kind != EMBER_EVENT_PEAK || a->pid == b->pid);
}

static double
measure_part(const EmberQuery *self, guint32 part)
{
  const EmberProfile *profile = self->profile;

  if (self->held_ranges != NULL && self->held_ranges[part].sizes != NULL)
    return (double) self->held_ranges[part].peak;
  return (double) ember_metric_evaluate(self->metric, profile->parts[part].totals,
                                        profile->n_events);
}

/* Of the parts from @first up to @end, leaves on those of the largest moment. */
static guint32
keep_largest(EmberQuery *self, guint32 first, guint32 end)
{
  const EmberPartInfo *parts = self->profile->parts;
  guint32 largest = EMBER_NONE;
  guint32 n_dropped = 0;
  double most = 0;

  for (guint32 part = first, next; part < end; part = next) {
    double size = 0;

    for (next = part; next < end && add_up(self, &parts[part], &parts[next]); next++)
      size += self->active_parts[next] ? measure_part(self, next) : 0;
    if (ABS(size) > most) {
      most = ABS(size);
      largest = part;
    }
  }
  for (guint32 part = first; part < end && largest != EMBER_NONE; part++) {
    if (self->active_parts[part] && !add_up(self, &parts[part], &parts[largest]) &&
        measure_part(self, part) != 0) {
      self->active_parts[part] = FALSE;
      n_dropped++;
    }
  }
  return n_dropped;
}

guint32
ember_query_settle_held(EmberQuery *self)
{
  const EmberProfile *profile = self->profile;
  const EmberEventKind kind = self->metric->event.kind;
  guint32 n_dropped = 0;

  if (ember_query_has_time_range(self))
    find_ranges(self);
  if (kind != EMBER_EVENT_HELD && kind != EMBER_EVENT_PEAK)
    return 0;
  for (guint32 first = 0, end; first < profile->n_parts; first = end) {
    end = first + 1;
    while (end < profile->n_parts && are_rivals(kind, &profile->parts[first], &profile->parts[end]))
      end++;
    n_dropped += keep_largest(self, first, end);
  }
  return n_dropped;
}
