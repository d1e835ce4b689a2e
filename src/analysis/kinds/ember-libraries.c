#include "ember-libraries.h"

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
ember_function_has_file(const EmberFunctionInfo *function)
{
  static const char *const no_file[] = { "", "???", "~", NULL };

  return !g_strv_contains(no_file, function->file);
}

gboolean
ember_function_is_library(const EmberFunctionInfo *function)
{
  if ((function->flags & LIBRARY_FLAGS) || is_library_path(function->file) ||
      is_library_path(function->object))
    return TRUE;
  /* py-spy and the symbol maps of JIT compilers put the file into the name. */
  return !ember_function_has_file(function) &&
         (starts_with_any(function->name, runtime_names) || is_in_package(function->name) ||
          strstr(function->name, " node:") != NULL);
}
