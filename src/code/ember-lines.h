/* Looks up the source lines of sampled addresses in the debug information of the build that ran. */
#pragma once

#include "ember-annotation.h"
#include "ember-builder.h"
#include "ember-code-files.h"
#include "ember-overview.h"

/* Blocks, and returns a function's annotation by line. It adds the lines that the profile lacks,
 * and moves a call from the line that it returns to onto its own. If that takes a file which is
 * not found, it sets @problem and returns what the profile has. */
EmberAnnotation *ember_annotate_lines(const EmberSnapshot *snapshot, guint32 function,
                                      const EmberFileFinder *finder, GCancellable *cancellable,
                                      GError **problem);

/* Blocks, and returns @exported with the lines that its reader left for later. It holds the costs
 * of @query. */
EmberProfile *ember_profile_add_lines(const EmberProfile *exported, const EmberQuery *query,
                                      const EmberSymbolOptions *options, GCancellable *cancellable,
                                      GError **error);
/* The same for the locations of a @builder that is done but for finishing. */
gboolean ember_builder_add_lines(EmberBuilder *builder, const EmberQuery *query,
                                 const EmberSymbolOptions *options, GCancellable *cancellable,
                                 GError **error);

/* Blocks, and makes an Overview of at most @limit rows a table, whose lines are looked up as above.
 */
EmberOverview *ember_overview_new_with_lines(const EmberSnapshotSet *snapshots,
                                             const EmberMyCode *my_code,
                                             const EmberSymbolOptions *symbols, guint limit,
                                             GCancellable *cancellable, GError **error);
