/* What an exported flame graph or treemap looks like. A plain value that borrows its strings. */
#pragma once

#include "ember-flame-svg-attributes.h"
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
  /* How many frames of a stack a flame graph holds, from its zoomed frame on. With 0 it holds all,
   * and shows only the rows that can be seen until a zoom in the browser makes them wider. */
  guint max_depth;
  EmberColor background;
  gboolean random_colors;
  /* These two may be NULL. Their keys are names as a folded file has them, such as "read_[k]". */
  const EmberNameAttributes *attributes;
  GHashTable *fixed_colors; /* EmberColor; a function that it lacks is added */
} EmberFlameSvgOptions;
