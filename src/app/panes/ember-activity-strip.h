/* The strip above the views: when each busy thread was at work, and the time range. It takes no
 * room while no active part has times. */
#pragma once

#include "ember-view.h"

#define EMBER_TYPE_ACTIVITY_STRIP (ember_activity_strip_get_type())
G_DECLARE_FINAL_TYPE(EmberActivityStrip, ember_activity_strip, EMBER, ACTIVITY_STRIP, EmberView)
