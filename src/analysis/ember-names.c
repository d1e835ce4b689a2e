#include "ember-names.h"

#include <libiberty/demangle.h>
#include <stdlib.h>

#define RUST_HASH_DIGITS 16

static gboolean
is_word_char(char c)
{
  return g_ascii_isalnum(c) || c == '_' || c == '$' || (guchar) c >= 0x80;
}

/* The length of "operator" and its symbol if @at starts with them, else 0. */
static gsize
measure_operator(const char *name, const char *at)
{
  static const char *const symbols[] = { "<=>", "<<=", ">>=", "->*", "()", "[]", "<<",
                                         ">>",  "<=",  ">=",  "->",  "<",  ">" };
  const gsize length = strlen("operator");

  if (*at != 'o' || !g_str_has_prefix(at, "operator") || is_word_char(at[length]) ||
      (at > name && is_word_char(at[-1])))
    return 0;
  for (gsize i = 0; i < G_N_ELEMENTS(symbols); i++) {
    if (g_str_has_prefix(at + length, symbols[i]))
      return length + strlen(symbols[i]);
  }
  return length + strspn(at + length, "+-*/%^&|~!=,");
}

static gboolean
is_opening(char c)
{
  return c == '(' || c == '<' || c == '[' || c == '{';
}

/* Just past the bracket that closes the one at @open, or NULL. Within other brackets, "<" and ">"
 * may be comparisons, so only the outer kind and round brackets are counted. */
static const char *
find_closing(const char *name, const char *open)
{
  const char closing = *open == '(' ? ')' : (char) (*open + 2);
  guint depth = 0;
  guint round = 0;

  for (const char *at = open; *at != '\0'; at++) {
    const gsize operator_length = measure_operator(name, at);

    if (operator_length > 0)
      at += operator_length - 1;
    else if (at[0] == '-' && at[1] == '>')
      at++;
    else if (*at == *open && round == 0)
      depth++;
    else if (*at == closing && round == 0 && --depth == 0)
      return at + 1;
    else if (*open != '(' && *at == '(')
      round++;
    else if (*at == ')' && round > 0)
      round--;
  }
  return NULL;
}

typedef enum {
  TOKEN_CHARACTER,
  TOKEN_OPERATOR,
  TOKEN_TEMPLATE,
  TOKEN_ARGUMENTS,
  TOKEN_BRACKETS, /* any others, as in "(anonymous namespace)" and "<module>" */
} TokenKind;

/* Walks the top level of a name. */
typedef struct {
  const char *name;
  const char *start;
  const char *end;
  TokenKind kind;
  gboolean follows_name;
  gboolean is_unbalanced; /* so no more brackets are paired, which keeps the walk linear */
} Token;

static Token
token_before(const char *name)
{
  return (Token){ name, name, name };
}

static gboolean
next_token(Token *token)
{
  const char *at = token->start = token->end;
  const gboolean after_operator = token->kind == TOKEN_OPERATOR;
  const gsize operator_length = measure_operator(token->name, at);
  const char *closed =
      is_opening(*at) && !token->is_unbalanced ? find_closing(token->name, at) : NULL;

  if (*at == '\0')
    return FALSE;
  token->is_unbalanced |= is_opening(*at) && closed == NULL;
  token->end = closed != NULL ? closed : at + MAX(1, operator_length);

  if (closed == NULL)
    token->kind = operator_length > 0 ? TOKEN_OPERATOR : TOKEN_CHARACTER;
  else if (token->follows_name && (*at == '<' || *at == '('))
    token->kind = *at == '<' ? TOKEN_TEMPLATE : TOKEN_ARGUMENTS;
  else
    token->kind = TOKEN_BRACKETS;

  /* A blank parts "operator<" from its template arguments. */
  token->follows_name = is_word_char(*at) || token->kind == TOKEN_TEMPLATE ||
                        (*at == '[' && closed != NULL) ||
                        (after_operator && at[0] == ' ' && at[1] == '<');
  return TRUE;
}

/* Where the name itself starts. Only a C++ name with an argument list has a return type. */
static const char *
skip_return_type(const char *name)
{
  const char *start = name;
  gboolean has_template = FALSE;
  gboolean in_operator = FALSE;

  for (Token token = token_before(name); next_token(&token);) {
    if (token.kind == TOKEN_ARGUMENTS)
      return has_template ? start : name;
    has_template |= token.kind == TOKEN_TEMPLATE;
    in_operator |= token.kind == TOKEN_OPERATOR;
    if (*token.start == ' ' && !in_operator)
      start = token.end;
  }
  return name;
}

char *
ember_name_shorten(const char *name)
{
  GString *text = g_string_new(NULL);

  for (Token token = token_before(skip_return_type(name)); next_token(&token);) {
    const gboolean has_contents = token.end - token.start > 2;

    if (token.kind == TOKEN_TEMPLATE && has_contents)
      g_string_append(text, "<…>");
    else if (token.kind == TOKEN_ARGUMENTS && has_contents)
      g_string_append(text, "(…)");
    else
      g_string_append_len(text, token.start, token.end - token.start);
  }
  return g_string_free(text, FALSE);
}

EmberText
ember_name_find_bare(const char *name)
{
  const char *start = skip_return_type(name);

  for (Token token = token_before(start); next_token(&token);) {
    if (token.kind == TOKEN_ARGUMENTS && (*token.end == '\0' || g_str_equal(token.end, " const")))
      return ember_text_between(start, token.start);
  }
  return ember_text(name);
}

