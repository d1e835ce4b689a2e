/* What a node of a tree looks like and what is said about it. The window and the exported pictures
 * both ask here, so they cannot disagree. A style is a plain value; a zeroed one is the default. */
#pragma once

#include "ember-comparison.h"
#include "ember-cost-text.h"
#include "ember-layout.h"
#include "ember-palette.h"

/* Which change gives a comparison its colours. */
typedef enum {
  EMBER_FLAME_CHANGE_INCLUSIVE,
  EMBER_FLAME_CHANGE_SELF,
} EmberFlameChange;

#define EMBER_TYPE_FLAME_CHANGE (ember_flame_change_get_type())
GType ember_flame_change_get_type(void);

typedef struct {
  EmberPalette palette;
  const EmberComparison *comparison; /* that the tree was made from, or NULL */
  gboolean by_self_change;           /* else the change of inclusive cost decides the colour */
  gboolean negate;                   /* swaps the colours of more and less */
  const guint8 *matches;             /* by function; the others are faded. NULL without a search. */
  gboolean short_names;
  gboolean absolute;      /* labels give costs, not shares */
  gboolean for_export;    /* labels are names, not the titles of ember-titles.h */
  gboolean full_command;  /* without it, an export cuts the command lines in those names */
  const char *count_name; /* replaces the name and unit of the event; may be NULL */
  double factor;          /* if not 0, it multiplies the costs in tooltips */
  gint64 total;           /* if not 0, it replaces the root's cost as the whole of all shares */
} EmberFrameStyle;

/* The colour of @node before any search fades it. */
EmberColor ember_frame_style_get_fill(const EmberFrameStyle *self, const EmberTree *tree,
                                      const EmberTreeNode *node);
gboolean ember_frame_style_is_faded(const EmberFrameStyle *self, const EmberTreeNode *node);

#define EMBER_LABEL_SIZE 256

/* May return @buffer. */
const char *ember_frame_style_get_label(const EmberFrameStyle *self, char buffer[EMBER_LABEL_SIZE],
                                        const EmberTree *tree, guint32 node);

#define EMBER_N_LEGEND_STEPS 9

/* The colours of change, from the greatest fall to the greatest rise. */
EmberColor ember_frame_style_get_legend_color(const EmberFrameStyle *self, guint step);

/* The few characters that follow a label where there is room: its share, or its change. With
 * @of_self, those of the part of its cost that its children leave. */
const char *ember_frame_style_get_cost_text(const EmberFrameStyle *self,
                                            char buffer[EMBER_COST_TEXT_SIZE],
                                            const EmberTree *tree, const EmberTreeNode *node,
                                            gboolean of_self, EmberCostStyle style);

/* One line of a tooltip. */
typedef struct {
  const char *label;
  char value[EMBER_COST_TEXT_SIZE];
  char share[EMBER_COST_TEXT_SIZE]; /* may be empty */
} EmberFact;

#define EMBER_MAX_FACTS 10

/* Returns how many @facts it filled in. The first is the cost that its size stands for. */
guint ember_frame_style_list_facts(const EmberFrameStyle *self, const EmberTree *tree,
                                   const EmberTreeNode *node, EmberCostStyle style,
                                   EmberFact facts[EMBER_MAX_FACTS]);

/* The full names on the way from the outermost frame to @node, one a line. */
char *ember_frame_style_describe_stack(const EmberTree *tree, guint32 node);

/* The whole name of @node: its title, or what an export may say of it. */
const char *ember_frame_style_get_name(const EmberFrameStyle *self, const EmberTree *tree,
                                       guint32 node);
