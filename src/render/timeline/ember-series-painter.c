#include "ember-series-painter.h"

#include "ember-redaction.h"

#include <glib/gi18n.h>
#include <math.h>

#define PADDING 4
/* A narrower mark is a tick, in a stronger colour, with its name beside it if there is room. */
#define MIN_BOX_WIDTH 4
#define TICK_WIDTH 2
#define TICK_INSET 2
#define MIN_LABEL_WIDTH 24
#define MIN_TICK_LABEL_WIDTH 48
#define HUE 250

typedef struct {
  const EmberTimelinePainter *painter;
  const EmberTimelineLayout *layout;
  const EmberChartViewport *viewport;
  const EmberSeriesTracks *all;
  const EmberTheme *theme;
  EmberCanvas *canvas;
  EmberColor pale;
  EmberColor strong;
  EmberCostStyle style;
} Drawing;

char *
ember_counter_describe_value(const EmberTimeSeries *counter, double value, EmberCostStyle style)
{
  const gboolean is_known = g_str_equal(counter->unit, EMBER_UNIT_BYTES) ||
                            g_str_equal(counter->unit, EMBER_UNIT_NANOSECONDS);
  const EmberEvent event = { .name = "", .unit = is_known ? counter->unit : EMBER_UNIT_COUNT };
  char text[EMBER_COST_TEXT_SIZE];

  if (fabs(value) > 0x1p62 || (value != 0 && fabs(value) < 0.1 && !is_known))
    g_ascii_formatd(text, sizeof text, "%.3g", value);
  else if (is_known || value == round(value))
    ember_cost_text(text, llround(value), &event, style);
  else
    ember_mean_text(text, value, &event, style);
  return g_strjoin(" ", text, !is_known && *counter->unit != '\0' ? counter->unit : NULL, NULL);
}

static int
get_x(const Drawing *self, gint64 time, double (*to_whole)(double))
{
  const double x = ember_chart_viewport_get_x(self->viewport, (double) time);

  return (int) to_whole(CLAMP(x, 0, self->viewport->width));
}

/* Marks. */

/* Ticks that touch are drawn as one. */
typedef struct {
  int start;
  int end;
  const char *name; /* NULL if they have several */
} Ticks;

/* @next is the x at which the next mark begins. */
static void
draw_ticks(const Drawing *self, const Ticks *ticks, int y, int next)
{
  EmberCanvas *canvas = self->canvas;
  const int height = self->layout->row_height - 1;
  const int room = next - ticks->end - 2 * PADDING;

  if (ticks->start == ticks->end)
    return;
  canvas->fill(canvas, ticks->start, y + TICK_INSET, ticks->end - ticks->start,
               height - 2 * TICK_INSET, self->strong, ticks->name);
  if (ticks->name != NULL && room >= MIN_TICK_LABEL_WIDTH)
    canvas->write(canvas, ticks->name, ticks->end + PADDING, y + height / 2.0, room,
                  self->theme->dim_text);
}

static void
draw_box(const Drawing *self, const EmberMark *mark, int x, int y, int width)
{
  EmberCanvas *canvas = self->canvas;
  const int height = self->layout->row_height - 1;

  canvas->fill(canvas, x, y, width, height, self->pale, mark->name);
  if (width >= MIN_LABEL_WIDTH)
    canvas->write(canvas, mark->name, x + PADDING, y + height / 2.0, width - 2 * PADDING,
                  ember_color_ink(self->pale));
}

