/* EmberActivityChart draws an EmberActivity and a document's time range, and lets the pointer and
 * the keys change that range. Each drag and each key is one step of undo. */
#pragma once

#include "ember-activity-lanes.h"
#include "ember-document.h"

#define EMBER_TYPE_ACTIVITY_CHART (ember_activity_chart_get_type())
G_DECLARE_FINAL_TYPE(EmberActivityChart, ember_activity_chart, EMBER, ACTIVITY_CHART, GtkWidget)

/* Draws the range and the colours of @document, which is ready, and makes room for @n_lanes. An
 * activity of another profile is dropped. */
void ember_activity_chart_follow(EmberActivityChart *self, EmberDocument *document, guint n_lanes);
/* Takes @activity. */
void ember_activity_chart_set_activity(EmberActivityChart *self, EmberActivity *activity);
/* NULL unless it has one of the document's profile. */
const EmberActivity *ember_activity_chart_get_activity(EmberActivityChart *self);
