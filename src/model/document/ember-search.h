/* EmberSearch is the text that the user looks for, and the functions that match it. A worker finds
 * those, and it emits "changed" when they have arrived. */
#pragma once

#include "ember-profile.h"

#define EMBER_TYPE_SEARCH (ember_search_get_type())
G_DECLARE_FINAL_TYPE(EmberSearch, ember_search, EMBER, SEARCH, GObject)

EmberSearch *ember_search_new(void);
/* For its owner, who announces that the old matches are gone. @profile may be NULL. */
void ember_search_set_profile(EmberSearch *self, const EmberProfile *profile);

/* "" if there is none. */
const char *ember_search_get_text(EmberSearch *self);
void ember_search_set_text(EmberSearch *self, const char *text);
/* One byte a function, 1 for a match; NULL without a search. */
GBytes *ember_search_get_matches(EmberSearch *self);
/* Why the search was given up and matches nothing, or NULL. */
const char *ember_search_get_problem(EmberSearch *self);
