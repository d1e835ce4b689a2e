/* The frame around the pages about the selection. Its heading names the selection and says what
 * the page's costs are of, and it explains a selection of which nothing is left. */
#pragma once

#include "ember-view.h"

#define EMBER_TYPE_DETAILS_PANE (ember_details_pane_get_type())
G_DECLARE_FINAL_TYPE(EmberDetailsPane, ember_details_pane, EMBER, DETAILS_PANE, EmberView)

/* The owner adds the pages: "calls", and those of ember_detail_pages. */
GtkStack *ember_details_pane_get_stack(EmberDetailsPane *self);
