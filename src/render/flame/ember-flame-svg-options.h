/* What an exported flame graph or treemap looks like. A plain value that borrows its strings. */
#pragma once

#include "ember-frame-style.h"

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
