/* A graph knows the cost of each call but not of each path, so a tree made from it is an estimate.
 *
 * The graph is first made acyclic, by dropping the back edges of a search from the roots that
 * takes the heaviest call first. Then, from the leaves up, each function's amount (its self cost
 * and what its callees handed to it) is split among its remaining callers in proportion to the
 * cost of their calls. Any tree grown from that keeps the total and each function's self cost.
 *
 * A function that costs far more than the calls to it is also a root, for the difference. So
 * the threads that start in clone() stand beside main, not below the cheap call that made them. */
#pragma once

#include "ember-graph.h"
#include "ember-stacks-private.h"

typedef struct {
  guint32 callee;
  gint64 amount; /* above 0 */
  gint64 offset; /* where in the callee's amount this share starts */
  gint64 calls;
} EmberCallPortion;

/* Amounts are made of self costs without their signs. */
typedef struct {
  const EmberGraph *graph;
  guint32 *leaves_first; /* the functions in use, each after all its callees */
  guint32 n_functions;
  /* By function. */
  gint64 *amounts;
  gint64 *other_calls;  /* those that come by no share, such as recursive ones */
  gint64 *root_amounts; /* the end of its amount, which goes to no caller */
  guint32 *first_share;
  guint32 *n_shares;
  EmberCallPortion *shares;
} EmberEstimate;

EmberEstimate *ember_estimate_new(const EmberGraph *graph);
void ember_estimate_free(EmberEstimate *self);

/* Grows the whole tree into the empty @draft. A graph can have more paths than fit in memory, so
 * beyond about @budget nodes the small shares are pooled instead of split further. */
void ember_estimate_grow(const EmberEstimate *self, EmberStacksDraft *draft, guint32 budget);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberEstimate, ember_estimate_free)
