/* Recording with the profilers that are part of Node.js, of Python and of the JVM.
 *
 * Their own switches, "node --cpu-prof" and "python -m cProfile", reach one process, and only if
 * the command starts with the interpreter. So an environment variable makes every interpreter below
 * the command load a script from hooks/, which turns the profiler on and writes a file at the end.
 * The JVM needs no script: it takes its options from a variable, and its settings from hooks/.
 */
#include "ember-profiler.h"
#include "ember-record-resources.h"

#include <errno.h>
#include <glib/gi18n.h>

#define HOOK_RESOURCES "/org/emberscope/record/hooks/"
#define JAVA_FREQUENCY 500U

static void
set_variable(EmberLaunch *launch, const char *name, const char *value)
{
  g_autofree char *variable = g_strconcat(name, "=", value, NULL);

  g_strv_builder_add(launch->variables, variable);
}

/* Puts @value in front of what the user's variable holds. */
static void
extend_variable(EmberLaunch *launch, const char *name, const char *value, const char *separator)
{
  const char *before = g_getenv(name);
  g_autofree char *whole =
      g_strjoin(separator, value, before != NULL && *before != '\0' ? before : NULL, NULL);

  set_variable(launch, name, whole);
}

/* Returns the path of the script. It stays in the cache, as a process may outlive the recording. */
static char *
install_hook(EmberLaunch *launch, const char *name, GError **error)
{
  g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "emberscope", "hooks", NULL);
  g_autofree char *path = g_build_filename(folder, name, NULL);
  g_autofree char *resource = g_strconcat(HOOK_RESOURCES, name, NULL);
  g_autoptr(GBytes) bytes = g_resource_lookup_data(ember_record_get_resource(), resource, 0, NULL);
  const char *script = g_bytes_get_data(bytes, NULL);
  g_autofree char *present = NULL;

  set_variable(launch, "EMBERSCOPE_RECORD_FOLDER", launch->folder);
  if (g_file_get_contents(path, &present, NULL, NULL) && g_str_equal(present, script))
    return g_steal_pointer(&path);
  if (g_mkdir_with_parents(folder, 0700) != 0) {
    g_set_error(error, G_IO_ERROR, g_io_error_from_errno(errno),
                _("The folder %s cannot be made: %s"), folder, g_strerror(errno));
    return NULL;
  }
  return g_file_set_contents(path, script, -1, error) ? g_steal_pointer(&path) : NULL;
}

static gboolean
prepare_node(EmberLaunch *launch, const EmberRecordOptions *options, GError **error)
{
  g_autofree char *path = install_hook(launch, "emberscope.cjs", error);
  g_autofree char *frequency = g_strdup_printf("%u", options->frequency);
  g_autoptr(GString) option = g_string_new(path);

  if (path == NULL)
    return FALSE;
  g_string_replace(option, "\\", "\\\\", 0);
  g_string_replace(option, "\"", "\\\"", 0);
  g_string_prepend(option, "--require \"");
  g_string_append_c(option, '"');
  extend_variable(launch, "NODE_OPTIONS", option->str, " ");
  set_variable(launch, "EMBERSCOPE_RECORD_FREQUENCY", frequency);
  return TRUE;
}

static char *
explain_node(const EmberRecordOptions *options)
{
  return g_strdup(_("The command must run Node.js, and pass NODE_OPTIONS on to it."));
}

const EmberProfiler ember_profiler_node = {
  .id = "node",
  .title = N_("Node.js"),
  .summary = N_("Samples JavaScript in every Node.js process that the command starts."),
  .suffix = ".cpuprofile",
  .programs = "^(node|nodejs|npm|npx|pnpm|yarn|tsx|.*\\.[cm]?js)$",
  .takes = EMBER_TAKES_FREQUENCY,
  .prepare = prepare_node,
  .explain = explain_node,
};

