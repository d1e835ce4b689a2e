#include "ember-timeline-marks.h"

#include "ember-marks.h"
#include "ember-track-folds.h"

#include <math.h>

#define MIN_MARKED_WIDTH 3.0
#define VEIL_OPACITY 0.4

static graphene_rect_t
get_bounds(const EmberChartViewport *viewport, gint64 from, gint64 to, gint64 y, int height)
{
  const double beyond = 2 * MIN_MARKED_WIDTH;
  const double start = round(ember_chart_viewport_get_x(viewport, (double) from));
  const double end = round(ember_chart_viewport_get_x(viewport, (double) to)) - 1;
  const double left = CLAMP(start, -beyond, viewport->width + beyond);
  const double right = CLAMP(end, -beyond, viewport->width + beyond);
  const double widening = ceil(MAX(MIN_MARKED_WIDTH - (right - left), 0) / 2);

  return GRAPHENE_RECT_INIT(left - widening, y, right - left + 2 * widening, height - 1);
}

graphene_rect_t
ember_timeline_get_slice_bounds(const EmberTimelineLayout *layout,
                                const EmberChartViewport *viewport, const EmberSlice *slice)
{
  return get_bounds(viewport, slice->start, slice->end,
                    ember_timeline_layout_get_row_y(layout, viewport, slice->track, slice->level),
                    layout->row_height);
}

/* Nothing is drawn above @top. */
static void
outline(GtkSnapshot *snapshot, const EmberChartViewport *viewport, graphene_rect_t bounds,
        float top, float width)
{
  graphene_rect_inset(&bounds, -1, -1);
  gtk_snapshot_push_clip(snapshot, &GRAPHENE_RECT_INIT(0, top, viewport->width, viewport->height));
  ember_mark_outline(snapshot, &bounds, width, ember_mark_get_theme()->text);
  gtk_snapshot_pop(snapshot);
}

void
ember_timeline_mark_slice(GtkSnapshot *snapshot, const EmberTimelineLayout *layout,
                          const EmberChartViewport *viewport, const EmberSlice *slice, float width)
{
  const gint64 header_end = ember_timeline_layout_get_header_y(layout, viewport, slice->track) +
                            ember_timeline_layout_get_header_height(layout, slice->track) - 2;
  const float top = CLAMP(header_end, layout->header_height, viewport->height);

  if (slice->level < layout->n_rows[slice->track])
    outline(snapshot, viewport, ember_timeline_get_slice_bounds(layout, viewport, slice), top,
            width);
}

void
ember_timeline_mark_item(GtkSnapshot *snapshot, const EmberTimelineLayout *layout,
                         const EmberChartViewport *viewport, const EmberSeriesItem *item,
                         float width)
{
  const guint32 band = ember_series_layout_find_track(layout, item->track);

  outline(snapshot, viewport,
          get_bounds(viewport, item->start, item->end,
                     ember_series_layout_get_lane_y(layout, viewport, band, item->lane),
                     ember_series_layout_get_lane_height(layout, item->track)),
          (float) layout->header_height, width);
}

static void
add_arrow(cairo_t *cr, const EmberTimelineLayout *layout, double middle, gboolean is_open)
{
  cairo_save(cr);
  cairo_translate(cr, layout->row_height / 2.0 + 2, middle);
  cairo_rotate(cr, is_open ? 0 : -G_PI_2);
  cairo_move_to(cr, -3.5, -1.75);
  cairo_line_to(cr, 0, 1.75);
  cairo_line_to(cr, 3.5, -1.75);
  cairo_restore(cr);
}

static void
add_band_arrows(cairo_t *cr, const EmberTimelineLayout *layout, const EmberChartViewport *viewport)
{
  const guint32 last = ember_series_layout_find_band(layout, viewport, viewport->height - 1);

  for (guint32 i = ember_series_layout_find_band(layout, viewport, layout->header_height);
       i <= last && i < layout->n_bands; i++) {
    const EmberSeriesBand *band = ember_series_layout_get_band(layout, i);
    const int height = band->track == EMBER_NONE ? layout->header_height - 2 : layout->row_height;

    if (band->can_fold)
      add_arrow(cr, layout,
                (double) ember_series_layout_get_band_y(layout, viewport, i) + height / 2.0,
                band->is_open);
  }
}

void
ember_timeline_mark_tracks(GtkSnapshot *snapshot, const EmberTimelineLayout *layout,
                           const EmberChartViewport *viewport, const guint8 *folds)
{
  if (viewport->height <= layout->header_height)
    return;

  const int ruler = layout->header_height;
  const guint32 last = ember_timeline_layout_find_track(layout, viewport, viewport->height - 1);
  cairo_t *cr = gtk_snapshot_append_cairo(
      snapshot, &GRAPHENE_RECT_INIT(0, ruler, layout->row_height, viewport->height - ruler));

  for (guint32 track = ember_timeline_layout_find_track(layout, viewport, ruler);
       track <= last && track < layout->timeline->n_tracks; track++) {
    const gboolean is_flat = ember_timeline_layout_is_flat(layout, track);

    if (!is_flat || ember_timeline_layout_names_flat_tracks(layout))
      add_arrow(cr, layout,
                (double) ember_timeline_layout_get_header_y(layout, viewport, track) +
                    (is_flat ? layout->flat_height : layout->header_height) / 2.0 - 1,
                !ember_timeline_layout_is_folded(layout, folds, track));
  }
  add_band_arrows(cr, layout, viewport);
  ember_color_set_source(cr, ember_mark_get_theme()->dim_text);
  cairo_set_line_width(cr, 1.5);
  cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
  cairo_stroke(cr);
  cairo_destroy(cr);
}

void
ember_timeline_mark_range(GtkSnapshot *snapshot, const EmberTimelineLayout *layout,
                          const EmberChartViewport *viewport, gint64 from, gint64 to)
{
  const EmberTheme *theme = ember_mark_get_theme();
  const double start = round(ember_chart_viewport_get_x(viewport, (double) from));
  const double end = round(ember_chart_viewport_get_x(viewport, (double) to));
  const double left = CLAMP(start, -2, viewport->width + 2);
  const double right = CLAMP(end, -2, viewport->width + 2);
  const int ruler = layout->header_height;

  ember_mark_fill(snapshot, 0, ruler, left, viewport->height, theme->background, VEIL_OPACITY);
  ember_mark_fill(snapshot, right, ruler, viewport->width - right, viewport->height,
                  theme->background, VEIL_OPACITY);
  ember_mark_fill(snapshot, left, 0, right - left, ruler, theme->accent, 0.18);
  ember_mark_fill(snapshot, left - 1, 0, 2, viewport->height, theme->accent, 1);
  ember_mark_fill(snapshot, right - 1, 0, 2, viewport->height, theme->accent, 1);
}
