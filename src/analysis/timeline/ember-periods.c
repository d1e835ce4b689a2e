#include "ember-periods.h"

#define GAPS_PROBED 65536U
#define LONE_SAMPLE_NS 1000000
/* A typical clock rate. With SLEEP_PERIODS, a core that runs at 700 MHz still leaves no holes. */
#define CYCLES_PER_NS 2
/* A thread has slept if this many periods pass without a sample. */
#define SLEEP_PERIODS 3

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
get_cost(const EmberPeriods *self, const EmberRows *samples, guint32 row)
{
  return ember_query_measure_sample(self->query, samples, row).self;
}

/* Appends every @stride-th gap between two instants of a part to @gaps. */
static void
probe_gaps(const EmberPeriods *self, const EmberRows *samples, guint64 stride, GArray *gaps)
{
  gint64 before = -1;
  guint64 n_gaps = 0;

  for (guint32 row = 0; row < samples->length; row++) {
    if (!is_instant(samples, row) || get_cost(self, samples, row) == 0)
      continue;

    const gint64 time = ember_profile_get_elapsed(self->query->profile, samples->starts[row]);
    const gint64 gap = time - before;

    if (before >= 0 && n_gaps++ % stride == 0)
      g_array_append_val(gaps, gap);
    before = time;
  }
}

/* The median time from one instant of a thread to its next. It is taken over all threads, active
 * or not, since the gaps of a thread that mostly sleeps say nothing about the rate of sampling. */
static gint64
find_interval(const EmberPeriods *self, gint64 length)
{
  const EmberProfile *profile = self->query->profile;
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
    return MIN(LONE_SAMPLE_NS, MAX(length / 100, 1));
  g_array_sort(gaps, compare_times);
  return MAX(g_array_index(gaps, gint64, (gaps->len - 1) / 2), 1);
}

/* Whether the costs are clock cycles, and so a measure of the time that a thread ran. */
static gboolean
counts_cycles(const EmberPeriods *self)
{
  const EmberEvent *event = &self->query->metric->event;

  return g_str_equal(event->unit, EMBER_UNIT_COUNT) &&
         g_regex_match_simple("(^|/)(cpu-|ref-)?cycles($|[:/])", event->name, 0, 0);
}

EmberPeriods
ember_periods_new(const EmberQuery *query, gint64 length)
{
  EmberPeriods self = { query };

  self.interval = counts_cycles(&self) ? 0 : find_interval(&self, length);
  return self;
}

/* An instant gets its likely period: the usual interval, or the time that its cycles take. If the
 * next sample comes about then, the thread ran on, and the two meet. */
gboolean
ember_periods_measure(const EmberPeriods *self, const EmberRows *samples, guint32 row,
                      gint64 *start, gint64 *end)
{
  const EmberProfile *profile = self->query->profile;
  const gint64 cost = get_cost(self, samples, row);
  guint32 next = row + 1;

  if (cost == 0)
    return FALSE;
  *start = ember_profile_get_elapsed(profile, samples->starts[row]);
  if (!is_instant(samples, row)) {
    *end = MAX(*start, ember_profile_get_elapsed(profile, samples->ends[row]));
    return TRUE;
  }

  const gint64 period =
      self->interval > 0 ? self->interval : CLAMP(cost / CYCLES_PER_NS, 1, EMBER_MAX_TIME);

  while (next < samples->length && get_cost(self, samples, next) == 0)
    next++;
  *end = next < samples->length ? ember_profile_get_elapsed(profile, samples->starts[next])
                                : G_MAXINT64;
  if ((*end - *start) / SLEEP_PERIODS >= period)
    *end = *start + period;
  *end = MIN(*end, EMBER_MAX_TIME);
  return TRUE;
}
