/* Sources say what a document reads: its runs, each a list of paths, and how to read them. They are
 * a plain value. The document edits a copy, a worker loads what that copy lacks, and only if all
 * goes well does it take the place of the original. */
#pragma once

#include "ember-comparison.h"
#include "ember-load.h"
#include "ember-renaming.h"

typedef struct {
  guint serial; /* the same in every copy */
  char *name;
  EmberSideId side;
  GStrv paths;
  EmberProfile *profile; /* as it was read; NULL if it has yet to be */
  char *stamp;           /* of its files, just before they were read */
} EmberRun;

typedef struct {
  GArray *runs; /* EmberRun */
  EmberGranularity granularity;
  EmberTags tags;
  char *split_by;
  EmberRenaming renaming;
  EmberProfile *profile; /* all runs as one; NULL until they are loaded */
} EmberInputs;

EmberInputs *ember_inputs_new(void);
/* The copy shares what each run has read, but has no profile of the whole. */
EmberInputs *ember_inputs_copy(const EmberInputs *self);
void ember_inputs_free(EmberInputs *self);

static inline EmberRun *
ember_inputs_get_run(const EmberInputs *self, guint index)
{
  return &g_array_index(self->runs, EmberRun, index);
}

/* A baseline goes before the candidates, as the last run lends the whole its files and lines. */
void ember_inputs_add_run(EmberInputs *self, const char *const *paths, EmberSideId side);
/* The index of the run, or EMBER_NONE. */
guint ember_inputs_find_run(const EmberInputs *self, guint serial);
/* Or of the last run, if none is a candidate. */
guint ember_inputs_find_last_candidate(const EmberInputs *self);
/* Takes over what @loaded, a copy of @self, has read. */
void ember_inputs_adopt(EmberInputs *self, EmberInputs *loaded);

/* Standard input and other pipes are not. */
gboolean ember_run_is_rereadable(const EmberRun *run);
/* Makes the next load read @run again, if it can be. */
void ember_run_forget(EmberRun *run);

/* These two block. Progress is stored atomically, in thousandths, or -1 while it is unknown. */
gboolean ember_inputs_load(EmberInputs *self, gint *progress, GCancellable *cancellable,
                           GError **error);
/* NULL unless a file has been written, or has joined a family or folder, since it was read. The
 * text is another after each such change. */
char *ember_inputs_describe_changes(const EmberInputs *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberInputs, ember_inputs_free)
