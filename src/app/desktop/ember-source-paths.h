/* The user's lists of where sources and binaries are: folders, path maps and symbol paths. */
#pragma once

#define EMBER_KEY_SOURCE_FOLDERS "source-folders"
#define EMBER_KEY_PATH_MAPS "path-maps"
#define EMBER_KEY_SYMBOL_PATHS "symbol-paths"
#define EMBER_KEY_USE_DEBUGINFOD "use-debuginfod"

/* These put an entry first in the user's list. A map replaces any other for the same prefix. */
void ember_add_source_folder(const char *folder);
void ember_add_path_map(const char *map);
void ember_add_symbol_path(const char *path);
/* @key is that of one of those lists. */
void ember_remove_source_path(const char *key, const char *entry);
