/* The sources and binaries of the run that a Query shows. */
#pragma once

#include "ember-object.h"
#include "ember-query.h"

/* It takes the folder and age of the profile from the first active part. */
EmberFileFinder *ember_code_finder_new(const EmberQuery *query, const EmberSymbolOptions *options);

/* Sets @info to what the active parts know of the object at @path, or to NULL. Fails with
 * EMBER_ERROR_UNSUPPORTED if they ran several builds of it, as the addresses are then mixed. */
gboolean ember_code_find_build(const EmberQuery *query, const char *path,
                               const EmberObjectInfo **info, GError **error);

/* Blocks, and returns that build, whose binary or debug information was found. Fails with
 * G_IO_ERROR_NOT_FOUND if neither was, or only those of another build. */
EmberObject *ember_code_open_object(const EmberQuery *query, const char *path,
                                    const EmberFileFinder *finder, GCancellable *cancellable,
                                    const EmberObjectInfo **info, GError **error);

/* These set such an error. */
void ember_code_fail_missing(const char *path, GError **error);
void ember_code_fail_changed(const char *path, GError **error);
