/* Every function's cost in each run, with a sparkline and the run in which the cost moved. With
 * enough runs it also shows each change with its confidence interval. */
#pragma once

#include "ember-view.h"

#define EMBER_TYPE_TREND_VIEW (ember_trend_view_get_type())
G_DECLARE_FINAL_TYPE(EmberTrendView, ember_trend_view, EMBER, TREND_VIEW, EmberView)
