/* The report of a comparison: its verdict, the gate, the causes, and what changed. In Markdown it
 * is a comment for a pull request. */
#pragma once

#include "ember-report.h"
#include "ember-verdict.h"

/* A zeroed one but for the limit lists functions by the change of their self cost. */
typedef struct {
  EmberReportFormat format;
  guint limit; /* of the rows */
  gboolean by_inclusive;
  gboolean is_grouped;
  EmberGroupBy group_by; /* not by cycle */
} EmberDiffOptions;

void ember_diff_report_write(EmberReport *report, const EmberVerdict *verdict,
                             const EmberDiffOptions *options);
