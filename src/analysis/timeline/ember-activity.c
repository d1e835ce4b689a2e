#include "ember-activity.h"

#include "ember-periods.h"
#include "ember-ranking.h"
#include "ember-stacks.h"
#include "ember-thread-state.h"
#include "ember-whole-time.h"

#include <math.h>

#define IDLE_RATIO 100

typedef struct {
  EmberActivity *activity;
  const EmberProfile *profile;
  const EmberFrames *frames;
  const EmberClassification *classes;
  EmberPeriods periods;
  guint32 blocks_event; /* EMBER_NONE unless the rows are allocations */
  gboolean counts_waiting;
  GCancellable *cancellable;
} Survey;

/* What one row adds. */
typedef struct {
  gint64 start;
  gint64 end;
  double amount;
  guint layer;
} Work;

typedef double Sums[EMBER_ACTIVITY_BUCKETS][EMBER_N_LAYERS];

static gboolean
is_on_show(const EmberQuery *query, guint32 part)
{
  return query->active_parts[part] && query->profile->parts[part].samples.starts != NULL;
}

static gboolean
find_times(const Survey *self, const EmberRows *samples, const EmberThreadStates *states,
           guint32 row, Work *work)
{
  if (self->blocks_event != EMBER_NONE) {
    const gint64 *bytes = ember_rows_get_costs(samples, self->blocks_event);

    work->start = work->end = ember_profile_get_elapsed(self->profile, samples->starts[row]);
    work->amount = bytes != NULL ? (double) bytes[row] : 0;
    return TRUE;
  }
  if (states->wall == NULL && (samples->counts == NULL || samples->ends == NULL)) {
    if (!ember_periods_measure(&self->periods, samples, row, &work->start, &work->end))
      return FALSE;
  } else if (states->wall == NULL || self->counts_waiting ||
             ember_thread_states_get(states, row) == EMBER_THREAD_RUNNING) {
    work->start = ember_profile_get_elapsed(self->profile, samples->starts[row]);
    work->end = ember_profile_get_elapsed(self->profile, samples->ends[row]);
  } else {
    return FALSE;
  }
  work->amount = (double) (work->end - work->start);
  return TRUE;
}

/* Returns FALSE if the row is no work. */
static gboolean
find_work(const Survey *self, const EmberRows *samples, const EmberThreadStates *states,
          guint32 row, Work *work)
{
  const guint32 node = samples->ids[row];
  const guint32 frame = self->frames->of_node[node];

  if (node == EMBER_ROOT || !find_times(self, samples, states, row, work) || work->amount <= 0)
    return FALSE;
  /* A thread's state is known for sure, and the kind of its function only guessed. */
  if (!self->counts_waiting && states->wall == NULL &&
      self->classes[ember_profile_get_node_function(self->profile, node)].kind ==
          EMBER_KIND_WAITING)
    return FALSE;
  work->layer = frame == EMBER_NONE || frame == EMBER_ROOT
                    ? EMBER_LAYER_FILTERED
                    : self->classes[self->frames->function[frame]].kind;
  return TRUE;
}

static void
spread(const EmberActivity *activity, const Work *work, Sums sums)
{
  const double scale = EMBER_ACTIVITY_BUCKETS / (double) (activity->end - activity->start);
  const double from = MAX((double) (work->start - activity->start) * scale, 0);
  const double to = MIN((double) (work->end - activity->start) * scale, EMBER_ACTIVITY_BUCKETS);

  if (work->start == work->end)
    sums[(int) MIN(from, EMBER_ACTIVITY_BUCKETS - 1)][work->layer] += work->amount;
  for (int bucket = (int) MIN(from, to); from < to && bucket < to; bucket++)
    sums[bucket][work->layer] += MIN(to, bucket + 1) - MAX(from, bucket);
}

/* Returns the amount of the part's work, and adds it to @sums. Without those it moves the end of
 * the activity behind the work. */
static double
survey_part(const Survey *self, guint32 part, Sums sums)
{
  const EmberRows *samples = &self->profile->parts[part].samples;
  const EmberThreadStates states = ember_thread_states_of_part(self->profile, part);
  double amount = 0;
  Work work;

  if (!is_on_show(self->activity->query, part) || g_cancellable_is_cancelled(self->cancellable))
    return 0;
  for (guint32 row = 0; row < samples->length; row++) {
    if (!find_work(self, samples, &states, row, &work))
      continue;
    amount += work.amount;
    if (sums != NULL)
      spread(self->activity, &work, sums);
    else
      self->activity->end = MAX(self->activity->end, work.end);
  }
  return amount;
}

