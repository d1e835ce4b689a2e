/* The Snapshots that a document shows at one moment, which all answer the same request. Immutable
 * and reference-counted, so one reference gives a worker all that it needs. */
#pragma once

#include "ember-snapshot.h"

typedef struct {
  EmberQuery *query;       /* as it was requested */
  EmberSnapshot *snapshot; /* in a comparison, the candidate's */
  EmberSnapshot *second;   /* in the second event, or NULL */
} EmberFigures;

/* What to compute. It owns its fields. */
typedef struct {
  EmberQuery *query;
  EmberMetric *second_metric; /* or NULL */
  gboolean hide_machinery;
} EmberRequest;

void ember_request_free(EmberRequest *self);

/* Blocks. */
EmberFigures *ember_figures_new(const EmberRequest *request, GCancellable *cancellable,
                                GError **error);
EmberFigures *ember_figures_ref(const EmberFigures *self);
void ember_figures_unref(EmberFigures *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberFigures, ember_figures_unref)
