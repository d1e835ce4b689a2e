/* The columns in which every report gives a change, and the fields that describe a comparison. */
#pragma once

#include "ember-comparison.h"
#include "ember-report.h"

/* The EmberReportColumns of one EmberChange, as members of the object @key. */
#define EMBER_CHANGE_COLUMNS(key, before)                                                          \
  { key ".base", before }, { key ".new", N_("After") }, { key ".delta", N_("Change") },            \
      { key ".margin", "±" }, { key ".relative", "%" }, { key ".base_deviation", NULL },           \
      { key ".new_deviation", NULL }, { key ".p", NULL }, { key ".steady_relative", NULL },        \
  {                                                                                                \
    key ".steady_relative_margin", NULL                                                            \
  }

/* Writes the values of those columns, and returns the place after them. */
EmberValue *ember_put_change(EmberValue *values, const EmberComparison *comparison,
                             const EmberChange *change);

/* For one operation if that is what is compared; null for NAN. */
EmberValue ember_value_compared_cost(const EmberComparison *comparison, double cost);
EmberValue ember_value_compared_calls(const EmberComparison *comparison, double calls);
/* True, false, or null if it is unknown. */
EmberValue ember_value_significance(EmberSignificance significance);

/* A few words for people on a row: "new", "significant", "within the noise". May be NULL. */
char *ember_describe_row_change(const EmberComparison *comparison, EmberStatus status,
                                const EmberChange *change);

/* For programs: the event, the numbers of runs, the totals, and how they were scaled. */
void ember_report_add_comparison(EmberReport *self, const EmberComparison *comparison);
/* For people: what ember_comparison_list_notes() says. */
void ember_report_add_comparison_notes(EmberReport *self, const EmberComparison *comparison);
/* The fields base_KEY and KEY, and for people one line with the change. */
void ember_report_add_change(EmberReport *self, const char *key, const char *label,
                             const EmberComparison *comparison, const EmberChange *change);
