/* The findings that come from a profile's other events and its marks. They follow the Query in all
 * but its event, so that a cause shows even where the event on show cannot see it. */
#include "ember-overview-private.h"

#include "ember-held.h"
#include "ember-known-series.h"
#include "ember-thread-state.h"

#define LEAST_LEAK_OF_PEAK 0.001
/* What libraries allocate once and keep, such as the buffer of standard output, is less. */
#define LEAST_LEAK_IN_LIBRARIES 16384
#define LEAST_TEMPORARY_SHARE 0.1
#define LEAST_TEMPORARY 1000
#define LEAST_OFF_CPU_SHARE 0.2
#define LEAST_SHARE_OF_DURATION 0.05
#define LEAST_ALLOCATED 1e8
#define LEAST_BYTES_A_NANOSECOND 0.1
/* A last-level miss takes about as long as this many instructions, as in the event CEst. */
#define INSTRUCTIONS_A_MISS 100
#define LEAST_MISS_SHARE 0.2

/* NULL if the profile has no such event. */
static EmberSnapshot *
measure(const EmberSurvey *self, const char *name)
{
  const EmberSnapshotSet *snapshots = self->overview->snapshots;
  g_autoptr(EmberMetric) metric = ember_metric_new(self->snapshot->profile, name, NULL, NULL);

  if (metric == NULL)
    return NULL;
  if (g_str_equal(name, self->snapshot->event->name) &&
      self->snapshot->query->metric->formula == NULL)
    return ember_snapshot_ref(self->snapshot);

  /* The Snapshot's own Query may have lost parts to the rules for held memory. */
  g_autoptr(EmberQuery) query = ember_query_copy(
      snapshots->comparison != NULL || self->snapshot->n_parts_left_out == 0 ? self->snapshot->query
                                                                             : snapshots->query);

  ember_query_set_metric(query, metric);
  return ember_snapshot_new(query, self->cancellable, NULL);
}

static gboolean
has_event(const EmberSurvey *self, const char *name)
{
  const guint32 event = ember_profile_find_event(self->snapshot->profile, name);

  return event != EMBER_NONE && self->snapshot->profile->magnitudes[event] != 0;
}

static gint64
measure_total(const EmberSurvey *self, const char *name)
{
  g_autoptr(EmberSnapshot) snapshot = has_event(self, name) ? measure(self, name) : NULL;

  return snapshot != NULL ? snapshot->total : 0;
}

/* The own function that accounts for most of @snapshot, or EMBER_NONE. */
static guint32
find_dearest(const EmberSurvey *self, const EmberSnapshot *snapshot, gint64 *cost)
{
  g_auto(EmberOwnership) ownership = { 0 };

  ember_ownership_init(&ownership, snapshot, self->ownership.is_own);

  const guint32 function = ember_find_largest(ownership.costs, snapshot->profile->n_functions);

  *cost = function != EMBER_NONE ? ownership.costs[function] : 0;
  return function;
}

static EmberOverviewFinding *
add_finding(const EmberSurvey *self, EmberFindingKind kind, const EmberSnapshot *snapshot,
            gint64 whole)
{
  EmberOverviewFinding *finding = ember_survey_add_finding(self, kind, snapshot->total);
  gint64 cost;
  const guint32 function = find_dearest(self, snapshot, &cost);

  if (snapshot != self->snapshot) {
    finding->metric = ember_metric_ref(snapshot->query->metric);
    finding->event = &finding->metric->event;
  }
  finding->factor = 1.0 / self->n_runs;
  finding->whole = whole;
  finding->weight = MIN((double) snapshot->total / (double) MAX(whole, 1), 1);
  if (ember_is_share(cost, EMBER_LEAST_BLAME, snapshot->total)) {
    finding->function = function;
    finding->function_cost = cost;
  }
  return finding;
}

static void
find_leak(const EmberSurvey *self)
{
  const EmberProfile *profile = self->snapshot->profile;
  const guint32 event = ember_profile_find_leak_event(profile);
  const EmberQuery *query = self->snapshot->query;

  /* At a moment the event is all that was held, which is no leak. */
  if (event == EMBER_NONE || query->time_from == query->time_to)
    return;

  g_autoptr(EmberSnapshot) leaked = measure(self, profile->events[event].name);
  gint64 cost = 0;
  const guint32 function = leaked != NULL ? find_dearest(self, leaked, &cost) : EMBER_NONE;
  const gint64 peak = function != EMBER_NONE ? measure_total(self, "peak") : 0;

  /* The runtime's own blocks, which it leaves to the system at the end, have no own function. */
  if (function != EMBER_NONE && ember_is_share(cost, LEAST_LEAK_OF_PEAK, peak) &&
      (leaked->costs[function].self > 0 ||
       cost >= (gint64) LEAST_LEAK_IN_LIBRARIES * self->n_runs)) {
    EmberOverviewFinding *finding = add_finding(self, EMBER_FINDING_LEAK, leaked, peak);

    finding->function = function;
    finding->function_cost = cost;
  }
}

/* Adds a finding if the event @name has at least @least, and @share of the event @whole_name. */
static void
find_share(const EmberSurvey *self, EmberFindingKind kind, const char *name, const char *whole_name,
           double share, gint64 least)
{
  if (!has_event(self, name) || !has_event(self, whole_name))
    return;

  g_autoptr(EmberSnapshot) snapshot = measure(self, name);
  const gint64 whole = measure_total(self, whole_name);

  if (snapshot != NULL && snapshot->total >= least * self->n_runs && snapshot->total <= whole &&
      ember_is_share(snapshot->total, share, whole))
    add_finding(self, kind, snapshot, whole);
}

