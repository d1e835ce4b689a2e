#include "ember-function-kind.h"

#include "ember-known-names.h"

#include <glib/gi18n.h>

/* Linux keeps this much of a program's name. */
#define COMMAND_NAME_LENGTH 15

/* What the rest of the profile says about a function. */
typedef struct {
  GHashTable *programs;    /* the names of those that were recorded, cut as Linux cuts them */
  gboolean places_scripts; /* scripts have files, so a function without one is built in */
} Context;

static gboolean
is_runtime_object(const char *path)
{
  static const char *const programs[] = { "node", "nodejs", "deno", "bun",  "d8",   "java",  "ruby",
                                          "perl", "php",    "lua",  "dart", "pypy", "python" };
  static const char *const libraries[] = { "libjvm.", "libjli.",   "libnode.",  "libv8",
                                           "libruby", "libpython", "libperl",   "libphp",
                                           "libgc.",  "ld-linux",  "ld-musl",   "ld-2.",
                                           "libasan", "libtsan",   "libcoreclr" };
  const char *name = ember_skip_folders(path);

  for (gsize i = 0; i < G_N_ELEMENTS(libraries); i++) {
    if (*name == *libraries[i] && g_str_has_prefix(name, libraries[i]))
      return TRUE;
  }
  for (gsize i = 0; i < G_N_ELEMENTS(programs); i++) {
    if (*name == *programs[i] && g_str_has_prefix(name, programs[i])) {
      const char *version = name + strlen(programs[i]);

      if (version[strspn(version, "0123456789.")] == '\0')
        return TRUE;
    }
  }
  return FALSE;
}

static gboolean
is_allocator_object(const char *path)
{
  const char *name = ember_skip_folders(path);

  return g_str_has_prefix(name, "libjemalloc") || g_str_has_prefix(name, "libtcmalloc") ||
         g_str_has_prefix(name, "libmimalloc");
}

/* py-spy and the symbol maps of JIT compilers put the file into the name. */
static gboolean
is_script(const EmberFunctionInfo *function)
{
  return (function->flags & (EMBER_FUNCTION_BY_POSITION | EMBER_FUNCTION_DART)) ||
         g_str_has_suffix(function->file, ".py") || g_str_has_suffix(function->file, ".js") ||
         g_str_has_suffix(function->file, ".rb") || strstr(function->name, ".py") != NULL;
}

/* A sampler of Python sees no frame below these while they block. */
static gboolean
waits_in_python(const EmberFunctionInfo *function)
{
  static const char *const places[][2] = {
    { "wait", "threading.py" },   { "_wait_for_tstate_lock", "threading.py" },
    { "select", "selectors.py" }, { "_try_wait", "subprocess.py" },
    { "sleep", "<built-in>" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
    const gsize length = strlen(places[i][0]);

    if (strncmp(function->name, places[i][0], length) == 0 &&
        (function->name[length] == '\0' || function->name[length] == ' ') &&
        strstr(*function->file != '\0' ? function->file : function->name, places[i][1]) != NULL)
      return TRUE;
  }
  return FALSE;
}

/* Go may be installed anywhere, and -trimpath leaves only "sort/slice.go" of a path. */
static gboolean
is_of_go_itself(const EmberFunctionInfo *function)
{
  static const char *const packages[] = {
    "bufio",   "bytes",   "compress", "container", "context", "crypto", "database", "encoding",
    "errors",  "fmt",     "hash",     "internal",  "io",      "log",    "maps",     "math",
    "net",     "os",      "path",     "reflect",   "regexp",  "slices", "sort",     "runtime",
    "strconv", "strings", "sync",     "syscall",   "testing", "text",   "time",     "unicode",
  };

  if (!g_str_has_suffix(function->file, ".go") && !g_str_has_suffix(function->file, ".s"))
    return FALSE;

  const char *root = g_strrstr(function->file, "/src/");
  const char *path = root != NULL ? root + strlen("/src/") : function->file;
  const gsize length = strcspn(path, "/");

  /* Assembly and linked names, such as sync.runtime_Semacquire, need not match their folder. */
  if (g_str_has_prefix(path, "runtime/"))
    return TRUE;
  for (gsize i = 0; i < G_N_ELEMENTS(packages); i++) {
    if (strlen(packages[i]) == length && strncmp(path, packages[i], length) == 0)
      return strncmp(function->name, path, length) == 0 || strchr(function->name, '.') == NULL;
  }
  return FALSE;
}

/* Cachegrind records no objects, and Debian builds glibc with paths such as "./elf/./elf/rtld.c".
 */
static gboolean
is_of_glibc(const EmberFunctionInfo *function)
{
  static const char *const folders[] = { "./elf/./elf/",       "./malloc/./malloc/",
                                         "./stdlib/./stdlib/", "./string/./string/",
                                         "./libio/./libio/",   "./stdio-common/./stdio-common/",
                                         "./nptl/./nptl/" };

  if (!g_str_has_prefix(function->file, "./"))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(folders); i++) {
    if (g_str_has_prefix(function->file, folders[i]))
      return TRUE;
  }
  return strstr(function->file, "/../sysdeps/") != NULL;
}

static char *
cut_program_name(const char *path)
{
  return g_strndup(ember_skip_folders(path), COMMAND_NAME_LENGTH);
}

