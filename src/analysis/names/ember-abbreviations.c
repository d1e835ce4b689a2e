#include "ember-abbreviations.h"

#include "ember-name-tokens.h"
#include "ember-names.h"

#define ELLIPSIS "…"

static gboolean
is_one_of(const char *text, const char *const *starts)
{
  for (; *starts != NULL; starts++) {
    if (g_str_has_prefix(text, *starts) && !ember_is_word_char(text[strlen(*starts)]))
      return TRUE;
  }
  return FALSE;
}

/* Symbols with a blank after each. */
static gsize
measure_marks(const char *name)
{
  const char *at = name;

  while ((guchar) *at >= 0x80 && !g_unichar_isalnum(g_utf8_get_char(at)) &&
         *g_utf8_next_char(at) == ' ')
    at = g_utf8_next_char(at) + 1;
  return at - name;
}

/* "list.sort" for "<method 'sort' of 'list' objects>", "len" for "<built-in method len>". */
static char *
spell_builtin(const char *name)
{
  const char *of = strstr(name, "' of '");

  if (g_str_has_prefix(name, "<method '") && of != NULL && of >= name + strlen("<method '")) {
    const char *method = name + strlen("<method '");
    const char *type = of + strlen("' of '");

    return g_strdup_printf("%.*s.%.*s", (int) strcspn(type, "'"), type, (int) (of - method),
                           method);
  }
  if (g_str_has_prefix(name, "<built-in method ")) {
    name += strlen("<built-in method ");
    return g_strndup(name, strcspn(name, " >"));
  }
  return g_strdup(name);
}

/* Also Go's import paths and the JVM's packages. A slash before a digit is in a name such as
 * "kworker/0:1" or "Main$$Lambda$1/0x0800". */
static char *
drop_folders(const char *name)
{
  GString *text = g_string_new(NULL);

  while (*name != '\0') {
    const gsize length = MAX(strcspn(name, " ()[]<>,"), 1);
    const char *kept = name;

    for (const char *at = name; at + 1 < name + length; at++) {
      if (*at == '/' && (g_ascii_isalpha(at[1]) || at[1] == '_'))
        kept = at + 1;
    }
    if (kept > name + 1 && *name == '/')
      g_string_append(text, ELLIPSIS "/");
    else if (*name == '/')
      kept = name;
    g_string_append_len(text, kept, name + length - kept);
    name += length;
  }
  return g_string_free(text, FALSE);
}

/* Where the class ends, or 0. What only looks like a method is the extension of a file. */
static gsize
find_method(const char *name)
{
  static const char *const extensions[] = { ".c",  ".cc",  ".cpp",  ".h",    ".hpp", ".py",
                                            ".js", ".mjs", ".ts",   ".rb",   ".php", ".go",
                                            ".rs", ".so",  ".java", ".html", ".txt", NULL };
  const gsize end = ember_name_find_class_end(name);

  return is_one_of(name + end, extensions) ? 0 : end;
}

/* "Cart::add(int)" for "void shop::model::Cart::add(int)". */
static char *
drop_namespaces(const char *name)
{
  const gsize end = find_method(name);
  g_autofree char *scope = end > 0 ? ember_name_find_class(name) : NULL;

  if (scope == NULL || *scope == '\0')
    return g_strdup(name);

  const char *class = scope + ember_name_find_class_end(scope);

  return g_strconcat(class + (class > scope ? strspn(class, ":.\\#") : 0), name + end, NULL);
}

/* Without templates, arguments and qualifiers, a symbol's version, and a JIT's tier. */
static char *
drop_brackets(const char *name)
{
  const gsize prefix = ember_name_measure_jit_prefix(name);
  GString *text = g_string_new(NULL);

  if (prefix > 0)
    name += prefix + strspn(name + prefix, "~^+*'");
  for (EmberToken token = ember_token_before(name); ember_token_next(&token);) {
    if (g_str_has_prefix(token.start, "@@") || g_str_equal(token.start, " const"))
      break;
    if (token.kind == EMBER_TOKEN_TEMPLATE && g_str_has_suffix(text->str, "::"))
      g_string_truncate(text, text->len - strlen("::"));
    if (token.kind != EMBER_TOKEN_TEMPLATE && token.kind != EMBER_TOKEN_ARGUMENTS &&
        !g_str_has_prefix(token.start, "[abi:"))
      g_string_append_len(text, token.start, token.end - token.start);
  }
  return g_strchug(g_string_free(text, FALSE));
}

