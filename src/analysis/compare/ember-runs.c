#include "ember-runs.h"

#include <glib/gi18n.h>

#include "ember-decimal.h"
#include "ember-embedded-sources.h"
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

static gboolean
part_has_event(const EmberPartInfo *part, guint32 event)
{
  return ember_rows_get_costs(&part->samples, event) != NULL ||
         ember_rows_get_costs(&part->self_costs, event) != NULL;
}

/* An event that cost nothing has no column. It gets one, as the run did record it. */
static void
keep_empty_events(EmberBuilder *builder, const EmberProfile *run, guint32 first_part)
{
  EmberProfile *joined = ember_builder_get_profile(builder);

  for (const EmberEvent *event = run->events; event < run->events + run->n_events; event++) {
    const guint32 id = ember_builder_add_event(builder, ember_text(event->name), event->unit);

    for (guint32 index = first_part;
         run->magnitudes[event - run->events] == 0 && index < joined->n_parts; index++) {
      EmberPartInfo *part = &joined->parts[index];
      EmberRows *rows = part->samples.length > 0 ? &part->samples : &part->self_costs;

      if (rows->length > 0) {
        ember_rows_ensure_costs(rows, id);
        break;
      }
    }
  }
}

/* Runs may have the same path, so each part is told again which sources are its own. */
static void
embed_sources(EmberBuilder *builder, const EmberProfile *const *runs, guint n_runs)
{
  const guint32 n_parts = ember_builder_get_profile(builder)->n_parts;
  guint32 joined = 0;

  for (guint run = 0; run < n_runs; run++) {
    for (guint32 part = 0; part < runs[run]->n_parts && joined < n_parts; part++)
      ember_builder_embed_part_sources(builder, joined++,
                                       ember_profile_get_embedded_sources(runs[run], part));
  }
}

EmberProfile *
ember_runs_join(const EmberProfile *const *runs, guint n_runs, GError **error)
{
  EmberBuilder *builder = ember_builder_new_sharing(runs[n_runs - 1]);
  g_autoptr(GPtrArray) functions = ember_match_functions(builder, runs, n_runs);
  EmberProfile *joined = ember_builder_get_profile(builder);

  /* A comparison goes by the name of its candidate. */
  joined->command = runs[n_runs - 1]->command;
  for (guint run = 0; run < n_runs; run++) {
    const guint32 first_part = joined->n_parts;
    const guint32 first_series = joined->n_series;
    const EmberEvent *event = &runs[run]->events[runs[run]->default_event];

    ember_builder_add_profile(builder, runs[run], functions->pdata[run]);
    joined->default_event = ember_builder_add_event(builder, ember_text(event->name), event->unit);
    keep_empty_events(builder, runs[run], first_part);
    for (guint32 part = first_part; part < joined->n_parts; part++) {
      joined->parts[part].run = run;
      restart_clock(&joined->parts[part].samples, runs[run]->start_time);
    }
    for (guint32 series = first_series; series < joined->n_series; series++) {
      joined->series[series].run = run;
      ember_series_restart_clock(&joined->series[series], runs[run]->start_time);
    }
  }
  embed_sources(builder, runs, n_runs);
  joined->features &= ~EMBER_HAS_BASELINE;
  return ember_builder_finish(builder, error);
}

/* Whether @run recorded @event; for EMBER_NONE, whether any run did. */
static gboolean
has_recorded(const EmberProfile *profile, guint32 run, guint32 event)
{
  for (guint32 index = 0; index < profile->n_parts; index++) {
    const EmberPartInfo *part = &profile->parts[index];

    if ((part->run == run || run == EMBER_NONE) && part_has_event(part, event))
      return TRUE;
  }
  return FALSE;
}

/* 0 if the event is not a time. */
static gint64
get_tick(const EmberEvent *event)
{
  return g_str_equal(event->unit, EMBER_UNIT_NANOSECONDS) ? 1 : event->tick_ns;
}

/* Profilers name their events differently, so in a run of another kind one in the same unit stands
 * in for the metric. A run that has the default event is of the same kind, and has no stand-in. */
static guint32
find_stand_in(const EmberQuery *query, guint32 run)
{
  const EmberProfile *profile = query->profile;
  const guint32 wanted = query->metric->terms[0].event;
  guint32 first = EMBER_NONE;
  double factor;

  if (query->metric->formula != NULL || has_recorded(profile, run, wanted) ||
      has_recorded(profile, run, profile->default_event))
    return EMBER_NONE;
  for (guint32 event = 0; event < profile->n_events; event++) {
    if (!has_recorded(profile, run, event))
      continue;
    if (ember_events_agree(&profile->events[event], &query->metric->event, &factor))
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
  const guint32 event = find_stand_in(model, run);

  for (guint32 part = 0; part < profile->n_parts; part++)
    query->active_parts[part] &= profile->parts[part].run == run;
  if (event != EMBER_NONE) {
    g_autoptr(EmberMetric) metric =
        ember_metric_new(profile, profile->events[event].name, NULL, NULL);

    ember_query_set_metric(query, metric);
  }
  return query;
}

static gboolean
check_event(const EmberQuery *query, GError **error)
{
  const EmberProfile *profile = query->profile;
  const guint8 *active = memchr(query->active_parts, TRUE, profile->n_parts);

  if (active == NULL || (profile->features & EMBER_HAS_BASELINE) != 0)
    return TRUE;

  const EmberPartInfo *part = &profile->parts[active - query->active_parts];

  for (guint i = 0; i < query->metric->n_terms; i++) {
    const guint32 event = query->metric->terms[i].event;

    if (!has_recorded(profile, part->run, event) && has_recorded(profile, EMBER_NONE, event)) {
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                  _("%s did not record the event “%s”, so that cannot be compared. Choose an "
                    "event that all runs have, or record them in the same way."),
                  part->path[0] != '\0' ? part->path : part->name, profile->events[event].name);
      return FALSE;
    }
  }
  return TRUE;
}

gboolean
ember_runs_check_event(const GPtrArray *queries, GError **error)
{
  for (guint i = 0; i < queries->len; i++) {
    if (!check_event(queries->pdata[i], error))
      return FALSE;
  }
  return TRUE;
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
