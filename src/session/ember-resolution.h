/* Applies an Analysis to the Profile of its Inputs: turns names into ids, and assembles the sides
 * of a comparison. What does not fit the Profile is an error to the command line, which checks
 * first. The window carries an Analysis from one Profile to the next, and fits it first. */
#pragma once

#include "ember-analysis.h"
#include "ember-snapshot-set.h"

/* Fails with EMBER_ERROR_USAGE for what resolving would pass over: a definition that is wrong but
 * not used, or a time range on a run without times. */
gboolean ember_analysis_check(const EmberAnalysis *self, const EmberProfile *profile,
                              GError **error);
/* Drops the events, parts and ranges that @profile lacks, so that resolving cannot fail. A default
 * event gets its name, and so stays when other files are added. */
void ember_analysis_fit(EmberAnalysis *self, const EmberProfile *profile);

/* If @profile is a comparison by itself, such as folded stacks with two counts, makes its first run
 * the baseline and its second the candidate. */
void ember_analysis_use_own_baseline(EmberAnalysis *self, const EmberProfile *profile);

/* What to give to ember_snapshot_set_new(). Fails with EMBER_ERROR_USAGE. */
EmberRequest *ember_analysis_resolve(const EmberAnalysis *self, const EmberProfile *profile,
                                     GError **error);
