/* Draws when a track's thread was running, pre-empted or blocked: a band below its name, and beside
 * the name a legend with each state's share of the time in view. */
#pragma once

#include "ember-timeline-canvas.h"

/* @y is the top of the track's header. Returns the x at which the legend starts, which is the
 * viewport's width if there is none. */
int ember_timeline_draw_states(const EmberTimelinePainter *painter, EmberCanvas *canvas,
                               guint32 track, int y);
