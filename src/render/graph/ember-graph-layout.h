/* Where the boxes, arrows and labels of a graph go, as Graphviz's dot places them. dot is told
 * only sizes, never a text from the profile. Lengths are pixels at a zoom of 1, from the top left.
 * A layout never changes, so any thread may read it. Its fields are public and read-only.
 *
 * What the boxes stand for is up to an EmberGraphKind: functions, or basic blocks. */
#pragma once

#include "ember-comparison.h"
#include "ember-cost-text.h"
#include "ember-palette.h"

#define EMBER_GRAPH_FONT_SIZE 13.0
#define EMBER_GRAPH_SMALL_FONT_SIZE 11.0
/* As a share of the font size. Wider than most fonts, so that a name which is said to fit does. */
#define EMBER_GRAPH_GLYPH_WIDTH 0.62
#define EMBER_GRAPH_LINE_HEIGHT 14.0 /* of small text */
#define EMBER_GRAPH_PADDING 9.0
#define EMBER_GRAPH_HEAD_HEIGHT 48.0 /* of a box without its lines */
#define EMBER_GRAPH_RADIUS 7.0

typedef struct {
  double x;
  double y;
} EmberGraphPoint;

typedef struct {
  gboolean sideways; /* arrows run to the right, not down */
  gboolean percent;  /* costs as shares of the total */
} EmberGraphLayoutOptions;

typedef struct {
  EmberGraphPoint centre;
  double width;
  double height;
  char *name;
  const char *full_name;   /* for the tooltip of an SVG; NULL if that is the name */
  const char *public_name; /* replaces both in an export, if they hold a command's arguments */
  char *costs;
  double share; /* the length of its bar, from 0 to 1 */
  GStrv lines;  /* of code, below the bar; or NULL */
} EmberGraphBox;

typedef struct {
  guint32 from; /* boxes */
  guint32 to;
  EmberGraphPoint *points; /* a start, then three for each Bézier curve */
  guint n_points;
  EmberGraphPoint head[3];
  double weight; /* from 0 to 1 */
  double width;
  gboolean is_dashed;
  EmberGraphPoint label; /* the middle of its two lines, either of which may be empty */
  char *text;
  char *note;
} EmberGraphArrow;

typedef struct _EmberGraphLayout EmberGraphLayout;

typedef struct {
  const char *title; /* not yet translated */
  /* Sets all of the boxes and arrows but their positions, their sizes and the arrows' widths. */
  void (*describe)(EmberGraphLayout *layout);
  /* @matches is by function, for those of a search; or NULL. */
  EmberColor (*get_fill)(const EmberGraphLayout *layout, guint32 box, const EmberPalette *palette,
                         const guint8 *matches);
  /* A few lines of text with the full names and exact figures. */
  char *(*explain_box)(const EmberGraphLayout *layout, guint32 box);
  char *(*explain_arrow)(const EmberGraphLayout *layout, guint32 arrow);
} EmberGraphKind;

/* What a layout is made from. It is an atomic GRcBox, and the first field of its kind's own. */
typedef struct {
  const EmberGraphKind *kind;
  GDestroyNotify clear;
  const EmberSnapshot *snapshot;
  const EmberComparison *comparison; /* of which that is the candidate; or NULL */
  guint32 function;                  /* that the graph is about */
  guint32 n_boxes;
  guint32 n_arrows;
  guint32 focus; /* the box that has a ring, and that the graph opens on */
  EmberGraphLayoutOptions options;
} EmberGraphSubject;

struct _EmberGraphLayout {
  const EmberGraphSubject *subject;
  EmberCostStyle locale; /* EMBER_COST_NEUTRAL or nothing */
  double width;
  double height;
  EmberGraphBox *boxes;
  EmberGraphArrow *arrows;
};

EmberGraphSubject *ember_graph_subject_ref(const EmberGraphSubject *self);
void ember_graph_subject_unref(EmberGraphSubject *self);
/* The graph in the DOT language, with its names and costs, for other programs. Needs no dot. */
GBytes *ember_graph_subject_write_dot(const EmberGraphSubject *self);

/* Blocks while dot runs. */
EmberGraphLayout *ember_graph_layout_new(const EmberGraphSubject *subject,
                                         GCancellable *cancellable, GError **error);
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

/* For the kinds. In a comparison, both give the mean of the candidate's runs. */
const char *ember_graph_layout_format_cost(const EmberGraphLayout *self,
                                           char buffer[EMBER_COST_TEXT_SIZE], gint64 cost);
/* @event is NULL for a count. */
const char *ember_graph_layout_format_amount(const EmberGraphLayout *self,
                                             char buffer[EMBER_COST_TEXT_SIZE], gint64 sum,
                                             const EmberEvent *event, EmberCostStyle style);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberGraphSubject, ember_graph_subject_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberGraphLayout, ember_graph_layout_unref)
