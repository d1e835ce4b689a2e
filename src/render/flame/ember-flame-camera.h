/* A camera is what part of a flame graph or treemap is in view: its zoom and its scrolling. It is a
 * plain value with all the arithmetic of moving about. Each call that moves it also updates its
 * layout, so the layout's boxes are always those in view. */
#pragma once

#include "ember-layout.h"

/* It starts zeroed. The owner sets the size; the other fields are read-only. */
typedef struct {
  double width; /* in pixels */
  double height;
  double row_height;

  EmberLayout *layout; /* borrowed; may be NULL */
  gboolean upward;
  EmberZoom zoom;
  double scroll; /* as in EmberViewport */
} EmberFlameCamera;

/* What a layout of that @kind is updated with. */
EmberViewport ember_flame_camera_get_viewport(const EmberFlameCamera *self, EmberLayoutKind kind);

/* Turns to @layout, which may be NULL. If its tree runs the same way as the one before, which must
 * still be alive, the zoom carries over by its path, and this returns TRUE. */
gboolean ember_flame_camera_set_layout(EmberFlameCamera *self, EmberLayout *layout,
                                       gboolean upward);

/* The calls from here on need a layout. */

/* Updates the layout, for example after a change of size. */
void ember_flame_camera_update(EmberFlameCamera *self);
/* Takes the zoom and the scrolling of @leader, which shows another tree. */
void ember_flame_camera_follow(EmberFlameCamera *self, const EmberFlameCamera *leader);

/* Goes straight to @zoom, scrolled by so many @rows. */
void ember_flame_camera_place(EmberFlameCamera *self, EmberZoom zoom, double rows);
void ember_flame_camera_zoom_to(EmberFlameCamera *self, guint32 node);
/* What is at @x, @y stays there. Zooming out goes on to the zoomed frame's callers. */
void ember_flame_camera_zoom_by(EmberFlameCamera *self, double factor, double x, double y);
/* The node for one step out: the zoomed frame as a whole, or else its nearest larger caller. */
guint32 ember_flame_camera_find_outer(const EmberFlameCamera *self);
void ember_flame_camera_pan(EmberFlameCamera *self, double dx, double dy);

/* Scrolls, and zooms if it has to, so that @node has a box. Returns whether it moved. */
gboolean ember_flame_camera_reveal(EmberFlameCamera *self, guint32 node);
/* The same without zooming: it stays unless @node is within the zoom and a pixel wide. */
gboolean ember_flame_camera_scroll_to(EmberFlameCamera *self, guint32 node);
/* Scrolls from the root only so far that @node and its nearest callees are in view. */
void ember_flame_camera_present(EmberFlameCamera *self, guint32 node);

typedef enum {
  EMBER_AXIS_X,
  EMBER_AXIS_Y,
} EmberAxis;

/* What a scroll bar shows, in pixels. */
typedef struct {
  double position;
  double page;
  double size;
} EmberScrollRange;

EmberScrollRange ember_flame_camera_get_range(const EmberFlameCamera *self, EmberAxis axis);
void ember_flame_camera_set_position(EmberFlameCamera *self, EmberAxis axis, double position);

/* An animated zoom of a flame graph, with both ends in terms of one node. */
typedef struct {
  EmberZoom from;
  EmberZoom to;
} EmberFlameGlide;

/* From the zoom @from to the camera's own. */
EmberFlameGlide ember_flame_camera_plan_glide(const EmberFlameCamera *self, EmberZoom from);
/* Updates the layout for @progress, from 0 to 1. The camera's own zoom is already at the end. */
void ember_flame_camera_show_glide(const EmberFlameCamera *self, const EmberFlameGlide *glide,
                                   double progress);
