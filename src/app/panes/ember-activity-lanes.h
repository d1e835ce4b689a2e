/* Where the lanes of an EmberActivity lie in the strip, and how they look. Their names are in a
 * column on the left. */
#pragma once

#include "ember-activity.h"

#include <gtk/gtk.h>

typedef struct {
  const EmberActivity *activity;
  int left; /* where time starts */
  int width;
  int height;
} EmberActivityLanes;

/* The height that suits @n_lanes in the font of @widget. */
int ember_activity_lanes_measure(GtkWidget *widget, guint n_lanes);
/* As they lie in @widget at its present size. */
EmberActivityLanes ember_activity_lanes_new(GtkWidget *widget, const EmberActivity *activity);

/* Both keep within the activity's times. */
double ember_activity_lanes_get_x(const EmberActivityLanes *self, gint64 time);
gint64 ember_activity_lanes_get_time(const EmberActivityLanes *self, double x);
/* The lane nearest to @y. There must be one. */
const EmberActivityLane *ember_activity_lanes_find(const EmberActivityLanes *self, double y);

/* A thread's name, or what its several threads have in common and how many they are. */
char *ember_activity_lane_describe(const EmberActivityLane *lane, const EmberProfile *profile);

/* With @by_kind in the colours of the kinds of code, else in one. */
GskRenderNode *ember_activity_lanes_draw(const EmberActivityLanes *self, GtkWidget *widget,
                                         gboolean by_kind);