/* Sets the @amounts of all parts, and returns the largest. */
static gint64
measure_parts(const Survey *self, gint64 *amounts)
{
  gint64 most = 0;

  for (guint32 part = 0; part < self->profile->n_parts; part++) {
    amounts[part] = (gint64) fmin(survey_part(self, part, NULL), 0x1p62);
    most = MAX(most, amounts[part]);
  }
  return most;
}

/* Lanes. */

typedef struct {
  const char *name;
  double amount;
  guint lane;
} Pool;

static const char *
get_pool_name(const EmberPartInfo *part)
{
  if (part->thread_name[0] != '\0')
    return part->thread_name;
  return part->process_name[0] != '\0' ? part->process_name : part->program;
}

static int
compare_pools(gconstpointer left, gconstpointer right)
{
  return EMBER_COMPARE((*(Pool *const *) right)->amount, (*(Pool *const *) left)->amount);
}

/* Sets @lane_of, by place in @parts. The pools that do not fit share the last lane. */
static void
gather_by_name(EmberActivity *self, const guint32 *parts, guint32 n_parts, const gint64 *amounts,
               guint *lane_of)
{
  const EmberPartInfo *infos = self->query->profile->parts;
  g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GPtrArray) pools = g_ptr_array_new_with_free_func(g_free);
  g_autofree Pool **pool_of = g_new(Pool *, n_parts);

  for (guint32 i = 0; i < n_parts; i++) {
    const char *name = get_pool_name(&infos[parts[i]]);

    pool_of[i] = g_hash_table_lookup(by_name, name);
    if (pool_of[i] == NULL) {
      pool_of[i] = g_memdup2(&(Pool){ name }, sizeof(Pool));
      g_ptr_array_add(pools, pool_of[i]);
      g_hash_table_insert(by_name, (gpointer) name, pool_of[i]);
    }
    pool_of[i]->amount += (double) amounts[parts[i]];
  }
  g_ptr_array_sort(pools, compare_pools);
  self->n_lanes = MIN(pools->len, EMBER_ACTIVITY_FEW_LANES);
  for (guint i = 0; i < pools->len; i++) {
    Pool *pool = pools->pdata[i];

    pool->lane = MIN(i, self->n_lanes - 1);
    self->lanes[pool->lane].name = i < self->n_lanes ? pool->name : NULL;
  }
  for (guint32 i = 0; i < n_parts; i++)
    lane_of[i] = pool_of[i]->lane;
}

static void
set_levels(EmberActivityLane *lane, Sums sums)
{
  double peak = 1;

  for (guint bucket = 0; bucket < EMBER_ACTIVITY_BUCKETS; bucket++) {
    double total = 0;

    for (guint layer = 0; layer < EMBER_N_LAYERS; layer++)
      total += sums[bucket][layer];
    peak = MAX(peak, total);
  }
  for (guint bucket = 0; bucket < EMBER_ACTIVITY_BUCKETS; bucket++) {
    for (guint layer = 0; layer < EMBER_N_LAYERS; layer++)
      lane->levels[bucket][layer] = (float) (sums[bucket][layer] / peak);
  }
}

/* @parts has those that did any work, the busiest first. */
static void
fill_lanes(const Survey *self, const guint32 *parts, guint32 n_parts, const gint64 *amounts)
{
  EmberActivity *activity = self->activity;
  g_autofree guint *lane_of = g_new0(guint, n_parts);
  double idle = 0;
  guint32 n_busy = n_parts;

  /* Hundreds of short processes may be all that a run consists of. */
  while (n_busy > 1 && amounts[parts[n_busy - 1]] < amounts[parts[0]] / IDLE_RATIO)
    idle += (double) amounts[parts[--n_busy]];
  if (idle > (double) amounts[parts[0]] / 4)
    n_busy = n_parts;

  activity->n_lanes = MIN(n_busy, EMBER_ACTIVITY_MAX_LANES);
  activity->lanes = g_new0(EmberActivityLane, activity->n_lanes);
  if (n_busy > EMBER_ACTIVITY_MAX_LANES)
    gather_by_name(activity, parts, n_busy, amounts, lane_of);
  for (guint32 i = 0; n_busy <= EMBER_ACTIVITY_MAX_LANES && i < n_busy; i++) {
    lane_of[i] = i;
    activity->lanes[i].name = get_pool_name(&self->profile->parts[parts[i]]);
  }
  for (guint id = 0; id < activity->n_lanes; id++) {
    EmberActivityLane *lane = &activity->lanes[id];
    g_autofree Sums *sums = g_new0(Sums, 1);

    for (guint32 i = n_busy; i-- > 0;) {
      if (lane_of[i] != id)
        continue;
      lane->part = parts[i];
      lane->n_parts++;
      survey_part(self, parts[i], *sums);
    }
    set_levels(lane, *sums);
  }
}

