/* The most expensive call chain through the selected function. */
#pragma once

#include "ember-detail-view.h"

#define EMBER_TYPE_CHAIN_VIEW (ember_chain_view_get_type())
G_DECLARE_FINAL_TYPE(EmberChainView, ember_chain_view, EMBER, CHAIN_VIEW, EmberDetailView)
