/* An Overview says where the cost of a Snapshot goes: its hot path, its dearest functions, lines,
 * objects and processes, and its findings. What has nothing to tell is empty. In a comparison it is
 * that of the candidate, with the baseline's costs beside it. docs/overview.md has the rules.
 *
 * It never changes, and its fields are public and read-only. */
#pragma once

#include "ember-annotation.h"
#include "ember-my-code.h"
#include "ember-snapshot-set.h"

/* People are shown this many rows of each table. */
#define EMBER_OVERVIEW_ROWS 6U

typedef struct {
  guint32 function;
  gint64 self; /* these are the frame's, not the function's */
  gint64 inclusive;
  gint64 base;
  gboolean is_folded; /* it tells too little to be shown */
} EmberHotFrame;

typedef struct {
  guint32 function;
  gint64 cost; /* of the stacks in which it is the innermost own function */
  gint64 base;
  guint32 callee; /* the library function that takes much of that, or EMBER_NONE */
  gint64 callee_cost;
} EmberHotFunction;

typedef struct {
  guint32 function;
  EmberPosition position;
  gint64 cost; /* its share of its function's */
} EmberHotLine;

typedef struct {
  char *path; /* "" for the functions that have no object */
  gint64 self;
  gint64 inclusive;
  gint64 base; /* self */
} EmberHotObject;

typedef struct {
  guint32 process; /* in ember_profile_get_processes() */
  guint count;     /* above 1, the row stands for all processes with the name of that one */
  gint64 cost;
} EmberHotProcess;

typedef enum {
  /* A share of the total. */
  EMBER_FINDING_ALLOCATOR,
  EMBER_FINDING_COLLECTOR,
  EMBER_FINDING_COMPILER,
  EMBER_FINDING_LOCKS,
  EMBER_FINDING_WAITING,
  EMBER_FINDING_COPYING,
  EMBER_FINDING_EXCEPTIONS,
  EMBER_FINDING_LOADING,
  EMBER_FINDING_KERNEL,
  EMBER_FINDING_NO_SYMBOLS,
  EMBER_FINDING_TINY_CALLS,
  EMBER_FINDING_SLOW_THREAD,
  EMBER_FINDING_SLOW_PROCESS,
  /* A share of another event. */
  EMBER_FINDING_TEMPORARY, /* of the allocations */
  EMBER_FINDING_OFF_CPU,   /* these two of the wall time */
  EMBER_FINDING_PREEMPTED,
  EMBER_FINDING_PAUSES, /* of the duration */
  /* No share: the whole is only what the cost is set against. */
  EMBER_FINDING_LEAK,            /* the peak */
  EMBER_FINDING_BLOCKED,         /* the duration */
  EMBER_FINDING_ALLOCATION_RATE, /* the duration */
  EMBER_FINDING_CACHE_MISSES,    /* the instructions */
} EmberFindingKind;

#define EMBER_TYPE_FINDING_KIND (ember_finding_kind_get_type())
GType ember_finding_kind_get_type(void);

static inline gboolean
ember_finding_kind_is_share(EmberFindingKind kind)
{
  return kind < EMBER_FINDING_LEAK;
}

typedef struct {
  EmberFindingKind kind;
  const EmberEvent *event; /* of its costs */
  EmberMetric *metric;     /* the one to choose to see it, or NULL if that is the Snapshot's */
  double factor;           /* as in the Overview */
  gint64 cost;
  gint64 whole;
  gboolean has_base;
  gint64 base;
  double weight; /* findings are ordered by it */

  /* The own function that accounts for much of it, and what that calls; each may be EMBER_NONE.
   * For tiny calls they are the busiest caller and the function that is called. For a slow thread
   * or process the cost is what the function takes beyond its mean in the peers. */
  guint32 function;
  gint64 function_cost;
  guint32 callee;
  GArray *path; /* guint32: the functions of the heaviest stack that shows it; or NULL */

  gint64 count;          /* of tiny calls, of pauses or of peers */
  gint64 function_count; /* the tiny calls that the function makes */
  gint64 typical;        /* the median cost of the peers, or the longest pause */
  GArray *parts;         /* guint32: those of a slow thread or process; else NULL */
  const char *object;    /* the one that lacks most symbols, if it is known to; else NULL */
} EmberOverviewFinding;

typedef struct {
  EmberSnapshotSet *snapshots;
  const EmberSnapshot *snapshot;
  const EmberSnapshot *base; /* NULL unless it is a comparison */
  /* Costs are sums over the runs of a side. These turn them into what people are shown, which is
   * means; they are 1 without a comparison. */
  double factor;
  double base_factor;
  double calls_factor;
  /* If not, the profile has next to no own code, and all functions are ranked by their self cost.
   */
  gboolean has_own_code;

  /* Each is ordered by cost, but for the path, which starts at the outermost frame. */
  GArray *findings;       /* EmberOverviewFinding */
  GArray *hot_path;       /* EmberHotFrame */
  GArray *functions;      /* EmberHotFunction */
  GArray *lines;          /* EmberHotLine */
  GArray *objects;        /* EmberHotObject */
  GArray *processes;      /* EmberHotProcess */
  guint n_more_processes; /* that have a cost and are in no row */
} EmberOverview;

/* Blocks, and returns a function's annotation by line. */
typedef EmberAnnotation *(*EmberAnnotateFunc)(const EmberSnapshot *snapshot, guint32 function,
                                              gconstpointer data, GCancellable *cancellable);

typedef struct {
  guint limit;                /* of the rows of each table */
  const EmberMyCode *my_code; /* its patterns count even if it is not enabled */
  EmberAnnotateFunc annotate;
  gconstpointer annotate_data;
} EmberOverviewOptions;

/* Blocks. Fails if cancelled, or on a bad pattern. Programs call ember_overview_new_with_lines().
 */
EmberOverview *ember_overview_new(const EmberSnapshotSet *snapshots,
                                  const EmberOverviewOptions *options, GCancellable *cancellable,
                                  GError **error);
void ember_overview_free(EmberOverview *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberOverview, ember_overview_free)
