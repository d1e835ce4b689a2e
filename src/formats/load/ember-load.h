/* Turns paths into one Profile: finds the files, their formats and their readers, and runs the
 * readers in parallel. These calls block; the window makes them on a worker. */
#pragma once

#include "ember-load-options.h"

/* Each path is a file, a folder, an archive or "-". A Callgrind file brings its family. An error's
 * message names the file, the place and the cause; damage that can be read past is in the warnings.
 */
EmberProfile *ember_load(const char *const *paths, const EmberLoadOptions *options,
                         GCancellable *cancellable, GError **error);

/* The same, but returns a Profile for each of @runs, which are GStrvs of paths. A file that one run
 * names is never brought along by another. See ember_find_runs(). */
GPtrArray *ember_load_runs(const GPtrArray *runs, const EmberLoadOptions *options,
                           GCancellable *cancellable, GError **error);

/* Loads a file that is in memory. @name stands for it in messages. */
EmberProfile *ember_load_bytes(const char *name, GBytes *bytes, const EmberLoadOptions *options,
                               GError **error);
