#include "ember-texture.h"
#include "ember-timeline-cairo.h"
#include "ember-timeline-chart-private.h"
#include "ember-timeline-marks.h"
#include "ember-track-folds.h"

#include <math.h>

#define ROW_PADDING 4
#define CURSOR_WIDTH 2.0F

G_DEFINE_FINAL_TYPE(EmberTimelineChart, ember_timeline_chart, GTK_TYPE_WIDGET)

static void
redraw(EmberTimelineChart *self)
{
  g_clear_object(&self->texture);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
on_moved(EmberTimelineChart *self)
{
  redraw(self);
  ember_timeline_chart_update_pointed(self);
}

EmberChartViewport
ember_timeline_chart_get_viewport(EmberTimelineChart *self)
{
  g_return_val_if_fail(EMBER_IS_TIMELINE_CHART(self), (EmberChartViewport){ 0 });

  const EmberTimeWindow shown = ember_time_axis_get_shown(self->axis);

  return (EmberChartViewport){
    .from = shown.from,
    .to = shown.to,
    .width = MAX(gtk_widget_get_width(GTK_WIDGET(self)), 1),
    .height = MAX(gtk_widget_get_height(GTK_WIDGET(self)), 1),
    .scroll = (gint64) gtk_adjustment_get_value(self->scroll),
  };
}

static void
update_scroll(EmberTimelineChart *self)
{
  const EmberTimelineLayout *layout = self->layout;

  if (layout == NULL)
    return;

  const double page = MAX(gtk_widget_get_height(GTK_WIDGET(self)) - layout->header_height, 1);

  gtk_adjustment_configure(self->scroll, gtk_adjustment_get_value(self->scroll), 0,
                           MAX((double) layout->tops[layout->timeline->n_tracks], page),
                           layout->row_height, 0.9 * page, page);
}

static void
fit_tracks(EmberTimelineChart *self)
{
  if (self->layout != NULL)
    ember_timeline_layout_fit(self->layout, self->folds, gtk_widget_get_height(GTK_WIDGET(self)));
}

void
ember_timeline_chart_lay_out(EmberTimelineChart *self, const EmberTimeline *timeline)
{
  EmberTimelineLayout *old = self->layout;
  g_autoptr(GArray) bands = ember_series_bands_new(timeline, &self->series.folds);

  if (self->labels == NULL)
    self->labels = ember_labels_new(gtk_widget_get_pango_context(GTK_WIDGET(self)));
  self->layout = ember_timeline_layout_new(
      timeline, (int) ceil(ember_labels_get_height(self->labels)) + ROW_PADDING, NULL);
  ember_timeline_layout_set_bands(self->layout, bands);
  fit_tracks(self);
  g_clear_pointer(&old, ember_timeline_layout_free);
  update_scroll(self);
  on_moved(self);
}

EmberTimelineHit
ember_timeline_chart_hit(EmberTimelineChart *self, double x, double y, EmberSlice *slice)
{
  g_return_val_if_fail(EMBER_IS_TIMELINE_CHART(self), EMBER_HIT_NOTHING);

  const EmberChartViewport viewport = ember_timeline_chart_get_viewport(self);

  return self->layout != NULL ? ember_timeline_layout_hit(self->layout, &viewport, x, y, slice)
                              : EMBER_HIT_NOTHING;
}

EmberTimeAxis *
ember_timeline_chart_get_axis(EmberTimelineChart *self)
{
  g_return_val_if_fail(EMBER_IS_TIMELINE_CHART(self), NULL);

  return self->axis;
}

GtkAdjustment *
ember_timeline_chart_get_scroll(EmberTimelineChart *self)
{
  g_return_val_if_fail(EMBER_IS_TIMELINE_CHART(self), NULL);

  return self->scroll;
}

/* The timeline and its style. */

const EmberTimeline *
ember_timeline_chart_get_timeline(EmberTimelineChart *self)
{
  g_return_val_if_fail(EMBER_IS_TIMELINE_CHART(self), NULL);

  return self->layout != NULL ? self->layout->timeline : NULL;
}

static void
forget_colors(EmberTimelineChart *self)
{
  const EmberTimeline *timeline = ember_timeline_chart_get_timeline(self);

  g_free(self->colors);
  self->colors =
      timeline != NULL ? g_new0(EmberColor, timeline->snapshot->profile->n_functions) : NULL;
  redraw(self);
}

void
ember_timeline_chart_set_timeline(EmberTimelineChart *self, const EmberTimeline *timeline,
                                  gboolean keep_view)
{
  g_return_if_fail(EMBER_IS_TIMELINE_CHART(self));

  const EmberTimeline *old = ember_timeline_chart_get_timeline(self);
  const gboolean same_profile =
      old != NULL && timeline != NULL && old->snapshot->profile == timeline->snapshot->profile;
  const gboolean keeps_zoom = keep_view && old != NULL;

  self->has_cursor = self->has_pointed = self->series.has_item = self->series.has_pointed = FALSE;
  if (!same_profile)
    ember_timeline_chart_set_style(self, &(EmberTimelineStyle){ .selected = EMBER_NONE });
  if (!same_profile || !keep_view) {
    g_free(self->folds);
    self->folds = timeline != NULL ? g_new0(guint8, timeline->snapshot->profile->n_parts) : NULL;
    ember_series_cursor_reset(&self->series, timeline != NULL ? timeline->snapshot->profile : NULL);
    self->range_is_dragged = FALSE;
  }
  g_clear_pointer(&self->layout, ember_timeline_layout_free);
  if (timeline != NULL) {
    if (!keep_view)
      gtk_adjustment_set_value(self->scroll, 0);
    ember_timeline_chart_lay_out(self, timeline);
    ember_time_axis_set_whole(self->axis, ember_time_window_whole(timeline->start, timeline->end),
                              keeps_zoom);
  }
  if (!same_profile)
    forget_colors(self);
}

void
ember_timeline_chart_set_style(EmberTimelineChart *self, const EmberTimelineStyle *style)
{
  g_return_if_fail(EMBER_IS_TIMELINE_CHART(self));

  if (style->color_by != self->style.color_by)
    forget_colors(self);
  if (style->matches != NULL)
    g_bytes_ref(style->matches);
  g_clear_pointer(&self->style.matches, g_bytes_unref);
  self->style = *style;
  redraw(self);
}

EmberTimelinePainter
ember_timeline_chart_get_painter(EmberTimelineChart *self)
{
  g_return_val_if_fail(EMBER_IS_TIMELINE_CHART(self) && self->layout != NULL,
                       (EmberTimelinePainter){ 0 });

  return (EmberTimelinePainter){
    .layout = self->layout,
    .viewport = ember_timeline_chart_get_viewport(self),
    .grain = 1,
    .palette = { .by = self->style.color_by,
                 .dark = adw_style_manager_get_dark(adw_style_manager_get_default()) },
    .colors = self->colors,
    .selected = self->style.selected,
    .matches = self->style.matches != NULL ? g_bytes_get_data(self->style.matches, NULL) : NULL,
    .indent = self->layout->row_height,
    .get_name = self->style.get_name,
    .user_data = self->style.user_data,
  };
}

gboolean
ember_timeline_chart_is_collapsed(EmberTimelineChart *self, guint32 track)
{
  g_return_val_if_fail(self->layout != NULL && track < self->layout->timeline->n_tracks, FALSE);

  return ember_timeline_layout_is_folded(self->layout, self->folds, track);
}

void
ember_timeline_chart_set_collapsed(EmberTimelineChart *self, guint32 track, gboolean collapsed)
{
  g_return_if_fail(EMBER_IS_TIMELINE_CHART(self));

  const EmberTimeline *timeline = ember_timeline_chart_get_timeline(self);
  const EmberTrackFold fold = collapsed ? EMBER_TRACK_COLLAPSED : EMBER_TRACK_OPEN;

  if (timeline == NULL)
    return;
  if (track == EMBER_NONE)
    memset(self->folds, fold, timeline->snapshot->profile->n_parts);
  else
    self->folds[timeline->tracks[track].part] = fold;
  if (self->has_cursor &&
      self->folds[timeline->tracks[self->cursor.track].part] == EMBER_TRACK_COLLAPSED)
    self->cursor = ember_slice_at(timeline, self->cursor.track, self->cursor.first_step, 0);

  const double scroll = gtk_adjustment_get_value(self->scroll);

  ember_timeline_chart_lay_out(self, timeline);
  /* A track's header sticks below the ruler. Scrolling back to the track keeps it there. */
  if (track != EMBER_NONE)
    gtk_adjustment_set_value(self->scroll, MIN(scroll, (double) self->layout->tops[track]));
}

/* The widget. */

static GdkTexture *
paint(EmberTimelineChart *self)
{
  const EmberTimelinePainter painter = ember_timeline_chart_get_painter(self);
  cairo_surface_t *image =
      ember_timeline_paint(&painter, self->labels, gtk_widget_get_scale_factor(GTK_WIDGET(self)));
  GdkTexture *texture = ember_texture_new(image);

  cairo_surface_destroy(image);
  return texture;
}

static void
ember_timeline_chart_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberTimelineChart *self = EMBER_TIMELINE_CHART(widget);
  const EmberChartViewport viewport = ember_timeline_chart_get_viewport(self);

  if (self->layout == NULL)
    return;
  if (self->texture == NULL)
    self->texture = paint(self);
  if (self->texture == NULL)
    return;
  gtk_snapshot_append_texture(snapshot, self->texture,
                              &GRAPHENE_RECT_INIT(0, 0, viewport.width, viewport.height));
  ember_timeline_mark_tracks(snapshot, self->layout, &viewport, self->folds);
  if (self->range_from < self->range_to)
    ember_timeline_mark_range(snapshot, self->layout, &viewport, self->range_from, self->range_to);
  if (self->has_pointed)
    ember_timeline_mark_slice(snapshot, self->layout, &viewport, &self->pointed, 1);
  if (self->has_cursor)
    ember_timeline_mark_slice(snapshot, self->layout, &viewport, &self->cursor, CURSOR_WIDTH);
  if (self->series.has_pointed)
    ember_timeline_mark_item(snapshot, self->layout, &viewport, &self->series.pointed, 1);
  if (self->series.has_item)
    ember_timeline_mark_item(snapshot, self->layout, &viewport, &self->series.item, CURSOR_WIDTH);
}

