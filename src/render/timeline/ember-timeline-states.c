#include "ember-timeline-states.h"

#include <glib/gi18n.h>
#include <math.h>

#define N_STATES EMBER_THREAD_UNKNOWN
#define SWATCH_SIZE 8
#define SWATCH_GAP 5
/* Lengths of text, in heights of a row. */
#define ROWS_PER_CHARACTER 0.42
#define ROWS_FOR_NAME 10

/* Of the band, in pixels, by state. */
typedef struct {
  int of[N_STATES];
} Heights;

/* They differ in lightness too, so that they stay apart without colour vision. */
static EmberColor
get_color(EmberThreadState state, gboolean dark)
{
  static const EmberColor colors[2][N_STATES] = { { 0x1a8755, 0xf5b011, 0xcfd2dc },
                                                  { 0x2f9e68, 0xf8d45c, 0x4e5160 } };

  return colors[dark != FALSE][state];
}

static const char *
get_title(EmberThreadState state)
{
  /* Translators: states of a thread. A pre-empted one could run, but has no CPU. */
  static const char *const titles[N_STATES] = { N_("running"), N_("pre-empted"), N_("blocked") };

  return _(titles[state]);
}

/* A column of pixels is split among the states by their time in it. */
static Heights
measure_column(const EmberStateBand *band, const EmberChartViewport *viewport, int x, int end)
{
  const gint64 from = (gint64) floor(ember_chart_viewport_get_time(viewport, x));
  const gint64 to = MAX((gint64) floor(ember_chart_viewport_get_time(viewport, end)), from + 1);
  const EmberStateTimes times = ember_state_band_measure(band, from, to);
  Heights heights;
  gint64 sum = 0;
  int used = 0;

  for (int state = 0; state < N_STATES; state++) {
    sum += times.in[state];
    heights.of[state] =
        (int) lround((double) sum * EMBER_STATE_BAND_HEIGHT / (double) (to - from)) - used;
    used += heights.of[state];
  }
  return heights;
}

static void
draw_band(const EmberTimelinePainter *painter, EmberCanvas *canvas, const EmberStateBand *band,
          int top)
{
  const EmberChartViewport *viewport = &painter->viewport;
  Heights open = { 0 };

  for (int x = 0, start = 0; start < viewport->width; x += painter->grain) {
    const Heights heights = x < viewport->width
                                ? measure_column(band, viewport, x, x + painter->grain)
                                : (Heights){ { -1 } };
    int bottom = top + EMBER_STATE_BAND_HEIGHT;

    if (memcmp(&heights, &open, sizeof open) == 0)
      continue;
    for (int state = 0; state < N_STATES; state++) {
      bottom -= open.of[state];
      if (open.of[state] > 0)
        canvas->fill(canvas, start, bottom, x - start, open.of[state],
                     get_color(state, painter->palette.dark), get_title(state));
    }
    open = heights;
    start = x;
  }
}

static int
draw_legend(const EmberTimelinePainter *painter, EmberCanvas *canvas, const EmberStateBand *band,
            int middle)
{
  const EmberChartViewport *viewport = &painter->viewport;
  const int row_height = painter->layout->row_height;
  const EmberStateTimes times =
      ember_state_band_measure(band, (gint64) viewport->from, (gint64) viewport->to);
  gint64 total = 0;
  int widths[N_STATES];
  int start = viewport->width;

  /* Each has room for any share, so that the legends of all tracks line up. */
  for (int state = 0; state < N_STATES; state++) {
    const double length = (double) (g_utf8_strlen(get_title(state), -1) + strlen(" 100 %"));

    total += times.in[state];
    widths[state] = SWATCH_SIZE + 2 * SWATCH_GAP + (int) (length * ROWS_PER_CHARACTER * row_height);
    start -= widths[state];
  }
  if (total == 0 || start < ROWS_FOR_NAME * row_height)
    return viewport->width;

  for (int state = 0, x = start; state < N_STATES; x += widths[state++]) {
    /* Translators: a state of a thread, and its share of the time. */
    g_autofree char *text =
        g_strdup_printf(_("%s %d%%"), get_title(state),
                        (int) lround(100 * (double) times.in[state] / (double) total));

    canvas->fill(canvas, x, middle - SWATCH_SIZE / 2, SWATCH_SIZE, SWATCH_SIZE,
                 get_color(state, painter->palette.dark), NULL);
    canvas->write(canvas, text, x + SWATCH_SIZE + SWATCH_GAP, middle,
                  widths[state] - SWATCH_SIZE - SWATCH_GAP,
                  ember_theme_get(painter->palette.dark)->dim_text);
  }
  return start;
}

int
ember_timeline_draw_states(const EmberTimelinePainter *painter, EmberCanvas *canvas, guint32 track,
                           int y)
{
  const EmberStateBand *band = &painter->layout->timeline->tracks[track].states;
  const int name_height = painter->layout->header_height - 2;

  if (band->length == 0)
    return painter->viewport.width;
  draw_band(painter, canvas, band, y + name_height);
  return draw_legend(painter, canvas, band, y + name_height / 2);
}
