#include "ember-timeline-layout.h"

#include "ember-decimal.h"

#include <math.h>

#define HEADER_PADDING 4
#define MIN_TICK_PIXELS 90
#define AIM_PIXELS 2

#define SECOND G_GINT64_CONSTANT(1000000000)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

EmberTimelineLayout *
ember_timeline_layout_new(const EmberTimeline *timeline, int row_height, const guint32 *max_rows)
{
  EmberTimelineLayout *self = g_new(EmberTimelineLayout, 1);

  *self = (EmberTimelineLayout){
    .timeline = ember_timeline_ref(timeline),
    .row_height = row_height,
    .header_height = row_height + HEADER_PADDING,
    .n_rows = g_new(guint32, timeline->n_tracks),
    .tops = g_new0(gint64, timeline->n_tracks + 1),
  };
  ember_timeline_layout_set_rows(self, max_rows, 0);
  return self;
}

void
ember_timeline_layout_set_rows(EmberTimelineLayout *self, const guint32 *max_rows, int flat_height)
{
  const EmberTimeline *timeline = self->timeline;

  self->flat_height = flat_height;
  for (guint32 i = 0; i < timeline->n_tracks; i++) {
    self->n_rows[i] = MIN(timeline->tracks[i].depth, max_rows != NULL ? max_rows[i] : G_MAXUINT32);
    self->tops[i + 1] = self->tops[i] + ember_timeline_layout_get_header_height(self, i) +
                        (gint64) self->n_rows[i] * self->row_height +
                        (ember_timeline_layout_is_flat(self, i) ? 0 : EMBER_TRACK_GAP);
  }
}

void
ember_timeline_layout_free(EmberTimelineLayout *self)
{
  ember_timeline_unref((EmberTimeline *) self->timeline);
  g_free(self->n_rows);
  g_free(self->tops);
  g_clear_pointer(&self->bands, g_array_unref);
  g_free(self->band_tops);
  g_free(self);
}

