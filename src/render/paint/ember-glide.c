#include "ember-glide.h"

#include <math.h>

/* Lengths that differ by less than this share make a pan, not a zoom. */
#define LEAST_ZOOM 1e-3

EmberExtent
ember_glide(EmberExtent from, EmberExtent to, double progress)
{
  const double length = from.length * pow(to.length / from.length, progress);
  const double way = fabs(to.length / from.length - 1) > LEAST_ZOOM
                         ? (length - from.length) / (to.length - from.length)
                         : progress;

  return (EmberExtent){ from.start + way * (to.start - from.start), length };
}
