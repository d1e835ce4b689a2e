/* A series track is the marks of one series, in lanes where none overlap, or the values of one
 * counter. It has only those within its timeline, in that timeline's times. Any question about it
 * is answered in logarithmic time, so drawing never visits every item. */
#pragma once

#include "ember-query.h"

/* The fields are public and read-only. */
typedef struct {
  const EmberTimeSeries *series;
  guint32 n_items;
  guint32 n_lanes; /* instants have the first to themselves; a counter has one */
  double least;    /* of a counter's values */
  double most;

  /* Private. */
  gint64 origin; /* these three are on the profile's clock */
  gint64 start;
  gint64 end;
  guint32 *items;       /* indexes into the series, by lane and then by time */
  guint32 *lane_starts; /* in the items; one more gives their number */
  guint32 *peaks;       /* a counter's: a binary tree of the item with the highest value */
} EmberSeriesTrack;

/* A mark, or a counter's value for as long as it holds. It is a plain value, cut to the timeline.
 */
typedef struct {
  guint32 track;
  guint32 lane;
  guint32 position; /* in its lane */
  gint64 start;
  gint64 end;
  const EmberMark *mark; /* NULL in a counter */
  double value;
} EmberSeriesItem;

typedef struct {
  EmberSeriesTrack *tracks; /* none is empty */
  guint32 n_tracks;
  guint32 n_main; /* the first few, which are worth showing unasked */
} EmberSeriesTracks;

/* Widens the time from @start to @end, on the profile's clock, to the prominent marks that go with
 * the active parts of @query. Marks count from the profile's start up to twice its length. */
void ember_series_widen_to_marks(const EmberQuery *query, gint64 *start, gint64 *end);

/* The series that go with the active parts of @query. @start and @end count from the profile's. */
void ember_series_tracks_init(EmberSeriesTracks *self, const EmberQuery *query, gint64 start,
                              gint64 end);
void ember_series_tracks_clear(EmberSeriesTracks *self);

/* FALSE if the lane has no such @position. */
gboolean ember_series_tracks_get(const EmberSeriesTracks *self, guint32 track, guint32 lane,
                                 guint32 position, EmberSeriesItem *item);
/* The position of the first item that is not over at @time. */
guint32 ember_series_tracks_seek(const EmberSeriesTracks *self, guint32 track, guint32 lane,
                                 gint64 time);
/* The item that stands for the time from @from up to @to: a counter's highest, or the longer of the
 * first and the last mark. FALSE if there is none. */
gboolean ember_series_tracks_find(const EmberSeriesTracks *self, guint32 track, guint32 lane,
                                  gint64 from, gint64 to, EmberSeriesItem *item);
/* The item at @time, else the nearest. */
EmberSeriesItem ember_series_tracks_find_nearest(const EmberSeriesTracks *self, guint32 track,
                                                 guint32 lane, gint64 time);

static inline gboolean
ember_series_item_is(const EmberSeriesItem *self, const EmberSeriesItem *other)
{
  return self->track == other->track && self->lane == other->lane &&
         self->position == other->position;
}
