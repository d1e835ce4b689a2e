/* The report of "calls" in a comparison: how a function's callers and callees changed. */
#pragma once

#include "ember-comparison.h"
#include "ember-report.h"

void ember_calls_diff_write(EmberReport *report, const EmberComparison *comparison,
                            guint32 function, guint limit);
