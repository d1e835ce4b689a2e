/* The recipe of a tree: how a shape, a comparison and "my code only" combine. Every view, picture
 * and report grows its trees from one. */
#pragma once

#include "ember-comparison.h"

/* A plain value that borrows what it points to. */
typedef struct {
  const EmberSnapshot *snapshot;
  const EmberComparison *comparison; /* if not NULL, it is shown in place of the snapshot */
  EmberTreeShape shape;
  guint32 function; /* for the shapes that have one as their root */

  /* For a comparison. */
  EmberWidths widths;
  gboolean by_change; /* for a list: siblings are ordered by the size of their change */

  /* As ember_tree_new_grouped() takes them; NULL leaves library frames as they are. */
  const guint8 *libraries;
  const guint8 *opened;
} EmberTreeRecipe;

/* Blocks. */
EmberTree *ember_tree_recipe_grow(const EmberTreeRecipe *self);
