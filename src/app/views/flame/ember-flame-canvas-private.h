/* What ember-flame-canvas.c and ember-flame-navigation.c share. */
#pragma once

#include "ember-flame-canvas.h"
#include "ember-labels.h"

struct _EmberFlameCanvas {
  GtkWidget parent_instance;

  EmberLayout *layout;
  gboolean upward;
  EmberFrameStyle style;
  guint32 selected;
  guint32 focused;
  EmberZoom zoom;
  double scroll;
  graphene_point_t pointer;

  /* A zoom under way, with both ends in terms of one node. */
  AdwAnimation *animation;
  EmberZoom flight[2];

  GtkAdjustment *adjustments[2]; /* by GtkOrientation */
  gboolean configuring;
  guint configure_source;
  EmberLabels *labels;
  guint font_serial;
  GdkTexture *texture; /* NULL when it has to be painted again */
};

void ember_flame_canvas_repaint(EmberFlameCanvas *self);
/* Shows the zoom as it is, at once. */
void ember_flame_canvas_settle(EmberFlameCanvas *self);
/* The same for a new size, while GTK allocates. */
void ember_flame_canvas_fit(EmberFlameCanvas *self);
/* One step of the animation; @data is the canvas. */
void ember_flame_canvas_fly(double progress, gpointer data);
void ember_flame_canvas_read_adjustment(EmberFlameCanvas *self, GtkAdjustment *adjustment);
