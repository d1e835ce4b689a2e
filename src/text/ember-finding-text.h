/* The words for an Overview's findings and for the processes that it names. With @redacts, a
 * command line in a name is cut down to its program. */
#pragma once

#include "ember-overview.h"

/* A few translated words, such as "Memory allocation". */
const char *ember_finding_get_title(const EmberOverviewFinding *finding);
/* Whole sentences with its figures and its cause. */
char *ember_finding_describe(const EmberOverviewFinding *finding, const EmberOverview *overview,
                             gboolean redacts);
/* The name of its slow thread or process, or NULL if it has none. */
char *ember_finding_name_part(const EmberOverviewFinding *finding, const EmberProfile *profile,
                              gboolean redacts);

/* @process is in ember_profile_get_processes(). */
char *ember_hot_process_get_name(const EmberHotProcess *row, const EmberProfile *profile,
                                 gboolean redacts);
