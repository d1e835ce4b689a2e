/* A fold is a stretch of frames that each pass nearly all their cost on to the next, and that share
 * one row of a flame graph until it is opened. Only rows change: the tree keeps every frame and its
 * costs, and whatever else those frames call is drawn in the next row. */
#pragma once

#include "ember-layout.h"

/* Where a frame stands in a flame graph. */
typedef struct {
  guint32 node;
  guint32 row; /* its depth, less the rows that folds save */
  EmberFold fold;
} EmberFramePlace;

EmberFramePlace ember_folds_place_child(EmberLayout *layout, const EmberFramePlace *parent,
                                        guint32 child);
/* The same from the root down, so it takes as long as @node is deep. */
EmberFramePlace ember_folds_place(EmberLayout *layout, guint32 node);

/* Opens or closes every fold that starts with the same function as the one that holds @node.
 * Returns FALSE if there is none. */
gboolean ember_folds_toggle(EmberLayout *layout, guint32 node);
/* Opens the folds that are open in @other, unless that shows another profile. */
void ember_folds_copy(EmberLayout *layout, const EmberLayout *other);

gboolean ember_fold_contains(const EmberFold *self, const EmberTree *tree, guint32 node);
/* The outermost of its frames that is of @function, or EMBER_NONE. */
guint32 ember_fold_find_function(const EmberFold *self, const EmberTree *tree, guint32 function);
/* The same for the functions that are marked in @matches. */
guint32 ember_fold_find_match(const EmberFold *self, const EmberTree *tree, const guint8 *matches);
/* Its frames as one: the first, with the self cost of them all. */
EmberTreeNode ember_fold_sum(const EmberFold *self, const EmberTree *tree);
