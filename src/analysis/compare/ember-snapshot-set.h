/* The Snapshots that a document shows at one moment, which all answer the same request. Immutable
 * and reference-counted, so one reference gives a worker all that it needs. */
#pragma once

#include "ember-comparison.h"

typedef struct {
  /* These two are as they were requested. */
  EmberQuery *query;
  EmberQuery *pinned;

  EmberSnapshot *snapshot;     /* in a comparison, the sum of the candidate's runs */
  EmberSnapshot *second;       /* in the second event, or NULL */
  EmberComparison *comparison; /* or NULL */
} EmberSnapshotSet;

/* What to compute. It owns its fields, of which only the query may not be NULL. */
typedef struct {
  EmberQuery *query;
  EmberMetric *second_metric;
  gboolean hide_machinery;

  /* A comparison has for its baseline the parts and the time range of @pinned, or else the runs
   * that @sides, an EmberSideId for each, puts there. */
  EmberQuery *pinned;
  GByteArray *sides;
  EmberCompareMode mode;
} EmberRequest;

void ember_request_free(EmberRequest *self);

/* Blocks. */
EmberSnapshotSet *ember_snapshot_set_new(const EmberRequest *request, GCancellable *cancellable,
                                         GError **error);
EmberSnapshotSet *ember_snapshot_set_ref(const EmberSnapshotSet *self);
void ember_snapshot_set_unref(EmberSnapshotSet *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSnapshotSet, ember_snapshot_set_unref)
