#include "ember-names.h"

#include "ember-name-tokens.h"

#include <libiberty/demangle.h>
#include <stdlib.h>

#define RUST_HASH_DIGITS 16
/* Each is searched for its end again, so this keeps shortening linear. */
#define MAX_ENTERED_BRACKETS 16U

/* Rust's "<Vec<T> as Drop>::" and "{lambda(int)#1}" hold more that can be shortened. */
static gboolean
holds_names(const EmberToken *token)
{
  return token->kind == EMBER_TOKEN_BRACKETS &&
         (g_str_has_prefix(token->start, "{lambda(") ||
          (*token->start == '<' && g_str_has_prefix(token->end, "::")));
}

/* The apostrophe before a caller in Callgrind's "f'main". A quotation has a blank on one side. */
static gboolean
precedes_caller(const EmberToken *token)
{
  return ember_token_is_apostrophe(token) && token->start > token->name &&
         token->start[-1] != ' ' && *token->end != ' ';
}

static char *
shorten(const char *name, gboolean keeps_arguments)
{
  GString *text = g_string_new(NULL);
  guint n_entered = 0;

  for (EmberToken token = ember_token_before(ember_name_skip_return_type(name));
       ember_token_next(&token);) {
    if ((holds_names(&token) || (keeps_arguments && token.kind == EMBER_TOKEN_ARGUMENTS)) &&
        n_entered++ < MAX_ENTERED_BRACKETS)
      token.end = token.start + 1;

    const gboolean has_contents = token.end - token.start > 2;

    if (token.kind == EMBER_TOKEN_TEMPLATE && has_contents)
      g_string_append(text, "<…>");
    else if (token.kind == EMBER_TOKEN_ARGUMENTS && has_contents)
      g_string_append(text, "(…)");
    else
      g_string_append_len(text, token.start, token.end - token.start);
    if (precedes_caller(&token) && !token.is_unbalanced)
      token.end = ember_name_skip_return_type(token.end);
  }
  return g_string_free(text, FALSE);
}

char *
ember_name_shorten(const char *name)
{
  return shorten(name, FALSE);
}

char *
ember_function_shorten_name(const EmberFunctionInfo *function)
{
  return shorten(function->name,
                 function->other_name != NULL && !(function->flags & EMBER_FUNCTION_SHORTENED));
}

EmberText
ember_name_find_bare(const char *name)
{
  const char *start = ember_name_skip_return_type(name);

  for (EmberToken token = ember_token_before(start); ember_token_next(&token);) {
    if (token.kind == EMBER_TOKEN_ARGUMENTS &&
        (*token.end == '\0' || g_str_equal(token.end, " const")))
      return ember_text_between(start, token.start);
  }
  return ember_text(name);
}

char *
ember_name_strip_context(const char *name)
{
  if (strchr(name, '\'') == NULL)
    return NULL;
  for (EmberToken token = ember_token_before(name); ember_token_next(&token);) {
    /* Haskell's foldl' ends in one, and a quotation starts after a blank. */
    if (ember_token_is_apostrophe(&token) && token.start > name && token.start[-1] == ' ')
      return NULL;
    if (ember_token_is_apostrophe(&token) && token.start > name && *token.end != '\0' &&
        *token.end != '\'')
      return g_strndup(name, token.start - name);
  }
  return NULL;
}

char *
ember_name_strip_tier(const char *name)
{
  const gsize prefix = ember_name_measure_jit_prefix(name);
  /* Newer V8 adds an apostrophe to the tier of specialised code. */
  const gsize tier = prefix > 0 ? strspn(name + prefix, "~^+*'") : 0;

  return prefix > 0 && (tier > 0 || name[0] != 'J') ? g_strconcat("JS:", name + prefix + tier, NULL)
                                                    : NULL;
}

