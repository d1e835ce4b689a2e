/* Nobody knows that the heap is at its highest until the recording is over. So each new high only
 * advances a counter, and a site notes what it held then when it is next touched.
 *
 * With times, the same is done for each tick of the recorder's clock. A tick is stored as two steps
 * one nanosecond apart: the rise to its highest point, and the fall from there. That keeps the peak
 * of every range of ticks exact, at a few rows for each stack that a tick touched. */
#include "ember-heap-builder.h"

#include "ember-limits.h"
#include "ember-stack-builder.h"

#define STEPS_PER_TICK 2
#define SITES_PER_RELEASE 32768U
/* Past so many rows, a tick lasts at least for the time so far divided by FINEST_SHARE. Each
 * further such number of rows makes that four times as long, which bounds the memory of a long
 * recording. */
#define ROWS_PER_COARSENING 500000U
#define FINEST_SHARE 4096U

typedef enum {
  PEAK,
  LEAKED,
  ALLOCATIONS,
  TEMPORARY,
  ALLOCATED,
  N_EVENTS,
} Event;

/* The counts are of blocks. With times, all but "live" are those of the present tick. */
typedef struct {
  gint64 size;
  gint64 live;
  gint64 at_high; /* what was live at the last high, if "high" is still the builder's */
  guint64 high;
  gint64 n_allocated;
  gint64 n_temporary;
  guint32 node;
  guint32 newest; /* with times, its newest Cohort */
} Site;

/* A site that the present tick has touched. */
typedef struct {
  guint32 site;
  gint64 at_start;
  gint64 least_before; /* the fewest blocks before the tick's high, and since */
  gint64 least_after;
} Touch;

/* Live blocks of one site and one age. */
typedef struct {
  gint64 count;
  gint64 born;
  guint32 older; /* also links the unused ones */
} Cohort;

/* Blocks with one stack and one lifetime. */
typedef struct {
  guint32 node;
  gint64 start;
  gint64 end;
  gint64 costs[N_EVENTS];
} Row;

struct _EmberHeapBuilder {
  EmberBuilder *builder;
  guint32 part;
  guint32 events[N_EVENTS];
  gboolean keeps_times;

  Site *sites;
  guint32 n_sites;
  guint32 sites_capacity;
  guint32 last_allocated; /* unless a free has come since */
  gint64 n_bytes;
  gint64 level;
  gint64 highest; /* of the tick, or without times of all */
  guint64 high;   /* how many highs there have been */

  gint64 start;
  gint64 tick;
  gint64 latest;
  gint64 peak;
  gint64 peak_time;
  GArray *touch_of_site; /* guint32; valid if that Touch names the site */
  GArray *touches;
  GArray *cohorts;
  guint32 unused_cohort;
  GArray *rows; /* those of the tick that is being closed */
  EmberIdTable row_index;
};

EmberHeapBuilder *
ember_heap_builder_new(EmberBuilder *builder, guint32 part)
{
  static const EmberEvent events[N_EVENTS] = {
    { "peak", .unit = EMBER_UNIT_BYTES, .kind = EMBER_EVENT_PEAK },
    { "leaked", .unit = EMBER_UNIT_BYTES, .kind = EMBER_EVENT_LEAKED },
    { "allocations", .unit = EMBER_UNIT_COUNT },
    { "temporary", .unit = EMBER_UNIT_COUNT },
    { "allocated", .unit = EMBER_UNIT_BYTES, .kind = EMBER_EVENT_BLOCKS },
  };
  EmberHeapBuilder *self = g_new(EmberHeapBuilder, 1);

  *self = (EmberHeapBuilder){
    .builder = builder,
    .part = part,
    .keeps_times = ember_builder_keeps(builder, EMBER_KEEP_TIMES),
    .last_allocated = EMBER_NONE,
    .start = EMBER_NO_TIME,
    .touch_of_site = g_array_new(FALSE, TRUE, sizeof(guint32)),
    .touches = g_array_new(FALSE, FALSE, sizeof(Touch)),
    .cohorts = g_array_new(FALSE, FALSE, sizeof(Cohort)),
    .unused_cohort = EMBER_NONE,
    .rows = g_array_new(FALSE, FALSE, sizeof(Row)),
  };
  for (Event i = 0; i < N_EVENTS; i++) {
    self->events[i] = ember_builder_add_event(builder, ember_text(events[i].name), events[i].unit);

    EmberEvent *added = &ember_builder_get_profile(builder)->events[self->events[i]];

    added->kind = events[i].kind;
    added->accuracy = EMBER_ACCURACY_EXACT;
  }
  return self;
}

