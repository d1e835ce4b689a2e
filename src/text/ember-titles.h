/* The names that the program made up itself, such as "all" and "Before", in the user's language.
 * These are for the window. Reports and exported files keep the names, which scripts look for. */
#pragma once

#include "ember-tree.h"

/* Both are the plain name where the profile gave it. */
const char *ember_part_info_get_title(const EmberPartInfo *part);
const char *ember_tree_get_title(const EmberTree *tree, guint32 node);
