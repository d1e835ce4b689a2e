/* The callers and callees around one function that are worth drawing. It never changes, so any
 * thread may read it. Its fields are public and read-only.
 *
 * Every cost is the Snapshot's own, so it agrees with the lists. Only the choice of what to show
 * rests on an estimate: of how much of the function's cost passes through each node. */
#pragma once

#include "ember-comparison.h"

/* On each side of the function. */
#define EMBER_MAX_GRAPH_NODES 50U

typedef struct {
  guint caller_depth; /* G_MAXUINT for no limit */
  guint callee_depth;
  double min_share;                  /* of the function's inclusive cost, from 0 to 1 */
  const EmberComparison *comparison; /* of which the Snapshot is the candidate; or NULL */
} EmberCallGraphOptions;

typedef struct {
  guint32 function;
  guint32 hidden_callers; /* its callers and callees that have no edge here */
  guint32 hidden_callees;
} EmberGraphNode;

typedef struct {
  guint32 from; /* nodes */
  guint32 to;
  gint64 cost;
  gint64 calls;
  /* In a graph, a call to itself or within a cycle, whose cost counts the recursion again. */
  gboolean recursive;
} EmberGraphEdge;

/* Such an edge is drawn thin and dashed. */
static inline gboolean
ember_graph_edge_loops(const EmberGraphEdge *edge)
{
  return edge->recursive || edge->from == edge->to;
}

typedef struct {
  const EmberSnapshot *snapshot;
  EmberComparison *comparison; /* or NULL */
  EmberGraphNode *nodes;       /* the first is the function itself */
  guint32 n_nodes;
  EmberGraphEdge *edges;
  guint32 n_edges;
  gboolean is_cut; /* to the heaviest EMBER_MAX_GRAPH_NODES of the functions that qualified */
} EmberCallGraph;

/* Blocks for one pass over the Snapshot's calls. */
EmberCallGraph *ember_call_graph_new(const EmberSnapshot *snapshot, guint32 function,
                                     const EmberCallGraphOptions *options);
EmberCallGraph *ember_call_graph_ref(const EmberCallGraph *self);
void ember_call_graph_unref(EmberCallGraph *self);

/* In a comparison, the change of a node's inclusive cost as a fraction of the baseline's. */
double ember_call_graph_get_change(const EmberCallGraph *self, guint32 node);

/* A few lines of text with the full names and exact costs. */
char *ember_call_graph_describe_node(const EmberCallGraph *self, guint32 node);
char *ember_call_graph_describe_edge(const EmberCallGraph *self, guint32 edge);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberCallGraph, ember_call_graph_unref)
