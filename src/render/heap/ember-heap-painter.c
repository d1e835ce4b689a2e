#include "ember-heap-painter.h"

#include "ember-timeline-layout.h"

#include <glib/gi18n.h>
#include <math.h>

#define PADDING 8
/* In lines of text. */
#define AXIS_WIDTH 4.2
#define LEGEND_WIDTH 21
#define LEGEND_ROW_HEIGHT 1.3
#define RULER_HEIGHT 1.5
#define LEAST_GRID_DISTANCE 2.5

#define MOST_LEGEND_SHARE 0.36
#define PEAK_REACH 3
#define MARKER_SIZE 4
#define PIXELS_PER_TICK 100

typedef struct {
  const EmberHeapPainter *painter;
  const EmberHeapHistory *history;
  EmberHeapCanvas *canvas;
  const EmberTheme *theme;
  EmberRect plot;
  EmberCostStyle style;
} Drawing;

/* A place on the upper edge of the bands: between a point and the next, by @share. */
typedef struct {
  double x;
  guint32 point;
  double share;
} Stop;

/* Geometry. */

EmberRect
ember_heap_painter_get_plot(const EmberHeapPainter *self)
{
  const double left = round(AXIS_WIDTH * self->line_height) + PADDING;
  const double legend =
      round(MIN(LEGEND_WIDTH * self->line_height, MOST_LEGEND_SHARE * self->width));
  const double top = round(self->line_height) + 2 * MARKER_SIZE + PADDING;

  return (EmberRect){ left, top, MAX(self->width - left - legend, 1),
                      MAX(self->height - top - round(RULER_HEIGHT * self->line_height), 1) };
}

double
ember_heap_painter_get_x(const EmberHeapPainter *self, double time)
{
  const EmberRect plot = ember_heap_painter_get_plot(self);

  return plot.x +
         (time - self->window.from) * plot.width / ember_time_window_get_length(self->window);
}

gint64
ember_heap_painter_get_time(const EmberHeapPainter *self, double x)
{
  const EmberRect plot = ember_heap_painter_get_plot(self);

  return llround(self->window.from + CLAMP((x - plot.x) / plot.width, 0, 1) *
                                         ember_time_window_get_length(self->window));
}

static double
get_y(const EmberHeapPainter *self, double size)
{
  const EmberRect plot = ember_heap_painter_get_plot(self);

  return plot.y + plot.height * (1 - CLAMP(size / (double) MAX(self->history->highest, 1), 0, 1));
}

/* The top of a band. The one past the last is that of the other functions. */
static double
get_top(const EmberHeapHistory *history, guint32 point, guint band)
{
  double top = 0;

  if (band == history->n_bands)
    return (double) history->points[point].total;
  for (guint below = 0; below <= band; below++)
    top += (double) history->points[point].bands[below];
  return top;
}

static guint32
find_highest_in_column(const EmberHeapPainter *self, double x)
{
  const EmberHeapHistory *history = self->history;
  const gint64 end = ember_heap_painter_get_time(self, floor(x) + 1);
  guint32 highest = ember_heap_history_find(history, ember_heap_painter_get_time(self, floor(x)));

  for (guint32 i = highest + 1; i < history->n_points && history->points[i].time < end; i++) {
    if (history->points[i].total > history->points[highest].total)
      highest = i;
  }
  return highest;
}

guint32
ember_heap_painter_find_point(const EmberHeapPainter *self, double x)
{
  const EmberHeapHistory *history = self->history;

  if (fabs(ember_heap_painter_get_x(self, (double) history->points[history->peak].time) - x) <=
      (history->has_lifetimes ? PEAK_REACH : 1))
    return history->peak;
  return history->has_lifetimes
             ? find_highest_in_column(self, x)
             : ember_heap_history_find(history, ember_heap_painter_get_time(self, x));
}

guint32
ember_heap_painter_get_legend_point(const EmberHeapPainter *self)
{
  if (self->pointed != EMBER_NONE)
    return self->pointed;
  return self->has_choice ? ember_heap_history_find(self->history, self->to) : self->history->peak;
}

/* The legend has a heading, the other functions, and the bands from the top down. */
static double
get_legend_row_height(const EmberHeapPainter *self)
{
  return CLAMP((self->height - PADDING) / (self->history->n_bands + 2), 0.9 * self->line_height,
               LEGEND_ROW_HEIGHT * self->line_height);
}

