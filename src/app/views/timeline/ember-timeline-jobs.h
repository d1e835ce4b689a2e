/* The work that the timeline view leaves to a worker: building the timeline, and finding a call in
 * it. Each has the input, the function and the destructor of an EmberJobType. */
#pragma once

#include "ember-document.h"
#include "ember-slice.h"

gpointer ember_timeline_request_new(EmberDocument *document);
void ember_timeline_request_free(gpointer data);
/* Returns an EmberTimeline. */
gpointer ember_timeline_request_run(gpointer data, GCancellable *cancellable, GError **error);

/* @start may be NULL. */
gpointer ember_slice_request_new(const EmberTimeline *timeline, guint32 function,
                                 EmberSliceSearch kind, const EmberSlice *start);
void ember_slice_request_free(gpointer data);
/* Returns a new EmberSlice, or NULL if there is none. */
gpointer ember_slice_request_run(gpointer data, GCancellable *cancellable, GError **error);