static void
find_bounds(EmberActivity *self)
{
  const EmberProfile *profile = self->query->profile;

  self->start = EMBER_MAX_TIME;
  for (guint32 part = 0; part < profile->n_parts; part++) {
    if (!is_on_show(self->query, part))
      continue;
    self->start =
        MIN(self->start, ember_profile_get_elapsed(profile, profile->parts[part].start_time));
    self->end = MAX(self->end, ember_profile_get_elapsed(profile, profile->parts[part].end_time));
  }
  self->start = MIN(self->start, self->end);
  self->end = MAX(self->end, self->start + 1);
}

static guint32
find_blocks_event(const EmberProfile *profile)
{
  for (guint32 event = 0; event < profile->n_events; event++) {
    if (profile->events[event].kind == EMBER_EVENT_BLOCKS)
      return event;
  }
  return EMBER_NONE;
}

static void
build(EmberActivity *self, const EmberSnapshot *snapshot, GCancellable *cancellable)
{
  const EmberProfile *profile = snapshot->profile;
  g_autofree gint64 *amounts = g_new0(gint64, profile->n_parts + 1);
  g_autofree guint32 *parts = g_new0(guint32, profile->n_parts + 1);
  guint32 n_parts = 0;
  Survey survey = {
    .activity = self,
    .profile = profile,
    .frames = ember_snapshot_get_stacks(snapshot)->frames,
    .classes = ember_profile_classify_functions(profile),
    .blocks_event = find_blocks_event(profile),
    .cancellable = cancellable,
  };

  if (survey.frames->of_node == NULL)
    return;
  if (survey.blocks_event == EMBER_NONE)
    survey.periods = ember_periods_new(snapshot->query, self->end - self->start);
  if (measure_parts(&survey, amounts) == 0) {
    survey.counts_waiting = TRUE;
    measure_parts(&survey, amounts);
  }
  for (guint32 part = 0; part < profile->n_parts; part++) {
    if (amounts[part] > 0)
      parts[n_parts++] = part;
  }
  ember_sort_ids_by_key(parts, n_parts, amounts);
  if (n_parts > 0)
    fill_lanes(&survey, parts, n_parts, amounts);
}

EmberActivity *
ember_activity_new(const EmberSnapshot *snapshot, GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberSnapshot) whole = ember_snapshot_without_range(snapshot, cancellable, error);

  if (whole == NULL)
    return NULL;

  g_autoptr(EmberActivity) self = g_new0(EmberActivity, 1);

  self->query = ember_query_copy(whole->query);
  find_bounds(self);
  if (ember_activity_guess_lanes(self->query) > 0)
    build(self, whole, cancellable);
  return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL : g_steal_pointer(&self);
}

void
ember_activity_free(EmberActivity *self)
{
  ember_query_free(self->query);
  g_free(self->lanes);
  g_free(self);
}

static double
get_size(const EmberQuery *query, guint32 part)
{
  return fabs((double) ember_metric_evaluate(query->metric, query->profile->parts[part].totals,
                                             query->profile->n_events));
}

guint
ember_activity_guess_lanes(const EmberQuery *query)
{
  double most = 0;
  guint n_busy = 0;

  for (guint32 part = 0; part < query->profile->n_parts; part++) {
    if (is_on_show(query, part))
      most = fmax(most, get_size(query, part));
  }
  for (guint32 part = 0; part < query->profile->n_parts; part++)
    n_busy += is_on_show(query, part) && get_size(query, part) * IDLE_RATIO >= most;
  return n_busy > EMBER_ACTIVITY_MAX_LANES ? EMBER_ACTIVITY_FEW_LANES : n_busy;
}
