/* What a command of emberscope-cli is, and what main() gives it: the options that all commands
 * share, loading, and the output. A command is one file that defines one EmberCommand. */
#pragma once

#include "ember-load.h"
#include "ember-renaming.h"
#include "ember-report.h"
#include "ember-save.h"
#include "ember-snapshot.h"

#include <glib/gi18n.h>

typedef enum {
  EMBER_EXIT_DONE = 0,
  EMBER_EXIT_FAILED = 1,
  EMBER_EXIT_USAGE = 2,
  EMBER_EXIT_REGRESSION = 3,
} EmberExitStatus;

typedef enum {
  EMBER_COMMAND_REPORTS = 1 << 0,        /* it takes --format and --limit */
  EMBER_COMMAND_TAKES_FUNCTION = 1 << 1, /* its first argument is a FUNCTION */
  EMBER_COMMAND_REWRITES = 1 << 2,       /* it writes a profile, so -o may name one of its files */
} EmberCommandFlags;

typedef struct _EmberCli EmberCli;

/* Mark the texts with N_(): they are translated when they are shown. */
typedef struct {
  const char *name;
  const char *summary;         /* one line, without a full stop */
  const char *examples;        /* the end of its --help */
  const GOptionEntry *options; /* its own, which fill static variables; may be NULL */
  EmberCommandFlags flags;
  EmberKeep keep;      /* the detail that it needs; --time adds the times */
  guint default_limit; /* rows for people, or 0 for all; programs get all unless they ask */
  /* An EMBER_ERROR_USAGE or G_OPTION_ERROR ends in exit status 2, any other error in 1. */
  gboolean (*run)(EmberCli *cli, GError **error);
} EmberCommand;

extern const EmberCommand ember_command_info;
extern const EmberCommand ember_command_top;
extern const EmberCommand ember_command_calls;
extern const EmberCommand ember_command_tree;
extern const EmberCommand ember_command_annotate;
extern const EmberCommand ember_command_flamegraph;
extern const EmberCommand ember_command_convert;
extern const EmberCommand ember_command_diff;

struct _EmberCli {
  const EmberCommand *command;
  char *function;    /* with EMBER_COMMAND_TAKES_FUNCTION */
  GStrv files;       /* at least one */
  char *output_path; /* NULL for standard output */
  EmberReportFormat format;
  guint limit;            /* G_MAXUINT for all rows */
  EmberLoadOptions load;  /* a command may add to load.keep before it loads */
  EmberExitStatus status; /* of a run that ends without an error; a command may set it */

  EmberRenaming renaming;
  gboolean short_names;

  /* What ember_cli_make_query() applies. */
  char *event;
  GPtrArray *definitions; /* NULL-terminated */
  char *parts;
  char *time;
  gboolean no_cycles;
  double cycle_cut;
  GPtrArray *filters;
  gboolean my_code;
  GStrv my_code_show;
  GStrv my_code_hide;

  /* Private. */
  gboolean demangling_is_chosen;
  EmberSave *save;
  EmberReport *report;
};

/* Loads cli->files and answers the query that the options describe: all that most commands need. */
EmberSnapshot *ember_cli_take_snapshot(EmberCli *self, GError **error);

/* The same in steps. Loading shows progress on a terminal, prints the profile's warnings, and
 * demangles and merges names. */
EmberProfile *ember_cli_load(const EmberCli *self, const char *const *paths, GError **error);
/* The same with a profile for each path. */
GPtrArray *ember_cli_load_apart(const EmberCli *self, const char *const *paths, GError **error);
EmberQuery *ember_cli_make_query(const EmberCli *self, const EmberProfile *profile, GError **error);

/* Sets @libraries to the marks that ember_tree_new_grouped() takes, or NULL without --my-code. */
gboolean ember_cli_find_libraries(const EmberCli *self, const EmberProfile *profile,
                                  guint8 **libraries, GError **error);

/* A command opens its report once, after all that can fail with a usage error. It belongs to @self.
 * When the command has succeeded main() finishes it and reports a failed write; when it has not,
 * the file named by -o stays as it was. */
EmberReport *ember_cli_open_report(EmberCli *self, GError **error);

/* Whether the result goes to a terminal, be that standard output or named by -o. */
gboolean ember_cli_writes_to_terminal(const EmberCli *self);

/* Prints a line on standard error, with "warning:" in front and control characters made visible. */
void ember_cli_warn(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* The same without "warning:". */
void ember_cli_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Sets @index to the place of @value among the NULL-terminated @choices, or fails with a usage
 * error that names @option and lists them. */
gboolean ember_cli_parse_choice(const char *option, const char *value, const char *const *choices,
                                guint *index, GError **error);

/* Reads a number such as that of --limit, where 0 becomes G_MAXUINT. */
gboolean ember_cli_parse_bound(const char *option, const char *value, guint *bound, GError **error);

/* For main(). */
void ember_cli_say_lines(const char *format, ...) G_GNUC_PRINTF(1, 2);
gboolean ember_cli_parse_options(EmberCli *self, int argc, char **argv, GError **error);
gboolean ember_cli_finish_output(EmberCli *self, GError **error);
void ember_cli_clear(EmberCli *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberCli, ember_cli_clear)
