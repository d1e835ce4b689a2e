/* The shares that a call tree offers beside its costs, for the window and the command line. */
#pragma once

#include "ember-tree.h"

typedef enum {
  EMBER_SHARE_INCLUSIVE,
  EMBER_SHARE_SELF,
  EMBER_SHARE_CHILD, /* inclusive less self */
  EMBER_N_SHARE_COSTS,
} EmberShareCost;

typedef enum {
  EMBER_SHARE_OF_PARENT, /* its inclusive cost; for an outermost frame, the total */
  EMBER_SHARE_OF_ROOT,   /* the inclusive cost of the outermost frame above it */
  EMBER_SHARE_OF_JOB,
  EMBER_N_SHARE_BASES,
} EmberShareBase;

/* A node's share is one of its costs over one of its bases. */
typedef struct {
  gint64 costs[EMBER_N_SHARE_COSTS];
  gint64 bases[EMBER_N_SHARE_BASES];
} EmberNodeShares;

/* The whole job, whatever the filters and the time range: for the time of a trace, the wall-clock
 * length of the active parts, else their total. Threads that run at once can exceed it. */
gint64 ember_snapshot_measure_job(const EmberSnapshot *self);

/* @root is the outermost frame above @node, or @node itself; a walk knows it without climbing. */
EmberNodeShares ember_tree_get_shares(const EmberTree *self, guint32 node, guint32 root,
                                      gint64 job);
