/* Paints a layout with cairo. Its time follows the number of boxes, and so the viewport's size. */
#pragma once

#include "ember-frame-style.h"
#include "ember-labels.h"

/* Paints the whole viewport of @layout, background included. @cr draws on an image surface
 * of 32 bits a pixel, whose device @scale is its only transformation. */
void ember_paint_layout(cairo_t *cr, const EmberLayout *layout, const EmberFrameStyle *style,
                        EmberLabels *labels, double scale);

/* Outlines every box of @function. */
void ember_paint_function(cairo_t *cr, const EmberLayout *layout, guint32 function,
                          EmberColor color, double scale);

/* The rectangle that is painted for @box: on whole pixels, less the gap that parts it from its
 * neighbours, and reaching only a little beyond the viewport. */
EmberRect ember_paint_get_bounds(const EmberLayout *layout, const EmberBox *box, double scale);

typedef struct {
  EmberColor fill;
  EmberColor edge; /* in a treemap, where a box lies on others of much the same colour */
  EmberColor ink;
} EmberBoxColors;

/* How @box differs from a plain frame of @fill. The ink is only worked out @with_ink. */
EmberBoxColors ember_paint_get_colors(const EmberBox *box, EmberColor fill,
                                      const EmberPalette *palette, gboolean with_ink);
