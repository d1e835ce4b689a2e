/* Completes a Profile that was read with EMBER_DEFERS_POSITIONS. The result is a new Profile that
 * shares the ids, strings, costs and indexes of the first, so whatever was made from that one stays
 * valid. */
#pragma once

#include "ember-profile.h"

/* @self with the positions, features and warnings of @whole, a full reading of the same files.
 * NULL if their parts or costs differ. */
EmberProfile *ember_profile_add_positions(const EmberProfile *self, const EmberProfile *whole);

/* @self as a profile that has no positions, and a @warning that says why. */
EmberProfile *ember_profile_forgo_positions(const EmberProfile *self, const char *warning);
