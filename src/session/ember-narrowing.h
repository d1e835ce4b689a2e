/* The filters and the time range of a Query, apart from any profile: what undo remembers, and what
 * a reload carries over. */
#pragma once

#include "ember-query.h"

typedef struct _EmberNarrowing EmberNarrowing;

EmberNarrowing *ember_narrowing_new(const EmberQuery *query);
void ember_narrowing_free(EmberNarrowing *self);

/* The range keeps its distance from the profile's start, and is dropped if there are no times. */
void ember_narrowing_apply(const EmberNarrowing *self, EmberQuery *query);
gboolean ember_narrowing_equal(const EmberNarrowing *a, const EmberNarrowing *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberNarrowing, ember_narrowing_free)
