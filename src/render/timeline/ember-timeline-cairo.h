/* Paints a timeline for the screen. */
#pragma once

#include "ember-labels.h"
#include "ember-timeline-painter.h"

/* Returns an opaque image of the painter's viewport, with @scale pixels to each of its own. */
cairo_surface_t *ember_timeline_paint(const EmberTimelinePainter *painter, EmberLabels *labels,
                                      int scale);
