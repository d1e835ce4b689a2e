/* Finds the calls that a function makes, without a pass over all edges. */
#pragma once

#include "ember-profile.h"

/* The profile's edges by caller: those of f are edges[first[f]] up to edges[first[f + 1]]. */
typedef struct {
  guint32 *first;
  guint32 *edges;
} EmberCallIndex;

/* Groups @edges, or all if NULL, keeping their order. */
void ember_call_index_init(EmberCallIndex *self, const EmberProfile *profile, const guint32 *edges,
                           guint32 n_edges);
void ember_call_index_clear(EmberCallIndex *self);

/* The index of all edges. It is built at the first call, and belongs to the profile. */
const EmberCallIndex *ember_profile_get_call_index(const EmberProfile *profile);
