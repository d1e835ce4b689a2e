/* "My code only": tells the user's functions from those of libraries, and shows a tree with each
 * run of library frames as one node. Grouping changes no cost. */
#pragma once

#include "ember-libraries.h"
#include "ember-tree.h"

/* The user's choice. A plain value that owns its lists; a zeroed one groups nothing. */
typedef struct {
  gboolean enabled;
  /* Patterns as filters take them, or NULL. Matches of @hide are libraries too, and matches of
   * @show never are. */
  GStrv show;
  GStrv hide;
} EmberMyCode;

void ember_my_code_assign(EmberMyCode *self, const EmberMyCode *other);
void ember_my_code_clear(EmberMyCode *self);
gboolean ember_my_code_equal(const EmberMyCode *a, const EmberMyCode *b);

/* Blocks. Sets the bytes of @libraries, one a function, for the matches of its patterns, even if it
 * is not enabled. Fails with EMBER_ERROR_USAGE on a bad pattern. */
gboolean ember_my_code_apply_patterns(const EmberMyCode *self, const EmberProfile *profile,
                                      guint8 *libraries, GCancellable *cancellable, GError **error);

/* Blocks. Sets @libraries to one byte a function, 1 for a library's, or to NULL if @self is not
 * enabled. Fails with EMBER_ERROR_USAGE on a bad pattern. */
gboolean ember_my_code_find_libraries(const EmberMyCode *self, const EmberProfile *profile,
                                      guint8 **libraries, GCancellable *cancellable,
                                      GError **error);

/* Adds a filter that hides Python's import machinery and the frames that ask to be hidden, if the
 * profile has any. */
void ember_query_hide_machinery(EmberQuery *self);

/* A tree like @inner in which each run of two or more library frames is one EMBER_NODE_GROUP. Its
 * self cost is that of the whole run, and its children are the user's functions that the run calls.
 * A run whose first function is marked in @opened, which may be NULL, keeps its frames.
 *
 * Takes @inner and copies the two arrays of one byte a function. For a top-down tree of a graph,
 * pass the bounded one: a run that is too large to walk is split into nested groups. */
EmberTree *ember_tree_new_grouped(EmberTree *inner, const guint8 *libraries, const guint8 *opened);

/* These are for the nodes of such a tree. */
guint32 ember_tree_node_count_grouped_frames(const EmberTreeNode *node);
gboolean ember_tree_node_starts_opened_group(const EmberTreeNode *node);
gboolean ember_tree_node_is_in_opened_group(const EmberTreeNode *node);