static void
forget_font(EmberTimelineChart *self)
{
  g_clear_pointer(&self->labels, ember_labels_free);
  if (self->layout != NULL)
    ember_timeline_chart_lay_out(self, self->layout->timeline);
}

static void
ember_timeline_chart_css_changed(GtkWidget *widget, GtkCssStyleChange *change)
{
  EmberTimelineChart *self = EMBER_TIMELINE_CHART(widget);

  GTK_WIDGET_CLASS(ember_timeline_chart_parent_class)->css_changed(widget, change);

  const guint serial = pango_context_get_serial(gtk_widget_get_pango_context(widget));

  if (serial != self->font_serial)
    forget_font(self);
  self->font_serial = serial;
}

static void
ember_timeline_chart_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  fit_tracks(EMBER_TIMELINE_CHART(widget));
  update_scroll(EMBER_TIMELINE_CHART(widget));
  redraw(EMBER_TIMELINE_CHART(widget));
}

static void
ember_timeline_chart_dispose(GObject *object)
{
  EmberTimelineChart *self = EMBER_TIMELINE_CHART(object);

  g_clear_pointer(&self->layout, ember_timeline_layout_free);
  g_object_run_dispose(G_OBJECT(self->axis));
  G_OBJECT_CLASS(ember_timeline_chart_parent_class)->dispose(object);
}

