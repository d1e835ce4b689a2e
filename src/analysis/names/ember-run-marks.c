#include "ember-run-marks.h"

#include "ember-names.h"

typedef struct {
  const char *hint; /* text that every match contains, which is far quicker to look for */
  const char *pattern;
  const char *replacement;
  gboolean needs_line; /* it matches only where ends_in_line() holds; the hint must be ":" */
  GRegex *regex;
} Mark;

static Mark marks[] = {
  /* Java: "Shop$$Lambda$12/0x0000000800c03000.run" and "LambdaForm$MH/1234567.invoke". */
  { "Lambda", "(\\$\\$Lambda|LambdaForm\\$[A-Z]+)(\\$\\d+)?([./+_](0x[[:xdigit:]]+|\\d+))?",
    "\\1" },
  { "$Proxy", "(\\$Proxy)\\d+", "\\1" },
  { "Accessor", "(Generated\\w+Accessor)\\d+", "\\1" },
  { "CGLIB$$", "(CGLIB\\$\\$)[[:xdigit:]]+", "\\1" },
  /* Python's "<Shop object at 0x7f10aa001000>" and Ruby's "#<Class:0x000055d0c0a81234>". */
  { " at 0x", "(<[^<>]* at 0x)[[:xdigit:]]{6,}", "\\1…" },
  { ":0x", "(<[^<>]*:0x)[[:xdigit:]]{6,}", "\\1…" },
  { " at 0x", "(object at 0x)[[:xdigit:]]{6,}", "\\1…" },
  /* py-spy's roots. */
  { "thread (", "^thread \\((0x[[:xdigit:]]+|\\d+)\\)", "thread" },
  { "process ", "^process \\d+:", "process:" },
  /* The executing line: py-spy's "f (a.py:12)", Java's "A.f(A.java:12)", rbspy's "f - a.rb:12",
   * Austin's "a.py:f:12" and async-profiler's "shop/Cart.add:12". A line with a column is where a
   * function is defined, and stays. */
  { ":", "(\\([^()]*(?:\\.[[:alpha:]]+|>)):\\d+\\)$", "\\1)", .needs_line = TRUE },
  { " - ", "( - \\S+\\.rb):\\d+$", "\\1" },
  { ".py:", "(\\.py:[^:]*[^:\\d][^:]*):\\d+$", "\\1" },
  { ":", "^((?:[\\w$]+[./])*[A-Z][\\w$]*\\.(?!(?:[cm]?js|[jt]sx?|py|php|rb|lua):)[\\w$<>]+):\\d+$",
    "\\1", .needs_line = TRUE },
};

/* Compiles @pattern into @regex at the first call. */
static const GRegex *
get_regex(GRegex **regex, const char *pattern)
{
  if (g_once_init_enter(regex))
    g_once_init_leave(regex, g_regex_new(pattern, G_REGEX_OPTIMIZE, G_REGEX_MATCH_DEFAULT, NULL));
  return *regex;
}

/* Whether it ends in ":12" or ":12)". Most C++ names have a colon, and few end so. */
static gboolean
ends_in_line(const char *name)
{
  const char *digits = strrchr(name, ':') + 1;
  const char *end = digits + strspn(digits, "0123456789");

  return end > digits && (end[0] == '\0' || (end[0] == ')' && end[1] == '\0'));
}

char *
ember_name_strip_run_marks(const char *name)
{
  char *stripped = NULL;

  for (Mark *mark = marks; mark < marks + G_N_ELEMENTS(marks); mark++) {
    const char *text = stripped != NULL ? stripped : name;

    if (ember_name_find_mark(text, mark->hint) == NULL || (mark->needs_line && !ends_in_line(text)))
      continue;

    char *next = g_regex_replace(get_regex(&mark->regex, mark->pattern), text, -1, 0,
                                 mark->replacement, G_REGEX_MATCH_DEFAULT, NULL);

    if (next == NULL || g_str_equal(next, text)) {
      g_free(next);
    } else {
      g_free(stripped);
      stripped = next;
    }
  }
  return stripped;
}

char *
ember_path_strip_hash(EmberText path)
{
  /* Hexadecimal as from webpack, or eight characters that are no word as from Vite and esbuild. */
  static const char pattern[] =
      "[.-](?:(?=[a-f]*\\d)[\\da-f]{6,64}|(?=.{0,7}\\d|.{1,7}[A-Z].*[A-Z]|[A-Z]{2})[\\w-]{8})"
      "(?=(?:\\.chunk|\\.bundle|\\.min)*\\.[cm]?js(?:\\?|$))|(?<=js)\\?[^/]*$";
  static GRegex *regex;

  if (path.length == 0 || memmem(path.data, path.length, "js", 2) == NULL)
    return NULL;

  g_autofree char *stripped = g_regex_replace_literal(get_regex(&regex, pattern), path.data,
                                                      (gssize) path.length, 0, "", 0, NULL);

  return stripped != NULL && strlen(stripped) < path.length ? g_steal_pointer(&stripped) : NULL;
}

static guint32
fetch_number(const GMatchInfo *match, int group)
{
  g_autofree char *digits = g_match_info_fetch(match, group);

  return digits != NULL ? (guint32) g_ascii_strtoull(digits, NULL, 10) : 0;
}

char *
ember_name_take_position(const char *name, EmberNamedPosition *position)
{
  /* A path has to show that it is one, as Go and Java names have slashes too: it starts at a root
   * or stands in brackets, and ends in an extension. */
  static const char pattern[] =
      "(?:(?<=^|[ (<\\[\"'=:@])(?=/|\\.\\.?/|[A-Za-z]:\\\\|[a-z-]+://)|(?<= \\(| at ))"
      "([^\\s()<>\\[\\]\"']{1,1000}\\.[[:alpha:]]\\w{0,5}(?:\\?[\\w=&.]*)?)"
      "(?::(\\d+)(?::(\\d+))?)?(?=$|[ )>\\]\"':,])";
  static GRegex *regex;
  g_autoptr(GMatchInfo) match = NULL;
  int start;
  int end;

  if (strchr(name, '.') == NULL || !g_regex_match(get_regex(&regex, pattern), name, 0, &match))
    return NULL;
  g_match_info_fetch_pos(match, 1, &start, &end);
  *position = (EmberNamedPosition){ ember_text_between(name + start, name + end),
                                    fetch_number(match, 2), fetch_number(match, 3) };
  g_match_info_fetch_pos(match, 0, &start, &end);
  return g_strdup_printf("%.*s%s", start, name, name + end);
}
