/* The objects in which some functions have no symbol, and what those functions cost. */
#pragma once

#include "ember-snapshot.h"

typedef struct {
  const char *path;
  const char *build_id; /* "" if unknown */
  EmberObjectState state;
  gint64 self; /* of its unnamed functions */
  guint32 n_functions;
} EmberUnnamedCode;

/* Whether any object of any part is stripped, missing or changed. */
gboolean ember_profile_lacks_symbols(const EmberProfile *profile);

/* Returns EmberUnnamedCode, the costliest first. Its strings last as long as the profile. An object
 * whose symbols were found is left out, though a few of its addresses may fall between them. */
GArray *ember_snapshot_list_unnamed_code(const EmberSnapshot *snapshot);

/* Why an object in this state has no names: translated words, such as "Not found". */
const char *ember_object_state_describe(EmberObjectState state);
