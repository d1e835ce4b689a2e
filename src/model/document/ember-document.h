/* EmberDocument is what one page shows: an Analysis, and the Snapshots that answer it. It lives on
 * the main thread. An edit returns at once; workers then read and compute what it needs, and the
 * new Snapshots are swapped in together with one "changed" signal. Until then the getters keep
 * giving the old ones, which always agree with each other.
 *
 * The usual edits are in ember-document-edits.h and ember-document-runs.h. The selection, the
 * search, the display options, the notes and the watching of files are objects of their own, whose
 * changes "changed" passes on.
 *
 * Signals:
 *   changed (EmberChanges changes)
 *   failed (const char *message)     a reload or a query failed, and the old Snapshots stay
 *
 * Properties:
 *   progress, error-message (read-only)
 *   demangle, merge-names, normalized, find-cycles, cycle-cut, definitions, my-code-only,
 *   show-patterns, hide-patterns, source-folders, path-maps, symbol-paths,
 *   use-debuginfod (fields of the Analysis) */
#pragma once

#include "ember-changes.h"
#include "ember-cost-text.h"
#include "ember-display-options.h"
#include "ember-notebook.h"
#include "ember-search.h"
#include "ember-selection.h"
#include "ember-watcher.h"

typedef enum {
  EMBER_DOCUMENT_EMPTY,
  EMBER_DOCUMENT_LOADING,
  EMBER_DOCUMENT_READY, /* it stays so during a reload */
  EMBER_DOCUMENT_FAILED,
} EmberDocumentState;

#define EMBER_TYPE_DOCUMENT (ember_document_get_type())
G_DECLARE_FINAL_TYPE(EmberDocument, ember_document, EMBER, DOCUMENT, GObject)

EmberDocument *ember_document_new(void);

/* These last as long as the document. */
EmberSelection *ember_document_get_selection(EmberDocument *self);
EmberSearch *ember_document_get_search(EmberDocument *self);
EmberDisplayOptions *ember_document_get_display(EmberDocument *self);
EmberWatcher *ember_document_get_watcher(EmberDocument *self);
EmberNotebook *ember_document_get_notebook(EmberDocument *self);

/* The Analysis. */

/* What is asked of the files on show. During a load it has their runs, not those being read. It is
 * borrowed until the next edit or "changed". */
const EmberAnalysis *ember_document_get_analysis(EmberDocument *self);
/* A copy of the newest Analysis, to be changed and applied. */
EmberAnalysis *ember_document_edit(EmberDocument *self);
/* Reads and computes what @analysis needs. If reading fails, the runs on show stay. Each change of
 * the filters or the time range is one step of undo. */
void ember_document_apply(EmberDocument *self, const EmberAnalysis *analysis);
/* The same, but first forgets what was open, with its selection, search and undo. */
void ember_document_start_over(EmberDocument *self, const EmberAnalysis *analysis);

/* The same for an analysis of another day, whose window was in @window_state. */
void ember_document_carry_on(EmberDocument *self, const EmberAnalysis *analysis,
                             GVariant *window_state);
/* Whether the properties that are being notified come from a saved analysis, not from the user. */
gboolean ember_document_is_restoring(EmberDocument *self);
/* The a{sv} that came with a saved analysis, once; else NULL. */
GVariant *ember_document_take_window_state(EmberDocument *self);

/* All edits between these two are one step of undo. */
void ember_document_begin_step(EmberDocument *self);
void ember_document_end_step(EmberDocument *self);
gboolean ember_document_can_undo(EmberDocument *self);
gboolean ember_document_can_redo(EmberDocument *self);
void ember_document_undo(EmberDocument *self);
void ember_document_redo(EmberDocument *self);

/* Loading. */

/* Reads the files again. The Analysis, the selection and its history are kept. */
void ember_document_reload(EmberDocument *self);
/* FALSE if nothing is open, or a run came from a pipe. */
gboolean ember_document_can_reload(EmberDocument *self);
/* Stops a load or a reload. */
void ember_document_cancel(EmberDocument *self);
EmberDocumentState ember_document_get_state(EmberDocument *self);
/* Whether newer Snapshots are on their way. */
gboolean ember_document_is_busy(EmberDocument *self);
/* Whether that is because files are being read, and how far they are: 0 to 1, or -1 if unknown. */
gboolean ember_document_is_loading(EmberDocument *self);
double ember_document_get_progress(EmberDocument *self);
/* The object whose symbols are being downloaded, or NULL. The progress is then that download's. */
const char *ember_document_get_download(EmberDocument *self);
/* The name of the last candidate, for titles and the names of exports; "" if there is none. */
const char *ember_document_get_title(EmberDocument *self);

/* The first load of a large call graph leaves out its costs by line and instruction, and reads them
 * once the profile is on show. They come with EMBER_CHANGED_SNAPSHOT, in a Profile with the same
 * ids. This says whether they are still to come, and if so starts on them at once. */
gboolean ember_document_await_positions(EmberDocument *self);
/* Calls @callback when the document has them, or has no profile any more. The wait fails only if
 * it is cancelled. Take the Profile or the Snapshots after it. */
void ember_document_wait_for_positions(EmberDocument *self, GCancellable *cancellable,
                                       GAsyncReadyCallback callback, gpointer user_data);
gboolean ember_document_wait_for_positions_finish(EmberDocument *self, GAsyncResult *result,
                                                  GError **error);

/* What follows from the Analysis and the files. All are NULL unless the document is ready, and are
 * borrowed until the next "changed": take a reference to keep one or to give it to a worker. */

const EmberInputs *ember_document_get_inputs(EmberDocument *self);
const EmberProfile *ember_document_get_profile(EmberDocument *self);
/* The Analysis in the ids of that profile. These two may be ahead of the Snapshots. Of the second,
 * which is NULL unless a baseline is pinned, only the parts and the time range count. */
const EmberQuery *ember_document_get_query(EmberDocument *self);
const EmberQuery *ember_document_get_pinned_baseline(EmberDocument *self);
/* Every EmberMetric that the profile can show, the user's own too. */
const GPtrArray *ember_document_get_metrics(EmberDocument *self);
const EmberSnapshotSet *ember_document_get_snapshots(EmberDocument *self);
/* In a comparison, that of the candidate. */
const EmberSnapshot *ember_document_get_snapshot(EmberDocument *self);
/* The name to show, as the display options have it. It lasts as long as the profile is open. */
const char *ember_document_get_function_name(EmberDocument *self, guint32 function);
