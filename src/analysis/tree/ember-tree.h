/* A call tree as views walk it. It grows as it is looked at, so it belongs to one thread at a
 * time: make it on a worker, then hand it over. Node ids and pointers last as long as the tree. */
#pragma once

#include "ember-snapshot.h"

typedef enum {
  EMBER_NODE_ROOT,
  EMBER_NODE_FUNCTION,
  EMBER_NODE_PART,
  EMBER_NODE_GROUP, /* a run of library frames; its subject is the first one's function */
} EmberNodeKind;

typedef struct {
  EmberNodeKind kind;
  guint32 subject; /* the id of its function or part */
  guint32 parent;
  guint32 depth; /* 0 for EMBER_ROOT, 1 for the outermost frames */
  gboolean has_children;
  /* Looking up at callers, these are the share of the depth-1 function's costs that came by this
   * path. */
  EmberCosts costs;
  EmberCosts base; /* the baseline's costs in a comparison, else 0 */
  gint64 absorbed; /* the share of costs.self that filters moved here */
  gint64 weight;   /* its width in a picture: never negative, nor below its children's sum */

  /* Private. */
  guint32 first_child;
  guint32 n_children;
  gint64 source[2];
} EmberTreeNode;

typedef enum {
  /* From the outermost frames. From a graph it is estimated in full detail, and may be far too
   * large to walk to its end. */
  EMBER_TREE_TOP_DOWN,
  EMBER_TREE_TOP_DOWN_BOUNDED, /* the same, of ember_snapshot_get_stacks(): safe to walk whole */
  EMBER_TREE_BY_PART,          /* top-down under one root for each active part */
  EMBER_TREE_BOTTOM_UP,        /* every function as a root, then its callers; weighed by self */
  EMBER_TREE_BOTTOM_UP_SELF,   /* only the paths with self cost: much less work, for pictures */
  EMBER_TREE_CALLERS, /* one function as the only root, then its callers; weighed by inclusive */
  EMBER_TREE_CALLEES, /* one function as the only root, merged over all its stacks */
} EmberTreeShape;

typedef struct _EmberTree EmberTree;

/* @function is for the last two shapes, else EMBER_NONE. Keeps a reference to @snapshot. */
EmberTree *ember_tree_new(const EmberSnapshot *snapshot, EmberTreeShape shape, guint32 function);
void ember_tree_free(EmberTree *self);

const EmberSnapshot *ember_tree_get_snapshot(const EmberTree *self);
EmberTreeShape ember_tree_get_shape(const EmberTree *self);
const EmberTreeNode *ember_tree_get_node(const EmberTree *self, guint32 node);
/* The name of its function or part; "all" for the root. */
const char *ember_tree_get_name(const EmberTree *self, guint32 node);

/* Grows @node if need be, and returns how many children it has. Their ids follow each other from
 * @first, heaviest first. */
guint32 ember_tree_get_children(EmberTree *self, guint32 node, guint32 *first);

/* The node of @self on the same path as @node of @other, or else its nearest ancestor that is
 * there. The trees may be of different profiles. This is how zoom and expansion survive. */
guint32 ember_tree_find_same(EmberTree *self, const EmberTree *other, guint32 node);

/* The node below the functions in @path, a GArray of their ids from the root, or EMBER_NONE. */
guint32 ember_tree_find_path(EmberTree *self, const GArray *path);

/* A heavy node of @function, or EMBER_NONE. */
guint32 ember_tree_find_function(EmberTree *self, guint32 function);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberTree, ember_tree_free)
