/* A Query is everything that decides the numbers on show. It is a plain value: change its fields,
 * then ask for a Snapshot, which keeps a copy. */
#pragma once

#include "ember-filter.h"
#include "ember-metric.h"

/* In nanoseconds from a profile's start, so it means the same in every profile. @from is inclusive
 * and @to exclusive; G_MININT64 and G_MAXINT64 mean no bound. */
typedef struct {
  gint64 from;
  gint64 to;
} EmberTimeRange;

#define EMBER_WHOLE_TIME ((EmberTimeRange){ G_MININT64, G_MAXINT64 })

static inline gboolean
ember_time_range_equal(EmberTimeRange a, EmberTimeRange b)
{
  return a.from == b.from && a.to == b.to;
}

typedef struct _EmberHeldRange EmberHeldRange;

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

  /* Private, by part, and not copied; see ember-held.h. */
  EmberHeldRange *held_ranges;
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

/* A profile without times gets no range. */
void ember_query_set_time_range(EmberQuery *self, EmberTimeRange range);
/* The range between two times on the clock of @profile, or without a bound as in a Query. */
EmberTimeRange ember_time_range_on_clock(const EmberProfile *profile, gint64 from, gint64 to);

/* The calls below read or check what users type. They fail with EMBER_ERROR_USAGE, and then change
 * nothing. */

/* "1,3-4", "all", or a regular expression on the names. Sets a byte of @active for each part. */
gboolean ember_parts_parse(const EmberPartInfo *parts, guint32 n_parts, const char *text,
                           guint8 *active, GError **error);
gboolean ember_query_parse_parts(EmberQuery *self, const char *text, GError **error);

/* "1.5s..2s", in ns, us, ms, s, min, h or d; either end may be left out. */
gboolean ember_time_range_parse(const char *text, EmberTimeRange *range, GError **error);
/* Whether a time range can be applied to these parts. */
gboolean ember_parts_check_times(const EmberPartInfo *parts, guint32 n_parts, GError **error);
/* Does both, and sets the range. */
gboolean ember_query_parse_time(EmberQuery *self, const char *text, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberQuery, ember_query_free)
