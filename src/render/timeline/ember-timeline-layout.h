/* Where a timeline's tracks, boxes and ticks lie. A ruler is at the top, and below it each track
 * has a header and a row for each level. The work depends on the viewport's size alone: each
 * column of pixels shows the deepest stack in its time, so even the shortest span is seen. */
#pragma once

#include "ember-cost-text.h"
#include "ember-slice.h"

#define EMBER_STATE_BAND_HEIGHT 8
#define EMBER_TRACK_GAP 6

/* The fields are public and read-only. Lengths are in pixels. */
typedef struct {
  const EmberTimeline *timeline;
  int row_height;
  int header_height; /* of the ruler, and of a header without a band of states */
  int flat_height;   /* of a track without rows; 0 for that of any header */
  guint32 *n_rows;   /* by track */
  gint64 *tops;      /* by track, from below the ruler; one more gives the whole height */
  /* The marks and counters above the first track; see ember-series-layout.h. */
  GArray *bands;
  guint32 n_bands;
  gint64 *band_tops;
} EmberTimelineLayout;

typedef struct {
  double from; /* the times at its left and right edges */
  double to;
  int width;
  int height;    /* with the ruler */
  gint64 scroll; /* how far the tracks have moved up */
} EmberChartViewport;

/* @max_rows limits the rows of each track; it may be NULL. Keeps a reference to @timeline. */
EmberTimelineLayout *ember_timeline_layout_new(const EmberTimeline *timeline, int row_height,
                                               const guint32 *max_rows);
/* Changes the rows of the tracks, and the height of those that get none. */
void ember_timeline_layout_set_rows(EmberTimelineLayout *self, const guint32 *max_rows,
                                    int flat_height);
void ember_timeline_layout_free(EmberTimelineLayout *self);

static inline double
ember_chart_viewport_get_x(const EmberChartViewport *self, double time)
{
  return (time - self->from) * self->width / (self->to - self->from);
}

static inline double
ember_chart_viewport_get_time(const EmberChartViewport *self, double x)
{
  return self->from + x * (self->to - self->from) / MAX(self->width, 1);
}

/* Which of @length stretches, each from one of @tops to the next, reaches below @place first. */
guint32 ember_find_top(const gint64 *tops, guint32 length, gint64 place);
/* The track at @y of the viewport; 0 above the first, and n_tracks below the last. */
guint32 ember_timeline_layout_find_track(const EmberTimelineLayout *self,
                                         const EmberChartViewport *viewport, double y);
/* A flat track is a header alone, which shows the innermost frames. */
static inline gboolean
ember_timeline_layout_is_flat(const EmberTimelineLayout *self, guint32 track)
{
  return self->n_rows[track] == 0 && self->flat_height > 0;
}

/* Whether those are high enough for text. */
static inline gboolean
ember_timeline_layout_names_flat_tracks(const EmberTimelineLayout *self)
{
  return self->flat_height * 3 >= self->row_height * 2;
}

static inline int
ember_timeline_layout_get_header_height(const EmberTimelineLayout *self, guint32 track)
{
  if (ember_timeline_layout_is_flat(self, track))
    return self->flat_height;
  return self->header_height +
         (self->timeline->tracks[track].states.length > 0 ? EMBER_STATE_BAND_HEIGHT : 0);
}

/* A header stays below the ruler while its track is in view. */
gint64 ember_timeline_layout_get_header_y(const EmberTimelineLayout *self,
                                          const EmberChartViewport *viewport, guint32 track);
gint64 ember_timeline_layout_get_row_y(const EmberTimelineLayout *self,
                                       const EmberChartViewport *viewport, guint32 track,
                                       guint32 level);

typedef struct {
  guint32 track;
  guint32 level;
  guint32 frame;
  guint32 step; /* one of those in it */
  int x;
  int width;
} EmberTimelineBox;

typedef void (*EmberTimelineBoxFunc)(const EmberTimelineBox *box, gpointer user_data);

/* Calls @visit for each box of @track that is in view. None is narrower than @grain. */
void ember_timeline_layout_visit(const EmberTimelineLayout *self,
                                 const EmberChartViewport *viewport, guint32 track, int grain,
                                 EmberTimelineBoxFunc visit, gpointer user_data);

/* The same for a flat track. A box is a run of columns with one innermost frame. */
void ember_timeline_layout_visit_flat(const EmberTimelineLayout *self,
                                      const EmberChartViewport *viewport, guint32 track, int grain,
                                      EmberTimelineBoxFunc visit, gpointer user_data);

typedef enum {
  EMBER_HIT_NOTHING,
  EMBER_HIT_RULER,
  EMBER_HIT_HEADER, /* only the slice's track is set */
  EMBER_HIT_SLICE,
  EMBER_HIT_SERIES, /* anywhere among the marks and counters */
} EmberTimelineHit;

/* What is drawn at a point, or, as a thin box is hard to aim at, just beside it. On a band
 * of states it is the innermost slice on show, which is where the thread ran or waited. */
EmberTimelineHit ember_timeline_layout_hit(const EmberTimelineLayout *self,
                                           const EmberChartViewport *viewport, double x, double y,
                                           EmberSlice *slice);

/* The time between two ticks of the ruler: a round number of some unit, from ns up to days. */
gint64 ember_chart_viewport_get_tick_step(const EmberChartViewport *self);
/* @time, in the unit that suits @largest, and with the digits that tell times @step apart. */
const char *ember_timeline_time_text(char buffer[EMBER_COST_TEXT_SIZE], gint64 time, gint64 largest,
                                     gint64 step);
/* The same in a @style, which may be EMBER_COST_NEUTRAL. */
const char *ember_timeline_styled_time_text(char buffer[EMBER_COST_TEXT_SIZE], gint64 time,
                                            gint64 largest, gint64 step, EmberCostStyle style);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberTimelineLayout, ember_timeline_layout_free)
