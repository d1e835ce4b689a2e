/* What a profile says about itself: its command, producer, totals, files and warnings. */
#pragma once

#include "ember-view.h"

#define EMBER_TYPE_SUMMARY_VIEW (ember_summary_view_get_type())
G_DECLARE_FINAL_TYPE(EmberSummaryView, ember_summary_view, EMBER, SUMMARY_VIEW, EmberView)
