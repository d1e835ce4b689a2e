/* What a profile may hold. Each limit is far above real use, and passing one is an
 * EMBER_ERROR_LIMIT that names it. */
#pragma once

#include "ember-builder.h"

#define EMBER_MAX_LINE_BYTES (64U << 20)
#define EMBER_MAX_EVENTS 1024U
#define EMBER_MAX_PARTS 200000U
#define EMBER_MAX_FUNCTIONS 20000000U
#define EMBER_MAX_NODES 200000000U
#define EMBER_MAX_ROWS 500000000U
#define EMBER_MAX_DEPTH 1000000U
/* Further notes about the run are left out; they carry no cost. */
#define EMBER_MAX_NOTES 200U
/* Fractions of a cost are rounded to this many decimal places. */
#define EMBER_MAX_SCALE 6U

typedef struct {
  guint32 count;
  const char *message; /* marked with N_(), with one %u for the count */
} EmberLimit;

extern const EmberLimit ember_limit_events;
extern const EmberLimit ember_limit_formulas;
extern const EmberLimit ember_limit_parts;
extern const EmberLimit ember_limit_functions;
extern const EmberLimit ember_limit_locations;
extern const EmberLimit ember_limit_nodes;
extern const EmberLimit ember_limit_edges;
extern const EmberLimit ember_limit_rows;
extern const EmberLimit ember_limit_depth;

void ember_builder_fail_limit(EmberBuilder *self, const EmberLimit *limit);

/* Whether one more fits where there are @length already. If not, the builder fails. */
static inline gboolean
ember_builder_has_room(EmberBuilder *self, gsize length, const EmberLimit *limit)
{
  if (G_LIKELY(length < limit->count))
    return TRUE;
  ember_builder_fail_limit(self, limit);
  return FALSE;
}
