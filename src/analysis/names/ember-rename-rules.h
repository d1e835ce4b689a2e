/* The user's own renaming. A rule is "REGEX=TEXT", and replaces every match in a function's name;
 * with "file:" or "object:" in front, in that. The last "=" divides it unless it is written "\=",
 * and the text may name groups as "\1". Functions that end up equal are one. */
#pragma once

#include "ember-profile.h"

/* Fails with EMBER_ERROR_USAGE. */
gboolean ember_rename_rule_check(const char *text, GError **error);

/* Blocks. Applies @rules, which may be NULL, in their order. If nothing changes, returns a new
 * reference to @profile itself. */
EmberProfile *ember_profile_apply_rename_rules(const EmberProfile *profile,
                                               const char *const *rules, GError **error);
