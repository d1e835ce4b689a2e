/* The Snapshots that a document shows at one moment, which all answer the same request. Immutable
 * and reference-counted, so one reference gives a worker all that it needs. */
#pragma once

#include "ember-comparison.h"

typedef struct {
  EmberQuery *query;           /* as it was requested */
  EmberSnapshot *snapshot;     /* in a comparison, the sum of the candidate's runs */
  EmberSnapshot *second;       /* in the second event, or NULL */
  EmberComparison *comparison; /* or NULL */
  gint64 *heat; /* of the snapshot, as in ember-heat.h; only in the window, else NULL */
} EmberSnapshotSet;

/* What to compute. It owns its fields, of which only the query may not be NULL. */
typedef struct {
  EmberQuery *query;
  EmberMetric *second_metric;
  gboolean hide_machinery;

  /* Either of these makes it a comparison. The baseline has the parts and the time range of
   * @pinned, and each run is on the side that @sides, an EmberSideId for each, gives it. */
  EmberQuery *pinned;
  GByteArray *sides;
  EmberCompareMode mode;
  char *per; /* as in EmberCompareOptions */
} EmberRequest;

void ember_request_free(EmberRequest *self);

/* Blocks. */
EmberSnapshotSet *ember_snapshot_set_new(const EmberRequest *request, GCancellable *cancellable,
                                         GError **error);
EmberSnapshotSet *ember_snapshot_set_ref(const EmberSnapshotSet *self);
void ember_snapshot_set_unref(EmberSnapshotSet *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberRequest, ember_request_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSnapshotSet, ember_snapshot_set_unref)
