/* The Call Graph view: the callers and callees around the selected function.
 *
 * Actions: graph.zoom-in, graph.zoom-out, graph.zoom-to-fit, graph.save-dot, and one for each of
 * its settings. */
#pragma once

#include "ember-view.h"

#define EMBER_TYPE_CALL_GRAPH_VIEW (ember_call_graph_view_get_type())
G_DECLARE_FINAL_TYPE(EmberCallGraphView, ember_call_graph_view, EMBER, CALL_GRAPH_VIEW, EmberView)

/* What "Save as DOT…" does once a file is chosen. It works without dot, too. */
void ember_call_graph_view_save_dot(EmberCallGraphView *self, const char *path);
