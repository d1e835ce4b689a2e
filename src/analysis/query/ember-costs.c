#include "ember-costs.h"

#include "ember-held.h"

/* How much of a sample's @cost has accrued at @time. Differences of this add up exactly. */
static gint64
accrued_at(gint64 cost, gint64 start, gint64 end, gint64 time)
{
  if (time <= start)
    return 0;
  return time >= end ? cost : ember_share(cost, time - start, end - start);
}

gint64
ember_query_clip_cost(const EmberQuery *self, const EmberRows *samples, guint32 row, guint32 event)
{
  const gint64 *costs = ember_rows_get_costs(samples, event);
  gint64 held;

  if (costs == NULL)
    return 0;
  if (self->held_ranges != NULL && ember_query_measure_blocks(self, samples, row, event, &held))
    return held;
  if (samples->starts == NULL)
    return ember_query_has_time_range(self) ? 0 : costs[row];

  const gint64 start = samples->starts[row];
  const gint64 end =
      samples->ends != NULL && self->profile->events[event].elapses ? samples->ends[row] : start;

  return accrued_at(costs[row], start, end, self->time_to) -
         accrued_at(costs[row], start, end, self->time_from);
}

EmberCosts
ember_query_measure_sample(const EmberQuery *self, const EmberRows *samples, guint32 row)
{
  const EmberMetric *metric = self->metric;
  const gboolean starts_inside =
      samples->starts != NULL
          ? samples->starts[row] >= self->time_from && samples->starts[row] < self->time_to
          : !ember_query_has_time_range(self);
  EmberCosts costs = { .calls =
                           starts_inside && samples->counts != NULL ? samples->counts[row] : 0 };

  for (guint i = 0; i < metric->n_terms; i++)
    costs.self +=
        metric->terms[i].factor * ember_query_clip_cost(self, samples, row, metric->terms[i].event);
  costs.inclusive = costs.self;
  return costs;
}
