#include "ember-resolve.h"

#include "ember-ranking.h"

#include <glib/gi18n.h>

#define MOST_CANDIDATES 12

/* How well what a user typed names a function; the better the higher. */
typedef enum {
  NO_FIT,
  FITS_IN_PART,
  FITS_WITHOUT_ARGUMENTS,
  FITS_WHOLE,
  FITS_WITH_WHOLE_PATH, /* "f@a.c" is not the one in data.c */
} Fit;

static gboolean
has_path_suffix(const EmberFunctionInfo *function, const char *suffix)
{
  g_autofree char *with_line = g_strdup_printf("%s:%u", function->file, function->line);
  g_autofree char *with_column = g_strdup_printf("%s:%u", with_line, function->column);
  g_autofree char *with_object = g_strconcat(function->file, "@", function->object, NULL);

  return g_str_has_suffix(function->file, suffix) || g_str_has_suffix(function->object, suffix) ||
         g_str_has_suffix(with_line, suffix) || g_str_has_suffix(with_column, suffix) ||
         g_str_has_suffix(with_object, suffix);
}

/* Whether @text is the first @length bytes of the name, and then nothing or an "@" and the end of
 * its file or object. */
static gboolean
fits_up_to(const EmberFunctionInfo *function, gsize length, const char *text)
{
  if (strncmp(function->name, text, length) != 0)
    return FALSE;
  return text[length] == '\0' ||
         (text[length] == '@' && has_path_suffix(function, text + length + 1));
}

/* The spelling that names @function and no other. */
static char *
spell_out(const EmberFunctionInfo *function)
{
  const gboolean has_both = function->file[0] != '\0' && function->object[0] != '\0';

  if ((function->flags & EMBER_FUNCTION_BY_POSITION) != 0)
    return g_strdup_printf("%s@%s:%u:%u", function->name, function->file, function->line,
                           function->column);
  return g_strconcat(function->name, "@", function->file, has_both ? "@" : "", function->object,
                     NULL);
}

static Fit
find_fit(const EmberFunctionInfo *function, const char *text)
{
  const char *name = function->name;
  const gsize length = strlen(name);

  if (fits_up_to(function, length, text)) {
    g_autofree char *spelling = spell_out(function);

    return g_str_equal(spelling, text) ? FITS_WITH_WHOLE_PATH : FITS_WHOLE;
  }
  /* "f" means "f(int)" rather than "f(int)'2". */
  if (name[length - 1] == ')' || g_str_has_suffix(name, ") const")) {
    for (const char *bracket = strchr(name + 1, '('); bracket != NULL;
         bracket = strchr(bracket + 1, '(')) {
      if (fits_up_to(function, bracket - name, text))
        return strstr(bracket, ")'") == NULL ? FITS_WITHOUT_ARGUMENTS : FITS_IN_PART;
    }
  }
  return strstr(name, text) != NULL ? FITS_IN_PART : NO_FIT;
}

static void
fail_ambiguous(const EmberSnapshot *self, const char *text, GArray *candidates, GError **error)
{
  g_autoptr(GString) list = g_string_new(NULL);
  guint32 *ids = &g_array_index(candidates, guint32, 0);

  ember_snapshot_sort(self, ids, candidates->len, EMBER_SORT_INCLUSIVE);
  for (guint i = 0; i < MIN(candidates->len, MOST_CANDIDATES); i++) {
    g_autofree char *spelling = spell_out(&self->profile->functions[ids[i]]);

    g_string_append_printf(list, "\n  %s", g_strdelimit(spelling, "\n", ' '));
  }
  if (candidates->len > MOST_CANDIDATES)
    g_string_append(list, "\n  …");
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
              /* Translators: a list of functions follows, one a line. */
              ngettext("“%s” could mean %u function. Give its whole name, or add @ and the end of "
                       "its file or object:%s",
                       "“%s” could mean %u functions. Give a whole name, or add @ and the end of "
                       "its file or object:%s",
                       candidates->len),
              text, candidates->len, list->str);
}

/* Those of the @n_listed functions that fit best. */
static GArray *
list_candidates(const EmberProfile *profile, const guint32 *listed, guint32 n_listed,
                const char *text)
{
  GArray *candidates = g_array_new(FALSE, FALSE, sizeof(guint32));
  Fit best = FITS_IN_PART;

  for (guint32 i = 0; i < n_listed; i++) {
    const Fit fit = find_fit(&profile->functions[listed[i]], text);

    if (fit > best)
      g_array_set_size(candidates, 0);
    if (fit >= best)
      g_array_append_val(candidates, listed[i]);
    best = MAX(best, fit);
  }
  return candidates;
}

guint32
ember_resolve_function(const EmberSnapshot *snapshot, const EmberComparison *comparison,
                       const char *text, GError **error)
{
  const EmberProfile *profile = snapshot->profile;
  g_autoptr(GArray) own = list_candidates(profile, snapshot->listed, snapshot->n_listed, text);
  g_autoptr(GArray) all =
      comparison != NULL ? list_candidates(profile, comparison->listed, comparison->n_listed, text)
                         : g_array_ref(own);

  /* A namesake in the baseline does not make one of the candidate's ambiguous. */
  if (all->len == 1 || own->len == 1)
    return g_array_index(all->len == 1 ? all : own, guint32, 0);
  if (all->len == 0)
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE, _("No function with a cost is named “%s”"),
                text);
  else
    fail_ambiguous(snapshot, text, all, error);
  return EMBER_NONE;
}
