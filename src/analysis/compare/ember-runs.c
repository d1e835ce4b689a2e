#include "ember-runs.h"

#include "ember-decimal.h"
#include "ember-matching.h"
#include "ember-merge.h"

static void
restart_clock(EmberRows *samples, gint64 start)
{
  for (guint32 row = 0; samples->starts != NULL && row < samples->length; row++) {
    samples->starts[row] -= start;
    if (samples->ends != NULL)
      samples->ends[row] -= start;
  }
}

EmberProfile *
ember_runs_join(const EmberProfile *const *runs, guint n_runs, GError **error)
{
  EmberBuilder *builder = ember_builder_new_sharing(runs[n_runs - 1]);
  g_autoptr(GPtrArray) functions = ember_match_functions(builder, runs, n_runs);
  EmberProfile *joined = ember_builder_get_profile(builder);

  for (guint run = 0; run < n_runs; run++) {
    const guint32 first_part = joined->n_parts;
    const EmberEvent *event = &runs[run]->events[runs[run]->default_event];

    ember_builder_add_profile(builder, runs[run], functions->pdata[run]);
    joined->default_event = ember_builder_add_event(builder, ember_text(event->name), event->unit);
    for (guint32 part = first_part; part < joined->n_parts; part++) {
      joined->parts[part].run = run;
      restart_clock(&joined->parts[part].samples, runs[run]->start_time);
    }
  }
  joined->features &= ~EMBER_HAS_BASELINE;
  return ember_builder_finish(builder, error);
}

static gboolean
has_recorded(const EmberProfile *profile, guint32 run, guint32 event)
{
  for (guint32 index = 0; index < profile->n_parts; index++) {
    const EmberPartInfo *part = &profile->parts[index];

    if (part->run == run && (ember_rows_get_costs(&part->samples, event) != NULL ||
                             ember_rows_get_costs(&part->self_costs, event) != NULL))
      return TRUE;
  }
  return FALSE;
}

/* Whether @run has an event that some run with the metric has too. Then it is of the same kind,
 * and if it lacks the metric, that is because its cost there is 0. */
static gboolean
is_of_same_kind(const EmberQuery *query, guint32 run)
{
  const EmberProfile *profile = query->profile;

  for (guint i = 0; i < query->metric->n_terms; i++) {
    if (has_recorded(profile, run, query->metric->terms[i].event))
      return TRUE;
  }
  return query->metric->formula != NULL ||
         (query->metric->terms[0].event != profile->default_event &&
          has_recorded(profile, run, profile->default_event));
}

static guint32
choose_event(const EmberQuery *query, guint32 run)
{
  guint32 first = EMBER_NONE;
  double factor;

  for (guint32 event = 0; event < query->profile->n_events; event++) {
    if (!has_recorded(query->profile, run, event))
      continue;
    if (ember_events_agree(&query->profile->events[event], &query->metric->event, &factor))
      return event;
    first = MIN(first, event);
  }
  return first;
}

EmberQuery *
ember_query_for_run(const EmberQuery *model, guint32 run)
{
  const EmberProfile *profile = model->profile;
  EmberQuery *query = ember_query_copy(model);
  const guint32 event = is_of_same_kind(model, run) ? EMBER_NONE : choose_event(model, run);

  for (guint32 part = 0; part < profile->n_parts; part++)
    query->active_parts[part] &= profile->parts[part].run == run;
  if (event != EMBER_NONE) {
    g_autoptr(EmberMetric) metric =
        ember_metric_new(profile, profile->events[event].name, NULL, NULL);

    ember_query_set_metric(query, metric);
  }
  return query;
}

void
ember_query_include_baseline(EmberQuery *self)
{
  memset(self->active_parts, TRUE, self->profile->n_parts);
}

/* 0 if the event is not a time. */
static gint64
get_tick(const EmberEvent *event)
{
  return g_str_equal(event->unit, EMBER_UNIT_NANOSECONDS) ? 1 : event->tick_ns;
}

gboolean
ember_events_agree(const EmberEvent *from, const EmberEvent *to, double *factor)
{
  *factor = (double) ember_power_of_ten(to->scale) / (double) ember_power_of_ten(from->scale);
  if (get_tick(from) != 0 && get_tick(to) != 0) {
    *factor *= (double) get_tick(from) / (double) get_tick(to);
    return TRUE;
  }
  /* Instructions and cache misses are both counts, but not of the same thing. */
  return g_str_equal(from->unit, to->unit) &&
         (g_str_equal(from->name, to->name) || !g_str_equal(from->unit, EMBER_UNIT_COUNT));
}
