#include "ember-code-finder.h"

EmberFileFinder *
ember_file_finder_new(const EmberQuery *query, const char *const *folders, const char *const *maps)
{
  const EmberProfile *profile = query->profile;
  guint32 part = 0;

  while (part < profile->n_parts && !query->active_parts[part])
    part++;
  return ember_file_finder_new_beside(&(EmberSymbolOptions){ folders, maps },
                                      part < profile->n_parts ? profile->parts[part].path : NULL);
}
