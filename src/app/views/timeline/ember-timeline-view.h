/* The Timeline view: a flame chart in time order, on which the document's time range is chosen. */
#pragma once

#include "ember-view.h"

#define EMBER_TYPE_TIMELINE_VIEW (ember_timeline_view_get_type())
G_DECLARE_FINAL_TYPE(EmberTimelineView, ember_timeline_view, EMBER, TIMELINE_VIEW, EmberView)
