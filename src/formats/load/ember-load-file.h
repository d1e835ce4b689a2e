/* Reads one file into a builder of its own, in pieces on several cores where that pays. Only
 * this folder needs it. */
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

/* Counts @n_bytes more of the input as read. */
void ember_loading_report_progress(EmberLoading *loading, gsize n_bytes);
/* FALSE if the load is cancelled, or @memory is too much for @n_stored bytes of input. */
gboolean ember_loading_can_go_on(EmberLoading *loading, guint64 memory, guint64 n_stored,
                                 GError **error);
void ember_name_file_in_error(GError **error, const char *path);

/* Reads @stream, which was opened from @path. The builder has the format, the path and the
 * warnings, and may have no cost. */
EmberBuilder *ember_load_stream(EmberLoading *loading, const char *path, EmberStream *stream,
                                GError **error);
/* The same where @path may be a regular file, which can then be read in pieces. */
EmberBuilder *ember_load_opened_file(EmberLoading *loading, const char *path, EmberStream *stream,
                                     GError **error);
EmberBuilder *ember_load_file(EmberLoading *loading, const char *path, GError **error);
