/* Which files a path stands for: itself, its Callgrind family, or those in a folder. */
#pragma once

#include "ember-basics.h"

typedef enum {
  EMBER_FILES_SINGLE,
  EMBER_FILES_FAMILY, /* one Callgrind run, split by dump and thread */
  EMBER_FILES_FOLDER, /* not all of its files need be profiles */
} EmberFileSetKind;

typedef struct {
  char *path; /* as the user gave it */
  EmberFileSetKind kind;
  GPtrArray *files; /* their paths, in natural order; empty members too */
} EmberFileSet;

/* One set for each of @paths. A file that one path brings along and another names is only in the
 * first of their sets, so that "callgrind.out.42*" counts nothing twice. */
GPtrArray *ember_file_sets_find(const char *const *paths, GError **error);
