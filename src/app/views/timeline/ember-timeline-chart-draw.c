/* The chart is one cached picture. What follows the pointer lies over it, and costs no painting. */
#include "ember-timeline-chart-private.h"

#include "ember-marks.h"
#include "ember-texture.h"
#include "ember-timeline-cairo.h"

#include <math.h>

#define CURSOR_WIDTH 2.0F
#define MIN_MARKED_WIDTH 3.0
#define VEIL_OPACITY 0.4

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

gboolean
ember_timeline_chart_get_bounds(EmberTimelineChart *self, const EmberSlice *slice,
                                graphene_rect_t *bounds)
{
  const EmberChartViewport viewport = ember_timeline_chart_get_viewport(self);
  const double beyond = 2 * MIN_MARKED_WIDTH;
  const double start = round(ember_chart_viewport_get_x(&viewport, (double) slice->start));
  const double end = round(ember_chart_viewport_get_x(&viewport, (double) slice->end)) - 1;
  const double left = CLAMP(start, -beyond, viewport.width + beyond);
  const double right = CLAMP(end, -beyond, viewport.width + beyond);
  const double widening = ceil(MAX(MIN_MARKED_WIDTH - (right - left), 0) / 2);

  graphene_rect_init(
      bounds, left - widening,
      ember_timeline_layout_get_row_y(self->layout, &viewport, slice->track, slice->level),
      right - left + 2 * widening, self->layout->row_height - 1);
  return slice->level < self->layout->n_rows[slice->track];
}

static void
mark_slice(EmberTimelineChart *self, GtkSnapshot *snapshot, const EmberSlice *slice, float width,
           EmberColor color)
{
  const EmberChartViewport viewport = ember_timeline_chart_get_viewport(self);
  const gint64 header_end =
      ember_timeline_layout_get_header_y(self->layout, &viewport, slice->track) +
      self->layout->header_height - 2;
  const float top = CLAMP(header_end, self->layout->header_height, viewport.height);
  graphene_rect_t bounds;

  if (!ember_timeline_chart_get_bounds(self, slice, &bounds))
    return;
  graphene_rect_inset(&bounds, -1, -1);
  gtk_snapshot_push_clip(snapshot, &GRAPHENE_RECT_INIT(0, top, viewport.width, viewport.height));
  ember_mark_outline(snapshot, &bounds, width, color);
  gtk_snapshot_pop(snapshot);
}

static void
draw_expanders(EmberTimelineChart *self, GtkSnapshot *snapshot, const EmberChartViewport *viewport,
               const EmberTheme *theme)
{
  const EmberTimelineLayout *layout = self->layout;
  const int ruler = layout->header_height;
  const guint32 last = ember_timeline_layout_find_track(layout, viewport, viewport->height - 1);
  cairo_t *cr = gtk_snapshot_append_cairo(
      snapshot, &GRAPHENE_RECT_INIT(0, ruler, layout->row_height, viewport->height - ruler));

  for (guint32 track = ember_timeline_layout_find_track(layout, viewport, ruler);
       track <= last && track < layout->timeline->n_tracks; track++) {
    cairo_save(cr);
    cairo_translate(cr, layout->row_height / 2.0 + 2,
                    (double) ember_timeline_layout_get_header_y(layout, viewport, track) +
                        layout->header_height / 2.0 - 1);
    cairo_rotate(cr, ember_timeline_chart_is_collapsed(self, track) ? -G_PI_2 : 0);
    cairo_move_to(cr, -3.5, -1.75);
    cairo_line_to(cr, 0, 1.75);
    cairo_line_to(cr, 3.5, -1.75);
    cairo_restore(cr);
  }
  ember_color_set_source(cr, theme->dim_text);
  cairo_set_line_width(cr, 1.5);
  cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
  cairo_stroke(cr);
  cairo_destroy(cr);
}

static void
draw_range(EmberTimelineChart *self, GtkSnapshot *snapshot, const EmberChartViewport *viewport,
           const EmberTheme *theme)
{
  const double from = round(ember_chart_viewport_get_x(viewport, (double) self->range_from));
  const double to = round(ember_chart_viewport_get_x(viewport, (double) self->range_to));
  const double left = CLAMP(from, -2, viewport->width + 2);
  const double right = CLAMP(to, -2, viewport->width + 2);
  const int ruler = self->layout->header_height;

  ember_mark_fill(snapshot, 0, ruler, left, viewport->height, theme->background, VEIL_OPACITY);
  ember_mark_fill(snapshot, right, ruler, viewport->width - right, viewport->height,
                  theme->background, VEIL_OPACITY);
  ember_mark_fill(snapshot, left, 0, right - left, ruler, theme->accent, 0.18);
  ember_mark_fill(snapshot, left - 1, 0, 2, viewport->height, theme->accent, 1);
  ember_mark_fill(snapshot, right - 1, 0, 2, viewport->height, theme->accent, 1);
}

void
ember_timeline_chart_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberTimelineChart *self = EMBER_TIMELINE_CHART(widget);
  const EmberChartViewport viewport = ember_timeline_chart_get_viewport(self);
  const EmberTheme *theme = ember_mark_get_theme();

  if (self->layout == NULL)
    return;
  if (self->picture == NULL)
    self->picture = paint(self);
  if (self->picture == NULL)
    return;
  gtk_snapshot_append_texture(snapshot, self->picture,
                              &GRAPHENE_RECT_INIT(0, 0, viewport.width, viewport.height));
  if (viewport.height > self->layout->header_height)
    draw_expanders(self, snapshot, &viewport, theme);
  if (self->range_from < self->range_to)
    draw_range(self, snapshot, &viewport, theme);
  if (self->has_pointed)
    mark_slice(self, snapshot, &self->pointed, 1, theme->text);
  if (self->has_cursor)
    mark_slice(self, snapshot, &self->cursor, CURSOR_WIDTH, theme->text);
}
