#include "ember-rect.h"

#include <glib.h>

void
ember_rect_trace(cairo_t *cr, EmberRect rect, double radius)
{
  const double right = rect.x + rect.width - radius;
  const double bottom = rect.y + rect.height - radius;

  if (radius == 0) {
    cairo_rectangle(cr, rect.x, rect.y, rect.width, rect.height);
    return;
  }
  cairo_new_sub_path(cr);
  cairo_arc(cr, right, rect.y + radius, radius, -G_PI_2, 0);
  cairo_arc(cr, right, bottom, radius, 0, G_PI_2);
  cairo_arc(cr, rect.x + radius, bottom, radius, G_PI_2, G_PI);
  cairo_arc(cr, rect.x + radius, rect.y + radius, radius, G_PI, 3 * G_PI_2);
  cairo_close_path(cr);
}
