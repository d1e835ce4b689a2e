/* emberscope-cli: finds the command, runs it, and turns its outcome into an exit status. */
#include "config.h"

#include "ember-cli.h"

#include <locale.h>
#include <malloc.h>
#include <signal.h>

#define VFS_VARIABLE "GIO_USE_VFS"

#define LEAST_MAPPED_BYTES (2 << 20)

static const EmberCommand *const commands[] = {
  &ember_command_info, &ember_command_overview, &ember_command_top,        &ember_command_calls,
  &ember_command_tree, &ember_command_annotate, &ember_command_flamegraph, &ember_command_convert,
  &ember_command_diff, &ember_command_record,   &ember_command_bench,
};

static const EmberCommand *
find_command(const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS(commands); i++) {
    if (g_str_equal(commands[i]->name, name))
      return commands[i];
  }
  return NULL;
}

static char *
describe_program(void)
{
  GString *help = g_string_new(_("Usage:\n"
                                 "  emberscope-cli COMMAND [OPTION…] FILE…\n"
                                 "\n"
                                 "Report on, draw, convert and compare performance profiles\n"
                                 "\n"
                                 "Commands:\n"));

  for (guint i = 0; i < G_N_ELEMENTS(commands); i++)
    g_string_append_printf(help, "  %-12s%s\n", commands[i]->name, _(commands[i]->summary));
  g_string_append(help,
                  _("\n"
                    "A FILE is a profile in any supported format, a folder of them, or “-” for\n"
                    "standard input. “emberscope-cli COMMAND --help” lists a command’s options.\n"
                    "\n"
                    "Examples:\n"
                    "  emberscope-cli top callgrind.out.1234\n"
                    "  perf script | emberscope-cli flamegraph - -o flame.svg\n"
                    "  emberscope-cli diff --base old.cpuprofile new.cpuprofile\n"));
  return g_string_free(help, FALSE);
}

static EmberExitStatus
report_error(const EmberCli *cli, const GError *error)
{
  /* A reader such as head(1) has seen enough. */
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE))
    return cli->status;

  if (error->domain == G_OPTION_ERROR) {
    ember_cli_say_lines(_("%s\nTry “%s --help”."), error->message, g_get_prgname());
    return EMBER_EXIT_USAGE;
  }
  ember_cli_say_lines("%s", error->message);
  return g_error_matches(error, EMBER_ERROR, EMBER_ERROR_USAGE) ? EMBER_EXIT_USAGE
                                                                : EMBER_EXIT_FAILED;
}

/* All paths are local: spare GIO the search for a session bus. It reads the variable once. A
 * command that is recorded has to get the user's own environment. */
static void
use_local_files(const EmberCommand *command)
{
  g_autofree char *before = g_strdup(g_getenv(VFS_VARIABLE));

  g_setenv(VFS_VARIABLE, "local", TRUE);
  if (!(command->flags & (EMBER_COMMAND_RUNS_PROGRAM | EMBER_COMMAND_MAKES_RUNS)))
    return;
  g_vfs_get_default();
  if (before != NULL)
    g_setenv(VFS_VARIABLE, before, TRUE);
  else
    g_unsetenv(VFS_VARIABLE);
}

static EmberExitStatus
run_command(const EmberCommand *command, int argc, char **argv)
{
  g_auto(EmberCli) cli = { .command = command };
  g_autofree char *name = g_strconcat("emberscope-cli ", command->name, NULL);
  g_autoptr(GError) error = NULL;

  g_set_prgname(name);
  use_local_files(command);
  if (ember_cli_parse_options(&cli, argc, argv, &error) && command->run(&cli, &error) &&
      ember_cli_finish_output(&cli, &error))
    return cli.status;
  return report_error(&cli, error);
}

static void
set_up_process(void)
{
  const char *locale_dir = g_getenv("EMBERSCOPE_LOCALE_DIR");

  setlocale(LC_ALL, "");
  /* Profiles are UTF-8, and so are arguments and output, also where a CI job sets no locale. */
  setlocale(LC_CTYPE, "C.UTF-8");
  bindtextdomain(GETTEXT_PACKAGE, locale_dir != NULL ? locale_dir : EMBER_LOCALE_DIR);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);

  /* Standard output is for results. */
  g_log_writer_default_set_use_stderr(TRUE);
  /* A failed write is to be an error, so that no half-written file stays behind. */
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  /* glibc would raise this as readers free their tables, and then keep holes that nothing fits. */
  mallopt(M_MMAP_THRESHOLD, LEAST_MAPPED_BYTES);
}

int
main(int argc, char **argv)
{
  static const char *const help_words[] = { "--help", "-h", "help", NULL };
  const EmberCommand *command;

  set_up_process();

  if (argc < 2) {
    g_autofree char *help = describe_program();

    g_printerr("%s", help);
    return EMBER_EXIT_USAGE;
  }
  if (g_str_equal(argv[1], "--version")) {
    g_print("emberscope-cli %s\n", EMBER_VERSION);
    return EMBER_EXIT_DONE;
  }
  if (g_strv_contains(help_words, argv[1])) {
    g_autofree char *help = describe_program();
    char option[] = "--help";

    command = argc > 2 ? find_command(argv[2]) : NULL;
    if (command != NULL)
      return run_command(command, 2, (char *[]){ argv[2], option, NULL });
    g_print("%s", help);
    return EMBER_EXIT_DONE;
  }

  command = find_command(argv[1]);
  if (command == NULL) {
    ember_cli_say_lines(_("“%s” is not a command.\nTry “emberscope-cli --help”."), argv[1]);
    return EMBER_EXIT_USAGE;
  }
  return run_command(command, argc - 1, argv + 1);
}