void
ember_heap_builder_free(EmberHeapBuilder *self)
{
  g_free(self->sites);
  g_array_unref(self->touch_of_site);
  g_array_unref(self->touches);
  g_array_unref(self->cohorts);
  g_array_unref(self->rows);
  ember_id_table_clear(&self->row_index);
  g_free(self);
}

gsize
ember_heap_builder_get_size(const EmberHeapBuilder *self)
{
  return self->n_sites * sizeof(Site) + self->touches->len * sizeof(Touch) +
         self->cohorts->len * sizeof(Cohort);
}

guint32
ember_heap_builder_add_site(EmberHeapBuilder *self, guint32 node, gint64 size)
{
  if (!ember_builder_has_room(self->builder, self->n_sites, &ember_limit_rows))
    return 0;
  EMBER_RESERVE(self->sites, self->n_sites, self->sites_capacity);
  self->sites[self->n_sites] = (Site){ .size = size, .node = node, .newest = EMBER_NONE };
  if (self->keeps_times)
    g_array_set_size(self->touch_of_site, self->n_sites + 1);
  return self->n_sites++;
}

/* Rows. */

static void
write_row(const EmberHeapBuilder *self, const Row *row)
{
  const guint32 n_costs = ember_builder_get_profile(self->builder)->n_events;
  gint64 costs[EMBER_MAX_EVENTS];

  memset(costs, 0, n_costs * sizeof *costs);
  for (Event i = 0; i < N_EVENTS; i++)
    costs[self->events[i]] = row->costs[i];
  ember_builder_add_sample(self->builder, &(EmberSample){ .part = self->part,
                                                          .node = row->node,
                                                          .costs = costs,
                                                          .n_costs = n_costs,
                                                          .timed = TRUE,
                                                          .start = row->start,
                                                          .end = row->end });
}

static gboolean
is_row(guint32 id, gconstpointer key, gconstpointer rows)
{
  const Row *a = key;
  const Row *b = (const Row *) rows + id;

  return a->node == b->node && a->start == b->start && a->end == b->end;
}

/* Returns the costs of the row, which blocks of other sizes may share. */
static gint64 *
add_blocks(EmberHeapBuilder *self, const Site *site, gint64 count, gint64 start, gint64 end)
{
  const Row wanted = { site->node, start, end };
  const guint32 hash = ember_hash_pair((guint64) site->node << 1 | (end & 1), (guint64) start);
  guint32 id = ember_id_table_find(&self->row_index, hash, is_row, &wanted, self->rows->data);

  if (id == EMBER_NONE) {
    id = self->rows->len;
    ember_id_table_insert(&self->row_index, hash, id);
    g_array_append_val(self->rows, wanted);
  }

  gint64 *costs = g_array_index(self->rows, Row, id).costs;

  costs[ALLOCATIONS] += count;
  costs[ALLOCATED] += count * site->size;
  return costs;
}

static void
write_rows(EmberHeapBuilder *self)
{
  for (guint i = 0; i < self->rows->len; i++)
    write_row(self, &g_array_index(self->rows, Row, i));
  g_array_set_size(self->rows, 0);
  ember_id_table_clear(&self->row_index);
}

/* Ticks. */

static void
push_blocks(EmberHeapBuilder *self, Site *site, gint64 count, gint64 time)
{
  guint32 id = self->unused_cohort;

  if (count == 0)
    return;
  if (id != EMBER_NONE) {
    self->unused_cohort = g_array_index(self->cohorts, Cohort, id).older;
  } else {
    id = self->cohorts->len;
    g_array_set_size(self->cohorts, id + 1);
  }
  g_array_index(self->cohorts, Cohort, id) = (Cohort){ count, time, site->newest };
  site->newest = id;
}

