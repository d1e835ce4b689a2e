/* What a recording knows of one of its programs or libraries: which build ran, and whether its
 * symbols were found. It belongs to the parts, as runs of different builds can share a Profile. */
#pragma once

#include "ember-basics.h"

typedef enum {
  EMBER_OBJECT_NAMED,    /* its symbols were found, or the profile has the names itself */
  EMBER_OBJECT_STRIPPED, /* it was found, but names at most what it exports */
  EMBER_OBJECT_MISSING,
  EMBER_OBJECT_CHANGED, /* only another build was found */
} EmberObjectState;

typedef struct {
  char *path;     /* as in EmberFunctionInfo.object */
  char *build_id; /* in hexadecimal; "" if unknown */
  EmberObjectState state;
  /* Its locations have the file's own addresses, and each lies inside its instruction: that of a
   * caller is in the call. Lines that the locations lack are in its debug information. */
  gboolean has_own_addresses;
} EmberObjectInfo;

/* An empty array of EmberObjectInfo, which owns their strings. */
GArray *ember_object_infos_new(void);
