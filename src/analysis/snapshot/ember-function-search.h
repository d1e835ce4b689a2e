/* Finds the functions that a person means by some text. */
#pragma once

#include "ember-profile.h"

/* One byte a function, 1 if its name, file or object matches @text in any case.
 *
 * Text that occurs as it stands is taken literally, so "operator[]" and "f(int)" need no escapes.
 * Any other is a regular expression. One that is only half typed counts as far as it makes sense.
 *
 * Fails if it is cancelled, or with EMBER_ERROR_USAGE if the expression takes too long. */
guint8 *ember_profile_search(const EmberProfile *profile, const char *text,
                             GCancellable *cancellable, GError **error);
