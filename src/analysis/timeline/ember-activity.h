/* When the busy threads of a profile were at work, and in what kind of code. It follows a Query's
 * parts and event but not its time range, which is chosen on it. Its size does not depend on the
 * profile's. Times are nanoseconds from the profile's start. */
#pragma once

#include "ember-function-kind.h"
#include "ember-snapshot.h"

#define EMBER_ACTIVITY_BUCKETS 1024
/* Up to this many busy threads have a lane each. More are gathered by name, into a few lanes. */
#define EMBER_ACTIVITY_MAX_LANES 16U
#define EMBER_ACTIVITY_FEW_LANES 5U

/* A layer is an EmberFunctionKind, or this one for what the filters remove. */
#define EMBER_LAYER_FILTERED EMBER_N_KINDS
#define EMBER_N_LAYERS (EMBER_N_KINDS + 1)

typedef struct {
  guint32 part; /* the busiest of its parts */
  guint32 n_parts;
  const char *name; /* that its parts share; "" if they have none, NULL if they are all the rest */
  /* The layers of a bucket add up to 1 if a thread worked all the time. For several threads, and
   * for allocations, 1 is the highest bucket. */
  float levels[EMBER_ACTIVITY_BUCKETS][EMBER_N_LAYERS];
} EmberActivityLane;

/* The fields are public and read-only. */
typedef struct {
  EmberQuery *query;
  gint64 start; /* of the active parts; before the end */
  gint64 end;
  EmberActivityLane *lanes; /* the busiest first */
  guint n_lanes;
} EmberActivity;

/* Blocks, and fails as ember_snapshot_new() does. A part is left out if the busiest worked a
 * hundred times as long. Waiting is no work, unless the profile has nothing else. In a log of
 * allocations, work is the bytes that were allocated. */
EmberActivity *ember_activity_new(const EmberSnapshot *snapshot, GCancellable *cancellable,
                                  GError **error);
void ember_activity_free(EmberActivity *self);

/* How many lanes @query is likely to give, from the totals of its parts alone; 0 if no active part
 * has times. */
guint ember_activity_guess_lanes(const EmberQuery *query);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberActivity, ember_activity_free)
