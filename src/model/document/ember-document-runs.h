/* The edits of a document that compare. There are two ways to have a baseline. With several
 * runs, each is on a side. With one run, a set of its parts and a time range can be pinned as the
 * baseline, and whatever is active from then on is the candidate; a two-column folded file opens
 * that way. Every change here comes with EMBER_CHANGED_QUERY. The property "normalized" scales
 * all runs to the same total. */
#pragma once

#include "ember-document-edits.h"

/* NULL unless there is a baseline and a candidate. It is borrowed like the Snapshots. */
const EmberComparison *ember_document_get_comparison(EmberDocument *self);
/* The sum of its baseline's runs, or NULL. */
const EmberSnapshot *ember_document_get_base_snapshot(EmberDocument *self);

/* Forgets what was open. Each side's paths are sorted into runs as ember_find_runs() says. */
void ember_document_open_runs(EmberDocument *self, const char *const *base,
                              const char *const *candidates);
/* The same for @paths. If there was only one run before, that takes the other side. */
void ember_document_add_runs(EmberDocument *self, const char *const *paths, EmberSideId side);
/* Makes the candidates the baseline, even while they are being read, and the runs in @paths the
 * candidates. The baseline before is forgotten. */
void ember_document_add_next_runs(EmberDocument *self, const char *const *paths);

/* Run i is made of the profile's parts whose run is i. A side of the comparison has its runs in
 * this order too. */
guint ember_document_count_runs(EmberDocument *self);
const EmberRun *ember_document_get_run(EmberDocument *self, guint index);
/* The last run cannot be removed. */
void ember_document_remove_run(EmberDocument *self, guint index);
void ember_document_rename_run(EmberDocument *self, guint index, const char *name);
void ember_document_set_run_side(EmberDocument *self, guint index, EmberSideId side);

/* For a document of one run. @parts has one byte a part, or is NULL for the active ones. */
void ember_document_pin_baseline(EmberDocument *self, const guint8 *parts, gint64 from, gint64 to);

void ember_document_swap_sides(EmberDocument *self);
/* Keeps only the last candidate run, and nothing pinned. */
void ember_document_stop_comparing(EmberDocument *self);
/* Whether there are several runs or a pinned baseline, even if a side is empty. */
gboolean ember_document_is_comparing(EmberDocument *self);
