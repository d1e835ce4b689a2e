/* Fills boxes with rounded corners straight into the pixels of a cairo image. A frame may have ten
 * thousand, and cairo's general rasteriser takes ten times as long over each. */
#pragma once

#include "ember-color.h"

#define EMBER_MAX_CORNER_RADIUS 16

/* In pixels. The right and bottom edges are outside it. */
typedef struct {
  int left;
  int top;
  int right;
  int bottom;
} EmberPixelBox;

typedef struct {
  cairo_surface_t *surface;
  guint32 *pixels;
  int stride; /* in pixels */
  int width;
  int height;
  int radius;
  guint8 coverage[EMBER_MAX_CORNER_RADIUS][EMBER_MAX_CORNER_RADIUS]; /* of the top left corner */
} EmberBoxFiller;

/* @surface is an image of 32 bits a pixel, which cairo leaves alone until the end. */
void ember_box_filler_begin(EmberBoxFiller *self, cairo_surface_t *surface, int radius);
void ember_box_filler_end(EmberBoxFiller *self);

/* Fills @box except for @hole, which may be NULL. A small box gets square corners. */
void ember_box_filler_fill(const EmberBoxFiller *self, EmberPixelBox box, const EmberPixelBox *hole,
                           EmberColor color);
