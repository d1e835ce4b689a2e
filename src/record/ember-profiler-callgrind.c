/* Recording with Valgrind's Callgrind, which writes a file for each process. */
#include "ember-profiler.h"

#include <glib/gi18n.h>

static const EmberTool valgrind = { "valgrind", "VALGRIND", "Valgrind" };

static gboolean
prepare(EmberLaunch *launch, const EmberRecordOptions *options, GError **error)
{
  g_autoptr(GString) file = g_string_new(launch->folder);

  g_string_replace(file, "%", "%%", 0);
  g_string_prepend(file, "--callgrind-out-file=");
  g_string_append(file, "/callgrind.out.%p");
  g_strv_builder_add_many(launch->argv, launch->program, "--tool=callgrind", "--quiet",
                          "--trace-children=yes", "--combine-dumps=yes", file->str, NULL);
  /* A forked child starts with its parent's counts, which would be written twice. A dump just
   * before the fork sets them to zero. */
  g_strv_builder_add(launch->argv, "--dump-before=fork");
  if (options->instructions)
    g_strv_builder_add_many(launch->argv, "--dump-instr=yes", "--collect-jumps=yes", NULL);
  if (options->caches)
    g_strv_builder_add_many(launch->argv, "--cache-sim=yes", "--branch-sim=yes", NULL);
  for (GStrv argument = options->arguments; argument != NULL && *argument != NULL; argument++) {
    if (g_str_has_prefix(*argument, "--callgrind-out-file")) {
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                  _("The profiler cannot be given “%s”: Emberscope chooses where it writes."),
                  *argument);
      return FALSE;
    }
    g_strv_builder_add(launch->argv, *argument);
  }
  g_strv_builder_add(launch->argv, "--");
  return TRUE;
}

const EmberProfiler ember_profiler_callgrind = {
  .id = "callgrind",
  .title = N_("Callgrind"),
  .summary = N_("Exact and repeatable, with call counts. The command runs much slower."),
  .suffix = ".callgrind",
  .tool = &valgrind,
  .takes = EMBER_TAKES_INSTRUCTIONS | EMBER_TAKES_CACHES | EMBER_TAKES_ARGUMENTS,
  .prepare = prepare,
};
