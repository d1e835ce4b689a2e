/* All callers and all callees of the selected function, the indirect ones too. */
#pragma once

#include "ember-detail-view.h"

#define EMBER_TYPE_ALL_CALLS_VIEW (ember_all_calls_view_get_type())
G_DECLARE_FINAL_TYPE(EmberAllCallsView, ember_all_calls_view, EMBER, ALL_CALLS_VIEW,
                     EmberDetailView)
