/* The direct callers, or callees, of the selected function. Activating one selects it. */
#pragma once

#include "ember-call-list.h"
#include "ember-view.h"

/* The id of each column is the EmberOrderKey that sorts by it. */

#define EMBER_TYPE_CALLS_PANE (ember_calls_pane_get_type())
G_DECLARE_FINAL_TYPE(EmberCallsPane, ember_calls_pane, EMBER, CALLS_PANE, EmberView)

GtkWidget *ember_calls_pane_new(EmberDirection direction);