static void
pop_blocks(EmberHeapBuilder *self, Site *site, gint64 count, gint64 time)
{
  while (count > 0) {
    const guint32 id = site->newest;
    Cohort *cohort = &g_array_index(self->cohorts, Cohort, id);
    const gint64 taken = MIN(count, cohort->count);

    add_blocks(self, site, taken, cohort->born, time);
    count -= taken;
    cohort->count -= taken;
    if (cohort->count == 0) {
      site->newest = cohort->older;
      cohort->older = self->unused_cohort;
      self->unused_cohort = id;
    }
  }
}

/* Notes what @site held at the last high, if it has not been touched since. */
static inline void
catch_up(const EmberHeapBuilder *self, Site *site, Touch *touch)
{
  if (site->high == self->high)
    return;
  site->high = self->high;
  site->at_high = site->live;
  if (touch != NULL) {
    touch->least_before = MIN(touch->least_before, touch->least_after);
    touch->least_after = site->live;
  }
}

static void
close_touch(EmberHeapBuilder *self, Touch *touch)
{
  Site *site = &self->sites[touch->site];

  catch_up(self, site, touch);

  const gint64 n_before = site->at_high - touch->least_before;
  const gint64 n_after = site->live - touch->least_after;
  const gint64 n_brief = site->n_allocated - n_before - n_after;

  pop_blocks(self, site, touch->at_start - touch->least_before, self->tick);
  push_blocks(self, site, n_before, self->tick);
  pop_blocks(self, site, site->at_high - touch->least_after, self->tick + 1);
  push_blocks(self, site, n_after, self->tick + 1);
  if (n_brief > 0 || site->n_temporary > 0)
    add_blocks(self, site, n_brief, self->tick, self->tick)[TEMPORARY] += site->n_temporary;
  site->n_allocated = site->n_temporary = 0;
}

static void
close_tick(EmberHeapBuilder *self)
{
  if (self->highest > self->peak) {
    self->peak = self->highest;
    self->peak_time = self->tick;
  }
  self->highest = self->level;
  for (guint i = 0; i < self->touches->len; i++)
    close_touch(self, &g_array_index(self->touches, Touch, i));
  if (self->touches->len > 0)
    self->latest = MAX(self->latest, self->tick + STEPS_PER_TICK);
  g_array_set_size(self->touches, 0);
  write_rows(self);
}

static gint64
get_least_tick_length(const EmberHeapBuilder *self)
{
  const gsize n_rows = (gsize) ember_builder_get_part(self->builder, self->part)->samples.length +
                       self->cohorts->len;
  const gsize n_coarsenings = MIN(n_rows / ROWS_PER_COARSENING, 5);

  if (n_coarsenings == 0 || self->touches->len == 0)
    return STEPS_PER_TICK;
  return MAX((self->tick - self->start) / (FINEST_SHARE >> 2 * (n_coarsenings - 1)),
             STEPS_PER_TICK);
}

void
ember_heap_builder_set_time(EmberHeapBuilder *self, gint64 time)
{
  /* Far beyond any clock, and small enough for sums and differences. */
  time = CLAMP(time, -G_MAXINT64 / 4, G_MAXINT64 / 4);
  if (self->start == EMBER_NO_TIME)
    self->start = self->tick = self->latest = time;
  self->latest = MAX(self->latest, time);
  if (!self->keeps_times || time - self->tick < get_least_tick_length(self))
    return;
  close_tick(self);
  self->tick = time;
}

/* Blocks. */

static Touch *
touch_site(EmberHeapBuilder *self, guint32 id)
{
  guint32 *index = &g_array_index(self->touch_of_site, guint32, id);
  Site *site = &self->sites[id];

  if (*index >= self->touches->len || g_array_index(self->touches, Touch, *index).site != id) {
    *index = self->touches->len;
    g_array_append_vals(self->touches, &(Touch){ id, site->live, site->live, site->live }, 1);
    site->at_high = site->live;
    site->high = self->high;
  }
  return &g_array_index(self->touches, Touch, *index);
}