/* Whoever records /usr/bin/git means that as the code to look at. */
static gboolean
is_in_recorded_program(const Context *context, const EmberFunctionInfo *function)
{
  g_autofree char *name = cut_program_name(function->object);
  EmberFunctionInfo elsewhere = *function;

  elsewhere.object = "";
  return g_hash_table_contains(context->programs, name) && !ember_function_is_library(&elsewhere);
}

static gboolean
is_unknown(const EmberFunctionInfo *function)
{
  static const char *const unknowns[] = { "",  "???", "[unknown]", EMBER_UNKNOWN_FUNCTION,
                                          "-", "--",  NULL };

  if (function->flags & (EMBER_FUNCTION_TAG | EMBER_FUNCTION_COLLECTED))
    return TRUE;
  return g_strv_contains(unknowns, function->object) &&
         ((function->flags & EMBER_FUNCTION_UNNAMED) || g_str_has_prefix(function->name, "0x") ||
          g_strv_contains(unknowns, function->name));
}

static EmberFunctionKind
judge_by_place(const Context *context, const EmberFunctionInfo *function)
{
  if ((function->flags & EMBER_FUNCTION_KERNEL) || g_str_has_prefix(function->object, "[kernel"))
    return EMBER_KIND_KERNEL;
  if ((function->flags & EMBER_FUNCTION_STUB) || is_runtime_object(function->object) ||
      g_str_has_prefix(function->file, "node:internal/") ||
      g_str_has_prefix(function->file, "<frozen ") ||
      strstr(function->name, " node:internal/") != NULL)
    return EMBER_KIND_RUNTIME;
  if (is_unknown(function))
    return EMBER_KIND_UNKNOWN;
  if (ember_function_is_library(function))
    return is_in_recorded_program(context, function) ? EMBER_KIND_OWN : EMBER_KIND_LIBRARY;
  if (context->places_scripts && (function->flags & EMBER_FUNCTION_BY_POSITION) &&
      *function->file == '\0' && function->line == 0)
    return EMBER_KIND_LIBRARY;
  return is_of_go_itself(function) || is_of_glibc(function) ? EMBER_KIND_LIBRARY : EMBER_KIND_OWN;
}

static EmberNameScopes
choose_scopes(const EmberFunctionInfo *function, EmberFunctionKind kind)
{
  EmberNameScopes scopes = EMBER_SCOPE_ANYWHERE;

  if (kind == EMBER_KIND_KERNEL)
    return EMBER_SCOPE_KERNEL;
  if ((kind != EMBER_KIND_OWN || !ember_function_has_file(function)) && !is_script(function))
    scopes |= EMBER_SCOPE_SYSTEM;
  if (g_str_has_prefix(ember_skip_folders(function->object), "libjvm."))
    scopes |= EMBER_SCOPE_JVM;
  return scopes;
}

static EmberClassification
classify(const Context *context, const EmberFunctionInfo *function)
{
  const EmberFunctionKind kind = judge_by_place(context, function);
  EmberClassification known;

  if ((function->flags & EMBER_FUNCTION_IDLE) || waits_in_python(function))
    return (EmberClassification){ EMBER_KIND_WAITING, EMBER_ROLE_SLEEP };
  if (is_allocator_object(function->object))
    return (EmberClassification){ EMBER_KIND_RUNTIME, EMBER_ROLE_ALLOCATOR };
  if (g_str_equal(function->name, "_start"))
    return (EmberClassification){ EMBER_KIND_RUNTIME, EMBER_ROLE_NONE };
  if (ember_known_names_find(function->name, choose_scopes(function, kind), &known))
    return known;
  return (EmberClassification){ (guint8) kind, EMBER_ROLE_NONE };
}

static void
add_program(Context *context, const char *command)
{
  g_autofree char *path = g_strndup(command, strcspn(command, " "));

  if (*path != '\0')
    g_hash_table_add(context->programs, cut_program_name(path));
}

static gpointer
classify_all(const EmberProfile *profile)
{
  g_autoptr(GHashTable) programs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  EmberClassification *classes = g_new(EmberClassification, profile->n_functions);
  Context context = { programs };

  add_program(&context, profile->command);
  for (guint32 part = 0; part < profile->n_parts; part++)
    add_program(&context, profile->parts[part].program);
  for (guint32 i = 0; i < profile->n_functions && !context.places_scripts; i++) {
    context.places_scripts = (profile->functions[i].flags & EMBER_FUNCTION_BY_POSITION) &&
                             ember_function_has_file(&profile->functions[i]);
  }
  for (guint32 i = 0; i < profile->n_functions; i++)
    classes[i] = classify(&context, &profile->functions[i]);
  return classes;
}

const EmberClassification *
ember_profile_classify_functions(const EmberProfile *profile)
{
  return ember_profile_get_index(profile, "kinds", classify_all, g_free);
}

const char *
ember_function_kind_get_title(EmberFunctionKind kind)
{
  static const char *const titles[EMBER_N_KINDS] = {
    [EMBER_KIND_OWN] = NC_("kind of code", "Own Code"),
    [EMBER_KIND_LIBRARY] = NC_("kind of code", "Libraries"),
    [EMBER_KIND_RUNTIME] = NC_("kind of code", "Runtime"),
    [EMBER_KIND_KERNEL] = NC_("kind of code", "Kernel"),
    [EMBER_KIND_WAITING] = NC_("kind of code", "Waiting"),
    [EMBER_KIND_UNKNOWN] = NC_("kind of code", "Unknown"),
  };

  return g_dpgettext2(NULL, "kind of code", titles[kind]);
}
