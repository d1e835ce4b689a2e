/* What a .ember file holds beside its profiles, and how its runs come into an Analysis. */
#pragma once

#include "ember-analysis.h"
#include "ember-user-notes.h"

/* All but where to search: a file may not choose this machine's folders, or turn downloads on. */
#define EMBER_ASPECTS_SAVED ((EmberAspects) (EMBER_ASPECTS_ALL & ~EMBER_ASPECT_SEARCH))
/* Finding a note looks at all of them. */
#define EMBER_MAX_USER_NOTES 10000U

/* It owns its fields. */
typedef struct {
  EmberAnalysis *analysis; /* its runs are those of the file */
  GArray *notes;
  GVariant *window; /* an a{sv} that may hold anything, or NULL */
} EmberSavedRecord;

void ember_saved_record_free(EmberSavedRecord *self);
/* A floating a{sv}. */
GVariant *ember_saved_record_to_variant(const EmberSavedRecord *self);
/* The record of @file, which was read from @path. The error names no file. */
EmberSavedRecord *ember_saved_record_read(const EmberSavedFile *file, const char *path,
                                          GError **error);

/* Blocks. If the one run of @self is a .ember file that has not been opened, sets @record to that
 * of the file; else to NULL. */
gboolean ember_analysis_find_saved_record(const EmberAnalysis *self, EmberSavedRecord **record,
                                          GCancellable *cancellable, GError **error);
/* Blocks. Any other such run becomes the runs that are the file's candidates, on its own side. */
gboolean ember_analysis_open_saved_runs(EmberAnalysis *self, GCancellable *cancellable,
                                        GError **error);

/* A floating a{sv} of EMBER_ASPECTS_SAVED, without the runs or any path of this machine's. */
GVariant *ember_analysis_to_variant(const EmberAnalysis *self);
/* Sets those of a new Analysis. A key that is missing keeps its default, and one that is unknown is
 * passed over. Fails with EMBER_ERROR_MALFORMED on a value that cannot be right. */
gboolean ember_analysis_read_variant(EmberAnalysis *self, GVariant *variant, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSavedRecord, ember_saved_record_free)
