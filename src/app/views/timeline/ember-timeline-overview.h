/* The slim bar above the flame chart: which of the whole run the chart shows. Dragging on it
 * chooses that. */
#pragma once

#include "ember-timeline-chart.h"

#define EMBER_TYPE_TIMELINE_OVERVIEW (ember_timeline_overview_get_type())
G_DECLARE_FINAL_TYPE(EmberTimelineOverview, ember_timeline_overview, EMBER, TIMELINE_OVERVIEW,
                     GtkWidget)

void ember_timeline_overview_set_chart(EmberTimelineOverview *self, EmberTimelineChart *chart);