/* Each round moves on by a pixel or more. */
static void
draw_lane(const Drawing *self, guint32 track, guint32 lane, int y)
{
  const EmberChartViewport *viewport = self->viewport;
  const int tick_width = MAX(TICK_WIDTH, self->painter->grain);
  Ticks ticks = { 0 };
  EmberSeriesItem item;
  EmberSeriesItem longer;

  for (guint32 position = 0, x = 0; (int) x < viewport->width; position = item.position + 1) {
    const gint64 time = (gint64) floor(ember_chart_viewport_get_time(viewport, x));
    const guint32 first = ember_series_tracks_seek(self->all, track, lane, time);

    if (!ember_series_tracks_get(self->all, track, lane, MAX(position, first), &item) ||
        (double) item.start > viewport->to)
      break;

    const int left = MAX((int) x, MIN(get_x(self, item.start, floor), viewport->width - 1));

    if (ember_series_layout_find_item(self->layout, viewport, track, lane, left, left + 1,
                                      &longer) &&
        longer.position > item.position)
      item = longer;

    const int right = get_x(self, item.end, round);
    const gboolean is_box = right - left >= MAX(MIN_BOX_WIDTH, tick_width);

    if (is_box || left > ticks.end || ticks.start == ticks.end) {
      draw_ticks(self, &ticks, y, left);
      ticks = (Ticks){ left, left, item.mark->name };
    }
    x = MAX(right, left + tick_width);
    if (is_box) {
      draw_box(self, item.mark, left, y, right - left - 1);
    } else {
      ticks.end = (int) x;
      ticks.name = ticks.name == item.mark->name ? ticks.name : NULL;
    }
  }
  draw_ticks(self, &ticks, y, viewport->width);
}

/* Counters. */

/* The pixels of the highest value in a column, or 0 if there is none. The scale starts at 0 and
 * holds for the whole run, so that heights compare whatever the zoom. */
static int
measure_column(const Drawing *self, guint32 track, int x, int full_height)
{
  const EmberSeriesTrack *counter = &self->all->tracks[track];
  /* Halves, as the difference of two values may not fit. */
  const double bottom = MIN(counter->least, 0) / 2;
  const double span = MAX(counter->most, 0) / 2 - bottom;
  EmberSeriesItem item;

  if (!ember_series_layout_find_item(self->layout, self->viewport, track, 0, x,
                                     x + self->painter->grain, &item))
    return 0;
  return 1 + (span > 0 ? (int) lround((item.value / 2 - bottom) / span * (full_height - 1)) : 0);
}

static void
draw_counter(const Drawing *self, guint32 track, int y)
{
  EmberCanvas *canvas = self->canvas;
  const int full_height = ember_series_layout_get_lane_height(self->layout, track) - 1;
  const int bottom = y + full_height;
  int before = 0;
  int open = 0;

  for (int x = 0, start = 0; start < self->viewport->width; x += self->painter->grain) {
    const int height = x < self->viewport->width ? measure_column(self, track, x, full_height) : -1;

    if (height == open)
      continue;
    if (open > 0) {
      canvas->fill(canvas, start, bottom - open, x - start, open, self->pale, NULL);
      canvas->fill(canvas, start, bottom - open, x - start, 1, self->strong, NULL);
    }
    if (before > 0 && ABS(open - before) > 1)
      canvas->fill(canvas, start, bottom - MAX(open, before), 1, ABS(open - before), self->strong,
                   NULL);
    before = open;
    open = height;
    start = x;
  }
}

/* Names. */

/* A @title, and dimmer @facts behind it. */
static void
draw_name(const Drawing *self, double middle, const char *title, const char *facts)
{
  EmberCanvas *canvas = self->canvas;
  const int end = self->viewport->width - PADDING;
  double x = self->painter->indent + PADDING;

  x += canvas->write(canvas, title, x, middle, end - x, self->theme->text) + 2 * PADDING;
  if (end - x >= MIN_LABEL_WIDTH)
    canvas->write(canvas, facts, x, middle, end - x, self->theme->dim_text);
}

static void
add_count(const Drawing *self, GPtrArray *facts, const char *format, guint32 count)
{
  char text[EMBER_COST_TEXT_SIZE];

  g_ptr_array_add(facts, g_strdup_printf(format, ember_cost_text(text, count, NULL, self->style)));
}

