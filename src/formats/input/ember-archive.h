/* The members of a tar or zip archive, one after the other, each as a stream. Nothing is written to
 * the disk, and a member's name is only ever a label. */
#pragma once

#include "ember-stream.h"

typedef struct _EmberArchive EmberArchive;

/* Whether @stream, of which nothing is consumed, holds an archive. */
gboolean ember_archive_sniff(EmberStream *stream);

/* @stream must outlive the archive. */
EmberArchive *ember_archive_new(EmberStream *stream);
void ember_archive_free(EmberArchive *self);

/* Opens the next regular file, or returns NULL at the end. The caller frees the stream before the
 * next call, and @name lasts as long. */
EmberStream *ember_archive_open_next(EmberArchive *self, const char **name);

/* A translated phrase if the archive ended before its last member, else NULL. */
const char *ember_archive_get_damage(const EmberArchive *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberArchive, ember_archive_free)
