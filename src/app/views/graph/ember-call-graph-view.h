/* The Call Graph view: the callers and callees around the selected function. */
#pragma once

#include "ember-graph-view.h"

#define EMBER_TYPE_CALL_GRAPH_VIEW (ember_call_graph_view_get_type())
G_DECLARE_FINAL_TYPE(EmberCallGraphView, ember_call_graph_view, EMBER, CALL_GRAPH_VIEW,
                     EmberGraphView)
