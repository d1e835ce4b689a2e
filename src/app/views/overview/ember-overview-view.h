/* The Overview page: where the cost goes and what stands out, each row a way to its evidence; and
 * what the profile says about itself. */
#pragma once

#include "ember-view.h"

#define EMBER_TYPE_OVERVIEW_VIEW (ember_overview_view_get_type())
G_DECLARE_FINAL_TYPE(EmberOverviewView, ember_overview_view, EMBER, OVERVIEW_VIEW, EmberView)

/* Shows the profile's facts or else its costs, and moves the keyboard focus there. */
void ember_overview_view_present(EmberOverviewView *self, gboolean facts);
