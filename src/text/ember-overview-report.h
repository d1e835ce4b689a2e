/* An Overview as a report, for the command and for copying from the window. */
#pragma once

#include "ember-overview.h"
#include "ember-report.h"

/* The findings and the tables. Markdown is made to be posted, so it holds no command's arguments.
 */
void ember_report_add_overview(EmberReport *self, const EmberOverview *overview);

/* Translated titles, which depend on how the table was made. */
const char *ember_overview_get_hot_path_title(const EmberOverview *self);
const char *ember_overview_get_functions_title(const EmberOverview *self);
/* How many frames of the hot path are folded in a row from @start on. A lone one counts as 0, since
 * a row that stands for it would save nothing. */
guint ember_overview_count_folded(const EmberOverview *self, guint start);
