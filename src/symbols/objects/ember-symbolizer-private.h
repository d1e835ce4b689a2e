/* The symbolizer's state, shared by its two files. */
#pragma once

#include "ember-object-private.h"
#include "ember-symbolizer.h"

struct _EmberSymbolizer {
  EmberBuilder *builder;
  EmberFileFinder *finder;
  GCancellable *cancellable;
  char *profile_path;
  EmberRange writing_times; /* of that file */
  gboolean folds_inlined;

  GMutex lock;        /* for the next three */
  GHashTable *of_key; /* the objects */
  GPtrArray *objects; /* in the order in which they came */
  gboolean is_local;  /* the recorded kernel is the one that is running */

  GArray *locations; /* the latest result */
  GArray *scopes;
};

/* Whether the locations of a prepared object get its file's own addresses. */
gboolean ember_object_has_own_addresses(EmberObject *self);
