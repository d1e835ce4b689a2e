#include "ember-time-axis.h"

#include "ember-glide.h"

#include <adwaita.h>
#include <math.h>

#define GLIDE_MILLISECONDS 200
/* A window that shows more than this share of the whole is not zoomed in. */
#define NEARLY_ALL 0.999

struct _EmberTimeAxis {
  GObject parent_instance;

  EmberTimeWindow whole;
  EmberTimeWindow shown;
  EmberTimeWindow origin; /* where the glide began */
  EmberTimeWindow goal;
  AdwAnimation *glide;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE(EmberTimeAxis, ember_time_axis, G_TYPE_OBJECT)

static void
show(EmberTimeAxis *self, EmberTimeWindow window)
{
  if (window.from == self->shown.from && window.to == self->shown.to)
    return;
  self->shown = window;
  g_signal_emit(self, changed_signal, 0);
}

static EmberExtent
get_extent(EmberTimeWindow window)
{
  return (EmberExtent){ window.from, ember_time_window_get_length(window) };
}

static void
on_glide(double progress, gpointer user_data)
{
  EmberTimeAxis *self = user_data;
  const EmberExtent now = ember_glide(get_extent(self->origin), get_extent(self->goal), progress);

  show(self, progress < 1 ? (EmberTimeWindow){ now.start, now.start + now.length } : self->goal);
}

static void
ember_time_axis_dispose(GObject *object)
{
  EmberTimeAxis *self = EMBER_TIME_AXIS(object);

  if (self->glide != NULL)
    adw_animation_pause(self->glide);
  g_clear_object(&self->glide);
  G_OBJECT_CLASS(ember_time_axis_parent_class)->dispose(object);
}

static void
ember_time_axis_class_init(EmberTimeAxisClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ember_time_axis_dispose;
  changed_signal = g_signal_new("changed", EMBER_TYPE_TIME_AXIS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
}

static void
ember_time_axis_init(EmberTimeAxis *self)
{
  self->whole = self->shown = self->origin = self->goal = ember_time_window_whole(0, 0);
}

EmberTimeAxis *
ember_time_axis_new(GtkWidget *widget)
{
  g_return_val_if_fail(GTK_IS_WIDGET(widget), NULL);

  EmberTimeAxis *self = g_object_new(EMBER_TYPE_TIME_AXIS, NULL);

  self->glide = adw_timed_animation_new(widget, 0, 1, GLIDE_MILLISECONDS,
                                        adw_callback_animation_target_new(on_glide, self, NULL));
  return self;
}

static gboolean
is_zoomed(EmberTimeAxis *self)
{
  return ember_time_window_get_length(self->goal) <
         NEARLY_ALL * ember_time_window_get_length(self->whole);
}

void
ember_time_axis_set_whole(EmberTimeAxis *self, EmberTimeWindow whole, gboolean keep_zoom)
{
  g_return_if_fail(EMBER_IS_TIME_AXIS(self));
  g_return_if_fail(whole.from < whole.to);

  const gboolean was_zoomed = is_zoomed(self);

  self->whole = whole;
  ember_time_axis_jump(self, keep_zoom && was_zoomed ? self->goal : whole);
}

EmberTimeWindow
ember_time_axis_get_whole(EmberTimeAxis *self)
{
  g_return_val_if_fail(EMBER_IS_TIME_AXIS(self), ember_time_window_whole(0, 0));

  return self->whole;
}

EmberTimeWindow
ember_time_axis_get_shown(EmberTimeAxis *self)
{
  g_return_val_if_fail(EMBER_IS_TIME_AXIS(self), ember_time_window_whole(0, 0));

  return self->shown;
}

EmberTimeWindow
ember_time_axis_get_goal(EmberTimeAxis *self)
{
  g_return_val_if_fail(EMBER_IS_TIME_AXIS(self), ember_time_window_whole(0, 0));

  return self->goal;
}

void
ember_time_axis_glide(EmberTimeAxis *self, EmberTimeWindow window)
{
  g_return_if_fail(EMBER_IS_TIME_AXIS(self));

  self->origin = self->shown;
  self->goal = ember_time_window_confine(window, self->whole);
  adw_animation_play(self->glide);
}

void
ember_time_axis_jump(EmberTimeAxis *self, EmberTimeWindow window)
{
  g_return_if_fail(EMBER_IS_TIME_AXIS(self));

  adw_animation_pause(self->glide);
  self->goal = ember_time_window_confine(window, self->whole);
  show(self, self->goal);
}

void
ember_time_axis_zoom(EmberTimeAxis *self, double factor, double anchor)
{
  g_return_if_fail(EMBER_IS_TIME_AXIS(self));

  ember_time_axis_glide(self, ember_time_window_zoom(self->goal, self->whole, factor, anchor));
}

void
ember_time_axis_pan(EmberTimeAxis *self, double pages)
{
  g_return_if_fail(EMBER_IS_TIME_AXIS(self));

  ember_time_axis_glide(self, ember_time_window_pan(self->goal, pages));
}

void
ember_time_axis_show_all(EmberTimeAxis *self)
{
  g_return_if_fail(EMBER_IS_TIME_AXIS(self));

  ember_time_axis_glide(self, self->whole);
}

void
ember_time_axis_save(EmberTimeAxis *self, GVariantDict *state)
{
  g_return_if_fail(EMBER_IS_TIME_AXIS(self));

  if (is_zoomed(self))
    g_variant_dict_insert(state, "window", "(dd)", self->goal.from, self->goal.to);
}

void
ember_time_axis_restore(EmberTimeAxis *self, GVariant *state)
{
  g_return_if_fail(EMBER_IS_TIME_AXIS(self));

  EmberTimeWindow window;

  if (state != NULL && g_variant_lookup(state, "window", "(dd)", &window.from, &window.to) &&
      isfinite(ember_time_window_get_length(window)) && window.from < window.to)
    ember_time_axis_jump(self, window);
}
