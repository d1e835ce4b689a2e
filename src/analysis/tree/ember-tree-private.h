/* The kinds of tree that come straight from one Snapshot. */
#pragma once

#include "ember-tree-source.h"

EmberTree *ember_tree_new_top_down(const EmberSnapshot *snapshot, EmberTreeShape shape,
                                   guint32 function);
EmberTree *ember_tree_new_bottom_up(const EmberSnapshot *snapshot, EmberTreeShape shape,
                                    guint32 function);
