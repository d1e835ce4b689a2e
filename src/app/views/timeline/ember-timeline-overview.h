/* The strip above the flame chart: how busy the whole run is, and which of it the chart shows.
 * Dragging on it chooses that. */
#pragma once

#include "ember-timeline-chart.h"

#define EMBER_TYPE_TIMELINE_OVERVIEW (ember_timeline_overview_get_type())
G_DECLARE_FINAL_TYPE(EmberTimelineOverview, ember_timeline_overview, EMBER, TIMELINE_OVERVIEW,
                     GtkWidget)

void ember_timeline_overview_set_chart(EmberTimelineOverview *self, EmberTimelineChart *chart);
/* To be called when the chart has another timeline. */
void ember_timeline_overview_reset(EmberTimelineOverview *self);
