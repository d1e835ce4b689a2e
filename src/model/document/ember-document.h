/* EmberDocument is what one window shows: the files, the Query that the user has built, and the
 * Snapshots that answer it. It lives on the main thread. A setter returns at once; a worker then
 * computes the new figures, and they are swapped in together with one "changed" signal. Until then
 * the getters keep giving the old ones, which always agree with each other. Comparing is in
 * ember-document-runs.h.
 *
 * Signals:
 *   changed (EmberChanges changes)
 *   failed (const char *message)     a reload or a query failed, and the old figures stay
 *
 * Properties that can be bound:
 *   state, progress, busy, outdated, error-message (read-only)
 *   search-text, percent, percent-of-parent, short-names, demangle, merge-names,
 *   normalized, find-cycles, cycle-cut, definitions,
 *   my-code-only, show-patterns, hide-patterns, color-by ("name", "object" or "file") */
#pragma once

#include "ember-cost-text.h"
#include "ember-inputs.h"
#include "ember-palette.h"
#include "ember-snapshot-set.h"

typedef enum {
  EMBER_DOCUMENT_EMPTY,
  EMBER_DOCUMENT_LOADING,
  EMBER_DOCUMENT_READY, /* it stays so during a reload */
  EMBER_DOCUMENT_FAILED,
} EmberDocumentState;

typedef enum {
  EMBER_CHANGED_PROFILE = 1 << 0,   /* every id means something else; comes with all the others */
  EMBER_CHANGED_SNAPSHOT = 1 << 1,  /* new figures: any of the Snapshots, or the comparison */
  EMBER_CHANGED_SELECTION = 1 << 2, /* the selected function or cycle, and the history */
  EMBER_CHANGED_SEARCH = 1 << 3,
  EMBER_CHANGED_DISPLAY = 1 << 4, /* percentages, short names, colours: the same figures */
  EMBER_CHANGED_MY_CODE = 1 << 5, /* "my code only" or its patterns */
  EMBER_CHANGED_QUERY = 1 << 6,   /* what is asked for; its figures follow later */
  EMBER_CHANGED_ALL = (1 << 7) - 1,
} EmberChanges;

#define EMBER_TYPE_DOCUMENT (ember_document_get_type())
G_DECLARE_FINAL_TYPE(EmberDocument, ember_document, EMBER, DOCUMENT, GObject)

EmberDocument *ember_document_new(void);

/* Loading. */

/* Forgets what was open, and loads @paths as one profile. */
void ember_document_open(EmberDocument *self, const char *const *paths);
/* Reads the files again. The query, the selection and the history are kept, by name. */
void ember_document_reload(EmberDocument *self);
/* These two read again too. Neither they nor a reload can be used on a pipe. */
void ember_document_add_files(EmberDocument *self, const char *const *paths);
void ember_document_set_reading(EmberDocument *self, EmberGranularity granularity, EmberTags tags,
                                const char *split_by);
gboolean ember_document_can_reload(EmberDocument *self);
/* Stops a load or a reload. */
void ember_document_cancel(EmberDocument *self);
EmberDocumentState ember_document_get_state(EmberDocument *self);
/* Whether newer figures are on their way. */
gboolean ember_document_is_busy(EmberDocument *self);
/* Whether that is because files are being read, and how far they are: 0 to 1, or -1 if unknown. */
gboolean ember_document_is_loading(EmberDocument *self);
double ember_document_get_progress(EmberDocument *self);
/* Whether the files have changed on disk since they were read. */
gboolean ember_document_is_outdated(EmberDocument *self);
/* What is on show, or failed to load; else NULL. */
const EmberInputs *ember_document_get_inputs(EmberDocument *self);
/* The name of the first file, for titles and the names of exports; "" if there is none. */
const char *ember_document_get_title(EmberDocument *self);

/* The figures. All are NULL unless the document is ready, and are borrowed until the next
 * "changed": take a reference to keep one or to give it to a worker. */

