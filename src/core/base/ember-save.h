/* Writes a file so that a failure, a full disk or a kill leaves the earlier one whole: the bytes
 * go to a new file beside it, which takes its name only once it is complete and on the disk.
 *
 * A path of NULL or "-" is standard output. That, a pipe, a device and any name of an open
 * descriptor, such as /dev/fd/3, are written directly. A symbolic link is followed, and the earlier
 * file's permissions stay.
 *
 * No save replaces or adds to a file that the program has read as an input, under whatever name. */
#pragma once

#include "ember-basics.h"

/* Marks @path, or standard input for "-", as an input. Whoever reads a file for the user calls
 * this, on any thread. It holds until the program ends, or until each call has been undone. */
void ember_save_protect(const char *path);
void ember_save_unprotect(const char *path);
/* Fails with EMBER_ERROR_USAGE if @path is an input. Every save checks this by itself, so call it
 * only to fail before long work, or before another program writes @path. */
gboolean ember_save_check(const char *path, GError **error);

/* What follows the last dot of the file's name, in lower case, for choosing a format. NULL if there
 * is none, or if @path is NULL. */
char *ember_path_get_suffix(const char *path);

typedef struct _EmberSave EmberSave;

EmberSave *ember_save_begin(const char *path, GError **error);
/* A buffered stream, which the save owns and closes. */
GOutputStream *ember_save_get_stream(EmberSave *self);
/* Puts the new file in place. Call it only if every write succeeded. */
gboolean ember_save_commit(EmberSave *self, GCancellable *cancellable, GError **error);
/* Puts the file's name in front of an @error that a write to the stream gave. */
void ember_save_explain(const EmberSave *self, GError **error);
/* Without a commit, nothing has changed. */
void ember_save_free(EmberSave *self);

/* All of the above in one call. */
gboolean ember_save_bytes(const char *path, GBytes *bytes, GCancellable *cancellable,
                          GError **error);
/* The one exception: a .ember file that was opened may be saved again in its place. */
gboolean ember_save_bytes_over_input(const char *path, GBytes *bytes, GCancellable *cancellable,
                                     GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSave, ember_save_free)
