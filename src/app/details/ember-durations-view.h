/* EmberDurationsView shows how long the selected function's calls took: percentiles, a histogram,
 * and the calls from the slowest down, or their sums by an argument. Choosing a row shows its call
 * on the timeline.
 *
 * Action: durations.by (s argument), where "" lists single calls. */
#pragma once

#include "ember-view.h"

typedef enum {
  EMBER_DURATIONS_TOTAL, /* these two are only for the sums by an argument */
  EMBER_DURATIONS_CALLS,
  EMBER_DURATIONS_DURATION,
  EMBER_DURATIONS_ARGUMENTS,
  EMBER_DURATIONS_PART,
  EMBER_DURATIONS_START,
} EmberDurationsColumn;

#define EMBER_TYPE_DURATIONS_VIEW (ember_durations_view_get_type())
G_DECLARE_FINAL_TYPE(EmberDurationsView, ember_durations_view, EMBER, DURATIONS_VIEW, EmberView)
