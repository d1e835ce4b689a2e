/* callgrind_control is of no use here. It takes a pid that it does not know for a pattern on names,
 * and it reports no failure. So this calls vgdb, as that script does. */
#include "ember-callgrind-process.h"

#include "ember-processes.h"
#include "ember-run-folder.h"
#include "ember-tool.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define OUTPUT_OPTION "--callgrind-out-file="
#define DEFAULT_OUTPUT "callgrind.out.%p"
/* Less than EMBER_TOOL_SECONDS, so that vgdb gives up by itself. */
#define TIME_OUT_OPTION "--cmd-time-out=20"

/* Whether a process whose file is at @output is the one that @wanted belongs to. */
typedef gboolean (*OutputFunc)(const char *output, const char *wanted);

static void
free_process(gpointer data)
{
  EmberCallgrindProcess *self = data;

  g_free(self->output);
  g_free(self->vgdb_prefix);
  g_free(self->user);
  g_free(self->host);
  g_free(self);
}

static char *
read_link(GPid pid, const char *name)
{
  g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);

  return g_file_read_link(path, NULL);
}

/* The pieces of a file of /proc, which has a @separator after each. */
static GStrv
read_list(GPid pid, const char *name, char separator)
{
  g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
  g_autoptr(GStrvBuilder) list = g_strv_builder_new();
  g_autofree char *text = NULL;
  gsize length = 0;

  g_file_get_contents(path, &text, &length, NULL);
  for (gsize i = 0, start = 0; i < length; i++) {
    if (text[i] == separator) {
      text[i] = '\0';
      g_strv_builder_add(list, text + start);
      start = i + 1;
    }
  }
  return g_strv_builder_end(list);
}

static gboolean
is_callgrind(GPid pid)
{
  g_autofree char *name = ember_processes_name_own(pid, NULL);
  g_autofree char *program = name != NULL ? read_link(pid, "exe") : NULL;
  g_autofree char *base = program != NULL ? g_path_get_basename(program) : NULL;

  return base != NULL && g_str_has_prefix(base, "callgrind-");
}

/* The last of Valgrind's own @options that names the file, or else @earlier. */
static const char *
find_pattern(GStrv options, const char *earlier)
{
  for (; *options != NULL && (**options == '-' || **options == '\0'); options++) {
    if (g_str_equal(*options, "--"))
      break;
    if (g_str_has_prefix(*options, OUTPUT_OPTION))
      earlier = *options + strlen(OUTPUT_OPTION);
  }
  return earlier;
}

/* NULL if @pattern has something that only Valgrind knows, such as %n. */
static char *
expand_pattern(const char *pattern, GPid pid, GStrv environment)
{
  g_autoptr(GString) path = g_string_new(NULL);

  for (const char *at = pattern; *at != '\0'; at++) {
    if (*at != '%' || *++at == '%') {
      g_string_append_c(path, *at);
    } else if (*at == 'p') {
      g_string_append_printf(path, "%d", pid);
    } else if (g_str_has_prefix(at, "q{") && strchr(at, '}') != NULL) {
      g_autofree char *variable = g_strndup(at + 2, strchr(at, '}') - at - 2);

      if (g_environ_getenv(environment, variable) == NULL)
        return NULL;
      g_string_append(path, g_environ_getenv(environment, variable));
      at = strchr(at, '}');
    } else {
      return NULL;
    }
  }
  return g_string_free(g_steal_pointer(&path), FALSE);
}

/* A relative name counts from where the program started, which it may have left since. */
static char *
find_output(GPid pid, OutputFunc is_wanted, const char *wanted)
{
  g_auto(GStrv) arguments = read_list(pid, "cmdline", '\0');
  g_auto(GStrv) environment = read_list(pid, "environ", '\0');
  const char *defaults = g_environ_getenv(environment, "VALGRIND_OPTS");
  g_auto(GStrv) default_options = g_strsplit_set(defaults != NULL ? defaults : "", " \t\n", -1);
  g_autofree char *current = read_link(pid, "cwd");
  const char *const folders[] = { current, g_environ_getenv(environment, "PWD") };
  g_autofree char *name = NULL;

  if (arguments[0] != NULL)
    name =
        expand_pattern(find_pattern(arguments + 1, find_pattern(default_options, DEFAULT_OUTPUT)),
                       pid, environment);
  for (guint i = 0; name != NULL && i < G_N_ELEMENTS(folders); i++) {
    g_autofree char *output = NULL;

    if (folders[i] == NULL || !g_path_is_absolute(folders[i]))
      continue;
    output = g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folders[i], name, NULL);
    if (is_wanted(output, wanted))
      return g_steal_pointer(&output);
  }
  return NULL;
}

