/* Exporting, for both programs: the kinds of file, what goes into one, and what it leaves out. */
#pragma once

#include "ember-picture-format.h"
#include "ember-picture.h"
#include "ember-snapshot.h"
#include "ember-symbol-options.h"
#include "ember-writer.h"

typedef struct {
  const char *id;
  const char *title;       /* translated, like the next */
  const char *description; /* what it is good for */
  const char *extension;
  EmberPictureFormat image;
  const EmberWriter *writer; /* NULL for a picture */
} EmberExportTarget;

/* A GArray of EmberExportTarget. */
GArray *ember_export_targets_list(gboolean with_pictures);

/* The figures of a Snapshot in the format of a writer. A plain value that borrows both. */
typedef struct {
  const EmberSnapshot *snapshot;
  const EmberWriter *writer;
  gboolean full_command;      /* without it, command lines are cut as ember-redaction.h says */
  EmberSymbolOptions symbols; /* for the lines that reading left out; borrowed */
} EmberDataExport;

/* Translated sentences on what the file will lack or estimate. Empty if nothing is lost. */
GStrv ember_data_export_list_notes(const EmberDataExport *self);
/* Blocks. What to give to the writer. Fails with EMBER_ERROR_EMPTY if no cost is left. */
EmberProfile *ember_data_export_make_profile(const EmberDataExport *self, GCancellable *cancellable,
                                             GError **error);
/* Saves that @profile, so that a folder which also holds its source does not count both. */
gboolean ember_data_export_save(const EmberDataExport *self, const EmberProfile *profile,
                                const char *path, GCancellable *cancellable, GError **error);

/* A picture with the user's choices, for a worker. It owns its fields. */
typedef struct {
  EmberPicture *picture;
  EmberPictureSetup setup;
  char *title; /* these two are the setup's */
  char *subtitle;
} EmberPictureRequest;

EmberPictureRequest *ember_picture_request_new(EmberPicture *picture,
                                               const EmberPictureSetup *setup);
void ember_picture_request_free(EmberPictureRequest *self);

/* All that a worker needs to save one file. It owns its fields. */
typedef struct {
  EmberExportTarget target;
  char *path;
  EmberPictureRequest *picture_request; /* for a picture */
  GBytes *svg; /* of the picture request, or NULL if that has yet to be written */
  double scale;
  EmberSnapshot *snapshot; /* this and the rest are for data */
  gboolean full_command;
  EmberSymbolOptions symbols;
} EmberExport;

void ember_export_free(EmberExport *self);
/* Blocks. If it fails, a file that was there stays whole. */
gboolean ember_export_save(const EmberExport *self, GCancellable *cancellable, GError **error);
