/* Turns a Snapshot back into a Profile, so that a writer saves what is on show without knowing of
 * parts, ranges or filters. */
#pragma once

#include "ember-snapshot.h"

typedef enum {
  EMBER_EXPORT_STACKS = 1 << 0,     /* a graph must become its estimated stacks */
  EMBER_EXPORT_ALL_EVENTS = 1 << 1, /* estimate those for each event, not only the one on show */
} EmberExportFlags;

/* The result holds the active parts, clipped and filtered, and its default event is the Snapshot's.
 * Graph parts that are filtered or must be stacks become one part of estimated stacks. Filtered
 * stacks lose their lines and addresses. */
EmberProfile *ember_snapshot_to_profile(const EmberSnapshot *self, EmberExportFlags flags,
                                        GCancellable *cancellable, GError **error);
