#include "ember-accuracy.h"

#include "ember-builder-private.h"
#include "ember-decimal.h"

/* Counts without a unit may be periods, as in perf's folded stacks. They are taken to be if they
 * share a divisor this large, */
#define LEAST_COMMON_PERIOD 100000
/* or if, of at least this many stacks, even the rare ones have this count. */
#define MIN_STACKS 16U
#define LEAST_RARE_PERIOD 1000

/* A sample that is longer than this many of the mean is a pause, and counts as only that long. */
#define LONGEST_SAMPLE 8

/* The self costs of each part, with one row for each stack of functions. A period is judged from
 * those, so that it is the same whether or not times and lines were kept. */
typedef struct {
  const EmberProfile *profile;
  EmberRows *sums; /* by part; NULL if the profile's own rows will do */
} Tables;

/* The self costs of one event, without their signs. */
typedef struct {
  double sum;
  guint64 least;
  guint64 divisor;
  double n_samples; /* on the same rows, by the event that counts them */
  gboolean has_calls;
} Survey;

static guint64
get_magnitude(gint64 cost)
{
  return cost < 0 ? -(guint64) cost : (guint64) cost;
}

static guint64
find_common_divisor(guint64 a, guint64 b)
{
  while (a != 0) {
    const guint64 rest = b % a;

    b = a;
    a = rest;
  }
  return b;
}

static const EmberRows *
get_self_costs(const Tables *self, guint32 id)
{
  const EmberPartInfo *part = &self->profile->parts[id];

  if (part->samples.length == 0)
    return &part->self_costs;
  return self->sums != NULL ? &self->sums[id] : &part->samples;
}

/* For each node, a number that all nodes with the same functions on their stack share. */
static guint32 *
number_stacks(const EmberProfile *profile)
{
  guint32 *stacks = g_new0(guint32, profile->nodes.length);
  g_auto(EmberPaths) paths;

  ember_paths_init(&paths);
  for (guint32 node = 1; node < profile->nodes.length; node++)
    stacks[node] = ember_paths_add(&paths, stacks[profile->nodes.nodes[node].parent],
                                   ember_profile_get_node_function(profile, node));
  return stacks;
}

static void
sum_by_stack(Tables *self)
{
  const EmberProfile *profile = self->profile;
  g_autofree guint32 *stacks = number_stacks(profile);
  g_autofree guint32 *row_of = g_new0(guint32, profile->nodes.length);
  g_autofree gint64 *costs = g_new(gint64, profile->n_events);

  self->sums = g_new0(EmberRows, profile->n_parts);
  for (guint32 part = 0; part < profile->n_parts; part++) {
    const EmberRows *rows = &profile->parts[part].samples;
    EmberRows *sums = &self->sums[part];

    for (guint32 row = 0; row < rows->length; row++) {
      const guint32 stack = stacks[rows->ids[row]];

      if (row_of[stack] >= sums->length || sums->ids[row_of[stack]] != stack)
        row_of[stack] = ember_rows_append(sums, stack);
      for (guint32 event = 0; event < rows->n_costs; event++)
        costs[event] = rows->costs[event] != NULL ? rows->costs[event][row] : 0;
      ember_rows_add(sums, row_of[stack], rows->counts != NULL ? rows->counts[row] : 0, costs,
                     rows->n_costs);
    }
  }
}

static gboolean
counts_samples(const EmberProfile *profile)
{
  for (guint32 id = 0; id < profile->n_events; id++) {
    if (g_str_equal(profile->events[id].unit, EMBER_UNIT_SAMPLES))
      return TRUE;
  }
  return FALSE;
}

static void
tables_clear(Tables *self)
{
  for (guint32 part = 0; self->sums != NULL && part < self->profile->n_parts; part++)
    ember_rows_clear(&self->sums[part]);
  g_free(self->sums);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tables, tables_clear)

static Survey
survey_event(const Tables *tables, guint32 event, guint32 counter)
{
  Survey survey = { .least = G_MAXUINT64 };

  for (guint32 part = 0; part < tables->profile->n_parts; part++) {
    const EmberRows *rows = get_self_costs(tables, part);
    const gint64 *costs = ember_rows_get_costs(rows, event);
    const gint64 *counts = ember_rows_get_costs(rows, counter);

    survey.has_calls |= rows->counts != NULL || tables->profile->parts[part].samples.length == 0;
    for (guint32 row = 0; costs != NULL && row < rows->length; row++) {
      const guint64 cost = get_magnitude(costs[row]);

      if (cost == 0)
        continue;
      survey.sum += (double) cost;
      survey.least = MIN(survey.least, cost);
      if (survey.divisor != 1)
        survey.divisor = find_common_divisor(survey.divisor, cost);
      if (counts != NULL)
        survey.n_samples += (double) get_magnitude(counts[row]);
    }
  }
  if (counter != EMBER_NONE)
    survey.n_samples /= (double) ember_power_of_ten(tables->profile->events[counter].scale);
  return survey;
}

static int
compare_costs(gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE(*(const guint64 *) a, *(const guint64 *) b);
}

