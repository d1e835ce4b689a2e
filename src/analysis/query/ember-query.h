/* A Query is everything that decides the numbers on show. It is a plain value: change its fields,
 * then ask for a Snapshot, which keeps a copy. */
#pragma once

#include "ember-filter.h"
#include "ember-metric.h"

typedef struct {
  EmberProfile *profile;
  EmberMetric *metric;
  guint8 *active_parts; /* one byte a part */
  /* On the profile's own clock, from inclusive and to exclusive. G_MININT64 and G_MAXINT64 mean no
   * bound. With a bound, parts without times count for nothing. */
  gint64 time_from;
  gint64 time_to;
  GPtrArray *filters; /* EmberFilter, in the order that they apply */
  gboolean find_cycles;
  /* The search for cycles skips calls below this fraction of their caller's largest incoming
   * call, in the first event. */
  double cycle_cut;
} EmberQuery;

/* The default event, the parts that start active, cycles on, nothing filtered. */
EmberQuery *ember_query_new(const EmberProfile *profile);
EmberQuery *ember_query_copy(const EmberQuery *self);
void ember_query_free(EmberQuery *self);

void ember_query_set_metric(EmberQuery *self, const EmberMetric *metric);
void ember_query_add_filter(EmberQuery *self, const EmberFilter *filter);
gboolean ember_query_has_time_range(const EmberQuery *self);
/* Whether it has a filter or a time range. */
gboolean ember_query_is_filtered(const EmberQuery *self);

/* These two read what users type, and fail with EMBER_ERROR_USAGE, changing nothing.
 * Parts are "1,3-4", "all", or a regular expression on their names. */
gboolean ember_query_parse_parts(EmberQuery *self, const char *text, GError **error);
/* "1.5s..2s" from the profile's start, in ns, us, ms, s, min, h or d; either end may be left out.
 */
gboolean ember_query_parse_time(EmberQuery *self, const char *text, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberQuery, ember_query_free)
