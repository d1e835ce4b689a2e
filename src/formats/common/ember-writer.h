/* The formats that can be written, and what a writer is given.
 *
 * A writer writes all of a Profile. Parts, time range and filters are applied beforehand, by
 * ember_snapshot_to_profile(), and the profile's default event is the one that the user chose. */
#pragma once

#include "ember-builder.h"

typedef struct {
  const EmberProfile *profile;
  GString *out; /* the writer appends to this */

  /* Private. */
  GOutputStream *stream;
  GCancellable *cancellable;
  GError *error;
} EmberWriting;

/* Call this after each record: it passes on what has gathered in @out once that is worth a write.
 * FALSE means that writing has failed or was cancelled, and the writer may as well return. */
gboolean ember_writing_proceed(EmberWriting *self);

/* The samples of all parts added together: one row for each node that has a cost. The caller
 * clears it. */
EmberRows ember_writing_sum_stacks(const EmberWriting *self);

/* What a format can hold beyond named functions and the costs of one event. */
typedef enum {
  EMBER_HOLDS_EVENTS = 1 << 0, /* more than one */
  EMBER_HOLDS_UNITS = 1 << 1,
  EMBER_HOLDS_PARTS = 1 << 2,
  EMBER_HOLDS_STACKS = 1 << 3,
  EMBER_HOLDS_TIMES = 1 << 4,
  EMBER_HOLDS_CALL_COUNTS = 1 << 5,
  EMBER_HOLDS_FILES = 1 << 6,
  EMBER_HOLDS_OBJECTS = 1 << 7,
  EMBER_HOLDS_LINES = 1 << 8,
  EMBER_HOLDS_ADDRESSES = 1 << 9,
  EMBER_HOLDS_JUMPS = 1 << 10,
  EMBER_HOLDS_FRACTIONS = 1 << 11,
  EMBER_HOLDS_NEGATIVE_COSTS = 1 << 12,
} EmberHolds;

typedef struct {
  const char *id;        /* "folded", as `convert --to` takes it */
  const char *title;     /* for people; marked with N_() */
  const char *extension; /* ".folded" */
  /* Every part must hold samples, so a graph must come as its estimated stacks. A writer without
   * this takes each part as it is, samples or graph. */
  gboolean needs_stacks;
  gboolean gzipped;         /* the output is compressed for the writer */
  gboolean joins_namesakes; /* it has files, but no way to tell functions apart by position */
  EmberHolds holds;
  void (*write)(EmberWriting *writing);
} EmberWriter;

/* What to load so that the writer has all that it can hold. */
EmberKeep ember_writer_get_keep(const EmberWriter *self);

/* Translated sentences on what the format cannot hold of @source, which is the profile as it was
 * loaded. Empty if nothing is lost. */
GStrv ember_writer_list_losses(const EmberWriter *self, const EmberProfile *source);

/* Leaves @stream open. The error is the stream's own and names no file. */
gboolean ember_writer_write(const EmberWriter *self, const EmberProfile *profile,
                            GOutputStream *stream, GCancellable *cancellable, GError **error);
/* Writes to @path as ember-save.h does; NULL is standard output. */
gboolean ember_writer_save(const EmberWriter *self, const EmberProfile *profile, const char *path,
                           GCancellable *cancellable, GError **error);