/* The lower quartile of the first event's costs if it is at least @least, else 0. */
static double
find_rare_cost(const Tables *tables, guint64 least)
{
  g_autoptr(GArray) large = g_array_new(FALSE, FALSE, sizeof(guint64));
  guint n_small = 0;

  for (guint32 part = 0; part < tables->profile->n_parts; part++) {
    const EmberRows *rows = get_self_costs(tables, part);
    const gint64 *costs = ember_rows_get_costs(rows, 0);

    for (guint32 row = 0; costs != NULL && row < rows->length; row++) {
      const guint64 cost = get_magnitude(costs[row]);

      if (cost >= least)
        g_array_append_val(large, cost);
      else
        n_small += cost != 0;
    }
  }

  const guint quartile = (large->len + n_small) / 4;

  if (large->len < MIN_STACKS || quartile < n_small)
    return 0;
  g_array_sort(large, compare_costs);
  return (double) g_array_index(large, guint64, quartile - n_small);
}

static double
find_period_of_count(const Tables *tables, const EmberEvent *event, const Survey *survey)
{
  const gint64 one = ember_power_of_ten(event->scale);

  if (tables->profile->n_events > 1)
    return (double) one;
  if (survey->divisor >= (guint64) (LEAST_COMMON_PERIOD * one))
    return (double) survey->divisor;
  return MAX((double) one, find_rare_cost(tables, LEAST_RARE_PERIOD * one));
}

/* A sampler that is kept waiting gives one stack all the time that it missed. The variance of a sum
 * of samples is the sum of their squares, so uneven ones are as uncertain as fewer, longer ones. */
static double
find_effective_period(const Tables *tables, guint32 event, guint32 counter, double mean)
{
  const double one = (double) ember_power_of_ten(tables->profile->events[counter].scale);
  double sum = 0;
  double squares = 0;

  for (guint32 part = 0; part < tables->profile->n_parts; part++) {
    const EmberRows *rows = get_self_costs(tables, part);
    const gint64 *costs = ember_rows_get_costs(rows, event);
    const gint64 *counts = ember_rows_get_costs(rows, counter);

    for (guint32 row = 0; costs != NULL && counts != NULL && row < rows->length; row++) {
      const double n = (double) get_magnitude(counts[row]) / one;
      const double each =
          n > 0 ? MIN((double) get_magnitude(costs[row]) / n, LONGEST_SAMPLE * mean) : 0;

      sum += n * each;
      squares += n * each * each;
    }
  }
  return sum > 0 ? MAX(squares / sum, mean) : mean;
}

/* 0 if nothing shows that the event is sampled. */
static double
find_period(const Tables *tables, const EmberEvent *event, const Survey *survey)
{
  if (event->n_samples > 0)
    return survey->sum / event->n_samples;
  if (g_str_equal(event->unit, EMBER_UNIT_SAMPLES))
    return find_period_of_count(tables, event, survey);
  if (survey->n_samples == 0)
    return 0;
  /* Some writers join equal samples, whose costs are then multiples of the true period. */
  if (survey->divisor == survey->least && survey->least >= LEAST_COMMON_PERIOD)
    return MIN(survey->sum / survey->n_samples, (double) survey->least);
  return survey->sum / survey->n_samples;
}

static void
settle_event(const Tables *tables, EmberEvent *event, const Survey *survey)
{
  const gboolean is_time = event->tick_ns != 0 || g_str_equal(event->unit, EMBER_UNIT_NANOSECONDS);

  if (event->period == 0)
    event->period = find_period(tables, event, survey);
  if (event->period > 0) {
    event->accuracy = EMBER_ACCURACY_SAMPLED;
    event->n_samples = survey->sum / event->period;
  } else {
    event->accuracy = survey->has_calls && !is_time && event->accuracy == EMBER_ACCURACY_UNKNOWN
                          ? EMBER_ACCURACY_EXACT
                          : EMBER_ACCURACY_MEASURED;
    event->n_samples = 0;
  }
}

void
ember_builder_settle_accuracy(EmberBuilder *self)
{
  const EmberProfile *profile = self->profile;
  guint32 counter = ember_profile_find_event(profile, "samples");
  g_auto(Tables) tables = { profile };
  const gboolean has_finer_rows = (ember_builder_keeps(self, EMBER_KEEP_TIMES) ||
                                   ember_builder_keeps(self, EMBER_KEEP_POSITIONS)) &&
                                  counts_samples(profile);

  if (counter != EMBER_NONE && !g_str_equal(profile->events[counter].unit, EMBER_UNIT_SAMPLES))
    counter = EMBER_NONE;
  for (guint32 id = 0; id < profile->n_events; id++) {
    EmberEvent *event = &profile->events[id];

    if (event->accuracy == EMBER_ACCURACY_UNKNOWN ||
        (event->accuracy == EMBER_ACCURACY_SAMPLED &&
         (event->period == 0 || event->n_samples == 0))) {
      if (has_finer_rows && tables.sums == NULL)
        sum_by_stack(&tables);

      const Survey survey = survey_event(&tables, id, counter);

      settle_event(&tables, event, &survey);
      if (id != counter && survey.n_samples > 0 && event->period == survey.sum / survey.n_samples)
        event->period = find_effective_period(&tables, id, counter, event->period);
    }
  }
}

void
ember_builder_count_samples(EmberBuilder *self, guint32 event, double n_samples)
{
  self->profile->events[event].accuracy = EMBER_ACCURACY_SAMPLED;
  self->profile->events[event].n_samples += n_samples;
}

void
ember_event_join_accuracy(EmberEvent *self, const EmberEvent *other, double factor)
{
  const double n_samples = self->n_samples + other->n_samples;
  const double period = other->period * factor;

  if (self->period == 0 || n_samples == 0)
    self->period = MAX(self->period, period);
  else if (period > 0)
    self->period += (period - self->period) * other->n_samples / n_samples;
  self->n_samples = n_samples;
  self->accuracy = MAX(self->accuracy, other->accuracy);
}
