/* The path of an animated zoom, which the flame graph and the timeline share. */
#pragma once

/* The stretch of an axis that is in view. */
typedef struct {
  double start;
  double length; /* above 0 */
} EmberExtent;

/* What is in view at @progress, from 0 to 1, of the way between two extents. The length changes by
 * equal factors in equal times, so the zoom looks steady, and a point that both extents show at the
 * same pixel stays there. */
EmberExtent ember_glide(EmberExtent from, EmberExtent to, double progress);
