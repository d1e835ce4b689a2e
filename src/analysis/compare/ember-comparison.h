/* A Comparison sets one or more baseline runs against one or more candidates. A run is any Query
 * of one shared Profile: a run of ember-runs.h, a set of parts, a time range. Immutable and
 * reference-counted; its fields are public and read-only.
 *
 * Its figures are means over a side's runs, as stored costs of its event. ember-verdict.h draws the
 * conclusion from them. */
#pragma once

#include "ember-change.h"
#include "ember-groups.h"
#include "ember-tree.h"

typedef struct {
  EmberMetric
      *metric;  /* its own, which may differ from the comparison's in a run of another format */
  gint64 total; /* as it was recorded */
  guint32 run;  /* that of its parts in the profile; EMBER_NONE if none is active */
} EmberRunInfo;

typedef struct {
  guint n_runs;
  EmberRunInfo *runs;
  EmberSnapshot *sum;  /* all its runs at once: for trees, calls and lines */
  double sum_factor;   /* what turns those costs into the comparison's means */
  double calls_factor; /* and those calls */
} EmberSide;

typedef struct {
  EmberStatus status;
  EmberSignificance significance; /* real if either change is */
  EmberChange self;
  EmberChange inclusive;
} EmberFunctionChange;

typedef struct _EmberComparisonPrivate EmberComparisonPrivate;

typedef struct {
  const EmberProfile *profile;
  const EmberEvent *event; /* that of the last candidate */
  EmberSide sides[2];      /* by EmberSideId */
  EmberAccuracy accuracy;
  gboolean is_normalized;
  gboolean units_agree;  /* if not, it is normalised, and only shares of the total mean anything */
  gboolean knows_noise;  /* there are enough runs to see how much they scatter */
  gboolean is_identical; /* no function's cost differs */
  guint32 idle_function; /* one of the idle functions that were left out, or EMBER_NONE */

  /* With EmberCompareOptions.per, every run is scaled to the candidates' mean number of operations,
   * which this is; else it is 0. People are shown figures divided by it. */
  double n_operations;
  guint32 per_function; /* whose calls are the operations, or EMBER_NONE */

  EmberChange total;
  EmberChange unscaled_total; /* the same before normalising, if the units agree */
  guint32 *listed;            /* the functions that any run lists, in the order of their ids */
  guint32 n_listed;

  EmberComparisonPrivate *priv;
} EmberComparison;

typedef enum {
  EMBER_COMPARE_ABSOLUTE,
  /* Every run is scaled to the candidates' mean total. Runs whose units differ always are. */
  EMBER_COMPARE_NORMALIZED,
} EmberCompareMode;

/* A zeroed one compares the costs as they were recorded. */
typedef struct {
  EmberCompareMode mode;
  /* Compares the cost of one operation: a function whose calls count them, "N,M" for those of each
   * baseline and each candidate run, or a number for each run. NULL or "" for whole runs. */
  const char *per;
} EmberCompareOptions;

/* Blocks. Each array holds at least one EmberQuery. Those of one side differ only in their parts
 * and their metric. Fails with EMBER_ERROR_USAGE if a run lacks the event or the operations. */
EmberComparison *ember_comparison_new(const GPtrArray *base, const GPtrArray *candidate,
                                      const EmberCompareOptions *options, GCancellable *cancellable,
                                      GError **error);
EmberComparison *ember_comparison_ref(const EmberComparison *self);
void ember_comparison_unref(EmberComparison *self);

/* Its significance allows for the number of functions. */
EmberFunctionChange ember_comparison_get_change(const EmberComparison *self, guint32 function);
/* One figure of @function, or of the total for EMBER_NONE, tested by itself at @level. */
EmberChange ember_comparison_test(const EmberComparison *self, guint32 function,
                                  EmberMeasure measure, double level);
/* The change of a share of @function's cost, such as a path, a call or a line, from its two means.
 * For EMBER_NONE it is a share of the total. */
EmberChange ember_comparison_test_share(const EmberComparison *self, guint32 function,
                                        EmberMeasure measure, double base, double candidate);

/* What "±" stands for everywhere: half the width of the 95% confidence interval of a delta. With
 * too few runs it covers only sampling error, and is NAN where there is none to go by. */
double ember_comparison_get_margin(const EmberComparison *self, const EmberChange *change);
/* The same at equal speed; NAN if that test was not made. */
double ember_comparison_get_steady_margin(const EmberComparison *self, const EmberChange *change);
/* Whether views are to show @change as noise. */
gboolean ember_comparison_dims(const EmberComparison *self, const EmberChange *change);
/* @figure, a cost or a number of calls, for one operation if that is what is compared. */
double ember_comparison_per_operation(const EmberComparison *self, double figure);

/* What people are shown for @sum, a figure of all the candidate's runs together: its mean, for one
 * operation if that is what is compared. */
double ember_comparison_get_candidate_mean(const EmberComparison *self, EmberMeasure measure,
                                           gint64 sum);

/* Fills @costs, which has room for the runs of both sides: the baseline's, then the candidate's. */
void ember_comparison_get_run_costs(const EmberComparison *self, guint32 function,
                                    EmberMeasure measure, double *costs);

typedef enum {
  EMBER_CHANGE_BASE,
  EMBER_CHANGE_CANDIDATE,
  EMBER_CHANGE_SIZE,     /* the delta without its sign */
  EMBER_CHANGE_RELATIVE, /* the relative change without its sign */
} EmberChangeKey;

/* Sorts @functions in place, largest first. */
void ember_comparison_sort(const EmberComparison *self, guint32 *functions, guint32 length,
                           EmberMeasure measure, EmberChangeKey key);

typedef struct {
  guint32 function; /* the caller or the callee */
  EmberChange cost;
  double calls[2]; /* by EmberSideId */
  EmberStatus status;
} EmberCallChange;

/* Both return a GArray of EmberCallChange, the largest change first. */
GArray *ember_comparison_list_callers(const EmberComparison *self, guint32 function);
GArray *ember_comparison_list_callees(const EmberComparison *self, guint32 function);

/* Blocks. Returns the change of each group, by its id. @base and @candidate are the groups of the
 * two sides' sums, and are not by cycle. */
EmberFunctionChange *ember_comparison_compare_groups(const EmberComparison *self,
                                                     const EmberGroups *base,
                                                     const EmberGroups *candidate);

typedef enum {
  EMBER_WIDTHS_CANDIDATE,
  EMBER_WIDTHS_BASE,
  EMBER_WIDTHS_BOTH, /* their sum, so that new and removed code both show */
} EmberWidths;

/* The paths of both sides in one tree: a node's costs are the candidate's and its base the
 * baseline's, rounded. Its Snapshot is the candidates' sum. Weights are only in proportion. */
EmberTree *ember_comparison_new_tree(const EmberComparison *self, EmberTreeShape shape,
                                     guint32 function, EmberWidths widths);
/* The change of the self or inclusive cost of a node of such a tree. */
EmberChange ember_comparison_test_node(const EmberComparison *self, const EmberTree *tree,
                                       const EmberTreeNode *node, EmberMeasure measure);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberComparison, ember_comparison_unref)
