/* Regular expressions that users type. They are matched against very many names, so one that
 * backtracks without end is refused rather than waited for. */
#pragma once

#include "ember-basics.h"

/* Fails with EMBER_ERROR_USAGE. */
GRegex *ember_pattern_new(const char *expression, GError **error);

/* One pass of a pattern over many texts. Start with only the pattern set. */
typedef struct {
  const GRegex *pattern;
  gint64 slow_microseconds;
  gboolean gave_up;
} EmberMatcher;

/* @text is UTF-8. FALSE for every text once the pattern has taken too long. */
gboolean ember_matcher_test(EmberMatcher *self, const char *text);
/* Returns FALSE with an EMBER_ERROR_USAGE if it gave up. */
gboolean ember_matcher_finish(const EmberMatcher *self, GError **error);
