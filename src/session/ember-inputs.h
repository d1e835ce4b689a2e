/* Inputs are the files of an Analysis once they have been read: its runs with their functions
 * renamed, joined into one Profile. Both programs open files through here, and for as long as
 * Inputs exist no save may replace their files. Immutable and reference-counted. */
#pragma once

#include "ember-saved-record.h"

typedef struct _EmberLoadedRun EmberLoadedRun;

typedef struct {
  /* What was asked for, with every run sorted. Only its EMBER_ASPECTS_INPUTS matter here. */
  EmberAnalysis *analysis;
  EmberProfile *profile; /* with several runs, run i is made of the parts whose run is i */
  /* If this load opened a .ember file by itself, the record in that; else NULL. The Analysis above
   * is then the file's, in all of EMBER_ASPECTS_SAVED. */
  EmberSavedRecord *restored;

  /* Private. */
  EmberLoadedRun *runs;
} EmberInputs;

/* How to load, as opposed to what. */
typedef struct {
  EmberKeep keep; /* these three are as in EmberLoadOptions */
  gboolean keep_order;
  gboolean may_defer_positions; /* only with @for_reuse; see ember_inputs_read_positions() */
  /* Keeps each run as it was read, and notes the state of its files. Only then can the result be
   * passed as @earlier, or be asked for changes. */
  gboolean for_reuse;
  const EmberInputs *earlier; /* runs that it has already are not read again; may be NULL */
  gboolean rereads;           /* they are read again all the same, except from a pipe */
  EmberProgressFunc progress; /* may be NULL */
  EmberDownloadFunc download_progress; /* may be NULL; it gets the same data */
  gpointer progress_data;
} EmberInputsOptions;

/* Blocks. @analysis has at least one run. */
EmberInputs *ember_inputs_load(const EmberAnalysis *analysis, const EmberInputsOptions *options,
                               GCancellable *cancellable, GError **error);
/* Blocks. Completes Inputs whose profile has EMBER_DEFERS_POSITIONS; the new profile shares its
 * ids. A run whose files have changed or gone meanwhile stays as it was read, and gets a warning in
 * place of its positions. It fails only if it is cancelled. */
EmberInputs *ember_inputs_read_positions(const EmberInputs *self, GCancellable *cancellable,
                                         GError **error);
EmberInputs *ember_inputs_ref(const EmberInputs *self);
void ember_inputs_unref(EmberInputs *self);

/* A run as it was read, before any renaming. Only with for_reuse. */
const EmberProfile *ember_inputs_get_run(const EmberInputs *self, guint index);
/* The .ember file that the Analysis came from, or NULL. */
const char *ember_inputs_get_saved_path(const EmberInputs *self);

/* FALSE if a run came from standard input or another pipe, or if all came from .ember files. */
gboolean ember_inputs_can_reread(const EmberInputs *self);
/* Blocks. NULL unless a file has been written, or has joined a family or folder, since it was read.
 * The text is another after each such change. */
char *ember_inputs_describe_changes(const EmberInputs *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberInputs, ember_inputs_unref)