/* The length of the compiler's suffix that @at starts with, such as ".part.3", or 0. */
static gsize
measure_clone_suffix(const char *at)
{
  static const char *const numbered[] = { ".isra.",     ".constprop.",  ".part.",       ".cold.",
                                          ".lto_priv.", ".llvm.",       ".localalias.", ".clone.",
                                          ".__uniq.",   ".specialized." };
  static const char *const plain[] = { ".cold", ".localalias" };

  for (gsize i = 0; i < G_N_ELEMENTS(numbered); i++) {
    if (at[1] != numbered[i][1])
      continue;

    const gsize length = strlen(numbered[i]);

    if (strncmp(at, numbered[i], length) == 0 && g_ascii_isdigit(at[length]))
      return length + strspn(at + length, "0123456789");
  }
  for (gsize i = 0; i < G_N_ELEMENTS(plain); i++) {
    if (g_str_has_prefix(at, plain[i]) && strchr("'@.", at[strlen(plain[i])]) != NULL)
      return strlen(plain[i]);
  }
  return 0;
}

static gsize
measure_rust_hash(const char *at)
{
  const gsize length = strlen("::h") + RUST_HASH_DIGITS;

  return strspn(at + strlen("::h"), "0123456789abcdef") == RUST_HASH_DIGITS &&
                 !ember_is_word_char(at[length])
             ? length
             : 0;
}

static gsize
measure_clone_note(const char *at)
{
  const char *end = strchr(at, ']');

  return end != NULL ? end + 1 - at : 0;
}

const char *
ember_name_find_mark(const char *text, const char *start)
{
  const gsize last = strlen(start) - 1;

  for (const char *at = strchr(text, start[0]); at != NULL; at = strchr(at + 1, start[0])) {
    gsize i = 1;

    while (i <= last && at[i] == start[i])
      i++;
    if (i > last)
      return at;
  }
  return NULL;
}

/* Removes each mark that starts with @start from @text, which is a copy of @name or still NULL. */
static char *
remove_marks(char *text, const char *name, const char *start, gsize (*measure)(const char *at))
{
  const char *at = ember_name_find_mark(text != NULL ? text : name, start);

  while (at != NULL && measure(at) == 0)
    at = ember_name_find_mark(at + 1, start);
  if (at == NULL)
    return text;

  const char *kept = text != NULL ? text : name;
  GString *stripped = g_string_new(NULL);

  for (; at != NULL; at = ember_name_find_mark(MAX(at + 1, kept), start)) {
    const gsize length = measure(at);

    if (length > 0) {
      g_string_append_len(stripped, kept, at - kept);
      kept = at + length;
    }
  }
  g_string_append(stripped, kept);
  g_free(text);
  return g_string_free(stripped, FALSE);
}

char *
ember_name_strip_build_marks(const char *name)
{
  char *text = ember_name_strip_tier(name);

  if (strchr(name, '.') != NULL) {
    text = remove_marks(text, name, " [clone .", measure_clone_note);
    text = remove_marks(text, name, ".", measure_clone_suffix);
  }
  return remove_marks(text, name, "::h", measure_rust_hash);
}

/* macOS puts one more underscore in front. */
static const char *
skip_extra_underscore(const char *name)
{
  return g_str_has_prefix(name, "__Z") ? name + 1 : name;
}

gboolean
ember_name_looks_mangled(const char *name)
{
  const char *symbol = skip_extra_underscore(name);

  return symbol[0] == '_' && (symbol[1] == 'Z' || symbol[1] == 'R');
}

/* Appends the text at @piece up to the next apostrophe. Returns whether it was mangled. */
static gboolean
append_demangled(GString *text, const char *piece)
{
  const char *symbol = skip_extra_underscore(piece);
  const gsize length = strcspn(symbol, "'@+ ");
  g_autofree char *mangled = g_strndup(symbol, length);
  char *demangled = ember_name_looks_mangled(piece)
                        ? cplus_demangle(mangled, DMGL_PARAMS | DMGL_ANSI | DMGL_AUTO)
                        : NULL;
  const gboolean was_mangled = demangled != NULL;
  const char *rest = was_mangled ? symbol + length : piece;

  if (was_mangled)
    g_string_append(text, demangled);
  g_string_append_len(text, rest, (gssize) strcspn(rest, "'"));
  free(demangled);
  return was_mangled;
}

char *
ember_name_demangle(const char *name)
{
  GString *text = g_string_new(NULL);
  gboolean was_mangled = append_demangled(text, name);

  /* Callgrind adds callers after apostrophes. */
  for (const char *at = strchr(name, '\''); at != NULL; at = strchr(at + 1, '\''))
    was_mangled |= append_demangled(g_string_append_c(text, '\''), at + 1);
  return g_string_free(text, !was_mangled);
}
