/* Draws the bands of marks and counters. They share one quiet colour, which sets them apart from
 * the functions below, as they have no cost. */
#pragma once

#include "ember-series-layout.h"
#include "ember-timeline-canvas.h"

void ember_timeline_draw_series(const EmberTimelinePainter *painter, EmberCanvas *canvas);

/* A value of @counter with its unit. */
char *ember_counter_describe_value(const EmberTimeSeries *counter, double value,
                                   EmberCostStyle style);
