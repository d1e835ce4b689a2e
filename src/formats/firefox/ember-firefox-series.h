/* The markers and counters of a Firefox profile, raw or processed. A thread has a series of marks
 * for each category. Columns are arrays of gint64, as in ember-firefox-tables.h; any may be NULL.
 */
#pragma once

#include "ember-firefox-tables.h"
#include "ember-series-builder.h"

/* What "meta" says about markers. */
typedef struct _EmberFirefoxSeries EmberFirefoxSeries;

/* NULL if @reader does not keep times, so that there is nothing to read. */
EmberFirefoxSeries *ember_firefox_series_new(EmberReader *reader);
void ember_firefox_series_free(EmberFirefoxSeries *self);
void ember_firefox_series_read_meta(EmberFirefoxSeries *self, const EmberJsonValue *meta);

/* A zeroed table is empty. Times are ns from the start in "meta". */
typedef struct {
  GArray *names;
  GArray *starts;
  GArray *ends;
  GArray *phases;
  GArray *categories;
  GPtrArray *payloads;
} EmberFirefoxMarkers;

void ember_firefox_markers_clear(EmberFirefoxMarkers *markers);
/* Keeps the "data" of the next row, which may be NULL. */
void ember_firefox_series_append_payload(EmberFirefoxSeries *self, EmberFirefoxMarkers *markers,
                                         const EmberJsonValue *data);
/* Reads the table "markers" of the processed format. */
void ember_firefox_series_read_markers(EmberFirefoxSeries *self, const EmberJslb *slabs,
                                       EmberFirefoxMarkers *markers);
/* Of @owner, only the owner, the pid and the thread count. @tables has the strings. */
void ember_firefox_series_add_markers(EmberFirefoxSeries *self, const EmberFirefoxMarkers *markers,
                                      const EmberFirefoxTables *tables,
                                      const EmberSeriesText *owner);

/* The "samples" of a counter, whose counts are in millionths. */
typedef struct {
  GArray *times;
  GArray *time_deltas;
  GArray *counts;
} EmberFirefoxCounts;

typedef void (*EmberFirefoxCountsFunc)(EmberFirefoxCounts *counts, gpointer user_data);

/* Reads the list "counters". @read_samples reads the table that the JSON has just entered. */
void ember_firefox_series_read_counters(EmberFirefoxSeries *self,
                                        EmberFirefoxCountsFunc read_samples, gpointer user_data);
/* A counter that names no process belongs to @pid. */
void ember_firefox_series_add_counters(EmberFirefoxSeries *self, gint64 pid);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberFirefoxSeries, ember_firefox_series_free)
