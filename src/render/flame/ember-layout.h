/* Turns a tree into plain rectangles, as a flame graph or as a nested treemap. A layout looks only
 * at what is in view and large enough to see, so its work follows the viewport and not the tree.
 * It grows its tree, and so belongs to one thread at a time with it. */
#pragma once

#include "ember-function-kind.h"
#include "ember-rect.h"
#include "ember-tree.h"

typedef enum {
  EMBER_LAYOUT_FLAME,
  EMBER_LAYOUT_TREEMAP,
} EmberLayoutKind;

typedef enum {
  EMBER_ORDER_HEAVIEST,
  EMBER_ORDER_NAME,
  EMBER_ORDER_TIME, /* only for a tree from ember_flame_chart_new() */
} EmberOrder;

/* It has the orders that a user can choose. */
#define EMBER_TYPE_ORDER (ember_order_get_type())
GType ember_order_get_type(void);

typedef enum {
  EMBER_BOX_FRAME,
  EMBER_BOX_NEST,     /* in a treemap, a frame with others inside it and no room for a label */
  EMBER_BOX_HEADED,   /* the same with its label in a row above them */
  EMBER_BOX_TAB,      /* in that row, one of a run of frames that all cost about the same */
  EMBER_BOX_LAST_TAB, /* the end of the run, whose box it is */
  EMBER_BOX_OWN,      /* inside those, the self cost of the node */
  EMBER_BOX_ANCESTOR, /* in a flame graph, a caller of the zoomed frame, drawn at full width */
  EMBER_BOX_REST,     /* children of the node that are each too small to see */
  EMBER_BOX_ABSORBED, /* over a frame, the cost that filters moved into it */
} EmberBoxKind;

/* Frames of a flame graph that can share one row, as ember-folds.h describes. */
typedef struct {
  guint32 first;
  guint32 last;
  guint32 length; /* 0 if there is no fold */
  gboolean is_open;
} EmberFold;

static inline gboolean
ember_fold_is_closed(const EmberFold *fold)
{
  return fold->length > 0 && !fold->is_open;
}

typedef struct {
  EmberRect bounds; /* they may reach far beyond the viewport */
  guint32 node;
  guint32 level; /* a box belongs to the last one before it that has a lower level */
  EmberBoxKind kind;
  float uncovered;      /* in a treemap, the area inside it of slivers that have no box */
  gboolean follows_gap; /* in a treemap, the frames right above it had no room for their tabs */
  EmberFold fold;       /* that the node starts; while it is closed, the box stands for all of it */
} EmberBox;

/* Whether it stands for its node as a whole. */
static inline gboolean
ember_box_is_frame(const EmberBox *box)
{
  return box->kind != EMBER_BOX_REST && box->kind != EMBER_BOX_ABSORBED;
}

/* Goes before the label of a box that follows a gap. */
#define EMBER_GAP_MARK "… › "

static inline gboolean
ember_box_has_label(const EmberBox *box)
{
  return ember_box_is_frame(box) && box->kind != EMBER_BOX_NEST;
}

/* Whether its share or its change is worth writing after its label. */
static inline gboolean
ember_box_shows_cost(const EmberBox *box)
{
  return ember_box_has_label(box) && box->kind != EMBER_BOX_ANCESTOR && box->kind != EMBER_BOX_TAB;
}

static inline gboolean
ember_box_is_tab(const EmberBox *box)
{
  return box->kind == EMBER_BOX_TAB || box->kind == EMBER_BOX_LAST_TAB;
}

/* The part of a tree that is in view. */
typedef struct {
  guint32 node; /* at a scale of 1 it fills the viewport */
  double scale;
  double left; /* how much of it is out of view, from 0 to 1 */
  double top;  /* only in a treemap */
} EmberZoom;

#define EMBER_ZOOM_ON(id) ((EmberZoom){ .node = (id), .scale = 1 })

typedef struct {
  double width;
  double height; /* 0 lets a flame graph be as tall as it needs */
  double row_height;
  double min_size;      /* smaller boxes are left out */
  gboolean gather_rest; /* and runs of them become one EMBER_BOX_REST */
  gboolean upward;      /* a flame graph's root is at the bottom */
  double scroll;        /* how far a flame graph is moved towards its root */
} EmberViewport;

/* The fields are public and read-only. */
typedef struct {
  EmberTree *tree;
  EmberLayoutKind kind;
  EmberOrder order;
  guint32 top;       /* the node that stands for everything: the root, or the one function */
  guint32 top_depth; /* the depth of a flame graph's first row */

  /* From the last update. */
  EmberZoom zoom;
  EmberViewport viewport; /* its height is never 0 */
  GArray *boxes;          /* EmberBox, each before those that belong to it */
  /* A flame graph's height in rows. Beyond the viewport only wider frames are counted. */
  guint32 n_rows;

  guint32 featured; /* a function that the labels of folds name first, or EMBER_NONE; may be set */

  /* Private. */
  const EmberClassification *classes; /* NULL unless it folds */
  GHashTable *opened;                 /* the functions that start an open fold */
  GHashTable *families;
} EmberLayout;

/* Takes @tree. */
EmberLayout *ember_layout_new(EmberTree *tree, EmberLayoutKind kind, EmberOrder order);
void ember_layout_free(EmberLayout *self);

/* Makes a flame graph fold its frames from the next update on. */
void ember_layout_enable_folds(EmberLayout *self);

/* Makes the boxes anew. @zoom is first brought within what there is to see. */
void ember_layout_update(EmberLayout *self, EmberZoom zoom, const EmberViewport *viewport);

/* Sets the zoom alone, for an update that follows. */
void ember_layout_set_zoom(EmberLayout *self, EmberZoom zoom);

/* These return NULL if there is none. The first finds the innermost box at a point. For a
 * node in a closed fold, the second finds the fold's box. */
const EmberBox *ember_layout_pick(const EmberLayout *self, double x, double y);
const EmberBox *ember_layout_find(const EmberLayout *self, guint32 node);

/* Returns the nodes from the root to @node, by depth. */
guint32 *ember_layout_list_path(const EmberLayout *self, guint32 node);

/* The same view of a flame graph as @zoom, in terms of @ancestor of its node. */
EmberZoom ember_layout_widen_zoom(EmberLayout *self, EmberZoom zoom, guint32 ancestor);

/* The children of a node, in the layout's order. */
typedef struct {
  guint32 count;
  gint64 weight; /* of them all */
  guint32 first;
  guint32 *sorted; /* NULL if they are in the order of their ids */
} EmberChildren;

EmberChildren ember_layout_get_children(EmberLayout *self, guint32 node);

static inline guint32
ember_children_get(const EmberChildren *children, guint32 index)
{
  return children->sorted != NULL ? children->sorted[index] : children->first + index;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberLayout, ember_layout_free)
