/* What follows from the shape of a tree. */
#pragma once

#include "ember-tree.h"

/* Whether a node's children are its callers. */
static inline gboolean
ember_tree_looks_up(const EmberTree *self)
{
  const EmberTreeShape shape = ember_tree_get_shape(self);

  return shape == EMBER_TREE_BOTTOM_UP || shape == EMBER_TREE_BOTTOM_UP_SELF ||
         shape == EMBER_TREE_CALLERS;
}

/* Whether it is no larger than the snapshot's stacks, and so is safe to walk whole. */
static inline gboolean
ember_tree_is_bounded(const EmberTree *self)
{
  return ember_tree_get_shape(self) == EMBER_TREE_TOP_DOWN_BOUNDED ||
         (!ember_tree_looks_up(self) && !ember_tree_get_snapshot(self)->tree_is_estimated);
}
