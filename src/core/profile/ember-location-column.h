/* Whether any function has a file or an object. If none has, tables leave out that column. */
#pragma once

#include "ember-profile.h"

static inline gboolean
ember_profile_has_locations(const EmberProfile *profile)
{
  for (guint32 i = 0; i < profile->n_functions; i++) {
    if (*profile->functions[i].file != '\0' || *profile->functions[i].object != '\0')
      return TRUE;
  }
  return FALSE;
}