void
ember_heap_builder_allocate(EmberHeapBuilder *self, guint32 id)
{
  Site *site = &self->sites[id];
  gint64 n_bytes;

  /* Every other sum of bytes is at most this one. */
  if (G_UNLIKELY(__builtin_add_overflow(self->n_bytes, site->size, &n_bytes))) {
    ember_builder_fail_overflow(self->builder);
    return;
  }
  catch_up(self, site, self->keeps_times ? touch_site(self, id) : NULL);
  site->live++;
  site->n_allocated++;
  self->n_bytes = n_bytes;
  self->last_allocated = id;
  self->level += site->size;
  if (self->level > self->highest) {
    self->highest = self->level;
    self->high++;
  }
}

gboolean
ember_heap_builder_release(EmberHeapBuilder *self, guint32 id)
{
  Site *site = &self->sites[id];

  if (G_UNLIKELY(site->live == 0))
    return FALSE;

  Touch *touch = self->keeps_times ? touch_site(self, id) : NULL;

  catch_up(self, site, touch);
  site->live--;
  site->n_temporary += self->last_allocated == id;
  if (touch != NULL)
    touch->least_after = MIN(touch->least_after, site->live);
  self->last_allocated = EMBER_NONE;
  self->level -= site->size;
  return TRUE;
}

/* The end. */

static void
finish_without_times(EmberHeapBuilder *self)
{
  EmberRows *rows = ember_builder_add_blank_samples(self->builder, self->part, self->n_sites);

  if (rows == NULL)
    return;
  ember_builder_get_profile(self->builder)->features |= EMBER_CAME_WITH_TIMES;
  /* The sites give their memory back as the rows take theirs. */
  while (self->n_sites > 0) {
    if (self->n_sites % SITES_PER_RELEASE == 0)
      self->sites = g_renew(Site, self->sites, self->n_sites);

    const guint32 row = --self->n_sites;
    Site *site = &self->sites[row];

    catch_up(self, site, NULL);

    const gint64 costs[N_EVENTS] = { [PEAK] = site->at_high * site->size,
                                     [LEAKED] = site->live * site->size,
                                     [ALLOCATIONS] = site->n_allocated,
                                     [TEMPORARY] = site->n_temporary,
                                     [ALLOCATED] = site->n_allocated * site->size };

    rows->ids[row] =
        site->node != EMBER_ROOT ? site->node : ember_builder_add_unknown_node(self->builder);
    /* A page of zeros that is never written takes no memory. */
    for (Event i = 0; i < N_EVENTS; i++) {
      if (costs[i] != 0)
        rows->costs[self->events[i]][row] = costs[i];
    }
  }
}

static void
finish_with_times(EmberHeapBuilder *self)
{
  EmberRows *rows = &ember_builder_get_part(self->builder, self->part)->samples;

  close_tick(self);
  for (guint32 id = 0; id < self->n_sites; id++)
    pop_blocks(self, &self->sites[id], self->sites[id].live, self->latest);
  write_rows(self);
  /* A row without a cost makes the part last as long as the recording did. */
  write_row(self, &(Row){ self->sites[0].node, self->start, self->latest });

  const gint64 *sizes = ember_rows_ensure_costs(rows, self->events[ALLOCATED]);
  gint64 *peak = ember_rows_ensure_costs(rows, self->events[PEAK]);
  gint64 *leaked = ember_rows_ensure_costs(rows, self->events[LEAKED]);

  for (guint32 row = 0; rows->ends != NULL && row < rows->length; row++) {
    if (rows->starts[row] <= self->peak_time && self->peak_time < rows->ends[row])
      peak[row] = sizes[row];
    if (rows->ends[row] == self->latest)
      leaked[row] = sizes[row];
  }
}

void
ember_heap_builder_finish(EmberHeapBuilder *self)
{
  if (self->n_sites == 0 || ember_builder_get_error(self->builder) != NULL)
    return;
  if (self->keeps_times)
    finish_with_times(self);
  else
    finish_without_times(self);
}