static void
ember_timeline_chart_finalize(GObject *object)
{
  EmberTimelineChart *self = EMBER_TIMELINE_CHART(object);

  g_free(self->folds);
  ember_series_cursor_reset(&self->series, NULL);
  g_free(self->colors);
  g_clear_pointer(&self->style.matches, g_bytes_unref);
  g_clear_pointer(&self->labels, ember_labels_free);
  g_clear_object(&self->texture);
  g_object_unref(self->axis);
  g_object_unref(self->scroll);
  G_OBJECT_CLASS(ember_timeline_chart_parent_class)->finalize(object);
}

static void
ember_timeline_chart_class_init(EmberTimelineChartClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  const GType type = G_TYPE_FROM_CLASS(klass);

  object_class->dispose = ember_timeline_chart_dispose;
  object_class->finalize = ember_timeline_chart_finalize;
  widget_class->css_changed = ember_timeline_chart_css_changed;
  widget_class->size_allocate = ember_timeline_chart_size_allocate;
  widget_class->snapshot = ember_timeline_chart_snapshot;

  g_signal_new("picked", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("pointed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("range-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_BOOLEAN);
  g_signal_new("menu", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2, G_TYPE_DOUBLE,
               G_TYPE_DOUBLE);

  gtk_widget_class_set_css_name(widget_class, "timelinechart");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
ember_timeline_chart_init(EmberTimelineChart *self)
{
  GtkWidget *widget = GTK_WIDGET(self);

  self->style.selected = EMBER_NONE;
  self->pointer_x = -1;
  self->axis = ember_time_axis_new(widget);
  self->scroll = g_object_ref_sink(gtk_adjustment_new(0, 0, 1, 0, 0, 1));
  g_signal_connect_object(self->axis, "changed", G_CALLBACK(on_moved), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(self->scroll, "changed", G_CALLBACK(on_moved), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(self->scroll, "value-changed", G_CALLBACK(on_moved), self,
                          G_CONNECT_SWAPPED);

  gtk_widget_set_focusable(widget, TRUE);
  gtk_widget_set_overflow(widget, GTK_OVERFLOW_HIDDEN);
  g_signal_connect(self, "notify::scale-factor", G_CALLBACK(forget_font), NULL);
  g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                          G_CALLBACK(forget_colors), self, G_CONNECT_SWAPPED);
}
