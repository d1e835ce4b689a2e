#include "ember-pattern.h"

#include <glib/gi18n.h>

/* PCRE2 counts its steps anew at each place where a match may start, and cannot be interrupted. So
 * one call may search a text only if both the steps and the places are few enough to end within
 * seconds. Any other search goes place by place, with a look at the clock in between. */
#define QUICK_LIMIT "(*LIMIT_MATCH=30000)"
#define MAX_QUICK_BYTES 65536U
/* Ample for a name of any real length. */
#define STEP_LIMIT "(*LIMIT_MATCH=2000000)"
/* Time that single matches may take beyond the ordinary, in all. */
#define ORDINARY_MICROSECONDS 200
#define SLOW_MICROSECONDS_LIMIT (5 * G_USEC_PER_SEC)

static GRegex *
compile(const char *limit, const char *expression, GRegexCompileFlags flags, GError **error)
{
  g_autofree char *limited = g_strconcat(limit, expression, NULL);

  return g_regex_new(limited, flags, G_REGEX_MATCH_DEFAULT, error);
}

static const char *
get_expression(const EmberMatcher *self)
{
  return g_regex_get_pattern(self->pattern) + strlen(QUICK_LIMIT);
}

GRegex *
ember_pattern_new(const char *expression, GError **error)
{
  g_autoptr(GError) cause = NULL;
  g_autofree char *text = g_utf8_make_valid(expression, -1);
  /* Compiled bare first, so that a message quotes what the user typed. */
  g_autoptr(GRegex) bare = compile("", text, G_REGEX_DEFAULT, &cause);
  GRegex *pattern = bare != NULL ? compile(QUICK_LIMIT, text, G_REGEX_OPTIMIZE, &cause) : NULL;

  if (pattern == NULL)
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_USAGE, cause->message);
  return pattern;
}

static gboolean
search_place_by_place(EmberMatcher *self, const char *text, gsize length, gint64 deadline)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(GRegex) anchored =
      compile(STEP_LIMIT, get_expression(self), G_REGEX_OPTIMIZE | G_REGEX_ANCHORED, &error);

  for (const char *at = text; error == NULL && g_get_monotonic_time() <= deadline;
       at = g_utf8_next_char(at)) {
    if (g_regex_match_full(anchored, text, (gssize) length, (int) (at - text),
                           G_REGEX_MATCH_DEFAULT, NULL, &error))
      return TRUE;
    if (*at == '\0' && error == NULL)
      return FALSE;
  }
  self->gave_up = TRUE;
  return FALSE;
}

gboolean
ember_matcher_test(EmberMatcher *self, const char *text)
{
  if (self->gave_up)
    return FALSE;

  g_autoptr(GError) error = NULL;
  const gint64 start = g_get_monotonic_time();
  const gsize length = strlen(text);
  gboolean matches =
      length <= MAX_QUICK_BYTES && g_regex_match_full(self->pattern, text, (gssize) length, 0,
                                                      G_REGEX_MATCH_DEFAULT, NULL, &error);

  if (length > MAX_QUICK_BYTES || error != NULL)
    matches = search_place_by_place(self, text, length,
                                    start + SLOW_MICROSECONDS_LIMIT - self->slow_microseconds);
  self->slow_microseconds += MAX(0, g_get_monotonic_time() - start - ORDINARY_MICROSECONDS);
  self->gave_up |= self->slow_microseconds > SLOW_MICROSECONDS_LIMIT;
  return matches;
}

gboolean
ember_matcher_finish(const EmberMatcher *self, GError **error)
{
  if (self->gave_up)
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("The regular expression “%s” takes too long to match. Avoid a repetition inside "
                  "another."),
                get_expression(self));
  return !self->gave_up;
}
