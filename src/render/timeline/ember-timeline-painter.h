/* What a timeline looks like. One description serves the screen and the exported picture, which
 * each bring a canvas. */
#pragma once

#include "ember-timeline-canvas.h"

/* The caller has painted the background. */
void ember_timeline_painter_draw(const EmberTimelinePainter *self, EmberCanvas *canvas);
