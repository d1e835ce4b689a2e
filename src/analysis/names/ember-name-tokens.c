#include "ember-name-tokens.h"

/* The length of "operator" and its symbol if @at starts with them, else 0. */
static gsize
measure_operator(const char *name, const char *at)
{
  static const char *const symbols[] = { "<=>", "<<=", ">>=", "->*", "()", "[]", "<<",
                                         ">>",  "<=",  ">=",  "->",  "<",  ">" };
  const gsize length = strlen("operator");

  if (*at != 'o' || !g_str_has_prefix(at, "operator") || ember_is_word_char(at[length]) ||
      (at > name && ember_is_word_char(at[-1])))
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

/* Rust's "drop_in_place::<T>". In "slice::<impl [T]>::sort" and in MSVC's "f::<lambda_1>", the
 * brackets are a name of their own. */
static gboolean
is_turbofish(const char *name, const char *at)
{
  return at - name > 2 && g_str_has_prefix(at - 2, "::<") && !g_str_has_prefix(at, "<impl ") &&
         !g_str_has_prefix(at, "<lambda");
}

/* Just past LLVM's "'lambda'" or "'lambda2'" if @at starts with one, else NULL. */
static const char *
find_quoted_lambda_end(const char *name, const char *at)
{
  if (at == name || at[-1] != ':' || !g_str_has_prefix(at, "'lambda"))
    return NULL;
  at += strlen("'lambda");
  at += strspn(at, "0123456789");
  return *at == '\'' ? at + 1 : NULL;
}

gboolean
ember_token_next(EmberToken *token)
{
  const char *at = token->start = token->end;
  const gboolean after_operator = token->kind == EMBER_TOKEN_OPERATOR;
  const gsize operator_length = measure_operator(token->name, at);
  const char *closed = is_opening(*at) && !token->is_unbalanced
                           ? find_closing(token->name, at)
                           : find_quoted_lambda_end(token->name, at);

  if (*at == '\0')
    return FALSE;
  token->is_unbalanced |= is_opening(*at) && closed == NULL;
  token->end = closed != NULL ? closed : at + MAX(1, operator_length);

  if (closed == NULL)
    token->kind = operator_length > 0 ? EMBER_TOKEN_OPERATOR : EMBER_TOKEN_CHARACTER;
  else if (token->follows_name && (*at == '<' || *at == '('))
    token->kind = *at == '<' ? EMBER_TOKEN_TEMPLATE : EMBER_TOKEN_ARGUMENTS;
  else
    token->kind = is_turbofish(token->name, at) ? EMBER_TOKEN_TEMPLATE : EMBER_TOKEN_BRACKETS;

  /* A blank parts "operator<" from its template arguments. */
  token->follows_name = ember_is_word_char(*at) || token->kind == EMBER_TOKEN_TEMPLATE ||
                        (*at == '[' && closed != NULL) ||
                        (after_operator && at[0] == ' ' && at[1] == '<');
  return TRUE;
}

gsize
ember_name_measure_thunk_prefix(const char *name)
{
  static const char *const prefixes[] = {
    "non-virtual thunk to ",  "virtual thunk to ",      "covariant return thunk to ",
    "transaction clone for ", "TLS init function for ", "TLS wrapper function for ",
  };

  for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++) {
    if (g_str_has_prefix(name, prefixes[i]))
      return strlen(prefixes[i]);
  }
  return 0;
}

const char *
ember_name_skip_return_type(const char *name)
{
  const char *start = name;
  gboolean has_template = FALSE;
  gboolean in_operator = FALSE;

  if (ember_name_measure_thunk_prefix(name) > 0)
    return name;
  /* What follows an apostrophe is a caller. */
  for (EmberToken token = ember_token_before(name);
       ember_token_next(&token) && !ember_token_is_apostrophe(&token);) {
    if (token.kind == EMBER_TOKEN_ARGUMENTS)
      return has_template ? start : name;
    has_template |= token.kind == EMBER_TOKEN_TEMPLATE;
    in_operator |= token.kind == EMBER_TOKEN_OPERATOR;
    if (*token.start == ' ' && !in_operator)
      start = token.end;
  }
  return name;
}

gsize
ember_name_measure_jit_prefix(const char *name)
{
  static const char *const prefixes[] = {
    "JS:", "LazyCompile:", "Function:", "InterpretedFunction:", "Script:", "Eval:"
  };

  for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++) {
    if (name[0] == prefixes[i][0] && g_str_has_prefix(name, prefixes[i]) &&
        name[strlen(prefixes[i])] != ':')
      return strlen(prefixes[i]);
  }
  return 0;
}
