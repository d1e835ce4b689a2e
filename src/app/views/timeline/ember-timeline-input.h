/* What the pointer, the wheel, the touchpad and the keyboard do on an EmberTimelineChart. */
#pragma once

#include "ember-timeline-chart.h"

/* Adds the event controllers, which last as long as @chart. */
void ember_timeline_connect_input(EmberTimelineChart *chart);
