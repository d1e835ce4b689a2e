/* Gives the functions of generated JavaScript their original names, files and lines. It works on a
 * finished Profile, so it serves every format that places a function at a line and column. */
#pragma once

#include "ember-profile.h"
#include "ember-symbol-options.h"

/* Blocks, and returns @profile itself if no map applies. @given are source maps, or folders of
 * them, that come before those which the scripts name; it may be NULL. Fails with EMBER_ERROR_USAGE
 * if one of those is unusable. Any other map that is unusable, or of another build, gives a
 * warning. */
EmberProfile *ember_profile_apply_source_maps(const EmberProfile *profile, const char *const *given,
                                              const EmberSymbolOptions *options,
                                              GCancellable *cancellable, GError **error);

/* Whether @profile has functions of a script, so that a map could apply. */
gboolean ember_profile_has_scripts(const EmberProfile *profile);
