/* What the reports of several commands say in the same way. */
#pragma once

#include "ember-location-text.h"
#include "ember-report.h"
#include "ember-snapshot.h"

/* The fields event, unit, total and unfiltered_total. People are also told which parts count, how
 * much the filters left, and whether the costs are estimated. */
void ember_report_add_totals(EmberReport *self, const EmberSnapshot *snapshot);

/* A sentence on why @snapshot has no cost although its parts do; else NULL. */
char *ember_explain_emptiness(const EmberSnapshot *snapshot);

/* Tells people how many of @n_rows were left out, if any. */
void ember_report_add_limit_note(EmberReport *self, guint limit, guint n_rows);

/* The field advice: how to record again, where frames are unknown or stacks are cut short. */
void ember_report_add_advice(EmberReport *self, const EmberProfile *profile);
