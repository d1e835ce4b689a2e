/* Several runs of a program as one Profile, so that a function has the same id in each. Every part
 * says which run it belongs to. */
#pragma once

#include "ember-query.h"

/* Blocks. The parts of @runs[i] follow each other with run i, and every run starts at the same
 * time. Functions are matched across rebuilds as ember-matching.h says, and take their file and
 * line from the last run that has them. The default event is the last run's. */
EmberProfile *ember_runs_join(const EmberProfile *const *runs, guint n_runs, GError **error);

/* @model with only those of its active parts that belong to @run. A run of another kind,
 * which lacks the metric, gets its first event in the same unit, or failing that its first. */
EmberQuery *ember_query_for_run(const EmberQuery *model, guint32 run);

/* Fails with EMBER_ERROR_USAGE if the run of one of @queries lacks an event that its metric needs.
 */
gboolean ember_runs_check_event(const GPtrArray *queries, GError **error);

/* Whether costs in these events are amounts of the same thing. If so, multiplying a stored cost of
 * @from by @factor gives one of @to. */
gboolean ember_events_agree(const EmberEvent *from, const EmberEvent *to, double *factor);
