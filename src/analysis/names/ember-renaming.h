/* Makes a Profile whose functions go by other names. Those that end up equal are one function. */
#pragma once

#include "ember-profile.h"

typedef enum {
  EMBER_RENAME_DEMANGLE = 1 << 0,
  EMBER_RENAME_MERGE = 1 << 1, /* f'2, f'caller and a JIT's tiers are all f */
} EmberRenaming;

/* Blocks. If no name changes, returns a new reference to @profile itself. */
EmberProfile *ember_profile_rename(const EmberProfile *profile, EmberRenaming renaming,
                                   GError **error);