guint32
ember_find_top(const gint64 *tops, guint32 length, gint64 place)
{
  guint32 low = 0;
  guint32 high = length;

  while (low < high) {
    const guint32 middle = low + (high - low) / 2;

    if (tops[middle + 1] <= place)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

guint32
ember_timeline_layout_find_track(const EmberTimelineLayout *self,
                                 const EmberChartViewport *viewport, double y)
{
  return ember_find_top(self->tops, self->timeline->n_tracks,
                        (gint64) y - self->header_height + viewport->scroll);
}

gint64
ember_timeline_layout_get_header_y(const EmberTimelineLayout *self,
                                   const EmberChartViewport *viewport, guint32 track)
{
  const gint64 lowest =
      self->tops[track + 1] - ember_timeline_layout_get_header_height(self, track);

  return self->header_height + CLAMP(viewport->scroll, self->tops[track], lowest) -
         viewport->scroll;
}

gint64
ember_timeline_layout_get_row_y(const EmberTimelineLayout *self, const EmberChartViewport *viewport,
                                guint32 track, guint32 level)
{
  return self->header_height + self->tops[track] +
         ember_timeline_layout_get_header_height(self, track) + (gint64) level * self->row_height -
         viewport->scroll;
}

/* The step that stands for the pixels from @x up to @end. Columns lie on a grid of times, so that
 * they do not flicker when the viewport moves by less than one. */
static guint32
find_column_step(const EmberTrack *track, const EmberChartViewport *viewport, int x, int end,
                 guint32 *cursor)
{
  const double pixel = (viewport->to - viewport->from) / viewport->width;
  const double origin = round(viewport->from / pixel);
  const gint64 from = (gint64) floor((origin + x) * pixel);
  const gint64 to = (gint64) floor((origin + end) * pixel);

  return ember_track_find_deepest(track, from, MAX(to, from + 1), cursor);
}

typedef struct {
  EmberTimelineBox *boxes;
  guint32 length;
  guint32 capacity;
} Row;

typedef struct {
  const EmberTimeline *timeline;
  guint32 track;
  guint32 first_level; /* those in view */
  guint32 end_level;
  Row *rows;     /* by level, from the first in view */
  guint32 depth; /* the rows above this level end in a box that is still open */
} Sweep;

static void
close_boxes(Sweep *sweep, guint32 kept, int x)
{
  while (sweep->depth > MAX(kept, sweep->first_level)) {
    const Row *row = &sweep->rows[--sweep->depth - sweep->first_level];
    EmberTimelineBox *box = &row->boxes[row->length - 1];

    box->width = x - box->x;
  }
}

static void
open_boxes(Sweep *sweep, guint32 step, int x)
{
  const EmberStep *stack = &sweep->timeline->tracks[sweep->track].steps[step];
  const guint32 depth = MIN(stack->depth, sweep->end_level);

  if (depth <= sweep->depth)
    return;

  guint32 frame = ember_timeline_get_ancestor(sweep->timeline, stack->frame, depth - 1);

  for (guint32 level = depth; level-- > sweep->depth;) {
    Row *row = &sweep->rows[level - sweep->first_level];

    EMBER_RESERVE(row->boxes, row->length, row->capacity);
    row->boxes[row->length++] = (EmberTimelineBox){ sweep->track, level, frame, step, x };
    frame = sweep->timeline->frames->parent[frame];
  }
  sweep->depth = depth;
}

static void
sweep_columns(Sweep *sweep, const EmberChartViewport *viewport, int grain)
{
  const EmberTrack *track = &sweep->timeline->tracks[sweep->track];
  guint32 last = EMBER_NONE;
  guint32 cursor = 0;

  for (int x = 0; x < viewport->width; x += grain) {
    const guint32 step = find_column_step(track, viewport, x, x + grain, &cursor);

    if (step == last)
      continue;

    const gboolean follows = last != EMBER_NONE && step != EMBER_NONE;

    close_boxes(sweep, follows ? ember_track_count_kept(track, last, step) : 0, x);
    if (step != EMBER_NONE)
      open_boxes(sweep, step, x);
    last = step;
  }
  close_boxes(sweep, 0, viewport->width);
}

void
ember_timeline_layout_visit(const EmberTimelineLayout *self, const EmberChartViewport *viewport,
                            guint32 track, int grain, EmberTimelineBoxFunc visit,
                            gpointer user_data)
{
  const gint64 top = ember_timeline_layout_get_row_y(self, viewport, track, 0);
  const gint64 first_level = MAX((self->header_height - top) / self->row_height, 0);
  const gint64 end_level =
      MIN((viewport->height - top + self->row_height - 1) / self->row_height, self->n_rows[track]);

  if (first_level >= end_level)
    return;

  g_autofree Row *rows = g_new0(Row, end_level - first_level);
  Sweep sweep = { self->timeline, track, first_level, end_level, rows, first_level };

  sweep_columns(&sweep, viewport, grain);
  /* Row by row, as painting down the columns would miss the cache at every pixel. */
  for (Row *row = rows; row < rows + (end_level - first_level); row++) {
    for (guint32 i = 0; i < row->length; i++)
      visit(&row->boxes[i], user_data);
    g_free(row->boxes);
  }
}

void
ember_timeline_layout_visit_flat(const EmberTimelineLayout *self,
                                 const EmberChartViewport *viewport, guint32 track, int grain,
                                 EmberTimelineBoxFunc visit, gpointer user_data)
{
  const EmberTrack *steps = &self->timeline->tracks[track];
  const EmberThreadStates states =
      ember_thread_states_of_part(self->timeline->snapshot->profile, steps->part);
  EmberTimelineBox box = { .track = track, .frame = EMBER_NONE };
  guint32 cursor = 0;

  for (int x = 0; x < viewport->width + grain; x += grain) {
    const guint32 step =
        x < viewport->width ? find_column_step(steps, viewport, x, x + grain, &cursor) : EMBER_NONE;
    const guint32 frame = step != EMBER_NONE && !ember_step_is_wait(&steps->steps[step], &states)
                              ? steps->steps[step].frame
                              : EMBER_NONE;

    if (frame == box.frame)
      continue;
    box.width = MIN(x, viewport->width) - box.x;
    if (box.frame != EMBER_NONE)
      visit(&box, user_data);
    box = (EmberTimelineBox){ .track = track, .frame = frame, .step = step, .x = x };
  }
}

EmberTimelineHit
ember_timeline_layout_hit(const EmberTimelineLayout *self, const EmberChartViewport *viewport,
                          double x, double y, EmberSlice *slice)
{
  if (x < 0 || x >= viewport->width || y < 0 || y >= viewport->height)
    return EMBER_HIT_NOTHING;
  if (y < self->header_height)
    return EMBER_HIT_RULER;
  if ((gint64) y - self->header_height + viewport->scroll < self->tops[0])
    return EMBER_HIT_SERIES;

  const guint32 track = ember_timeline_layout_find_track(self, viewport, y);

  if (track == self->timeline->n_tracks)
    return EMBER_HIT_NOTHING;

  const gint64 below_top = (gint64) y - ember_timeline_layout_get_header_y(self, viewport, track);

  if (below_top < self->header_height || ember_timeline_layout_is_flat(self, track)) {
    *slice = (EmberSlice){ .track = track };
    return EMBER_HIT_HEADER;
  }

  const EmberTrack *steps = &self->timeline->tracks[track];
  const gboolean is_on_band = below_top < ember_timeline_layout_get_header_height(self, track);
  const guint32 level =
      is_on_band ? 0
                 : ((gint64) y - ember_timeline_layout_get_row_y(self, viewport, track, 0)) /
                       self->row_height;

  for (int i = 0; i <= 2 * AIM_PIXELS && level < self->n_rows[track]; i++) {
    const int column = (int) x + (i % 2 == 0 ? i / 2 : -(i + 1) / 2);
    guint32 cursor = 0;
    const guint32 step = find_column_step(steps, viewport, column, column + 1, &cursor);

    if (step != EMBER_NONE && steps->steps[step].depth > level) {
      const guint32 innermost = MIN(steps->steps[step].depth, self->n_rows[track]) - 1;

      *slice = ember_slice_at(self->timeline, track, step, is_on_band ? innermost : level);
      return EMBER_HIT_SLICE;
    }
  }
  return EMBER_HIT_NOTHING;
}

/* The least of 1, 2 and 5 times a power of ten times @unit that reaches @least. */
static gint64
round_step_up(double least, gint64 unit)
{
  for (gint64 power = unit;; power *= 10) {
    if ((double) power >= least)
      return power;
    if (2 * (double) power >= least)
      return 2 * power;
    if (5 * (double) power >= least)
      return 5 * power;
  }
}

gint64
ember_chart_viewport_get_tick_step(const EmberChartViewport *self)
{
  static const gint64 clock_steps[] = { 30 * SECOND, MINUTE, 2 * MINUTE, 5 * MINUTE, 10 * MINUTE,
                                        30 * MINUTE, HOUR,   2 * HOUR,   6 * HOUR,   12 * HOUR };
  /* The closer the zoom, the more digits a label has. */
  const double pixels = MIN_TICK_PIXELS + 8 * log10(MAX(self->to / (self->to - self->from), 1));
  const double least = MIN((self->to - self->from) * pixels / MAX(self->width, 1), 1e18);

  if (least <= 20 * SECOND)
    return round_step_up(least, 1);
  for (gsize i = 0; i < G_N_ELEMENTS(clock_steps); i++) {
    if ((double) clock_steps[i] >= least)
      return clock_steps[i];
  }
  return round_step_up(least, DAY);
}

static gint64
divide_rounding(gint64 time, gint64 unit)
{
  return time / unit + 2 * (time % unit) / unit;
}

const char *
ember_timeline_styled_time_text(char buffer[EMBER_COST_TEXT_SIZE], gint64 time, gint64 largest,
                                gint64 step, EmberCostStyle style)
{
  static const struct {
    gint64 size;
    const char *symbol;
  } clock_units[] = { { DAY, "d" }, { HOUR, "h" }, { MINUTE, "min" } };
  static const char *const decimal_units[] = { "ns", "µs", "ms", "s" };
  guint unit = 0;
  guint places = 0;

  /* Nobody reads fractions of these, so they serve only where whole ones tell the times apart. */
  for (gsize i = 0; i < G_N_ELEMENTS(clock_units); i++) {
    if (step >= clock_units[i].size)
      return ember_fixed_text(buffer, divide_rounding(time, clock_units[i].size), 0,
                              clock_units[i].symbol, style);
  }
  while (unit + 1 < G_N_ELEMENTS(decimal_units) && largest >= ember_power_of_ten(3 * (unit + 1)))
    unit++;

  gint64 last_place = ember_power_of_ten(3 * unit);

  for (; last_place > MAX(step, 1); last_place /= 10)
    places++;
  return ember_fixed_text(buffer, divide_rounding(time, last_place), places, decimal_units[unit],
                          style);
}

const char *
ember_timeline_time_text(char buffer[EMBER_COST_TEXT_SIZE], gint64 time, gint64 largest,
                         gint64 step)
{
  return ember_timeline_styled_time_text(buffer, time, largest, step, EMBER_COST_EXACT);
}
