/* Reads an input that the user named, which may be a tar or zip archive. An archive is read as a
 * folder is, but with its subfolders. Only ember-load.c needs this. */
#pragma once

#include "ember-load-file.h"

/* As ember_load_stream() and ember_load_file(). */
EmberBuilder *ember_load_stream_or_archive(EmberLoading *loading, const char *path,
                                           EmberStream *stream, GError **error);
EmberBuilder *ember_load_file_or_archive(EmberLoading *loading, const char *path, GError **error);
