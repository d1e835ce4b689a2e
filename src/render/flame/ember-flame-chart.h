/* The tree of a flame chart: the samples stay in their order, part after part, and a frame merges
 * only with its neighbour. Widths are costs, as in any flame graph, and not points in time. */
#pragma once

#include "ember-tree.h"

/* Frames below @min_share of the total are left out. With @reversed, stacks start at their leaves.
 * Fails with EMBER_ERROR_USAGE for a profile whose samples have no order. */
EmberTree *ember_flame_chart_new(const EmberSnapshot *snapshot, double min_share, gboolean reversed,
                                 GError **error);

/* The weight that comes before @node within its parent. */
gint64 ember_flame_chart_get_offset(const EmberTreeNode *node);
