/* Finds the function that a user means by what they typed: a whole name, a name without its
 * argument list, either followed by "@" and the end of its file or object (and ":LINE"), or else a
 * part of one name. */
#pragma once

#include "ember-comparison.h"

/* Looks among the functions that @snapshot lists. If it is the candidate of a @comparison, which
 * may be NULL, those of the baseline count too. Unless exactly one fits best, returns EMBER_NONE
 * with an EMBER_ERROR_USAGE that lists the candidates. */
guint32 ember_resolve_function(const EmberSnapshot *snapshot, const EmberComparison *comparison,
                               const char *text, GError **error);
