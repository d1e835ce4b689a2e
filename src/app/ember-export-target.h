/* The kinds of file that the window can export, pictures and data, and how each is saved. */
#pragma once

#include "ember-image.h"
#include "ember-snapshot.h"
#include "ember-writer.h"

typedef struct {
  const char *id;
  const char *title;       /* translated, like the next */
  const char *description; /* what it is good for */
  const char *extension;
  EmberImageFormat image;
  const EmberWriter *writer; /* NULL for a picture */
} EmberExportTarget;

/* A GArray of EmberExportTarget. */
GArray *ember_export_targets_list(gboolean with_pictures);

/* All that a worker needs to save one file. It owns its fields. */
typedef struct {
  EmberExportTarget target;
  char *path;
  GBytes *svg; /* for a picture */
  double scale;
  EmberSnapshot *snapshot; /* for data */
} EmberExport;

void ember_export_free(EmberExport *self);
/* Blocks. If it fails, a file that was there stays whole. */
gboolean ember_export_save(const EmberExport *self, GCancellable *cancellable, GError **error);
