/* A profile's parts as a tree of run, host, process and thread. Processes of one name are gathered,
 * and so are threads. A level with one entry is left out, so most profiles give a flat list.
 *
 * It is made on a worker and then handed over. Its shape never changes; its costs, its order and
 * which nodes are open do. */
#pragma once

#include "ember-process-table.h"
#include "ember-query.h"

/* From the outermost level. */
typedef enum {
  EMBER_PART_NODE_RUN,
  EMBER_PART_NODE_HOST,
  EMBER_PART_NODE_PROGRAM, /* processes of one name */
  EMBER_PART_NODE_PROCESS,
  EMBER_PART_NODE_POOL,   /* threads of one name */
  EMBER_PART_NODE_THREAD, /* that has several parts, such as dumps */
  EMBER_PART_NODE_PART,
} EmberPartNodeKind;

typedef struct {
  EmberPartNodeKind kind;
  guint32 part;   /* the first one below it, or its own */
  guint32 parent; /* EMBER_ROOT at the top level */
  guint32 end;    /* the nodes below it follow it, up to this one */
  guint depth;    /* 0 at the top level */
  guint32 n_parts;
  guint32 n_processes;
  gboolean is_open;

  /* ember_part_tree_measure() sets these. */
  guint32 n_active;
  gint64 cost; /* before any filter; a group leaves out inactive parts that repeat others */
} EmberPartNode;

typedef enum {
  EMBER_PART_ORDER_NUMBER,
  EMBER_PART_ORDER_NAME,
  EMBER_PART_ORDER_COST,
} EmberPartOrder;

/* The fields are public and read-only, but for a node's is_open. */
typedef struct {
  const EmberProfile *profile;
  const EmberProcessTable *processes;
  EmberPartNode *nodes; /* in preorder; EMBER_ROOT stands for all parts, and has no row */
  guint32 n_nodes;
  gboolean is_sequence; /* its parts are dumps or snapshots, whose order has a meaning */

  /* Private. */
  guint32 *sorted; /* the nodes in preorder again, with siblings in the chosen order */
} EmberPartTree;

/* Blocks. Keeps a reference to @profile. As many levels start open as make a short list. */
EmberPartTree *ember_part_tree_new(const EmberProfile *profile);
void ember_part_tree_free(EmberPartTree *self);

/* @costs are by part, or NULL for each part's whole cost. */
void ember_part_tree_measure(EmberPartTree *self, const EmberMetric *metric, const gint64 *costs,
                             const guint8 *active);
/* Orders siblings: by number, by name, or the largest cost first. Runs keep their own order. */
void ember_part_tree_sort(EmberPartTree *self, EmberPartOrder order, gboolean reversed);
/* The nodes that are in sight, as guint32, in the order of the last sort. */
GArray *ember_part_tree_list_rows(const EmberPartTree *self);

/* The name of the host, process, thread or part. It may be "", and is so for a run. */
const char *ember_part_tree_get_name(const EmberPartTree *self, guint32 node);

/* Switches the parts of @node in @active. Parts that start inactive mostly repeat the work of
 * others, so they come on only if it has no others. */
void ember_part_tree_switch(const EmberPartTree *self, guint32 node, gboolean on, guint8 *active);
/* Whether switching @node on would change nothing. */
gboolean ember_part_tree_is_on(const EmberPartTree *self, guint32 node, const guint8 *active);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPartTree, ember_part_tree_free)