static gboolean
prepare_cprofile(EmberLaunch *launch, const EmberRecordOptions *options, GError **error)
{
  g_autofree char *path = install_hook(launch, "sitecustomize.py", error);
  g_autofree char *folder = path != NULL ? g_path_get_dirname(path) : NULL;

  if (path != NULL)
    extend_variable(launch, "PYTHONPATH", folder, G_SEARCHPATH_SEPARATOR_S);
  return path != NULL;
}

static char *
explain_cprofile(const EmberRecordOptions *options)
{
  return g_strdup(_("The command must run Python 3, without -E, -I or -S, and pass PYTHONPATH on "
                    "to it."));
}

const EmberProfiler ember_profiler_cprofile = {
  .id = "cprofile",
  .title = N_("cProfile"),
  .summary = N_("Times and counts the calls in every Python process that the command starts."),
  .suffix = ".pstats",
  .programs = "^(python[0-9.]*|pytest|.*\\.py)$",
  .prepare = prepare_cprofile,
  .explain = explain_cprofile,
};

/* Returns the path of the settings. As a hidden file, they do not become part of the run. */
static char *
write_java_settings(const EmberLaunch *launch, guint frequency, GError **error)
{
  g_autoptr(GBytes) bytes =
      g_resource_lookup_data(ember_record_get_resource(), HOOK_RESOURCES "emberscope.jfc", 0, NULL);
  g_autoptr(GString) settings = g_string_new(g_bytes_get_data(bytes, NULL));
  g_autofree char *period = g_strdup_printf("%u", MAX(1, (1000 + frequency / 2) / frequency));
  g_autofree char *path = g_build_filename(launch->folder, ".settings.jfc", NULL);

  g_string_replace(settings, "@PERIOD@", period, 1);
  return g_file_set_contents(path, settings->str, -1, error) ? g_steal_pointer(&path) : NULL;
}

static gboolean
prepare_java(EmberLaunch *launch, const EmberRecordOptions *options, GError **error)
{
  g_autofree char *settings = NULL;
  g_autoptr(GString) value = g_string_new(NULL);

  if (strchr(launch->folder, '"') != NULL) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                        _("The JVM cannot record into a folder with a double quote in its path."));
    return FALSE;
  }
  settings = write_java_settings(
      launch, options->frequency != 0 ? options->frequency : JAVA_FREQUENCY, error);
  if (settings == NULL)
    return FALSE;
  if (options->frequency > 1000)
    g_strv_builder_add(launch->warnings, _("The JVM takes at most 1,000 samples a second."));

  /* Given a folder, each JVM names its own file. Without "maxsize" it keeps the last 250 MB. */
  g_string_printf(value, "filename=\"%s\",settings=\"%s\",maxsize=0,dumponexit=true",
                  launch->folder, settings);
  g_string_replace(value, "'", "'\"'\"'", 0);
  g_string_prepend(value, "'-XX:StartFlightRecording=");
  /* Without DebugNonSafepoints, a sample in inlined code goes to the method at the next safepoint.
   * The recorder's greeting would go to the program's standard output. */
  g_string_append(value, "' -XX:FlightRecorderOptions=stackdepth=1024"
                         " -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints"
                         " -Xlog:jfr*=error");
  extend_variable(launch, "JAVA_TOOL_OPTIONS", value->str, " ");
  return TRUE;
}

static char *
explain_java(const EmberRecordOptions *options)
{
  return g_strdup(_("The command must start a JVM of version 11 or later, pass JAVA_TOOL_OPTIONS "
                    "on to it, and wait until it has ended."));
}

const EmberProfiler ember_profiler_java = {
  .id = "java",
  .title = N_("Java"),
  .summary = N_("Samples the code, allocations and locks of every JVM that the command starts."),
  .suffix = ".jfr",
  .programs = "^(java|javac|mvnw?|kotlin|scala)$",
  .takes = EMBER_TAKES_FREQUENCY,
  .prepare = prepare_java,
  .explain = explain_java,
};