/* The name of the memory that it shares with vgdb has all that vgdb must be told. There is none
 * with --vgdb=no. */
static gboolean
find_channel(EmberCallgrindProcess *self)
{
  g_auto(GStrv) mappings = read_list(self->pid, "maps", '\n');
  g_autofree char *middle = g_strdup_printf("-shared-mem-vgdb-%d-by-", self->pid);

  for (GStrv mapping = mappings; *mapping != NULL; mapping++) {
    const char *path = strchr(*mapping, '/');
    const char *end = path != NULL ? strstr(path, middle) : NULL;
    const char *user = end != NULL ? end + strlen(middle) : NULL;
    const char *host = user != NULL ? strstr(user, "-on-") : NULL;

    if (host != NULL) {
      self->vgdb_prefix = g_strndup(path, end - path);
      self->user = g_strndup(user, host - user);
      self->host = g_strdup(host + strlen("-on-"));
      return TRUE;
    }
  }
  return FALSE;
}

static gboolean
add_if_wanted(GPtrArray *found, GPid pid, OutputFunc is_wanted, const char *wanted)
{
  EmberCallgrindProcess *self;

  if (!is_callgrind(pid))
    return FALSE;
  self = g_new0(EmberCallgrindProcess, 1);
  self->pid = pid;
  self->output = find_output(pid, is_wanted, wanted);
  if (self->output == NULL || !find_channel(self)) {
    free_process(self);
    return FALSE;
  }
  g_ptr_array_add(found, self);
  return TRUE;
}

static gboolean
is_same_file(const char *first, const char *second)
{
  GStatBuf a;
  GStatBuf b;

  return g_stat(first, &a) == 0 && g_stat(second, &b) == 0 && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}

static gboolean
is_in_folder(const char *output, const char *folder)
{
  g_autofree char *parent = g_path_get_dirname(output);

  return is_same_file(parent, folder);
}

/* Callgrind adds ".DUMP" and "-THREAD" to the name. */
static gboolean
is_head_of(const char *output, const char *file)
{
  g_autofree char *folder = g_path_get_dirname(file);
  g_autofree char *name = g_path_get_basename(file);
  g_autofree char *stem = g_path_get_basename(output);

  return is_in_folder(output, folder) && g_str_has_prefix(name, stem) &&
         g_regex_match_simple("^(\\.[0-9]+)?(-[0-9]+)?$", name + strlen(stem), G_REGEX_RAW, 0);
}

/* An older file is from another process that had this pid. */
static gboolean
is_newer_than(const char *path, GPid pid)
{
  GStatBuf status;

  return g_stat(path, &status) == 0 &&
         status.st_mtime + 1 >= ember_processes_get_start_time(pid) / G_USEC_PER_SEC;
}

/* A part from an archive or a saved profile is a copy, which no dump would join. */
static gboolean
was_read_from_its_file(const EmberProfile *profile, const EmberPartInfo *part)
{
  return g_ptr_array_find_with_equal_func(profile->paths, part->path, g_str_equal, NULL);
}

GPtrArray *
ember_callgrind_find_for_profile(const EmberProfile *profile)
{
  GPtrArray *found = g_ptr_array_new_with_free_func(free_process);
  g_autoptr(GHashTable) settled = g_hash_table_new(NULL, NULL);

  for (guint32 i = 0; g_str_equal(profile->format, "callgrind") && i < profile->n_parts; i++) {
    const EmberPartInfo *part = &profile->parts[i];
    const GPid pid = part->pid > 0 && part->pid <= G_MAXINT ? (GPid) part->pid : 0;

    if (pid == 0 || g_hash_table_contains(settled, GINT_TO_POINTER(pid)))
      continue;
    if (!is_callgrind(pid) ||
        (was_read_from_its_file(profile, part) && is_newer_than(part->path, pid) &&
         add_if_wanted(found, pid, is_head_of, part->path)))
      g_hash_table_add(settled, GINT_TO_POINTER(pid));
  }
  return found;
}

