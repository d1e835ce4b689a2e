#include "ember-formula.h"

#include <glib/gi18n.h>

#include "ember-decimal.h"

#define BLANKS " \t"

static void
clear_term(gpointer term)
{
  g_free(((EmberFormulaTerm *) term)->name);
}

static const char *
skip_blanks(const char *at)
{
  return at + strspn(at, BLANKS);
}

/* A minus sign inside a name is part of it, as in "cpu-clock". */
static gboolean
parse_term(const char **cursor, gint64 sign, EmberFormulaTerm *term, GError **error)
{
  const char *at = skip_blanks(*cursor);
  const gsize n_digits = strspn(at, "0123456789");
  gint64 factor = 1;

  if (n_digits > 0 && !ember_decimal_parse((EmberText){ at, n_digits }, 0, &factor)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE, _("A factor is too large"));
    return FALSE;
  }
  at += n_digits;
  if (n_digits > 0 && *at == '.') {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE, _("A factor must be a whole number"));
    return FALSE;
  }
  at = skip_blanks(at);
  if (n_digits > 0 && *at == '*')
    at = skip_blanks(at + 1);

  const gsize length = *at == '-' ? 0 : strcspn(at, BLANKS "+*");

  if (length == 0) {
    if (*at == '\0')
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                  _("An event’s name is missing at the end"));
    else
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                  _("An event’s name is missing before “%s”"), at);
    return FALSE;
  }
  *term = (EmberFormulaTerm){ g_strndup(at, length), sign * factor };
  *cursor = skip_blanks(at + length);
  return TRUE;
}

GArray *
ember_formula_parse(const char *formula, GError **error)
{
  g_autoptr(GArray) terms = g_array_new(FALSE, FALSE, sizeof(EmberFormulaTerm));
  const char *at = skip_blanks(formula);

  g_array_set_clear_func(terms, clear_term);
  do {
    EmberFormulaTerm term;
    gint64 sign = 1;

    /* Callgrind files leave out the plus sign between terms. */
    if (*at == '+')
      at = skip_blanks(at + 1);
    if (*at == '-') {
      sign = -1;
      at++;
    }
    if (!parse_term(&at, sign, &term, error))
      return NULL;
    g_array_append_val(terms, term);
  } while (*at != '\0');
  return g_steal_pointer(&terms);
}

gboolean
ember_formula_split_definition(const char *definition, char **name, char **formula, char **title,
                               GError **error)
{
  g_auto(GStrv) sides = g_strsplit(definition, "=", 2);

  if (g_strv_length(sides) != 2) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("Write a derived event as “Name = Ir + 10 L1m”"));
    return FALSE;
  }
  g_strstrip(sides[0]);
  if (sides[0][0] == '\0' || sides[0][0] == '-' || g_ascii_isdigit(sides[0][0]) ||
      strpbrk(sides[0], BLANKS "+*") != NULL) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("A derived event’s name is one word that starts with a letter"));
    return FALSE;
  }

  const char *colon = strstr(sides[1], " :");

  *name = g_strdup(sides[0]);
  *formula = g_strstrip(colon != NULL ? g_strndup(sides[1], colon - sides[1]) : g_strdup(sides[1]));
  *title = g_strstrip(g_strdup(colon != NULL ? colon + 2 : ""));
  return TRUE;
}
