/* Looks for the files of one build of an object. A file of another build is never returned. */
#pragma once

#include "ember-file-finder.h"
#include "ember-mapped-file.h"

#define EMBER_VDSO "[vdso]"

typedef struct {
  const EmberFileFinder *finder;
  GCancellable *cancellable;
  char *path;         /* as it was recorded */
  char *build_id;     /* in hexadecimal; if it is "", times and @mapped decide instead */
  GStrv other_paths;  /* where else the object may be; or NULL */
  gboolean is_local;  /* it was recorded under the kernel that is running */
  gboolean downloads; /* from debuginfod, if the user has turned that on */
  gboolean is_chosen; /* the user has named @path, so its time does not count against it */
  EmberMappedFile mapped;

  gboolean met_other_build; /* set by the search */
} EmberObjectSearch;

/* These block, and return NULL if nothing is found. */

/* A file that has its code. */
EmberElf *ember_object_search_binary(EmberObjectSearch *self);
/* A file that has debug information or symbols which @binary lacks. That may be NULL. */
EmberElf *ember_object_search_debug_file(EmberObjectSearch *self, const EmberElf *binary);
/* The file of shared debug information that @debug_file calls @name. */
EmberElf *ember_object_search_shared_file(const EmberObjectSearch *self, const EmberElf *debug_file,
                                          const char *name, const char *build_id);
