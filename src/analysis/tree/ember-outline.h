/* An outline is a tree with some of its nodes open, as the list of the rows that this shows. Its
 * work follows those rows, not the size of the tree. Like its tree, it belongs to one thread at a
 * time. */
#pragma once

#include "ember-tree.h"

typedef struct _EmberOutline EmberOutline;

/* Takes @tree. It starts with the outermost frames, closed. */
EmberOutline *ember_outline_new(EmberTree *tree);
void ember_outline_free(EmberOutline *self);
EmberTree *ember_outline_get_tree(const EmberOutline *self);

guint ember_outline_get_length(EmberOutline *self);
guint32 ember_outline_get_node(EmberOutline *self, guint row);
/* The outermost frame above the node in @row, or that node itself. */
guint32 ember_outline_get_root(EmberOutline *self, guint row);
/* EMBER_NONE unless @node has a row. */
guint ember_outline_find_row(EmberOutline *self, guint32 node);

gboolean ember_outline_is_open(const EmberOutline *self, guint32 node);
/* A node remembers which of those below it are open. */
void ember_outline_set_open(EmberOutline *self, guint32 node, gboolean open);
void ember_outline_close_all(EmberOutline *self);
/* Opens @node and those below it, level by level, until about @max_rows rows are added. */
void ember_outline_open_below(EmberOutline *self, guint32 node, guint max_rows);
/* Opens all that is above @node. */
void ember_outline_reveal(EmberOutline *self, guint32 node);
/* Opens the way from @node through each heaviest child that outweighs what its parent keeps for
 * itself, and returns the node where that ends. */
guint32 ember_outline_open_hot_path(EmberOutline *self, guint32 node);

/* The heaviest node of @function that has a row, or else one anywhere or the group that holds
 * it, or EMBER_NONE. */
guint32 ember_outline_find_function(EmberOutline *self, guint32 function);

/* Which paths are open, and one that is marked. It is immutable and apart from any tree, so a
 * worker can apply it to the next one, which may be of another profile. */
typedef struct _EmberOutlineState EmberOutlineState;

/* @marked may be EMBER_NONE. */
EmberOutlineState *ember_outline_save(EmberOutline *self, guint32 marked);
/* Returns the node on the marked path, or EMBER_NONE. */
guint32 ember_outline_restore(EmberOutline *self, const EmberOutlineState *state);
EmberOutlineState *ember_outline_state_ref(EmberOutlineState *state);
void ember_outline_state_unref(EmberOutlineState *state);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberOutline, ember_outline_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberOutlineState, ember_outline_state_unref)