char *
ember_name_strip_context(const char *name)
{
  if (strchr(name, '\'') == NULL)
    return NULL;
  for (Token token = token_before(name); next_token(&token);) {
    /* Haskell's foldl' ends in one, and a quotation starts after a blank. */
    if (*token.start == '\'' && token.start > name && token.start[-1] == ' ')
      return NULL;
    if (*token.start == '\'' && token.start > name && *token.end != '\0' && *token.end != '\'')
      return g_strndup(name, token.start - name);
  }
  return NULL;
}

static gsize
measure_jit_prefix(const char *name)
{
  static const char *const prefixes[] = {
    "JS:", "LazyCompile:", "Function:", "InterpretedFunction:", "Script:", "Eval:"
  };

  for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++) {
    if (g_str_has_prefix(name, prefixes[i]) && name[strlen(prefixes[i])] != ':')
      return strlen(prefixes[i]);
  }
  return 0;
}

char *
ember_name_strip_tier(const char *name)
{
  const gsize prefix = measure_jit_prefix(name);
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
                 !is_word_char(at[length])
             ? length
             : 0;
}

static gsize
measure_clone_note(const char *at)
{
  const char *end = strchr(at, ']');

  return end != NULL ? end + 1 - at : 0;
}

/* Removes each mark that starts with @start from @text, which is a copy of @name or still NULL. */
static char *
remove_marks(char *text, const char *name, const char *start, gsize (*measure)(const char *at))
{
  const char *at = strstr(text != NULL ? text : name, start);

  while (at != NULL && measure(at) == 0)
    at = strstr(at + 1, start);
  if (at == NULL)
    return text;

  const char *kept = text != NULL ? text : name;
  GString *stripped = g_string_new(NULL);

  for (; at != NULL; at = strstr(MAX(at + 1, kept), start)) {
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

char *
ember_name_demangle(const char *name)
{
  /* macOS puts one more underscore in front. */
  const char *symbol = g_str_has_prefix(name, "__Z") ? name + 1 : name;

  if (symbol[0] != '_' || (symbol[1] != 'Z' && symbol[1] != 'R'))
    return NULL;

  const gsize length = strcspn(symbol, "'@ ");
  g_autofree char *mangled = g_strndup(symbol, length);
  char *demangled = cplus_demangle(mangled, DMGL_PARAMS | DMGL_ANSI | DMGL_AUTO);
  char *whole = demangled != NULL ? g_strconcat(demangled, symbol + length, NULL) : NULL;

  free(demangled);
  return whole;
}

/* Python spells these "<method 'poll' of 'select.epoll' objects>" and "<built-in method a.b>". */
static char *
find_builtin_class(const char *name)
{
  const char *of = g_str_has_prefix(name, "<method '") ? strstr(name, "' of '") : NULL;
  const char *dot = strrchr(name, '.');

  if (of != NULL)
    return g_strndup(of + strlen("' of '"), strcspn(of + strlen("' of '"), "'"));
  if (g_str_has_prefix(name, "<built-in method ") && dot != NULL)
    return g_strndup(name + strlen("<built-in method "), dot - name - strlen("<built-in method "));
  return NULL;
}

static gsize
measure_separator(const char *at)
{
  if (g_str_has_prefix(at, "::") || g_str_has_prefix(at, "->"))
    return 2;
  return *at == '.' || *at == '\\' ? 1 : 0;
}

/* Whether @component is a closure, so that the one before it is a function and not a class. */
static gboolean
is_closure(const char *component)
{
  static const char *const starts[] = { "{lambda",  "{{closure}}",         "{closure",
                                        "<locals>", "<anonymous closure>", "$_",
                                        "'lambda" };

  for (gsize i = 0; i < G_N_ELEMENTS(starts); i++) {
    if (g_str_has_prefix(component, starts[i]))
      return TRUE;
  }
  return component[-1] == '.' && g_str_has_prefix(component, "func") &&
         g_ascii_isdigit(component[strlen("func")]);
}

/* The end of the class in @name: the last separator before the function's own name. */
static const char *
find_class_end(const char *name)
{
  const char *end = name;

  for (Token token = token_before(name); next_token(&token);) {
    const gsize separator = measure_separator(token.start);

    if (token.kind == TOKEN_ARGUMENTS || token.kind == TOKEN_OPERATOR ||
        strchr(" '@", *token.start) != NULL)
      break;
    if (separator == 0)
      continue;
    token.end = token.start + separator;
    if (is_closure(token.end))
      break;
    end = token.start;
    /* PHP's "require::/path/file.php". */
    if (*token.end == '/')
      break;
  }
  return end;
}

/* "T" for Rust's "<T as Trait>", and "pkg.T" for Go's "pkg.(*T)". */
static char *
simplify_class(const char *start, const char *end)
{
  GString *text = g_string_new_len(start, end - start);
  const char *pointer = strstr(text->str, ".(*");

  if (text->str[0] == '<' && find_closing(text->str, text->str) == text->str + text->len) {
    g_string_erase(g_string_truncate(text, text->len - 1), 0, 1);
    for (Token token = token_before(text->str); next_token(&token);) {
      if (g_str_has_prefix(token.start, " as "))
        return g_string_free(g_string_truncate(text, token.start - text->str), FALSE);
    }
  } else if (pointer != NULL && end[-1] == ')') {
    g_string_erase(g_string_truncate(text, text->len - 1), pointer + 1 - text->str, 2);
  }
  return g_string_free(text, FALSE);
}

char *
ember_name_find_class(const char *name)
{
  char *builtin = find_builtin_class(name);

  if (builtin != NULL)
    return builtin;

  g_autofree char *stripped = ember_name_strip_build_marks(name);
  const char *start = stripped != NULL ? stripped : name;

  start = skip_return_type(start + measure_jit_prefix(start));
  return simplify_class(start, find_class_end(start));
}
