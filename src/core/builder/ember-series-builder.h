/* Gives a profile its counters and marks; see ember-series.h. They may come in any order. Without
 * EMBER_KEEP_TIMES every call here does nothing, so a reader asks only to save itself work. */
#pragma once

#include "ember-builder.h"

/* A series as a reader sees it; the fields are those of EmberTimeSeries. The timeline draws one
 * track for each, so marks are best grouped by a category, and not by their names. */
typedef struct {
  EmberSeriesKind kind;
  EmberText name;
  EmberText unit; /* EMBER_UNIT_BYTES and EMBER_UNIT_NANOSECONDS are shown in larger units */
  EmberText owner;
  gint64 pid;
  gint64 thread;
  gboolean is_prominent; /* for the program's own marks, collections and the size of the heap */
} EmberSeriesText;

typedef struct {
  EmberText name;
  gint64 start;      /* ns */
  gint64 end;        /* at or below the start for an instant */
  EmberText details; /* "name: value" lines */
} EmberMarkText;

/* Finds the series with this kind, name, owner, pid and thread, or adds it. Returns EMBER_NONE,
 * which the calls below accept, if series are not kept. One that stays empty is dropped. Once all
 * are added, the caller may change their owners in the profile. */
guint32 ember_builder_add_series(EmberBuilder *self, const EmberSeriesText *series);
/* Adds an empty series with the description of @like, which has the builder's strings, even if
 * there is such a one. Only if series are kept. */
guint32 ember_builder_append_series(EmberBuilder *self, const EmberTimeSeries *like);

void ember_builder_add_mark(EmberBuilder *self, guint32 series, const EmberMarkText *mark);
/* A @value that is not finite is left out. */
void ember_builder_add_counter_value(EmberBuilder *self, guint32 series, gint64 time, double value);

/* Pairs the halves of async spans, and makes a mark of each pair. */
typedef struct _EmberAsyncSpans EmberAsyncSpans;

EmberAsyncSpans *ember_async_spans_new(EmberBuilder *builder);
void ember_async_spans_free(EmberAsyncSpans *self);

/* The time of either half is the start of @mark. In time order, an end closes the innermost open
 * span with its @id and, if it has one, its name. Its details follow those of the beginning. */
void ember_async_spans_begin(EmberAsyncSpans *self, guint64 id, guint32 series,
                             const EmberMarkText *mark);
void ember_async_spans_end(EmberAsyncSpans *self, guint64 id, const EmberMarkText *mark);
/* Adds the marks. A span without an end is unfinished, and an end without a span is dropped. */
void ember_async_spans_finish(EmberAsyncSpans *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberAsyncSpans, ember_async_spans_free)
