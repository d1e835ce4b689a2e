/* The finder for the run that a Query shows. */
#pragma once

#include "ember-file-finder.h"
#include "ember-query.h"

/* It takes the folder and age of the profile from the first active part. */
EmberFileFinder *ember_file_finder_new(const EmberQuery *query, const char *const *folders,
                                       const char *const *maps);
