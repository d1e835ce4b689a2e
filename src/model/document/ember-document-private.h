/* What the files of EmberDocument share. New figures come about in two steps, each a job: loading
 * turns the wanted Sources into a Profile, and computing turns a Profile and the Query into
 * Figures. Nothing that the getters return changes until the second step is done. */
#pragma once

#include "ember-document-runs.h"
#include "ember-job.h"
#include "ember-lazy-list.h"
#include "ember-narrowing.h"
#include "ember-properties.h"

/* An entry of the selection's history. */
typedef struct {
  guint32 function;
  guint32 cycle; /* its number, or 0 */
} EmberVisit;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): one a window, grouped by subject */
struct _EmberDocument {
  GObject parent_instance;

  EmberDocumentState state;
  char *error_message;

  EmberInputs *inputs; /* on show */
  EmberInputs *wanted; /* being loaded, or loaded and waiting for its figures */
  gboolean demangle;
  gboolean merge_names;
  GCancellable *load_job;
  gint *progress; /* shared with the load job */
  guint progress_timer;

  GPtrArray *monitors;
  guint watch_timer;
  GCancellable *watch_job;
  char *changes_on_disk; /* NULL unless it is outdated */
  gint64 last_change_time;

  EmberQuery *query;
  EmberQuery *pinned;
  gboolean normalized;
  char *second_event;
  GStrv definitions;
  gboolean find_cycles;
  double cycle_cut;
  GPtrArray *undo; /* EmberNarrowing */
  GPtrArray *redo;
  GCancellable *compute_job;
  EmberSnapshotSet *snapshots;
  GPtrArray *metrics;
  EmberLazyList *parts;

  GArray *history; /* EmberVisit */
  guint history_position;

  char *search_text;
  GBytes *search_matches;
  GCancellable *search_job;

  gboolean percent;
  gboolean percent_of_parent;
  gboolean short_names;
  GHashTable *shortened; /* a name of the profile -> its short form */
  EmberColorBy color_by;
  gboolean my_code_only;
  GStrv show_patterns;
  GStrv hide_patterns;
};

/* ember-document.c */
void ember_document_emit(EmberDocument *self, EmberChanges changes);
/* Gives up on what was wanted. Without figures to fall back on, the document has failed. */
void ember_document_fail(EmberDocument *self, const GError *error);
/* Stops all work and drops all that belongs to the profile. */
void ember_document_clear(EmberDocument *self);

/* ember-document-load.c */
/* A copy of the newest Sources, to edit and pass to ember_document_load(), which takes it. */
EmberInputs *ember_document_edit_inputs(EmberDocument *self);
void ember_document_load(EmberDocument *self, EmberInputs *inputs);
/* The same, but first forgets what was open. */
void ember_document_start_over(EmberDocument *self, EmberInputs *inputs);
void ember_document_stop_loading(EmberDocument *self);

/* ember-document-watch.c */
void ember_document_watch(EmberDocument *self);
void ember_document_unwatch(EmberDocument *self);

/* ember-document-compute.c */
void ember_document_compute(EmberDocument *self);

/* ember-document-query.c */
void ember_document_query_edited(EmberDocument *self);
/* Forgets the steps of undo that would change nothing, as after a filter that failed. */
void ember_document_drop_idle_steps(EmberDocument *self);

/* ember-document-selection.c */
/* Moves the history from @old, which may be NULL, to the profile now on show. */
void ember_document_carry_selection(EmberDocument *self, const EmberProfile *old);

/* ember-document-search.c */
void ember_document_restart_search(EmberDocument *self);

/* ember-part.c */
EmberLazyList *ember_part_list_new(EmberDocument *document);
