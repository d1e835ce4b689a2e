#include "ember-function-search.h"

#include "ember-pattern.h"

#define SPECIAL_CHARACTERS "\\^$.|?*+()[{"
/* How much of the end of an expression may be unfinished, in characters. */
#define MAX_UNFINISHED 100

typedef struct {
  const char *folded;
  gboolean is_ascii;
  EmberMatcher *matcher; /* in place of the two above, or NULL */
} Needle;

static gboolean
contains(const Needle *needle, const char *text)
{
  if (needle->matcher != NULL)
    return ember_matcher_test(needle->matcher, text);
  if (needle->is_ascii)
    return strcasestr(text, needle->folded) != NULL;
  if (g_str_is_ascii(text))
    return FALSE;

  g_autofree char *folded = g_utf8_strdown(text, -1);

  return strstr(folded, needle->folded) != NULL;
}

/* Many functions share a file or an object, so @known remembers whether it matches. */
static gboolean
path_contains(const Needle *needle, GHashTable *known, const char *path)
{
  gpointer matches;

  if (!g_hash_table_lookup_extended(known, path, NULL, &matches)) {
    matches = GINT_TO_POINTER(*path != '\0' && contains(needle, path));
    g_hash_table_insert(known, (char *) path, matches);
  }
  return matches != NULL;
}

/* Returns whether any function matches. */
static gboolean
mark_matches(const EmberProfile *profile, const Needle *needle, guint8 *matches,
             GCancellable *cancellable)
{
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  gboolean has_any = FALSE;

  for (guint32 id = 0; id < profile->n_functions && !g_cancellable_is_cancelled(cancellable);
       id++) {
    const EmberFunctionInfo *function = &profile->functions[id];

    matches[id] = path_contains(needle, known, function->file) ||
                  path_contains(needle, known, function->object) ||
                  contains(needle, function->name);
    /* Every profile has this one, whose brackets would make "(" a literal. */
    has_any |= matches[id] && id != profile->unknown_function;
  }
  return has_any;
}

/* @start with its groups closed. An empty last alternative is left out, as it matches anything, and
 * so is a count without its closing brace, as it matches nothing. */
static char *
complete(const char *start)
{
  GString *expression = g_string_new("(?i)");
  gboolean in_class = FALSE;
  guint n_open = 0;

  for (const char *at = start; *at != '\0'; at++) {
    if (*at == '\\' && at[1] != '\0') {
      g_string_append_c(expression, *at++);
    } else if (in_class || *at == '[') {
      in_class = *at != ']';
    } else if ((*at == '|' && at[1 + strspn(at + 1, "(|^")] == '\0') ||
               (*at == '{' && at[1 + strspn(at + 1, G_CSET_DIGITS ",")] == '\0')) {
      break;
    } else if (*at == '(' || (*at == ')' && n_open > 0)) {
      n_open += *at == '(' ? 1 : -1;
    }
    g_string_append_c(expression, *at);
  }
  while (n_open-- > 0)
    g_string_append_c(expression, ')');
  return g_string_free(expression, FALSE);
}

/* The longest start of @text that is an expression once it is completed, or NULL. */
static GRegex *
compile_leniently(const char *text)
{
  g_autofree char *start = g_strdup(text);
  char *end = start + strlen(start);

  for (guint i = 0; i < MAX_UNFINISHED; i++) {
    g_autofree char *expression = complete(start);
    GRegex *pattern = ember_pattern_new(expression, NULL);

    if (pattern != NULL)
      return pattern;
    end = g_utf8_find_prev_char(start, end);
    /* "*name" is the start of no expression, unlike "[a-". */
    if (end == NULL || (end == start && strchr("[\\", *start) == NULL))
      break;
    *end = '\0';
  }
  return NULL;
}

guint8 *
ember_profile_search(const EmberProfile *profile, const char *text, GCancellable *cancellable,
                     GError **error)
{
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_autofree char *folded = g_utf8_strdown(valid, -1);
  g_autofree guint8 *matches = g_new0(guint8, profile->n_functions);
  const gboolean is_literal =
      mark_matches(profile, &(Needle){ folded, g_str_is_ascii(folded) }, matches, cancellable) ||
      strpbrk(valid, SPECIAL_CHARACTERS) == NULL ||
      g_ascii_strcasecmp(valid, EMBER_UNKNOWN_FUNCTION) == 0;
  g_autoptr(GRegex) pattern = is_literal ? NULL : compile_leniently(valid);
  EmberMatcher matcher = { pattern };

  if (pattern != NULL)
    mark_matches(profile, &(Needle){ .matcher = &matcher }, matches, cancellable);
  if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
      !ember_matcher_finish(&matcher, error))
    return NULL;
  return g_steal_pointer(&matches);
}
