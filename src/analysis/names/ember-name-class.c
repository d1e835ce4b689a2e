/* The class or namespace in a function's name. */
#include "ember-name-tokens.h"
#include "ember-names.h"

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
  return *at == '.' || *at == '\\' || *at == '#' ? 1 : 0;
}

/* Whether @component is a closure, so that the one before it is a function and not a class. */
static gboolean
is_closure(const char *component)
{
  static const char *const starts[] = { "{lambda",   "'lambda",  "<lambda_",
                                        "$_",        "_omp_fn.", "{{closure}}",
                                        "{closure#", "<locals>", "<anonymous closure>" };
  /* Go's. */
  static const char *const numbered[] = { "func", ".func", "gowrap", "deferwrap" };

  for (gsize i = 0; i < G_N_ELEMENTS(starts); i++) {
    if (g_str_has_prefix(component, starts[i]))
      return TRUE;
  }
  for (gsize i = 0; i < G_N_ELEMENTS(numbered) && component[-1] == '.'; i++) {
    if (g_str_has_prefix(component, numbered[i]) && g_ascii_isdigit(component[strlen(numbered[i])]))
      return TRUE;
  }
  /* Go's "init.0", and GCC's nested functions. */
  return component[-1] == '.' && g_ascii_isdigit(*component) &&
         component[strspn(component, "0123456789")] == '\0';
}

/* Arguments, a symbol's version, a caller, or a path as in Python's "py::f:/home/user/a.py". */
static gboolean
ends_own_name(const EmberToken *token)
{
  return token->kind == EMBER_TOKEN_ARGUMENTS || token->kind == EMBER_TOKEN_OPERATOR ||
         strchr(" '@", *token->start) != NULL || g_str_has_prefix(token->start, ":/") ||
         g_str_has_prefix(token->start, ":<");
}

/* The end of the class in @name: the last separator before the function's own name. */
static const char *
find_class_end(const char *name)
{
  const char *end = name;
  const char *previous_end = name;
  const char *component = name;
  const gboolean is_php_closure = strstr(name, "\\{closure") != NULL;

  for (EmberToken token = ember_token_before(name);
       ember_token_next(&token) && !ends_own_name(&token);) {
    const gsize separator = measure_separator(token.start);

    /* Rust's "::<T>" belongs to the name before it. */
    if (token.kind == EMBER_TOKEN_TEMPLATE && token.start == component)
      end = previous_end;
    if (separator == 0)
      continue;
    token.end = token.start + separator;
    /* PHP repeats the namespace in "App\Kernel->App\{closure}". */
    if (is_closure(token.end) ||
        (*token.start == '\\' && measure_separator(end) == 2 && is_php_closure))
      break;
    previous_end = end;
    /* A second separator is part of the name, as in "Cart.#total". */
    if (token.start > component)
      end = token.start;
    component = token.end;
  }
  return end;
}

/* PHP's "require::vendor/file.php", and the code that constructs a C++ file's globals. */
static char *
find_file_class(const char *name)
{
  static const char *const statements[] = { "include::", "include_once::", "require::",
                                            "require_once::" };

  for (gsize i = 0; i < G_N_ELEMENTS(statements); i++) {
    if (g_str_has_prefix(name, statements[i]))
      return g_strndup(name, strcspn(name, ":"));
  }
  return g_str_has_prefix(name, "_GLOBAL__sub_") ? g_strdup("") : NULL;
}

/* Past DTrace's "libc.so`", and the return type in the JVM's "void a.B.run(int)". .NET's "List`1"
 * is neither. */
static const char *
skip_module_and_type(const char *name)
{
  const char *after = name + strcspn(name, "` (<:'");
  const char *arguments = *after == ' ' ? after + 1 + strcspn(after + 1, " (") : after;

  if ((*after == '`' && !g_ascii_isdigit(after[1])) ||
      (*after == ' ' && g_ascii_isalpha(after[1]) && *arguments == '(' &&
       g_str_has_suffix(name, ")") && !g_str_has_prefix(name, "operator ")))
    return after + 1;
  return name;
}

/* "T" for Rust's "<T as Trait>", and "pkg.T" for Go's "pkg.(*T)". */
static char *
simplify_class(const char *start, const char *end)
{
  GString *text = g_string_new_len(start, end - start);
  const char *pointer = strstr(text->str, ".(*");
  EmberToken first = ember_token_before(text->str);

  if (text->str[0] == '<' && ember_token_next(&first) && first.kind == EMBER_TOKEN_BRACKETS &&
      *first.end == '\0') {
    g_string_erase(g_string_truncate(text, text->len - 1), 0, 1);
    for (EmberToken token = ember_token_before(text->str); ember_token_next(&token);) {
      if (g_str_has_prefix(token.start, " as "))
        return g_string_free(g_string_truncate(text, token.start - text->str), FALSE);
    }
  } else if (pointer != NULL && end[-1] == ')') {
    g_string_erase(g_string_truncate(text, text->len - 1), pointer + 1 - text->str, 2);
  }
  return g_string_free(text, FALSE);
}

static const char *
find_class_start(const char *name)
{
  name += ember_name_measure_jit_prefix(name);
  name += ember_name_measure_thunk_prefix(name);
  return ember_name_skip_return_type(skip_module_and_type(name));
}

gsize
ember_name_find_class_end(const char *name)
{
  g_autofree char *stripped = ember_name_strip_build_marks(name);
  g_autofree char *file_class = find_file_class(name);
  const char *text = stripped != NULL ? stripped : name;
  const char *start = find_class_start(text);
  const char *end = find_class_end(start);

  return file_class == NULL && end > start && strncmp(name, text, end - text) == 0 ? end - text : 0;
}

char *
ember_name_find_class(const char *name)
{
  char *special = name[0] == '<' ? find_builtin_class(name) : find_file_class(name);

  if (special != NULL)
    return special;

  g_autofree char *stripped = ember_name_strip_build_marks(name);
  const char *start = find_class_start(stripped != NULL ? stripped : name);

  return simplify_class(start, find_class_end(start));
}