static double
get_legend_y(const EmberHeapPainter *self, guint band)
{
  return round(PADDING / 2.0 + (self->history->n_bands + 1 - band) * get_legend_row_height(self));
}

guint32
ember_heap_painter_find_band(const EmberHeapPainter *self, double x, double y)
{
  const EmberRect plot = ember_heap_painter_get_plot(self);
  const gboolean is_in_legend = x > plot.x + plot.width + PADDING;
  const guint32 point = ember_heap_painter_find_point(self, x);

  if (!is_in_legend && (x < plot.x || y > plot.y + plot.height))
    return EMBER_NONE;
  for (guint band = 0; band < self->history->n_bands; band++) {
    if (is_in_legend ? y >= get_legend_y(self, band) &&
                           y < get_legend_y(self, band) + get_legend_row_height(self)
                     : y >= get_y(self, get_top(self->history, point, band)))
      return band;
  }
  return EMBER_NONE;
}

/* Text. */

static const char *
format_count(char buffer[EMBER_COST_TEXT_SIZE], EmberClock clock, gint64 time, EmberCostStyle style)
{
  const EmberEvent event = { "", "",
                             clock == EMBER_CLOCK_BYTES ? EMBER_UNIT_BYTES : EMBER_UNIT_COUNT };

  return ember_cost_text(buffer, time, &event, style | EMBER_COST_SHORT);
}

char *
ember_heap_painter_describe_legend(const EmberHeapPainter *self)
{
  const EmberHeapHistory *history = self->history;
  const guint32 point = ember_heap_painter_get_legend_point(self);
  const gint64 moment =
      self->pointed == EMBER_NONE && self->has_choice ? self->to : history->points[point].time;
  const EmberCostStyle style = self->for_export ? EMBER_COST_NEUTRAL : EMBER_COST_EXACT;
  char time[EMBER_COST_TEXT_SIZE];

  if (!history->has_lifetimes)
    return g_strdup(history->snapshot->profile->parts[history->points[point].part].name);
  /* A nanosecond more or less only orders the steps within a tick. */
  return g_strdup(ember_duration_text(time, moment / 10 * 10, style | EMBER_COST_SHORT));
}

static const char *
format_size(const Drawing *drawing, char buffer[EMBER_COST_TEXT_SIZE], gint64 size)
{
  return ember_cost_text(buffer, size, drawing->history->snapshot->event,
                         drawing->style | EMBER_COST_SHORT);
}

static void
write_before(const Drawing *drawing, const char *text, double end, double middle, EmberColor color)
{
  const double width = drawing->canvas->measure(drawing->canvas, text);

  drawing->canvas->write(drawing->canvas, text, end - width, middle, width + PADDING, color);
}

static void
fill_rect(const Drawing *drawing, EmberRect rect, EmberColor color, double opacity)
{
  const double right = rect.x + rect.width;
  const double bottom = rect.y + rect.height;
  const EmberVertex corners[] = {
    { rect.x, rect.y }, { right, rect.y }, { right, bottom }, { rect.x, bottom }
  };

  drawing->canvas->fill(drawing->canvas, corners, G_N_ELEMENTS(corners), color, opacity, NULL);
}

/* Axes. */

/* The least of 1, 2 and 5 times a power of ten that is at least @least. */
static gint64
round_step(double least)
{
  const double power = pow(10, floor(log10(CLAMP(least, 1, 1e18))));
  const double factor = CLAMP(least, 1, 1e18) / power;

  return (gint64) (power * (factor <= 1 ? 1 : factor <= 2 ? 2 : factor <= 5 ? 5 : 10));
}

static void
draw_sizes(const Drawing *drawing)
{
  const EmberRect plot = drawing->plot;
  const gint64 highest = drawing->history->highest;
  const gint64 step = round_step((double) highest * LEAST_GRID_DISTANCE *
                                 drawing->painter->line_height / plot.height);
  char text[EMBER_COST_TEXT_SIZE];

  for (gint64 i = 0; i <= highest / step; i++) {
    const double y = round(get_y(drawing->painter, (double) (i * step)));

    fill_rect(drawing, (EmberRect){ plot.x, y, plot.width, 1 }, drawing->theme->rule,
              i > 0 ? 0.5 : 1);
    write_before(drawing, format_size(drawing, text, i * step), plot.x - PADDING, y,
                 drawing->theme->dim_text);
  }
}

