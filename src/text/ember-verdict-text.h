/* A verdict and its causes in words, the same in the window, in reports and in pictures. Strings
 * that are not const are new. */
#pragma once

#include "ember-cost-text.h"
#include "ember-verdict.h"

/* A figure of @comparison: for one operation if that is what is compared, and as a share of the
 * total if the runs' units leave nothing else. */
const char *ember_comparison_text(char buffer[EMBER_COST_TEXT_SIZE],
                                  const EmberComparison *comparison, double cost,
                                  EmberCostStyle style);
/* "+29.1% ± 6.2%", without the margin if that is 0 or NAN; "new" if the baseline is 0. */
char *ember_describe_relative_change(double base, double delta, double margin,
                                     EmberCostStyle style);
/* "+29.1% ± 6.2% at equal speed" if @change is significant by that test alone, else NULL. */
char *ember_describe_steady_change(const EmberComparison *comparison, const EmberChange *change);
/* "5 runs against 3". */
char *ember_comparison_describe_runs(const EmberComparison *comparison);
/* Sentences on how the figures differ from the recorded ones, and on what single runs leave open.
 */
GStrv ember_comparison_list_notes(const EmberComparison *comparison);

/* "Slower", or "Larger" if @event measures memory. */
const char *ember_verdict_kind_get_title(EmberVerdictKind kind, const EmberEvent *event);
/* "The total grew by 14.0% ± 2.1%." */
char *ember_verdict_describe(const EmberVerdict *verdict);
/* "About 12 runs a side would tell.", or NULL unless it is inconclusive. */
char *ember_verdict_advise(const EmberVerdict *verdict);
/* A sentence with the threshold and whether the gate passed, or NULL without a gate. */
char *ember_verdict_describe_gate(const EmberVerdict *verdict);
/* What to say where there are no causes. */
const char *ember_verdict_explain_no_cause(const EmberVerdict *verdict);

/* "more calls: 10 → 30", "dearer calls, in its own code"; NULL if nothing is known. */
char *ember_cause_describe_reason(const EmberComparison *comparison, const EmberCause *cause);
/* "main → shop → checkout(…)", with short names and only the end of a long path. */
char *ember_cause_describe_path(const EmberComparison *comparison, const EmberCause *cause);
