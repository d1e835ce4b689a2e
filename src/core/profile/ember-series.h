/* Counters and marks: what a profile says about its time beside the costs, such as the size of the
 * heap, a garbage collection or a request. They belong to no part and add to no total. Nor do they
 * move the profile's start and end, so some may lie outside those. */
#pragma once

#include "ember-basics.h"

/* The end of a mark that was still open when the recording stopped. */
#define EMBER_MARK_UNFINISHED G_MAXINT64

typedef enum {
  EMBER_SERIES_MARKS,
  EMBER_SERIES_COUNTER,
} EmberSeriesKind;

/* A named instant, or a span that is on no stack. Marks may overlap. */
typedef struct {
  gint64 start; /* ns, on the clock of the samples */
  gint64 end;   /* the start, for an instant */
  const char *name;
  const char *details; /* "name: value" lines, or "" */
} EmberMark;

/* A counter keeps a value until its next. */
typedef struct {
  gint64 time;
  double value; /* finite */
} EmberCounterValue;

/* The marks of one category, or the values of one counter. Its strings are the profile's. */
typedef struct {
  EmberSeriesKind kind;
  const char *name;
  const char *unit;  /* of a counter; may be "" */
  const char *owner; /* the name of its process or thread, or "" */
  gint64 pid;        /* as in the parts of that process or thread; 0 if it has none */
  gint64 thread;
  guint32 run;
  gboolean is_prominent;     /* worth showing even among hundreds */
  guint32 length;            /* never 0 in a finished profile */
  EmberMark *marks;          /* by start, the longer first; NULL in a counter */
  EmberCounterValue *values; /* by time; NULL unless it is a counter */

  /* Private. */
  guint32 capacity;
} EmberTimeSeries;

/* Makes its times count from @origin. */
void ember_series_restart_clock(EmberTimeSeries *self, gint64 origin);
/* Frees what it holds. */
void ember_series_clear(EmberTimeSeries *self);