static GPtrArray *
find_among_own(OutputFunc is_wanted, const char *wanted)
{
  GPtrArray *found = g_ptr_array_new_with_free_func(free_process);
  g_autoptr(GArray) own = ember_processes_list_own();

  for (guint i = 0; i < own->len; i++)
    add_if_wanted(found, g_array_index(own, EmberProcess, i).pid, is_wanted, wanted);
  return found;
}

GPtrArray *
ember_callgrind_find_for_empty_file(const char *path)
{
  GStatBuf status;
  GPtrArray *found;

  if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size != 0)
    return g_ptr_array_new();
  found = find_among_own(is_same_file, path);
  /* Of two that were given the same name, nothing says which one is meant. */
  if (found->len != 1 || !is_newer_than(path, ((EmberCallgrindProcess *) found->pdata[0])->pid))
    g_ptr_array_set_size(found, 0);
  return found;
}

gboolean
ember_callgrind_process_is_brought_by(const EmberCallgrindProcess *self, const char *path)
{
  return is_same_file(self->output, path) || is_in_folder(self->output, path);
}

static gboolean
dump_process(const EmberCallgrindProcess *self, GError **error)
{
  g_autofree char *user = g_strconcat("LOGNAME=", self->user, NULL);
  g_autofree char *host = g_strconcat("HOST=", self->host, NULL);
  g_autofree char *pid = g_strdup_printf("--pid=%d", self->pid);
  g_autofree char *prefix = g_strconcat("--vgdb-prefix=", self->vgdb_prefix, NULL);
  const EmberTool vgdb = { "vgdb", "VGDB", "Valgrind",
                           .variables = (const char *const[]){ user, host, NULL } };
  g_autoptr(GError) cause = NULL;
  g_autofree char *reply =
      ember_tool_run(&vgdb, (const char *const[]){ pid, prefix, TIME_OUT_OPTION, "dump", NULL },
                     NULL, NULL, &cause);

  /* One that has ended meanwhile has written its last dump. */
  if (reply != NULL || !is_callgrind(self->pid))
    return TRUE;
  g_propagate_prefixed_error(error, g_steal_pointer(&cause), _("Process %d wrote no dump: "),
                             self->pid);
  return FALSE;
}

gboolean
ember_callgrind_dump(const GPtrArray *processes, GError **error)
{
  for (guint i = 0; i < processes->len; i++) {
    if (!dump_process(processes->pdata[i], error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
copy_files(const char *from, const char *to, GError **error)
{
  g_autoptr(GDir) folder = g_dir_open(from, 0, error);
  const char *name;

  while (folder != NULL && (name = g_dir_read_name(folder)) != NULL) {
    g_autoptr(GFile) source = g_file_new_build_filename(from, name, NULL);
    g_autoptr(GFile) target = g_file_new_build_filename(to, name, NULL);

    if (!g_file_copy(source, target, G_FILE_COPY_NONE, NULL, NULL, NULL, error))
      return FALSE;
  }
  return folder != NULL;
}

gboolean
ember_callgrind_dump_recording(const char *folder, const char *destination, GError **error)
{
  g_autoptr(GPtrArray) processes = find_among_own(is_in_folder, folder);
  g_autoptr(EmberRunFolder) copy = NULL;
  guint n_missing;

  if (processes->len > 0) {
    if (!ember_callgrind_dump(processes, error) ||
        (copy = ember_run_folder_new(destination, TRUE, error)) == NULL ||
        !copy_files(folder, ember_run_folder_get_path(copy), error))
      return FALSE;
    if (ember_run_folder_collect(copy, &n_missing) > 0)
      return ember_run_folder_keep(copy, error);
  }
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                      _("Callgrind cannot be asked for a dump. It is still starting, or was given "
                        "--vgdb=no."));
  return FALSE;
}
