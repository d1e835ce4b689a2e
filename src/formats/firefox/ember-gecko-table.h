/* A table of a raw Gecko profile: a "schema" that gives each column's position, and "data" in rows,
 * which leave out their trailing nulls. Either may come first. */
#pragma once

#include "ember-firefox-series.h"

typedef struct {
  const char *name;
  GArray **values;     /* gets an array of gint64, as in ember-firefox-tables.h */
  gboolean is_precise; /* in millionths, which makes milliseconds nanoseconds */
} EmberGeckoColumn;

/* Reads the table that the JSON has just entered. With @markers, the object in each row becomes a
 * payload of that. */
void ember_gecko_read_table(EmberReader *reader, const EmberGeckoColumn *columns, gsize n_columns,
                            EmberFirefoxSeries *series, EmberFirefoxMarkers *markers);
