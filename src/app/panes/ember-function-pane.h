/* The function list with its search, its groups and its options. */
#pragma once

#include "ember-order.h"
#include "ember-view.h"

/* The id of each column is the EmberOrderKey that sorts by it. */

#define EMBER_TYPE_FUNCTION_PANE (ember_function_pane_get_type())
G_DECLARE_FINAL_TYPE(EmberFunctionPane, ember_function_pane, EMBER, FUNCTION_PANE, EmberView)

void ember_function_pane_focus_search(EmberFunctionPane *self);
