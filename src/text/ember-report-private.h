/* What the report's two halves share: ember-report.c writes for programs and passes the rest to
 * ember-report-table.c, which lays out tables for people. */
#pragma once

#include "ember-report.h"

typedef struct _EmberReportTable EmberReportTable;

/* Appends @value as people read it, escaped for @format. */
void ember_value_append_for_people(GString *out, const EmberValue *value, EmberReportFormat format);

/* Collects rows, as the width of a column is known only after the last. */
EmberReportTable *ember_report_table_new(const EmberReportColumn *columns, guint n_columns,
                                         EmberReportFormat format);
void ember_report_table_free(EmberReportTable *self);
void ember_report_table_add_row(EmberReportTable *self, const EmberValue *values);

/* The lines that it takes, with its heading; 0 if it has no rows. */
guint ember_report_table_count_lines(const EmberReportTable *self);
void ember_report_table_append_line(const EmberReportTable *self, guint line, GString *out);