static const char *
get_clock_title(EmberClock clock)
{
  const char *const titles[] = {
    /* Translators: this and the next two say what the horizontal axis of a chart counts. */
    [EMBER_CLOCK_NONE] = _("files in order"),
    [EMBER_CLOCK_INSTRUCTIONS] = _("instructions"),
    [EMBER_CLOCK_BYTES] = _("bytes allocated and freed"),
  };

  return titles[clock];
}

static void
draw_times(const Drawing *drawing)
{
  const EmberHeapPainter *painter = drawing->painter;
  const EmberClock clock = drawing->history->clock;
  const EmberRect plot = drawing->plot;
  const EmberChartViewport viewport = { painter->window.from, painter->window.to,
                                        (int) plot.width };
  const gint64 step = clock == EMBER_CLOCK_NANOSECONDS
                          ? ember_chart_viewport_get_tick_step(&viewport)
                          : round_step(ember_time_window_get_length(painter->window) *
                                       PIXELS_PER_TICK / MAX(plot.width, PIXELS_PER_TICK));
  const double bottom = plot.y + plot.height;
  const double middle = (bottom + MARKER_SIZE + painter->height) / 2;
  const double end = plot.x + plot.width;
  char text[EMBER_COST_TEXT_SIZE];

  for (gint64 i = (gint64) ceil(viewport.from / (double) step);
       (double) i * (double) step <= viewport.to; i++) {
    const double x = round(ember_heap_painter_get_x(painter, (double) (i * step)));

    if (clock == EMBER_CLOCK_NANOSECONDS)
      ember_timeline_styled_time_text(text, i * step, (gint64) viewport.to, step, drawing->style);
    else
      format_count(text, clock, i * step, drawing->style);

    const double half = drawing->canvas->measure(drawing->canvas, text) / 2;

    fill_rect(drawing, (EmberRect){ x, bottom, 1, MARKER_SIZE }, drawing->theme->rule, 1);
    if (x + half < end + 2 * PADDING)
      write_before(drawing, text, x + half, middle, drawing->theme->dim_text);
  }
  if (clock != EMBER_CLOCK_NANOSECONDS &&
      get_legend_y(painter, 0) + get_legend_row_height(painter) < bottom + MARKER_SIZE)
    drawing->canvas->write(drawing->canvas, get_clock_title(clock), end + 3 * PADDING, middle,
                           painter->width - end - 3 * PADDING, drawing->theme->dim_text);
}

/* Bands. */

/* Colours by name are all warm, and neighbours could not be told apart. These alternate in
 * lightness too, for those who do not see the hues. */
static EmberColor
get_color(const Drawing *drawing, guint band)
{
  static const double hues[EMBER_HEAP_MAX_BANDS] = { 250, 75, 165, 25, 300, 115, 210, 350 };
  const EmberHeapPainter *painter = drawing->painter;

  if (band == drawing->history->n_bands)
    return drawing->theme->neutral;

  const EmberColor color = ember_color_from_oklch(
      (painter->dark ? 0.58 : 0.69) + (band % 2 == 1 ? 0.1 : 0), 0.115, hues[band]);

  return painter->matches == NULL || painter->matches[drawing->history->functions[band]]
             ? color
             : ember_color_mix(color, drawing->theme->background, 0.75);
}

/* Each column of pixels shows its highest point, so that no spike is lost. */
static void
list_steps(const Drawing *drawing, GArray *stops)
{
  for (int column = 0; column < drawing->plot.width; column++) {
    const double x = drawing->plot.x + column;
    const guint32 point = find_highest_in_column(drawing->painter, x);
    Stop *last = stops->len > 0 ? &g_array_index(stops, Stop, stops->len - 1) : NULL;

    if (last != NULL && last->point == point)
      last->x = x + 1;
    else
      g_array_append_vals(stops, (Stop[]){ { x, point }, { x + 1, point } }, 2);
  }
}

