/* The user's lists of where sources and binaries are: folders to search, and path maps. */
#pragma once

#define EMBER_KEY_SOURCE_FOLDERS "source-folders"
#define EMBER_KEY_PATH_MAPS "path-maps"

/* These put an entry first in the user's list. A map replaces any other for the same prefix. */
void ember_add_source_folder(const char *folder);
void ember_add_path_map(const char *map);
/* @key is one of the two above. */
void ember_remove_source_path(const char *key, const char *entry);
