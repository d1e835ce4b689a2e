#include "ember-tree-recipe.h"

#include "ember-my-code.h"
#include "ember-tree-by-change.h"

EmberTree *
ember_tree_recipe_grow(const EmberTreeRecipe *self)
{
  g_return_val_if_fail(self->snapshot != NULL || self->comparison != NULL, NULL);

  /* Grouping walks each run of library frames to its end. */
  const EmberTreeShape shape = self->shape == EMBER_TREE_TOP_DOWN && self->libraries != NULL
                                   ? EMBER_TREE_TOP_DOWN_BOUNDED
                                   : self->shape;
  const guint32 function =
      shape == EMBER_TREE_CALLERS || shape == EMBER_TREE_CALLEES ? self->function : EMBER_NONE;
  EmberTree *tree = self->comparison != NULL
                        ? ember_comparison_new_tree(self->comparison, shape, function, self->widths)
                        : ember_tree_new(self->snapshot, shape, function);

  if (self->libraries != NULL)
    tree = ember_tree_new_grouped(tree, self->libraries, self->opened);
  return self->comparison != NULL && self->by_change ? ember_tree_new_by_change(tree) : tree;
}