/* Straight lines join the snapshots, and are cut at the edges of the plot. */
static void
list_slopes(const Drawing *drawing, GArray *stops)
{
  const EmberHeapPoint *points = drawing->history->points;
  const EmberTimeWindow window = drawing->painter->window;

  for (guint32 i = 0; i + 1 < drawing->history->n_points; i++) {
    const double start = (double) points[i].time;
    const double end = (double) points[i + 1].time;
    const double times[] = { MAX(start, window.from), MIN(end, window.to) };

    for (gsize side = 0; side < G_N_ELEMENTS(times) && times[0] < times[1]; side++)
      g_array_append_vals(stops,
                          &(Stop){ ember_heap_painter_get_x(drawing->painter, times[side]), i,
                                   (times[side] - start) / (end - start) },
                          1);
  }
}

/* Each band reaches down to the axis and is covered by the next lower, which leaves no seams. */
static void
draw_bands(const Drawing *drawing)
{
  const EmberHeapHistory *history = drawing->history;
  const double bottom = drawing->plot.y + drawing->plot.height;
  g_autoptr(GArray) stops = g_array_new(FALSE, FALSE, sizeof(Stop));

  (history->has_lifetimes ? list_steps : list_slopes)(drawing, stops);
  if (stops->len == 0)
    return;

  g_autofree EmberVertex *vertices = g_new(EmberVertex, stops->len + 2);

  vertices[stops->len] = (EmberVertex){ g_array_index(stops, Stop, stops->len - 1).x, bottom };
  vertices[stops->len + 1] = (EmberVertex){ g_array_index(stops, Stop, 0).x, bottom };
  for (guint band = history->n_bands + 1; band-- > 0;) {
    for (guint i = 0; i < stops->len; i++) {
      const Stop *stop = &g_array_index(stops, Stop, i);
      double top = get_top(history, stop->point, band);

      if (stop->share > 0)
        top += stop->share * (get_top(history, stop->point + 1, band) - top);
      vertices[i] = (EmberVertex){ stop->x, get_y(drawing->painter, top) };
    }
    drawing->canvas->fill(drawing->canvas, vertices, stops->len + 2, get_color(drawing, band), 1,
                          band < history->n_bands ? drawing->painter->names[band] : NULL);
  }
}

/* Marks. */

static gboolean
find_x(const Drawing *drawing, gint64 time, double *x)
{
  const EmberRect plot = drawing->plot;
  const double exact = ember_heap_painter_get_x(drawing->painter, (double) time);

  *x = floor(CLAMP(exact, plot.x, plot.x + plot.width - 1));
  return exact > plot.x - 1 && exact < plot.x + plot.width + 1;
}

static void
draw_line(const Drawing *drawing, gint64 time, double width, EmberColor color, double opacity)
{
  double x;

  if (find_x(drawing, time, &x))
    fill_rect(drawing, (EmberRect){ x, drawing->plot.y, width, drawing->plot.height }, color,
              opacity);
}

/* The snapshots that can be chosen. */
static void
draw_snapshots(const Drawing *drawing)
{
  for (guint32 i = 0; i < drawing->history->n_points; i++) {
    const EmberHeapPoint *point = &drawing->history->points[i];
    const double y = round(get_y(drawing->painter, (double) point->total));
    double x;

    if (point->part != EMBER_NONE && find_x(drawing, point->time, &x))
      fill_rect(drawing, (EmberRect){ x - 1, y - 1, 3, 3 }, drawing->theme->text, 0.7);
  }
}

static void
draw_peak(const Drawing *drawing)
{
  const EmberHeapPoint *peak = &drawing->history->points[drawing->history->peak];
  const EmberRect plot = drawing->plot;
  const double tip = plot.y - 2;
  char size[EMBER_COST_TEXT_SIZE];
  double x;

  if (!find_x(drawing, peak->time, &x))
    return;

  const EmberVertex marker[] = { { x + 0.5, tip },
                                 { x + 0.5 - MARKER_SIZE, tip - 1.5 * MARKER_SIZE },
                                 { x + 0.5 + MARKER_SIZE, tip - 1.5 * MARKER_SIZE } };
  /* Translators: the size of the heap at its highest point. */
  g_autofree char *text = g_strdup_printf(_("Peak: %s"), format_size(drawing, size, peak->total));
  const double width = drawing->canvas->measure(drawing->canvas, text);

  drawing->canvas->fill(drawing->canvas, marker, G_N_ELEMENTS(marker), drawing->theme->text, 1,
                        NULL);
  write_before(drawing, text, MAX(MIN(x + width / 2, plot.x + plot.width), plot.x + width),
               tip - 2 * MARKER_SIZE - drawing->painter->line_height / 2, drawing->theme->text);
}

