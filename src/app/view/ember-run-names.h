/* The two sides of a comparison and their runs, as the panes that show them name and list them.
 * With a pinned baseline there are two runs: that, and what is active. */
#pragma once

#include "ember-document-runs.h"
#include "ember-trend.h"

guint ember_count_compared_runs(EmberDocument *document);
EmberSideId ember_get_compared_side(EmberDocument *document, guint run);
char *ember_name_compared_run(EmberDocument *document, guint run);
/* The runs of the document's comparison as EmberTrendRun, or NULL if it has none just now. */
GArray *ember_list_compared_runs(EmberDocument *document);

const char *ember_name_side(EmberSideId side);

/* A query's parts and its time range as a user types them, "1,3-4" and "1.5s..2s". Each is empty
 * if it leaves nothing out. */
char *ember_spell_parts(const EmberQuery *query);
char *ember_spell_time_range(const EmberQuery *query);
