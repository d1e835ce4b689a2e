/* The rectangle that layouts give and painters draw. */
#pragma once

#include <cairo.h>

typedef struct {
  double x;
  double y;
  double width;
  double height;
} EmberRect;

/* Adds the outline of @rect to the path of @cr, with its corners rounded by @radius. */
void ember_rect_trace(cairo_t *cr, EmberRect rect, double radius);
