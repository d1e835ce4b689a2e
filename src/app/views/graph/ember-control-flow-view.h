/* The Control Flow view: the basic blocks of the selected function, and the jumps between them.
 *
 * Actions: flow.follow (u function) selects a function. */
#pragma once

#include "ember-graph-view.h"

#define EMBER_TYPE_CONTROL_FLOW_VIEW (ember_control_flow_view_get_type())
G_DECLARE_FINAL_TYPE(EmberControlFlowView, ember_control_flow_view, EMBER, CONTROL_FLOW_VIEW,
                     EmberGraphView)
