/* A call graph as something to lay out: a box for each node, and an arrow for each edge. */
#pragma once

#include "ember-call-graph.h"
#include "ember-graph-layout.h"

/* @names has the text for each node, and ends with NULL. */
EmberGraphSubject *ember_call_graph_subject_new(const EmberCallGraph *graph,
                                                const char *const *names,
                                                EmberGraphLayoutOptions options);
const EmberCallGraph *ember_call_graph_subject_get_graph(const EmberGraphSubject *self);
