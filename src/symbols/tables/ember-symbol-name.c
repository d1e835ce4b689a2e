#include "ember-symbol-name.h"

#include <libiberty/demangle.h>

gboolean
ember_symbol_is_mangled(const char *symbol)
{
  return symbol[0] == '_' && (symbol[1] == 'Z' || symbol[1] == 'R');
}

char *
ember_symbol_get_name(const char *symbol)
{
  char *name = ember_symbol_is_mangled(symbol) ? cplus_demangle(symbol, DMGL_AUTO) : NULL;

  return name != NULL ? name : g_strdup(symbol);
}

char *
ember_symbol_get_signature(const char *symbol)
{
  if (!ember_symbol_is_mangled(symbol))
    return NULL;

  g_autofree char *rust = rust_demangle(symbol, DMGL_NO_OPTS);

  /* The instances of a generic function are one function, but a function's closures are not. */
  if (rust != NULL)
    return g_str_has_suffix(rust, "{{closure}}") ? rust_demangle(symbol, DMGL_VERBOSE) : NULL;

  /* Without ".isra.0" or "@@GLIBCXX_3.4". */
  g_autofree char *plain = g_strndup(symbol, strcspn(symbol, ".@"));

  return cplus_demangle_v3(plain, DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP);
}
