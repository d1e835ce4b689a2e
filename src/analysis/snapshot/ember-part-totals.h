/* A Snapshot's total, split by part. */
#pragma once

#include "ember-process-table.h"
#include "ember-snapshot.h"

/* Blocks. By part, within the time range and after the filters; an inactive one has 0. Under a
 * filter the parts of a call graph are estimated one by one, which may be slow, and their sum may
 * differ a little from the total. If that is cancelled they stay 0. Free with g_free(). */
gint64 *ember_snapshot_measure_part_totals(const EmberSnapshot *self, GCancellable *cancellable);

/* Blocks. By part, active or not, within the time range and before the filters. */
gint64 *ember_query_measure_parts_in_range(const EmberQuery *self);