static void
draw_choice(const Drawing *drawing)
{
  const EmberHeapPainter *painter = drawing->painter;
  const EmberRect plot = drawing->plot;
  double left;
  double right;

  find_x(drawing, painter->from, &left);
  find_x(drawing, painter->to, &right);
  if (painter->from < painter->to) {
    fill_rect(drawing, (EmberRect){ plot.x, plot.y, left - plot.x, plot.height },
              drawing->theme->background, 0.6);
    fill_rect(drawing, (EmberRect){ right, plot.y, plot.x + plot.width - right, plot.height },
              drawing->theme->background, 0.6);
    fill_rect(drawing, (EmberRect){ left, plot.y + plot.height, right + 2 - left, 3 },
              drawing->theme->accent, 1);
    draw_line(drawing, painter->from, 2, drawing->theme->accent, 1);
  }
  draw_line(drawing, painter->to, 2, drawing->theme->accent, 1);
}

/* The legend. */

static void
draw_legend_row(const Drawing *drawing, guint band, const char *name, gint64 size)
{
  const EmberHeapPainter *painter = drawing->painter;
  const double left = drawing->plot.x + drawing->plot.width + 3 * PADDING;
  const double right = painter->width - 1.5 * PADDING;
  const double top = get_legend_y(painter, band);
  const double height = round(get_legend_row_height(painter));
  const double middle = top + height / 2;
  const double swatch = round(0.65 * painter->line_height);
  const double x = band <= drawing->history->n_bands ? left + swatch + PADDING : left;
  const EmberColor ink = size != 0 ? drawing->theme->text : drawing->theme->dim_text;
  char text[EMBER_COST_TEXT_SIZE];

  if (band < drawing->history->n_bands && drawing->history->functions[band] == painter->selected)
    fill_rect(drawing, (EmberRect){ left - PADDING / 2.0, top, right - left + PADDING, height },
              drawing->theme->accent, 0.2);
  if (band <= drawing->history->n_bands)
    fill_rect(drawing, (EmberRect){ left, round(middle - swatch / 2), swatch, swatch },
              get_color(drawing, band), 1);
  write_before(drawing, format_size(drawing, text, size), right, middle, ink);
  drawing->canvas->write(drawing->canvas, name, x, middle,
                         right - x - PADDING - drawing->canvas->measure(drawing->canvas, text),
                         ink);
}

static void
draw_legend(const Drawing *drawing)
{
  const EmberHeapHistory *history = drawing->history;
  const guint32 index = ember_heap_painter_get_legend_point(drawing->painter);
  const EmberHeapPoint *point = &history->points[index];
  g_autofree char *when = ember_heap_painter_describe_legend(drawing->painter);
  /* Translators: the heading of a list of functions and sizes; %s is a time. */
  g_autofree char *heading = g_strdup_printf(history->has_lifetimes ? _("Held at %s") : "%s", when);
  gint64 rest = point->total;

  for (guint band = 0; band < history->n_bands; band++) {
    draw_legend_row(drawing, band, drawing->painter->names[band], point->bands[band]);
    rest -= point->bands[band];
  }
  /* Translators: all functions that have no band of their own in a chart. */
  draw_legend_row(drawing, history->n_bands, _("Others"), rest);
  draw_legend_row(drawing, history->n_bands + 1, heading, point->total);
}

void
ember_heap_painter_draw(const EmberHeapPainter *self, EmberHeapCanvas *canvas)
{
  const Drawing drawing = {
    .painter = self,
    .history = self->history,
    .canvas = canvas,
    .theme = ember_theme_get(self->dark),
    .plot = ember_heap_painter_get_plot(self),
    .style = self->for_export ? EMBER_COST_NEUTRAL : EMBER_COST_EXACT,
  };

  draw_sizes(&drawing);
  draw_times(&drawing);
  draw_bands(&drawing);
  draw_snapshots(&drawing);
  if (self->has_choice)
    draw_choice(&drawing);
  if (self->pointed != EMBER_NONE)
    draw_line(&drawing, self->history->points[self->pointed].time, 1, drawing.theme->text, 0.5);
  draw_peak(&drawing);
  draw_legend(&drawing);
}
