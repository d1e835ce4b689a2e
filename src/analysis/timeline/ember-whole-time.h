/* For what shows all of a profile's time, so that a range can be chosen on it. */
#pragma once

#include "ember-snapshot.h"

/* Blocks if @snapshot has a time range, and fails as ember_snapshot_new() does. */
EmberSnapshot *ember_snapshot_without_range(const EmberSnapshot *snapshot,
                                            GCancellable *cancellable, GError **error);

/* Whether the two differ in their time range at most. */
gboolean ember_queries_agree_but_for_range(const EmberQuery *own, const EmberQuery *query);
