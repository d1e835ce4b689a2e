/* Reads one file into a builder of its own, in pieces on several cores where that pays. Only
 * ember-load.c needs this. */
#pragma once

#include "ember-reader.h"

/* What all the files of one load share. */
typedef struct {
  const EmberLoadOptions *options;
  GCancellable *cancellable;
  guint n_threads; /* how many one file may use */
  int abandoned;   /* atomic: another file has failed, so the rest need not be read */

  GMutex progress_lock;
  guint64 done;
  guint64 total;
} EmberLoading;

/* Reads @stream, which was opened from @path. The builder has the format, the path and the
 * warnings, and may have no cost. */
EmberBuilder *ember_load_stream(EmberLoading *loading, const char *path, EmberStream *stream,
                                GError **error);
EmberBuilder *ember_load_file(EmberLoading *loading, const char *path, GError **error);
