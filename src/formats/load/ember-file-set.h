/* Which files a path stands for: itself, its Callgrind family, or those in a folder. */
#pragma once

#include "ember-basics.h"

typedef enum {
  EMBER_FILES_SINGLE,
  EMBER_FILES_FAMILY,  /* one Callgrind run, split by dump and thread */
  EMBER_FILES_FOLDER,  /* not all of its files need be profiles */
  EMBER_FILES_ARCHIVE, /* what a single file may turn out to be; no set has this kind */
} EmberFileSetKind;

typedef struct {
  char *path; /* as the user gave it */
  EmberFileSetKind kind;
  GPtrArray *files; /* their paths, in natural order; empty members too */
} EmberFileSet;

void ember_file_set_free(EmberFileSet *self);

/* Answers for all the paths of one command. It lists each folder once, however many ask. */
typedef struct _EmberSetFinder EmberSetFinder;

/* No folder or family brings along one of @named_elsewhere, which may be NULL, nor the files that
 * standard output and standard error go to. */
EmberSetFinder *ember_set_finder_new(const char *const *named_elsewhere);
void ember_set_finder_free(EmberSetFinder *self);
/* Adds to the paths that are named elsewhere. */
void ember_set_finder_reserve(EmberSetFinder *self, const char *const *paths);

/* One set for each of @paths, which make up one run. A file that one path brings along and another
 * names is only in the first of their sets, so that "callgrind.out.42*" counts nothing twice. */
GPtrArray *ember_set_finder_find(EmberSetFinder *self, const char *const *paths, GError **error);

/* Whether a file with this @name is never read as part of a folder or an archive. */
gboolean ember_is_passed_over(const char *name);
/* @name without its digits, which is the same for all files of a numbered series. */
char *ember_name_series(const char *name);
/* The length of @name without the ending that a compressor gave it. */
gsize ember_measure_unpacked_name(const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSetFinder, ember_set_finder_free)
