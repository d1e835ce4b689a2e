/* Writes a file so that a failure, a full disk or a kill leaves the earlier one whole: the bytes
 * go to a new file beside it, which takes its name only once it is complete and on the disk.
 *
 * A path of NULL or "-" is standard output. That, a pipe or a device is written directly. A
 * symbolic link is followed, and the earlier file's permissions stay. */
#pragma once

#include "ember-basics.h"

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

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSave, ember_save_free)
