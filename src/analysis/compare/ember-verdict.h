/* The conclusion of a Comparison: whether it got slower, whether a gate passes, and who caused it.
 * A verdict never changes, and its fields are public and read-only. */
#pragma once

#include "ember-causes.h"

/* Without a threshold, what is surely within this fraction of the baseline is unchanged. */
#define EMBER_DEFAULT_TOLERANCE 0.05

/* What is judged, and what fails. A zeroed one judges the total, and never fails. */
typedef struct {
  gboolean has_threshold;
  double threshold; /* it fails if the subject grows by more than this fraction */
  gboolean fails_inconclusive;
  GRegex *functions; /* each function whose name matches is a subject; NULL for the total */
  gboolean on_calls; /* calls are judged, and not inclusive cost */
  /* The chance of a false alarm that it allows; 0 for EMBER_SIGNIFICANCE_LEVEL. Whoever looks again
   * and again as runs come in shares that out between the looks. */
  double level;
} EmberGate;

void ember_gate_clear(EmberGate *self);

static inline gboolean
ember_gate_can_fail(const EmberGate *self)
{
  return self->has_threshold || self->fails_inconclusive;
}

/* In the order in which one subject's overrules another's. */
typedef enum {
  EMBER_VERDICT_UNCHANGED,
  EMBER_VERDICT_FASTER,
  EMBER_VERDICT_INCONCLUSIVE,
  EMBER_VERDICT_SLOWER,
} EmberVerdictKind;

typedef struct {
  guint32 function; /* EMBER_NONE for the total */
  EmberChange change;
  EmberVerdictKind kind;
  gboolean exceeds; /* the gate's threshold */
} EmberFinding;

typedef enum {
  EMBER_GATE_NOT_SET,
  EMBER_GATE_PASSED,
  EMBER_GATE_EXCEEDED,
  EMBER_GATE_INCONCLUSIVE, /* it failed, as it was asked to in that case */
  EMBER_GATE_DAMAGED,      /* it failed, as a run is damaged and its figures prove nothing */
} EmberGateOutcome;

typedef struct {
  EmberComparison *comparison;
  EmberGate gate;

  EmberVerdictKind kind;
  EmberFinding finding; /* of the subject that decided it */
  guint n_subjects;
  double tolerance;  /* the fraction within which a subject is unchanged */
  guint runs_needed; /* if it is inconclusive, the runs a side that would probably tell; else 0 */

  EmberGateOutcome outcome;
  GArray *excesses; /* EmberFinding: the subjects that exceed the threshold */
  GArray *causes;   /* EmberCause, the likeliest first */
} EmberVerdict;

/* Blocks. @gate may be NULL. Fails with EMBER_ERROR_USAGE if the runs lack what the gate names. */
EmberVerdict *ember_verdict_new(const EmberComparison *comparison, const EmberGate *gate,
                                GError **error);
void ember_verdict_free(EmberVerdict *self);

/* The kind of the verdict without a gate. It is quick, as it looks for no causes. */
EmberVerdictKind ember_comparison_judge_total(const EmberComparison *comparison);

/* "slower", "faster", "unchanged" or "inconclusive". */
const char *ember_verdict_kind_to_string(EmberVerdictKind kind);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberGate, ember_gate_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberVerdict, ember_verdict_free)
