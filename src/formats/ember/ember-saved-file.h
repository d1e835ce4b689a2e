/* A .ember file in memory, still packed: a record, and the columns of each run. Immutable and
 * reference-counted. docs/formats/ember.md describes the format. Errors name no file. */
#pragma once

#include "ember-builder.h"

#define EMBER_SAVED_FORMAT_ID "ember"
#define EMBER_SAVED_MAGIC "\211EMBER\r\n"
/* Raise it for any change that an earlier reader would misread. A new column is no such change. */
#define EMBER_SAVED_VERSION 1U

typedef struct _EmberSavedFile EmberSavedFile;

/* Whether @path is a regular file that begins like one. */
gboolean ember_is_saved_file(const char *path);

/* These check the version and the checksum. The first blocks. */
EmberSavedFile *ember_saved_file_open(const char *path, GCancellable *cancellable, GError **error);
EmberSavedFile *ember_saved_file_new(GBytes *bytes, GError **error);
EmberSavedFile *ember_saved_file_ref(const EmberSavedFile *self);
void ember_saved_file_unref(EmberSavedFile *self);

/* At least 1. */
guint ember_saved_file_count_runs(const EmberSavedFile *self);
/* An a{sv} in normal form. */
GVariant *ember_saved_file_read_record(const EmberSavedFile *self, GError **error);
/* Blocks. @path is where the file was, and @keep_order is as in EmberLoadOptions. */
EmberProfile *ember_saved_file_read_run(const EmberSavedFile *self, guint run, const char *path,
                                        EmberKeep keep, gboolean keep_order,
                                        GCancellable *cancellable, GError **error);

/* For a @profile that was read without the record, and is not shared yet. It gets a warning if the
 * record has notes, filters, or a choice of parts or times. */
void ember_saved_file_warn_of_unused(const EmberSavedFile *self, const char *path,
                                     EmberProfile *profile);

/* Blocks, and returns the bytes of a file with @record, an a{sv}, and one run for each of
 * @profiles. Only @with_code does it hold their embedded sources and machine code. */
GBytes *ember_saved_file_write(GVariant *record, const GPtrArray *profiles, gboolean with_code,
                               GCancellable *cancellable, GError **error);

/* Puts the checksum into the header of the @length bytes of a file, if it has a whole header. */
void ember_saved_file_seal(guint8 *data, gsize length);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSavedFile, ember_saved_file_unref)