static char *
list_facts(const Drawing *self, const EmberSeriesBand *band)
{
  const EmberProfile *profile = self->layout->timeline->snapshot->profile;
  const EmberSeriesTrack *track = &self->all->tracks[band->track];
  const guint32 n_hidden = track->n_lanes - band->n_lanes;
  const gboolean redacts = self->painter->for_export && !self->painter->full_command;
  const char *owner = track->series->owner;
  g_autoptr(GPtrArray) facts = g_ptr_array_new_null_terminated(3, g_free, TRUE);

  if (*owner != '\0')
    g_ptr_array_add(facts, g_strdup(redacts ? ember_profile_redact_name(profile, owner) : owner));
  if (track->series->kind == EMBER_SERIES_COUNTER) {
    g_autofree char *most =
        ember_counter_describe_value(track->series, track->most, self->style | EMBER_COST_SHORT);

    /* Translators: the highest value of a counter, such as the size of the heap. */
    g_ptr_array_add(facts, g_strdup_printf(_("up to %s"), most));
  } else {
    add_count(self, facts, ngettext("%s mark", "%s marks", track->n_items), track->n_items);
  }
  if (n_hidden > 0)
    add_count(self, facts, ngettext("%s more row", "%s more rows", n_hidden), n_hidden);
  return g_strjoinv(" · ", (char **) facts->pdata);
}

static void
draw_heading(const Drawing *self, EmberSeriesGroup group, int y)
{
  const guint32 n_main = self->all->n_main;
  const guint32 count = group == EMBER_SERIES_MAIN ? n_main : self->all->n_tracks - n_main;
  const int height = self->layout->header_height - 2;
  g_autoptr(GPtrArray) facts = g_ptr_array_new_with_free_func(g_free);

  add_count(self, facts, ngettext("%s track", "%s tracks", count), count);
  self->canvas->fill(self->canvas, 0, y, self->viewport->width, height,
                     ember_color_mix(self->theme->background, self->theme->text, 0.05), NULL);
  draw_name(self, y + height / 2.0,
            group == EMBER_SERIES_REST && n_main > 0 ? _("More Marks and Counters")
                                                     : _("Marks and Counters"),
            facts->pdata[0]);
}

static void
draw_track(const Drawing *self, guint32 index)
{
  const EmberSeriesBand *band = ember_series_layout_get_band(self->layout, index);
  const EmberTimeSeries *series = self->all->tracks[band->track].series;
  const int row_height = self->layout->row_height;
  const gint64 top = ember_series_layout_get_lane_y(self->layout, self->viewport, index, 0);
  const gint64 end = MIN((self->viewport->height - top) / row_height + 1, band->n_lanes);
  g_autofree char *facts = list_facts(self, band);

  if (top > 0)
    draw_name(self, (double) top - row_height / 2.0, series->name, facts);
  if (series->kind == EMBER_SERIES_COUNTER) {
    draw_counter(self, band->track, (int) top);
    return;
  }
  for (gint64 lane = MAX(-top / row_height, 0); lane < end; lane++)
    draw_lane(self, band->track, lane, (int) (top + lane * row_height));
}

void
ember_timeline_draw_series(const EmberTimelinePainter *painter, EmberCanvas *canvas)
{
  const EmberTimelineLayout *layout = painter->layout;
  const EmberChartViewport *viewport = &painter->viewport;
  const gboolean dark = painter->palette.dark;
  const Drawing self = {
    .painter = painter,
    .layout = layout,
    .viewport = viewport,
    .all = &layout->timeline->series,
    .theme = ember_theme_get(dark),
    .canvas = canvas,
    .pale = ember_color_from_oklch(dark ? 0.40 : 0.88, 0.05, HUE),
    .strong = ember_color_from_oklch(dark ? 0.68 : 0.60, 0.10, HUE),
    .style = painter->for_export ? EMBER_COST_NEUTRAL : EMBER_COST_EXACT,
  };
  const guint32 last = ember_series_layout_find_band(layout, viewport, viewport->height - 1);

  for (guint32 i = ember_series_layout_find_band(layout, viewport, layout->header_height);
       i <= last && i < layout->n_bands; i++) {
    const EmberSeriesBand *band = ember_series_layout_get_band(layout, i);

    if (band->track == EMBER_NONE)
      draw_heading(&self, band->group, (int) ember_series_layout_get_band_y(layout, viewport, i));
    else
      draw_track(&self, i);
  }
}
