/* Cuts a tree down to the nodes that a report has room for, and lists them in preorder. */
#pragma once

#include "ember-tree.h"

/* Returns the ids (guint32) of the @limit heaviest nodes in the first @levels levels, without
 * EMBER_ROOT. Each comes with its ancestors. G_MAXUINT is no limit, which only a tree of a bounded
 * size allows. @complete tells whether the limit left all of those levels. */
GArray *ember_tree_cut(EmberTree *tree, guint levels, guint limit, gboolean *complete);
