/* A metric is what a view measures: one recorded event, or a weighted sum of several. */
#pragma once

#include "ember-profile.h"

typedef struct {
  guint32 event;
  gint64 factor;
} EmberTerm;

/* Immutable and reference-counted. */
typedef struct {
  EmberEvent event; /* its name, title, unit and scale; the strings are the metric's own */
  char *formula;    /* NULL for a recorded event */
  EmberTerm *terms;
  guint n_terms;
} EmberMetric;

/* Resolves @name, or the profile's default event for NULL, among the recorded events, the user's
 * @definitions ("Name = Ir + 10 L1m"; may be NULL), the file's formulas and the built-in ones.
 * Fails with EMBER_ERROR_USAGE, listing the names there are. */
EmberMetric *ember_metric_new(const EmberProfile *profile, const char *name,
                              const char *const *definitions, GError **error);
EmberMetric *ember_metric_ref(const EmberMetric *self);
void ember_metric_unref(EmberMetric *self);

/* Every metric that @profile can show, recorded ones first. */
GPtrArray *ember_metric_list(const EmberProfile *profile, const char *const *definitions);

/* Whether @definition is well formed, names only known events and is not circular beside the
 * @others. On success returns the name that it defines. */
char *ember_metric_check_definition(const EmberProfile *profile, const char *definition,
                                    const char *const *others, GError **error);

/* The metric's value for costs by event id, such as a part's totals. */
gint64 ember_metric_evaluate(const EmberMetric *self, const gint64 *costs, guint32 n_costs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberMetric, ember_metric_unref)
