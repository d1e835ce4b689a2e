/* Paints a timeline for the screen. */
#pragma once

#include "ember-labels.h"
#include "ember-timeline-scene.h"

/* Returns an opaque image of the scene's viewport, with @scale pixels to each of its own. */
cairo_surface_t *ember_timeline_paint(const EmberTimelineScene *scene, EmberLabels *labels,
                                      int scale);
