/* A Comparison sets one or more baseline runs against one or more candidates. A run is any Query
 * of one shared Profile: a run of ember-runs.h, a set of parts, a time range. Immutable and
 * reference-counted; its fields are public and read-only.
 *
 * Its figures are means over a side's runs, as stored costs of its event. */
#pragma once

#include "ember-tree.h"

/* With fewer runs on a side, nothing is said of significance. */
#define EMBER_RUNS_FOR_SIGNIFICANCE 3
#define EMBER_FALSE_DISCOVERY_RATE 0.05
#define EMBER_CONFIDENCE 0.95

typedef enum {
  EMBER_SIDE_BASE,
  EMBER_SIDE_CANDIDATE,
} EmberSideId;

typedef struct {
  guint n_runs;
  EmberSnapshot **runs;
  double *run_factors; /* what turns a run's costs into the comparison's */
  EmberSnapshot *sum;  /* all its runs at once: for trees, calls and lines */
  double sum_factor;   /* what turns those costs into the comparison's means */
} EmberSide;

typedef enum {
  EMBER_SIGNIFICANCE_UNKNOWN, /* more runs would tell */
  EMBER_SIGNIFICANCE_NOISE,   /* or no change at all */
  EMBER_SIGNIFICANCE_REAL,
} EmberSignificance;

typedef struct {
  double base;
  double candidate;
  double delta;
  double base_deviation; /* between runs */
  double candidate_deviation;
  double p_value; /* of Welch's test; NAN where significance is unknown */
  EmberSignificance significance;
} EmberChange;

typedef enum {
  EMBER_STATUS_SAME,
  EMBER_STATUS_CHANGED,
  EMBER_STATUS_NEW,
  EMBER_STATUS_GONE,
} EmberStatus;

typedef struct {
  EmberStatus status;
  EmberSignificance significance; /* real if either change is */
  EmberChange self;
  EmberChange inclusive;
} EmberFunctionChange;

typedef struct {
  const EmberProfile *profile;
  const EmberEvent *event; /* that of the last candidate */
  EmberSide sides[2];      /* by EmberSideId */
  gboolean is_normalized;
  gboolean units_agree; /* if not, it is normalised, and only shares of the total mean anything */
  gboolean knows_noise; /* each side has enough runs */
  EmberChange total;
  EmberChange unscaled_total; /* the same before normalising, if the units agree */
  guint32 *listed;            /* the functions that any run lists, in the order of their ids */
  guint32 n_listed;

  /* Private. */
  double threshold;
} EmberComparison;

typedef enum {
  EMBER_COMPARE_ABSOLUTE,
  /* Every run is scaled to the candidates' mean total. Runs whose units differ always are. */
  EMBER_COMPARE_NORMALIZED,
} EmberCompareMode;

/* Blocks. Each array holds at least one EmberQuery. Those of one side differ only in their parts
 * and their metric. */
EmberComparison *ember_comparison_new(const GPtrArray *base, const GPtrArray *candidate,
                                      EmberCompareMode mode, GCancellable *cancellable,
                                      GError **error);
EmberComparison *ember_comparison_ref(const EmberComparison *self);
void ember_comparison_unref(EmberComparison *self);

EmberFunctionChange ember_comparison_get_change(const EmberComparison *self, guint32 function);
/* Half the width of the confidence interval of @change's delta, or NAN if the noise is unknown. */
double ember_comparison_get_margin(const EmberComparison *self, const EmberChange *change);
/* The delta as a fraction of the baseline: infinite for a new cost, 0 for no change. */
double ember_change_get_relative(const EmberChange *change);
/* "same", "changed", "new" or "gone". */
const char *ember_status_to_string(EmberStatus status);

typedef enum {
  EMBER_MEASURE_SELF,
  EMBER_MEASURE_INCLUSIVE,
} EmberMeasure;

typedef enum {
  EMBER_CHANGE_BASE,
  EMBER_CHANGE_CANDIDATE,
  EMBER_CHANGE_SIZE,     /* the delta without its sign */
  EMBER_CHANGE_RELATIVE, /* the relative change without its sign */
} EmberChangeKey;

/* Sorts @functions in place, largest first. */
void ember_comparison_sort(const EmberComparison *self, guint32 *functions, guint32 length,
                           EmberMeasure measure, EmberChangeKey key);

/* Fills @causes with at most @most functions whose self cost explains the change: those that moved
 * furthest the way that the total did (either way if it stayed), leaving out what is known to be
 * noise, until they cover most of it. Returns how many there are. */
guint ember_comparison_find_causes(const EmberComparison *self, guint32 *causes, guint most);

typedef struct {
  guint32 function; /* the caller or the callee */
  double cost[2];   /* by EmberSideId */
  double calls[2];
  EmberStatus status;
} EmberCallChange;

/* Both return a GArray of EmberCallChange, the largest change first. */
GArray *ember_comparison_list_callers(const EmberComparison *self, guint32 function);
GArray *ember_comparison_list_callees(const EmberComparison *self, guint32 function);

typedef enum {
  EMBER_WIDTHS_CANDIDATE,
  EMBER_WIDTHS_BASE,
  EMBER_WIDTHS_BOTH, /* their sum, so that new and removed code both show */
} EmberWidths;

/* The paths of both sides in one tree: a node's costs are the candidate's and its base the
 * baseline's, rounded. Its Snapshot is the candidates' sum. Weights are only in proportion. */
EmberTree *ember_comparison_new_tree(const EmberComparison *self, EmberTreeShape shape,
                                     guint32 function, EmberWidths widths);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberComparison, ember_comparison_unref)