const EmberSnapshotSet *ember_document_get_snapshots(EmberDocument *self);
const EmberProfile *ember_document_get_profile(EmberDocument *self);
/* In a comparison, that of the candidate. */
const EmberSnapshot *ember_document_get_snapshot(EmberDocument *self);
/* The same query in the second event, or NULL if none is chosen. */
const EmberSnapshot *ember_document_get_second_snapshot(EmberDocument *self);
/* The baseline, of the same profile; NULL unless runs are being compared. */
const EmberSnapshot *ember_document_get_base_snapshot(EmberDocument *self);

/* The query. */

/* What is asked for, which may be ahead of the Snapshot's own query. */
const EmberQuery *ember_document_get_query(EmberDocument *self);
/* EmberPart objects; setting one's "active" property changes the query. */
GListModel *ember_document_get_parts(EmberDocument *self);
/* @active has one byte a part. */
void ember_document_set_active_parts(EmberDocument *self, const guint8 *active);
guint32 ember_document_count_active_parts(EmberDocument *self);

/* Every EmberMetric that the profile can show, the user's own too. */
const GPtrArray *ember_document_get_metrics(EmberDocument *self);
void ember_document_set_event(EmberDocument *self, const char *name);
/* NULL for none. */
const char *ember_document_get_second_event(EmberDocument *self);
void ember_document_set_second_event(EmberDocument *self, const char *name);
/* The user's derived events, each "Name = Ir + 10 L1m". The window remembers them. */
const char *const *ember_document_get_definitions(EmberDocument *self);
void ember_document_set_definitions(EmberDocument *self, const char *const *definitions);

/* Each change of the filters or the time range is one step of undo. */
void ember_document_add_filter(EmberDocument *self, const EmberFilter *filter);
void ember_document_remove_filter(EmberDocument *self, guint index);
/* The time range goes too. */
void ember_document_clear_filters(EmberDocument *self);
/* As in EmberQuery: G_MININT64 and G_MAXINT64 for no bound. */
void ember_document_set_time_range(EmberDocument *self, gint64 from, gint64 to);
/* Whether there is a filter or a time range. */
gboolean ember_document_is_filtered(EmberDocument *self);
gboolean ember_document_can_undo(EmberDocument *self);
gboolean ember_document_can_redo(EmberDocument *self);
void ember_document_undo(EmberDocument *self);
void ember_document_redo(EmberDocument *self);

/* The selection. A profile opens with a function selected. */

/* EMBER_NONE if there is none. It may have no cost in the current Snapshot. While a cycle is
 * selected this is its heaviest member. */
guint32 ember_document_get_selected_function(EmberDocument *self);
void ember_document_select_function(EmberDocument *self, guint32 function);
/* Of the current Snapshot, or NULL. */
const EmberCycle *ember_document_get_selected_cycle(EmberDocument *self);
void ember_document_select_cycle(EmberDocument *self, const EmberCycle *cycle);
gboolean ember_document_can_go_back(EmberDocument *self);
gboolean ember_document_can_go_forward(EmberDocument *self);
void ember_document_go_back(EmberDocument *self);
void ember_document_go_forward(EmberDocument *self);

/* The search. */

/* "" if there is none. */
const char *ember_document_get_search_text(EmberDocument *self);
void ember_document_set_search_text(EmberDocument *self, const char *text);
/* One byte a function, 1 for a match; NULL without a search. */
GBytes *ember_document_get_search_matches(EmberDocument *self);

/* The display. */

gboolean ember_document_get_percent(EmberDocument *self);
/* Whether a view that has a parent for its rows takes percentages of that, not of the total. */
gboolean ember_document_get_percent_of_parent(EmberDocument *self);
EmberColorBy ember_document_get_color_by(EmberDocument *self);
gboolean ember_document_get_short_names(EmberDocument *self);
/* The name to show, shortened if the user wants that. It lasts as long as the profile is open. */
const char *ember_document_get_function_name(EmberDocument *self, guint32 function);

/* Whether trees group runs of library frames, and the patterns that overrule what a library is. */
gboolean ember_document_get_my_code_only(EmberDocument *self);
const char *const *ember_document_get_show_patterns(EmberDocument *self);
const char *const *ember_document_get_hide_patterns(EmberDocument *self);
