/* The cycle that the selection is in, with its members and the calls that enter it, and the
 * controls of the search for cycles. */
#pragma once

#include "ember-detail-view.h"

#define EMBER_TYPE_CYCLE_VIEW (ember_cycle_view_get_type())
G_DECLARE_FINAL_TYPE(EmberCycleView, ember_cycle_view, EMBER, CYCLE_VIEW, EmberDetailView)
