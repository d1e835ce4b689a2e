/* The heap over time. Choosing a moment in it makes the document show who held what then, and
 * choosing a range what was allocated in it and not freed. Of snapshots, a moment is one of them
 * and a range compares two. */
#pragma once

#include "ember-heap-chart.h"
#include "ember-view.h"

#define EMBER_TYPE_HEAP_VIEW (ember_heap_view_get_type())
G_DECLARE_FINAL_TYPE(EmberHeapView, ember_heap_view, EMBER, HEAP_VIEW, EmberView)