static void
find_cache_misses(const EmberSurvey *self)
{
  if (!has_event(self, "DLmr") || !has_event(self, "Ir"))
    return;

  g_autoptr(EmberSnapshot) misses = measure(self, "LLm");
  const gint64 instructions = measure_total(self, "Ir");
  gint64 cost = 0;

  if (misses == NULL || instructions <= 0)
    return;
  find_dearest(self, misses, &cost);

  /* Every program misses the cache as it starts, so one function must make it matter. */
  const double lost = INSTRUCTIONS_A_MISS * (double) cost;
  const double share = lost / (lost + (double) instructions);

  if (share >= LEAST_MISS_SHARE)
    add_finding(self, EMBER_FINDING_CACHE_MISSES, misses, instructions)->weight = share;
}

/* Those that are set against the duration */

static void
find_blocking(const EmberSurvey *self, const char *name, gint64 duration)
{
  g_autoptr(EmberSnapshot) snapshot = has_event(self, name) ? measure(self, name) : NULL;

  if (snapshot != NULL && g_str_equal(snapshot->event->unit, EMBER_UNIT_NANOSECONDS) &&
      ember_is_share(snapshot->total, LEAST_SHARE_OF_DURATION, duration))
    add_finding(self, EMBER_FINDING_BLOCKED, snapshot, duration);
}

static void
find_allocation_rate(const EmberSurvey *self, gint64 duration)
{
  g_autoptr(EmberSnapshot) snapshot =
      has_event(self, "allocated") ? measure(self, "allocated") : NULL;

  if (snapshot != NULL && g_str_equal(snapshot->event->unit, EMBER_UNIT_BYTES) &&
      (double) snapshot->total >= LEAST_ALLOCATED &&
      ember_is_share(snapshot->total, LEAST_BYTES_A_NANOSECOND, duration))
    add_finding(self, EMBER_FINDING_ALLOCATION_RATE, snapshot, duration)->weight = 0;
}

static gboolean
is_of_active_process(const EmberQuery *query, const EmberTimeSeries *series)
{
  for (guint32 part = 0; part < query->profile->n_parts; part++) {
    if (query->active_parts[part] && query->profile->parts[part].pid == series->pid)
      return TRUE;
  }
  return FALSE;
}

/* Of several processes, that which pauses most. */
static void
find_pauses(const EmberSurvey *self, gint64 from, gint64 to)
{
  static const EmberEvent clock = { .name = "", .title = "", .unit = EMBER_UNIT_NANOSECONDS };
  const EmberProfile *profile = self->snapshot->profile;
  EmberOverviewFinding most = { 0 };

  for (const EmberTimeSeries *series = profile->series;
       series < profile->series + profile->n_series; series++) {
    EmberOverviewFinding pauses = { 0 };
    gint64 covered = from;

    if (series->marks == NULL || !g_str_equal(series->name, _(EMBER_SERIES_PAUSES)) ||
        !is_of_active_process(self->snapshot->query, series))
      continue;
    for (guint32 i = 0; i < series->length; i++) {
      const gint64 start = MAX(series->marks[i].start, covered);
      const gint64 end = MIN(series->marks[i].end, to);

      if (end > start) {
        pauses.cost += end - start;
        pauses.count++;
        pauses.typical = MAX(pauses.typical, end - start);
        covered = end;
      }
    }
    if (pauses.cost > most.cost)
      most = pauses;
  }
  if (ember_is_share(most.cost, LEAST_SHARE_OF_DURATION, to - from)) {
    EmberOverviewFinding *finding = ember_survey_add_finding(self, EMBER_FINDING_PAUSES, most.cost);

    finding->event = &clock;
    finding->whole = to - from;
    finding->weight = (double) most.cost / (double) finding->whole;
    finding->count = most.count;
    finding->typical = most.typical;
  }
}

void
ember_survey_examine_events(const EmberSurvey *self)
{
  const EmberQuery *query = self->snapshot->query;
  const gint64 from = MAX(query->time_from, query->profile->start_time);
  const gint64 to = MIN(query->time_to, query->profile->end_time);

  find_leak(self);
  find_share(self, EMBER_FINDING_TEMPORARY, "temporary", "allocations", LEAST_TEMPORARY_SHARE,
             LEAST_TEMPORARY);
  find_share(self, EMBER_FINDING_OFF_CPU, EMBER_EVENT_OFF_CPU, EMBER_EVENT_WALL,
             LEAST_OFF_CPU_SHARE, 1);
  find_share(self, EMBER_FINDING_PREEMPTED, EMBER_EVENT_PREEMPTED, EMBER_EVENT_WALL,
             LEAST_OFF_CPU_SHARE, 1);
  find_cache_misses(self);

  /* The duration of a comparison is that of no single run. */
  if (query->profile->start_time == EMBER_NO_TIME || to <= from || self->overview->base != NULL)
    return;
  find_blocking(self, "monitor-enter", to - from);
  find_blocking(self, "native-lock", to - from);
  find_allocation_rate(self, to - from);
  /* Marks are on no stack, so a filter could not choose among them. */
  if (query->filters->len == 0)
    find_pauses(self, from, to);
}
