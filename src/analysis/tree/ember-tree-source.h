/* What a new kind of tree implements: how to find the children of a node. */
#pragma once

#include "ember-tree.h"

typedef struct {
  /* Appends the children of @node to @children, a GArray of EmberTreeNode, in any order. It sets
   * all their public fields but parent and depth, and may keep what it likes in source[]. */
  void (*expand)(gpointer state, const EmberTreeNode *node, GArray *children);
  GDestroyNotify free_state;
} EmberTreeSource;

/* Takes @state. @root is filled in like a child. */
EmberTree *ember_tree_new_from_source(const EmberSnapshot *snapshot, EmberTreeShape shape,
                                      const EmberTreeSource *source, gpointer state,
                                      const EmberTreeNode *root);
