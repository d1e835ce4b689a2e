/* The selection's cost in every event, above the editor of the user's derived events. */
#pragma once

#include "ember-view.h"

typedef enum {
  EMBER_EVENTS_INCLUSIVE,
  EMBER_EVENTS_SELF,
  EMBER_EVENTS_TOTAL,
  EMBER_EVENTS_NAME,
} EmberEventsColumn;

#define EMBER_TYPE_EVENTS_VIEW (ember_events_view_get_type())
G_DECLARE_FINAL_TYPE(EmberEventsView, ember_events_view, EMBER, EVENTS_VIEW, EmberView)
