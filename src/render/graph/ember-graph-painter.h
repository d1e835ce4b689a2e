/* Draws a graph's layout, with cairo for the screen and as SVG for export. */
#pragma once

#include "ember-graph-layout.h"
#include "ember-palette.h"
#include "ember-picture.h"

#include <pango/pangocairo.h>

typedef struct {
  EmberPalette palette;
  /* Its family is used. NULL draws shapes alone, for an overview. */
  const PangoFontDescription *font;
  const guint8 *matches; /* by function: those of a search, beside which the rest fade; or NULL */
  guint32 marked_node;   /* under the pointer or the keyboard's focus, or EMBER_NONE */
} EmberGraphStyle;

/* Draws what is within @cr's clip, in the layout's own lengths, over the theme's background. */
void ember_graph_paint(const EmberGraphLayout *layout, const EmberGraphStyle *style, cairo_t *cr);

/* Whether it is dark is up to the page, not @palette. */
EmberPicture *ember_graph_picture_new(const EmberGraphLayout *layout, const EmberPalette *palette);
