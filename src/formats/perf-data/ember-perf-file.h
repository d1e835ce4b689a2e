/* The container of a recording: a file with sections, the stream that perf record -o - writes, or
 * the folder of perf record --threads. Opening it reads all that is not a record. */
#pragma once

#include "ember-perf-setup.h"
#include "ember-reader.h"

/* The fields are public and read-only. */
typedef struct {
  EmberPerfSetup *setup;
  GPtrArray *streams; /* EmberStream, each at its first record; more than one for a folder */

  /* Private. */
  EmberReader *reader;
  char *copy; /* a temporary file, for an input that cannot seek */
  int descriptor;
  guint64 size;
} EmberPerfFile;

/* An error names the file. */
EmberPerfFile *ember_perf_file_open(EmberReader *reader, GError **error);
void ember_perf_file_free(EmberPerfFile *self);

/* FALSE if reading one of the streams failed. */
gboolean ember_perf_file_check(const EmberPerfFile *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPerfFile, ember_perf_file_free)
