/* Keeps the arguments of recorded commands out of a .ember file. It holds more than an export, so
 * they can be in more places than ember-redaction.h looks at. Only ember-saving.c needs it. */
#pragma once

#include "ember-profile.h"

/* Redacts all of @profile, which the caller has built and not shared. Adds each name that changes
 * to @names, with what it becomes; the table owns both. */
void ember_redact_saved_profile(EmberProfile *profile, GHashTable *names);
/* A new reference to @value with each string that is one of @names replaced. */
GVariant *ember_redact_variant(GVariant *value, GHashTable *names);
