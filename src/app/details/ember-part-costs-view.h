/* The selected function's cost in each part. */
#pragma once

#include "ember-detail-view.h"

typedef enum {
  EMBER_PART_COSTS_INCLUSIVE,
  EMBER_PART_COSTS_SELF,
  EMBER_PART_COSTS_CALLS,
  EMBER_PART_COSTS_PART,
} EmberPartCostsColumn;

#define EMBER_TYPE_PART_COSTS_VIEW (ember_part_costs_view_get_type())
G_DECLARE_FINAL_TYPE(EmberPartCostsView, ember_part_costs_view, EMBER, PART_COSTS_VIEW,
                     EmberDetailView)
