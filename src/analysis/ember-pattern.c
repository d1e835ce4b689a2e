#include "ember-pattern.h"

#include <glib/gi18n.h>

/* PCRE2 ends a match after this many steps, which is ample for a name of any real length. */
#define STEP_LIMIT "(*LIMIT_MATCH=2000000)"
/* Time that single matches may take beyond the ordinary, in all. */
#define ORDINARY_MICROSECONDS 200
#define SLOW_MICROSECONDS_LIMIT (5 * G_USEC_PER_SEC)

GRegex *
ember_pattern_new(const char *expression, GError **error)
{
  g_autoptr(GError) cause = NULL;
  g_autofree char *text = g_utf8_make_valid(expression, -1);
  /* Compiled bare first, so that a message quotes what the user typed. */
  g_autoptr(GRegex) bare = g_regex_new(text, G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT, &cause);
  g_autofree char *limited = g_strconcat(STEP_LIMIT, text, NULL);
  GRegex *pattern =
      bare != NULL ? g_regex_new(limited, G_REGEX_OPTIMIZE, G_REGEX_MATCH_DEFAULT, &cause) : NULL;

  if (pattern == NULL)
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_USAGE, cause->message);
  return pattern;
}

gboolean
ember_matcher_test(EmberMatcher *self, const char *text)
{
  if (self->gave_up)
    return FALSE;

  g_autoptr(GError) error = NULL;
  const gint64 start = g_get_monotonic_time();
  const gboolean matches =
      g_regex_match_full(self->pattern, text, -1, 0, G_REGEX_MATCH_DEFAULT, NULL, &error);

  self->slow_microseconds += MAX(0, g_get_monotonic_time() - start - ORDINARY_MICROSECONDS);
  self->gave_up = error != NULL || self->slow_microseconds > SLOW_MICROSECONDS_LIMIT;
  return matches;
}

gboolean
ember_matcher_finish(const EmberMatcher *self, GError **error)
{
  if (self->gave_up)
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("The regular expression “%s” takes too long to match. Avoid a repetition inside "
                  "another."),
                g_regex_get_pattern(self->pattern) + strlen(STEP_LIMIT));
  return !self->gave_up;
}
