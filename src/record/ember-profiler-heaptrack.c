/* Recording with heaptrack.
 *
 * Its own launcher is a script that opens heaptrack's window at the end, breaks on a blank in a
 * path, hangs on a static program and does not outlive Ctrl+C. So hooks/heaptrack.sh starts the
 * library and the interpreter, and the launcher only says where those are. */
#include "ember-profiler.h"
#include "ember-record-resources.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <stdlib.h>

#define SHELL "/bin/sh"
#define STARTERS "(^|/)(env|sh|bash|dash|zsh)($|\\s)"

static const EmberTool heaptrack = { "heaptrack", "HEAPTRACK", "heaptrack" };

/* The file @name in the folder that the launcher's @variable gives, relative to the launcher. */
static char *
find_file(const char *launcher, const char *variable, const char *name, GError **error)
{
  g_autofree char *real = realpath(launcher, NULL);
  g_autofree char *folder = g_path_get_dirname(real != NULL ? real : launcher);
  g_autofree char *assignment = g_strdup_printf("\n%s=\"", variable);
  g_autofree char *script = NULL;
  char *relative;

  if (!g_file_get_contents(launcher, &script, NULL, error))
    return NULL;
  relative = strstr(script, assignment);
  if (relative != NULL) {
    relative += strlen(assignment);
    relative[strcspn(relative, "\"")] = '\0';

    g_autofree char *path = g_build_filename(folder, relative, name, NULL);

    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
      return g_canonicalize_filename(path, NULL);
  }
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_TOOL,
              _("%s does not lead to heaptrack's file %s. Install heaptrack again."), launcher,
              name);
  return NULL;
}

/* Whether the command's process would be a shell or env, which only starts the real program. */
static gboolean
only_starts_others(const EmberRecordOptions *options)
{
  const char *name = options->command[0];
  g_autofree char *path = strchr(name, '/') != NULL ? g_canonicalize_filename(name, options->folder)
                                                    : g_find_program_in_path(name);
  FILE *file = path != NULL ? fopen(path, "re") : NULL;
  char first_line[256] = "";

  if (file != NULL) {
    if (fgets(first_line, sizeof first_line, file) == NULL)
      first_line[0] = '\0';
    fclose(file);
  }

  g_autofree char *program =
      g_utf8_make_valid(g_str_has_prefix(first_line, "#!") ? first_line : name, -1);

  return g_regex_match_simple(STARTERS, program, 0, 0);
}

static gboolean
prepare(EmberLaunch *launch, const EmberRecordOptions *options, GError **error)
{
  const gboolean is_line =
      g_str_equal(options->command[0], SHELL) && g_strcmp0(options->command[1], "-c") == 0;
  g_autoptr(GBytes) script = g_resource_lookup_data(
      ember_record_get_resource(), "/org/emberscope/record/hooks/heaptrack.sh", 0, NULL);
  g_autofree char *library = NULL;
  g_autofree char *interpreter = NULL;

  if (!is_line && only_starts_others(options)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("heaptrack would record only “%s”, and not the programs that it starts. Name the "
                  "program or its interpreter itself."),
                options->command[0]);
    return FALSE;
  }
  library = find_file(launch->program, "LIB_REL_PATH", "libheaptrack_preload.so", error);
  if (library != NULL)
    interpreter = find_file(launch->program, "LIBEXEC_REL_PATH", "heaptrack_interpret", error);
  if (interpreter == NULL)
    return FALSE;
  g_strv_builder_add_many(launch->argv, SHELL, "-c", g_bytes_get_data(script, NULL), "heaptrack",
                          library, interpreter, launch->folder, NULL);
  return TRUE;
}

static char *
explain(const EmberRecordOptions *options)
{
  return g_strdup(_("heaptrack needs a program that is linked dynamically, and is not setuid."));
}

const EmberProfiler ember_profiler_heaptrack = {
  .id = "heaptrack",
  .title = N_("heaptrack"),
  .summary = N_("Logs every allocation, for peak memory and leaks. The command runs slower."),
  .suffix = ".heaptrack.gz",
  .tool = &heaptrack,
  .prepare = prepare,
  .explain = explain,
};
