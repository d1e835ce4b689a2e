/* All callers and all callees of the selected function, the indirect ones too. */
#pragma once

#include "ember-detail-view.h"

#define EMBER_TYPE_REACH_VIEW (ember_reach_view_get_type())
G_DECLARE_FINAL_TYPE(EmberReachView, ember_reach_view, EMBER, REACH_VIEW, EmberDetailView)
