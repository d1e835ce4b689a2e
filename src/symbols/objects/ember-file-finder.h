/* Finds the sources and binaries that a profile names, which may have been built elsewhere. A path
 * from a profile is untrusted: it only ever leads to a regular file, by an absolute path. Any
 * thread may use a finder. */
#pragma once

#include "ember-debuginfod.h"

typedef struct _EmberFileFinder EmberFileFinder;

/* Copies @options, less any map that ember_path_map_check() refuses. @profile_path, which may be
 * NULL, gives the folder and age of the profile. */
EmberFileFinder *ember_file_finder_new(const EmberSymbolOptions *options, const char *profile_path);
void ember_file_finder_free(EmberFileFinder *self);

/* Before the finder is shared: the sources that the profile holds itself, by path. May be NULL. */
void ember_file_finder_set_texts(EmberFileFinder *self, GHashTable *texts);
/* The text of one of those, or NULL. */
const char *ember_file_finder_get_text(const EmberFileFinder *self, const char *recorded);

/* Tries the maps, the path itself, then ever shorter ends of it in each folder and beside the
 * profile. @recorded may be a file: URL. Returns NULL if nothing is found. */
char *ember_file_finder_find(const EmberFileFinder *self, const char *recorded);

/* These two add paths to @found, the likeliest first. */

/* All files that may be the program or library @recorded: among the symbol paths, under $SYSROOT,
 * and then as above. */
void ember_file_finder_list_objects(const EmberFileFinder *self, const char *recorded,
                                    GPtrArray *found);
/* All files that are filed under @build_id: among the symbol paths, in perf's cache, where @name
 * is "elf" or "kallsyms", and in debug packages. */
void ember_file_finder_list_builds(const EmberFileFinder *self, const char *build_id,
                                   const char *name, GPtrArray *found);

/* Whether the file at @path was changed after the profile was written. */
gboolean ember_file_finder_is_newer(const EmberFileFinder *self, const char *path);
/* Whether it was put there after that, whatever time it claims to have been changed at. */
gboolean ember_file_finder_came_later(const EmberFileFinder *self, const char *path);
/* Whether the times rule out that the file at @path is the object @recorded as it ran. A copy that
 * the user has named itself is believed. */
gboolean ember_file_finder_is_rebuilt(const EmberFileFinder *self, const char *recorded,
                                      const char *path);

/* NULL unless the user has turned it on. */
EmberDebuginfod *ember_file_finder_get_debuginfod(const EmberFileFinder *self);

/* For options that own their lists. */
EmberSymbolOptions ember_symbol_options_copy(const EmberSymbolOptions *options);
void ember_symbol_options_clear(EmberSymbolOptions *options);
/* Whether they name the same places. */
gboolean ember_symbol_options_search_alike(const EmberSymbolOptions *a,
                                           const EmberSymbolOptions *b);
/* Fails with EMBER_ERROR_USAGE for a wrong map, or a symbol path that does not exist. */
gboolean ember_symbol_options_check(const EmberSymbolOptions *options, GError **error);

/* Fails with EMBER_ERROR_USAGE. */
gboolean ember_path_map_check(const char *map, GError **error);
/* The most general map that takes @recorded to @located, so that its neighbours are found too. */
char *ember_path_map_learn(const char *recorded, const char *located);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberSymbolOptions, ember_symbol_options_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberFileFinder, ember_file_finder_free)
