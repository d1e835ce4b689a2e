/* Where the boxes, arrows and labels of a call graph go, as Graphviz's dot places them. dot is told
 * only sizes, never a text from the profile. Lengths are pixels at a zoom of 1, from the top left.
 * A layout never changes, so any thread may read it. Its fields are public and read-only. */
#pragma once

#include "ember-call-graph.h"
#include "ember-cost-text.h"

#define EMBER_GRAPH_FONT_SIZE 13.0
#define EMBER_GRAPH_SMALL_FONT_SIZE 11.0
/* As a share of the font size. Wider than most fonts, so that a name which is said to fit does. */
#define EMBER_GRAPH_GLYPH_WIDTH 0.62
#define EMBER_GRAPH_LINE_HEIGHT 14.0 /* of small text */
#define EMBER_GRAPH_PADDING 9.0
#define EMBER_GRAPH_RADIUS 7.0

typedef struct {
  double x;
  double y;
} EmberGraphPoint;

typedef struct {
  gboolean sideways; /* callers on the left, not on top */
  gboolean percent;  /* costs as shares of the total */
} EmberGraphLayoutOptions;

typedef struct {
  EmberGraphPoint centre;
  double width;
  double height;
  char *name;
  char *costs;
} EmberGraphBox;

typedef struct {
  EmberGraphPoint *points; /* a start, then three for each Bézier curve */
  guint n_points;
  EmberGraphPoint head[3];
  double weight; /* its cost beside that of the central function, from 0 to 1 */
  double width;
  EmberGraphPoint label; /* the middle of its two lines, either of which may be empty */
  char *cost;
  char *calls;
} EmberGraphArrow;

typedef struct {
  const EmberCallGraph *graph;
  EmberGraphLayoutOptions options;
  double width;
  double height;
  EmberGraphBox *boxes;    /* by node */
  EmberGraphArrow *arrows; /* by edge */
} EmberGraphLayout;

/* Blocks while dot runs. @names has the text for each node. */
EmberGraphLayout *ember_graph_layout_new(const EmberCallGraph *graph, const char *const *names,
                                         EmberGraphLayoutOptions options, GCancellable *cancellable,
                                         GError **error);
/* The same positions, with numbers that ignore the locale. */
EmberGraphLayout *ember_graph_layout_copy_for_export(const EmberGraphLayout *self);
EmberGraphLayout *ember_graph_layout_ref(const EmberGraphLayout *self);
void ember_graph_layout_unref(EmberGraphLayout *self);

/* The node, or the edge by its label, at @point; or EMBER_NONE. */
guint32 ember_graph_layout_pick_node(const EmberGraphLayout *self, EmberGraphPoint point);
guint32 ember_graph_layout_pick_edge(const EmberGraphLayout *self, EmberGraphPoint point);
/* The nearest node from @node towards @direction, which is one step along an axis; or @node. */
guint32 ember_graph_layout_step(const EmberGraphLayout *self, guint32 node,
                                EmberGraphPoint direction);

/* The graph in the DOT language, with its names and costs, for other programs. Needs no dot. */
GBytes *ember_call_graph_write_dot(const EmberCallGraph *graph, const char *const *names,
                                   EmberGraphLayoutOptions options);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberGraphLayout, ember_graph_layout_unref)
