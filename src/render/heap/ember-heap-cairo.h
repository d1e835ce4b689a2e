/* Paints the heap over time for the screen. */
#pragma once

#include "ember-heap-painter.h"
#include "ember-labels.h"

void ember_heap_paint(const EmberHeapPainter *painter, EmberLabels *labels, cairo_t *cr);
