#include "ember-timeline-state.h"

#include <math.h>

void
ember_timeline_save_state(EmberTimelineChart *chart, GVariantDict *state)
{
  const EmberTimeline *timeline = ember_timeline_chart_get_timeline(chart);
  GVariantBuilder collapsed;

  if (timeline == NULL)
    return;
  g_variant_builder_init(&collapsed, G_VARIANT_TYPE("ab"));
  for (guint32 track = 0; track < timeline->n_tracks; track++)
    g_variant_builder_add(&collapsed, "b", ember_timeline_chart_is_collapsed(chart, track));
  g_variant_dict_insert(state, "collapsed", "ab", &collapsed);
  g_variant_dict_insert(state, "scroll", "d",
                        gtk_adjustment_get_value(ember_timeline_chart_get_scroll(chart)));
  ember_time_axis_save(ember_timeline_chart_get_axis(chart), state);
}

void
ember_timeline_restore_state(EmberTimelineChart *chart, GVariant *state)
{
  const EmberTimeline *timeline = ember_timeline_chart_get_timeline(chart);
  g_autoptr(GVariant) collapsed = NULL;
  double scroll;

  if (timeline == NULL || state == NULL)
    return;
  collapsed = g_variant_lookup_value(state, "collapsed", G_VARIANT_TYPE("ab"));
  if (collapsed != NULL && g_variant_n_children(collapsed) == timeline->n_tracks) {
    for (guint32 track = 0; track < timeline->n_tracks; track++) {
      gboolean is_collapsed;

      g_variant_get_child(collapsed, track, "b", &is_collapsed);
      if (is_collapsed != ember_timeline_chart_is_collapsed(chart, track))
        ember_timeline_chart_set_collapsed(chart, track, is_collapsed);
    }
  }
  if (g_variant_lookup(state, "scroll", "d", &scroll) && isfinite(scroll))
    gtk_adjustment_set_value(ember_timeline_chart_get_scroll(chart), scroll);
  ember_time_axis_restore(ember_timeline_chart_get_axis(chart), state);
}
