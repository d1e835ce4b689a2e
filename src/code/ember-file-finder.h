/* Finds the sources and binaries that a profile names, which may have been built elsewhere. A path
 * from a profile is untrusted: it only ever leads to a regular file, by an absolute path. A finder
 * never changes, so any thread may use it. */
#pragma once

#include "ember-query.h"

typedef struct _EmberFileFinder EmberFileFinder;

/* @folders are searched, and @maps are "OLD=NEW" prefixes; either may be NULL. A map that
 * ember_path_map_check() refuses is ignored. @query gives the folder and age of the profile. */
EmberFileFinder *ember_file_finder_new(const EmberQuery *query, const char *const *folders,
                                       const char *const *maps);
void ember_file_finder_free(EmberFileFinder *self);

/* Tries the maps, the path itself, then ever shorter ends of it in each folder and beside the
 * profile. @recorded may be a file: URL. Returns NULL if nothing is found. */
char *ember_file_finder_find(const EmberFileFinder *self, const char *recorded);
/* The same for a program or library, which is first looked for under $SYSROOT. */
char *ember_file_finder_find_object(const EmberFileFinder *self, const char *recorded);

/* Whether the file at @path was changed after the profile was written. */
gboolean ember_file_finder_is_newer(const EmberFileFinder *self, const char *path);

/* Fails with EMBER_ERROR_USAGE. */
gboolean ember_path_map_check(const char *map, GError **error);
/* The most general map that takes @recorded to @located, so that its neighbours are found too. */
char *ember_path_map_learn(const char *recorded, const char *located);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberFileFinder, ember_file_finder_free)
