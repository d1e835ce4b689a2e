#include "ember-my-code.h"

#include <glib/gi18n.h>

#define LIBRARY_FLAGS                                                                              \
  (EMBER_FUNCTION_LIBRARY | EMBER_FUNCTION_KERNEL | EMBER_FUNCTION_NATIVE | EMBER_FUNCTION_STUB)

/* How the files and objects of systems and runtimes begin. Not /usr/src, /opt or /usr/local/bin,
 * where people put their own programs. */
static const char *const system_starts[] = {
  "/usr/lib",
  "/usr/include/",
  "/usr/bin/",
  "/usr/sbin/",
  "/usr/share/",
  "/usr/local/lib",
  "/usr/local/include/",
  "/usr/local/go/",
  "/lib/",
  "/lib64/",
  "/bin/",
  "/nix/store/",
  "/System/Library/",
  "/rustc/",
  "[kernel",
  "[vdso]",
  "node:",
  "dart:",
  "org-dartlang-sdk:",
  "package:flutter/",
  "<frozen ",
  "<built-in>",
  "<internal:",
  "php:internal",
  "node_modules/",
  "vendor/",
  "libc.so",
  "libc-",
  "libm.so",
  "libstdc++.so",
  "libpthread",
  "ld-linux",
  NULL,
};

/* The folders that package managers fill, anywhere in a path. */
static const char *const package_folders[] = {
  "/site-packages/",
  "/dist-packages/",
  "/lib/python",
  "/node_modules/",
  "/.cargo/registry/",
  "/.cargo/git/",
  "/.rustup/",
  "/pkg/mod/",
  "/vendor/",
  "/gems/",
  "/lib/ruby/",
  "/.pub-cache/",
  "/include/c++/",
  "/lib/gcc/",
  "/.conan2/",
  "/vcpkg_installed/",
  NULL,
};

/* For profiles that have names only, such as folded stacks. */
static const char *const runtime_names[] = {
  "std::",  "__gnu_cxx::", "__libc_",    "__GI_",     "_dl_",  "v8::",
  "node::", "Builtins_",   "runtime.",   "java/",     "java.", "jdk/",
  "jdk.",   "php::",       "<built-in ", "<method '", NULL,
};

static gboolean
starts_with_any(const char *text, const char *const *starts)
{
  for (; *starts != NULL; starts++) {
    if (**starts == *text && g_str_has_prefix(text, *starts))
      return TRUE;
  }
  return FALSE;
}

static gboolean
is_in_package(const char *text)
{
  for (const char *slash = strchr(text, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
    for (const char *const *folder = package_folders; *folder != NULL; folder++) {
      if ((*folder)[1] == slash[1] && strncmp(slash, *folder, strlen(*folder)) == 0)
        return TRUE;
    }
  }
  return FALSE;
}

static gboolean
is_library_path(const char *path)
{
  if (g_str_has_prefix(path, "file://"))
    path += strlen("file://");
  return starts_with_any(path, system_starts) || is_in_package(path);
}

gboolean
ember_function_is_library(const EmberFunctionInfo *function)
{
  /* What Valgrind and cProfile write where there is no file. */
  static const char *const no_file[] = { "", "???", "~", NULL };

  if ((function->flags & LIBRARY_FLAGS) || is_library_path(function->file) ||
      is_library_path(function->object))
    return TRUE;
  /* py-spy and the symbol maps of JIT compilers put the file into the name. */
  return g_strv_contains(no_file, function->file) &&
         (starts_with_any(function->name, runtime_names) || is_in_package(function->name) ||
          strstr(function->name, " node:") != NULL);
}

static gboolean
mark_matches(const EmberProfile *profile, GStrv patterns, guint8 *libraries, guint8 mark,
             GCancellable *cancellable, GError **error)
{
  for (; patterns != NULL && *patterns != NULL; patterns++) {
    g_autoptr(EmberFilter) filter = ember_filter_new(EMBER_FILTER_HIDE, *patterns, error);
    g_autofree guint8 *matches =
        filter != NULL ? ember_filter_match(filter, profile, cancellable, error) : NULL;

    if (matches == NULL)
      return FALSE;
    for (guint32 function = 0; function < profile->n_functions; function++) {
      if (matches[function])
        libraries[function] = mark;
    }
  }
  return TRUE;
}

static gpointer
classify_functions(const EmberProfile *profile)
{
  guint8 *libraries = g_new0(guint8, profile->n_functions + 1);

  for (guint32 function = 0; function < profile->n_functions; function++)
    libraries[function] = ember_function_is_library(&profile->functions[function]);
  return libraries;
}

void
ember_my_code_assign(EmberMyCode *self, const EmberMyCode *other)
{
  const EmberMyCode copy = { other->enabled, g_strdupv(other->show), g_strdupv(other->hide) };

  ember_my_code_clear(self);
  *self = copy;
}

void
ember_my_code_clear(EmberMyCode *self)
{
  g_clear_pointer(&self->show, g_strfreev);
  g_clear_pointer(&self->hide, g_strfreev);
}

static gboolean
patterns_equal(GStrv a, GStrv b)
{
  static const char *const none[] = { NULL };

  return g_strv_equal(a != NULL ? (const char *const *) a : none,
                      b != NULL ? (const char *const *) b : none);
}

gboolean
ember_my_code_equal(const EmberMyCode *a, const EmberMyCode *b)
{
  return a->enabled == b->enabled && patterns_equal(a->show, b->show) &&
         patterns_equal(a->hide, b->hide);
}

gboolean
ember_my_code_find_libraries(const EmberMyCode *self, const EmberProfile *profile,
                             guint8 **libraries, GCancellable *cancellable, GError **error)
{
  g_autofree guint8 *marks = NULL;

  *libraries = NULL;
  if (!self->enabled)
    return TRUE;
  marks = g_memdup2(ember_profile_get_index(profile, "libraries", classify_functions, g_free),
                    profile->n_functions + 1);
  if (!mark_matches(profile, self->hide, marks, 1, cancellable, error) ||
      !mark_matches(profile, self->show, marks, 0, cancellable, error))
    return FALSE;
  *libraries = g_steal_pointer(&marks);
  return TRUE;
}

static gboolean
is_machinery(const EmberFunctionInfo *function)
{
  static const char importlib[] = "<frozen importlib._bootstrap";

  return (function->flags & EMBER_FUNCTION_WANTS_HIDING) ||
         g_str_has_prefix(function->file, importlib) ||
         (*function->file == '\0' && strstr(function->name, importlib) != NULL);
}

void
ember_query_hide_machinery(EmberQuery *self)
{
  /* Even a filter without a match would turn a graph's costs into estimates. */
  for (guint32 function = 0; function < self->profile->n_functions; function++) {
    if (is_machinery(&self->profile->functions[function])) {
      g_autoptr(EmberFilter) filter =
          ember_filter_new_custom(EMBER_FILTER_HIDE, _("imports and hidden frames"), is_machinery);

      ember_query_add_filter(self, filter);
      return;
    }
  }
}
