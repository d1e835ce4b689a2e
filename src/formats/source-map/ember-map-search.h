/* Finds the source map of each script of a profile, on this machine only, and makes sure that it is
 * that of the build that ran. A path from a profile or a script leads only to regular files, of
 * which a bounded amount is read. */
#pragma once

#include "ember-file-finder.h"
#include "ember-origins.h"

typedef struct _EmberMapSearch EmberMapSearch;

/* The fields are public and read-only. */
typedef struct {
  const EmberSourceMap *map;
  char *folder; /* where its sources' paths start */
  EmberOrigins *origins;

  /* Private. */
  EmberSourceMap *own_map;
  struct _EmberScriptFile *script;
  guint n_misfits;
  gsize nearness;
} EmberFoundMap;

/* @given are the maps and folders of maps that the user has named; it may be NULL. Fails with
 * EMBER_ERROR_USAGE if one of them cannot be used. Messages for the user are added to @warnings. */
EmberMapSearch *ember_map_search_new(const char *const *given, const EmberSymbolOptions *options,
                                     const char *profile_path, GPtrArray *warnings, GError **error);
void ember_map_search_free(EmberMapSearch *self);

/* @functions are the EmberFunctionInfo of one script, each with a line and a column. If it
 * @is_only_script, a given map need not have its name. NULL if no map fits them. */
EmberFoundMap *ember_map_search_find(EmberMapSearch *self, const GPtrArray *functions,
                                     gboolean is_only_script);
void ember_found_map_free(EmberFoundMap *self);

/* Warns if maps were given, and none has been of use. */
void ember_map_search_finish(EmberMapSearch *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberMapSearch, ember_map_search_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberFoundMap, ember_found_map_free)
