/* The size of one heap over time, split into bands by the functions that allocated the most. It is
 * made from the lifetimes of blocks, or from a row of snapshots. Filters apply to it, and a time
 * range does not. Immutable and reference-counted. */
#pragma once

#include "ember-snapshot.h"

#define EMBER_HEAP_MAX_BANDS 8

typedef struct {
  gint64 time; /* from the history's origin; with lifetimes, the point holds from just after it */
  /* The first part of the snapshot that it shows. EMBER_NONE with lifetimes, and for a snapshot
   * that gave only its size: the bands of that are interpolated. */
  guint32 part;
  gint64 total;
  gint64 bands[EMBER_HEAP_MAX_BANDS]; /* the other functions hold the rest of the total */
} EmberHeapPoint;

/* The fields are public and read-only. */
typedef struct {
  EmberSnapshot *snapshot; /* it has the profile and the unit, and no costs of any meaning */
  guint32 part;            /* whose heap it is; of snapshots, the first */
  gboolean has_lifetimes;
  EmberClock clock; /* EMBER_CLOCK_NONE if the times only count snapshots, from 1 */
  gint64 origin;    /* on the profile's clock */

  EmberHeapPoint *points; /* in time order; at least one */
  guint32 n_points;
  guint32 peak;   /* the point at which the whole heap is highest, whatever the filters leave */
  gint64 highest; /* of all totals */
  guint32 functions[EMBER_HEAP_MAX_BANDS]; /* of the bands, the steadiest first */
  guint n_bands;
} EmberHeapHistory;

/* Whether the active parts and the event of @query are those of a heap that has a history. */
gboolean ember_query_has_heap_history(const EmberQuery *query);

/* Blocks. That must hold for @query. Of several heaps it takes the largest. With @libraries, one
 * byte a function, a block belongs to the innermost function that is not marked there. */
EmberHeapHistory *ember_heap_history_new(const EmberQuery *query, const guint8 *libraries,
                                         GCancellable *cancellable, GError **error);
EmberHeapHistory *ember_heap_history_ref(const EmberHeapHistory *self);
void ember_heap_history_unref(EmberHeapHistory *self);

/* Whether @query would give the same history. */
gboolean ember_heap_history_answers(const EmberHeapHistory *self, const EmberQuery *query);

/* The point that holds at @time; of snapshots, the nearest that has a part. */
guint32 ember_heap_history_find(const EmberHeapHistory *self, gint64 time);
/* The first time at which @point holds. */
gint64 ember_heap_history_get_moment(const EmberHeapHistory *self, guint32 point);
/* The point of the last snapshot that has one of the @active parts, or EMBER_NONE. */
guint32 ember_heap_history_find_active(const EmberHeapHistory *self, const guint8 *active);
/* Leaves only the snapshot at @point active in its run. @active has one byte a part. */
void ember_heap_history_activate(const EmberHeapHistory *self, guint32 point, guint8 *active);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberHeapHistory, ember_heap_history_unref)