/* "parse" for py-spy's "parse (app.py:3)" and V8's "parse app.js:3:9". Of a function without a name
 * the place is what remains. */
static char *
drop_place(const char *name)
{
  static const char *const nameless[] = { "<module>",  "<lambda>",    "<listcomp>",  "<dictcomp>",
                                          "<genexpr>", "(anonymous)", "<anonymous>", NULL };
  const char *blank = strrchr(name, ' ');
  const char *place = blank != NULL ? blank + 1 + (blank[1] == '(') : NULL;
  const char *colon = place != NULL ? strrchr(place, ':') : NULL;

  if (place == NULL ||
      !((colon != NULL && g_ascii_isdigit(colon[1])) || g_str_has_suffix(place, ".py)")))
    return g_strdup(name);
  return is_one_of(name, nameless) ? g_strndup(place, strcspn(place, ")"))
                                   : g_strndup(name, blank - name);
}

/* Unless so many classes have a method of that name that it says nothing alone. */
static char *
drop_class(const char *name)
{
  static const char *const common[] = {
    "operator", "<init>", "<clinit>", "__init__", "__call__", "__construct", "new",  "run",
    "call",     "apply",  "invoke",   "accept",   "get",      "next",        "poll", "drop",
    "fmt",      "clone",  "from",     "Run",      "String",   NULL,
  };
  const gsize end = find_method(name);
  const char *method = name + end + (name[end] == '.' ? 1 : strspn(name + end, ":->\\#"));

  return end == 0 || is_one_of(method, common) ? g_strdup(name)
                                               : g_strconcat(ELLIPSIS, method, NULL);
}

GStrv
ember_name_abbreviate(const char *name)
{
  static char *(*const steps[])(const char *) = {
    spell_builtin, drop_folders, drop_namespaces, ember_name_shorten,
    drop_brackets, drop_place,   drop_class,
  };
  GPtrArray *spellings = g_ptr_array_new();
  g_autofree char *marks = g_strndup(name, measure_marks(name));
  g_autofree char *text = g_strdup(name + strlen(marks));
  glong shortest = g_utf8_strlen(text, -1);

  g_ptr_array_add(spellings, g_strdup(name));
  for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
    g_autofree char *before = text;

    text = steps[i](before);
    if (*text != '\0' && g_utf8_strlen(text, -1) < shortest) {
      shortest = g_utf8_strlen(text, -1);
      g_ptr_array_add(spellings, g_strconcat(marks, text, NULL));
    }
  }
  g_ptr_array_add(spellings, NULL);
  return (GStrv) g_ptr_array_free(spellings, FALSE);
}

const char *
ember_abbreviations_choose(const char *const *spellings, double room, double least_width,
                           EmberMeasureFunc measure, gpointer data)
{
  while (spellings[1] != NULL && ((double) g_utf8_strlen(*spellings, -1) * least_width > room ||
                                  measure(*spellings, data) > room))
    spellings++;
  return *spellings;
}

const char *
ember_name_find_ending(const char *name)
{
  const char *end = name + strlen(name);

  /* No word starts within a character of several bytes, as the byte before it is not ASCII. */
  for (const char *at = end - MIN(end - name, 1); at > name + strlen(ELLIPSIS); at--) {
    if ((strchr("_.:-/ $", at[-1]) != NULL && ember_is_word_char(*at)) ||
        (g_ascii_islower(at[-1]) && (g_ascii_isupper(*at) || g_ascii_isdigit(*at))))
      return at;
  }
  return end;
}
