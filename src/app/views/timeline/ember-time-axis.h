/* EmberTimeAxis owns the time window that a chart and its overview share, and animates it.
 *
 * Signal: changed (), when the window on screen has moved. */
#pragma once

#include "ember-time-window.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_TIME_AXIS (ember_time_axis_get_type())
G_DECLARE_FINAL_TYPE(EmberTimeAxis, ember_time_axis, EMBER, TIME_AXIS, GObject)

/* Glides follow the frames of @widget, which is not referenced. */
EmberTimeAxis *ember_time_axis_new(GtkWidget *widget);

/* Shows all of @whole. With @keep_zoom, a window that was zoomed in stays where it is. */
void ember_time_axis_set_whole(EmberTimeAxis *self, EmberTimeWindow whole, gboolean keep_zoom);
EmberTimeWindow ember_time_axis_get_whole(EmberTimeAxis *self);

/* What is on screen in this frame, and what will be when the glide has ended. */
EmberTimeWindow ember_time_axis_get_shown(EmberTimeAxis *self);
EmberTimeWindow ember_time_axis_get_goal(EmberTimeAxis *self);

/* Both confine @window. A jump is for what must follow the pointer at once. */
void ember_time_axis_glide(EmberTimeAxis *self, EmberTimeWindow window);
void ember_time_axis_jump(EmberTimeAxis *self, EmberTimeWindow window);

/* These glide on from the goal, so that quick repeats add up. See ember-time-window.h. */
void ember_time_axis_zoom(EmberTimeAxis *self, double factor, double anchor);
void ember_time_axis_pan(EmberTimeAxis *self, double pages);
void ember_time_axis_show_all(EmberTimeAxis *self);

/* The zoom in the state of a view. Restore it once the whole is set; @state may be NULL. */
void ember_time_axis_save(EmberTimeAxis *self, GVariantDict *state);
void ember_time_axis_restore(EmberTimeAxis *self, GVariant *state);
