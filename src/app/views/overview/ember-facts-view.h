/* What a profile says about itself: its command, producer, totals, files and warnings. */
#pragma once

#include "ember-view.h"

#define EMBER_TYPE_FACTS_VIEW (ember_facts_view_get_type())
G_DECLARE_FINAL_TYPE(EmberFactsView, ember_facts_view, EMBER, FACTS_VIEW, EmberView)
