/* Writes flame graphs and treemaps as one SVG that stands alone: real text, a tooltip on each
 * frame, and a script that zooms and searches in a browser. It looks complete without the script.
 */
#pragma once

#include "ember-frame-style.h"
#include "ember-panel-set.h"

typedef struct {
  EmberFrameStyle style;
  const char *title; /* these three may be NULL */
  const char *subtitle;
  const char *notes;     /* kept in the file, but not shown */
  const char *name_type; /* what the line that names the frame under the pointer starts with */
  const char *font;
  double font_size;
  double glyph_width; /* the mean, as a share of the font size */
  double width;
  double row_height;
  double treemap_aspect; /* the height of all treemaps together, as a share of the width */
  double min_width;      /* of a flame graph's frames */
  double min_share;      /* the same as a share of the graph's width; the larger holds */
  EmberColor background;
} EmberFlameSvgOptions;

/* The defaults, for light or dark. */
EmberFlameSvgOptions ember_flame_svg_options_new(gboolean dark);

/* Lays the panels of @panel_set out anew at the picture's size, each with the zoom that it has. */
GBytes *ember_flame_svg_write(const EmberPanelSet *panel_set, const EmberFlameSvgOptions *options);
