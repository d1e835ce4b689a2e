/* What a command of emberscope-cli is, and what main() gives it: the options that all commands
 * share, loading, and the output. A command is one file that defines one EmberCommand. */
#pragma once

#include "ember-inputs.h"
#include "ember-report.h"
#include "ember-save.h"
#include "ember-saving.h"
#include "ember-snapshot-set.h"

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
  EMBER_COMMAND_KEEPS_NAMES = 1 << 2,    /* it writes for programs, so it demangles only if asked */
  EMBER_COMMAND_COMPARES = 1 << 3,       /* it takes --base and the options that go with that */
  /* Its arguments are no profiles: it adds runs to the Analysis itself. */
  EMBER_COMMAND_MAKES_RUNS = 1 << 4,
  /* Its arguments are a program and that program's own options. It takes no shared option. */
  EMBER_COMMAND_RUNS_PROGRAM = 1 << 5,
  EMBER_COMMAND_IS_FILTER = 1 << 6, /* without a file, it reads standard input */
} EmberCommandFlags;

typedef struct _EmberCli EmberCli;

/* Mark the texts with N_(): they are translated when they are shown. */
typedef struct {
  const char *name;
  const char *summary;                 /* one line, without a full stop */
  const char *examples;                /* the end of its --help */
  const GOptionEntry *options;         /* its own, which fill static variables; may be NULL */
  const GOptionEntry *more_options[2]; /* those that it shares with another command */
  const char *synopsis;                /* of its arguments, if they are no profiles */
  EmberCommandFlags flags;
  EmberKeep keep;      /* the detail that it needs; --time adds the times */
  guint default_limit; /* rows for people, or 0 for all; programs get all unless they ask */
  /* An EMBER_ERROR_USAGE or G_OPTION_ERROR ends in exit status 2, any other error in 1. */
  gboolean (*run)(EmberCli *cli, GError **error);
  /* Rewrites the arguments before they are parsed; may be NULL. */
  GStrv (*respell)(const char *const *arguments, GError **error);
} EmberCommand;

extern const EmberCommand ember_command_info;
extern const EmberCommand ember_command_overview;
extern const EmberCommand ember_command_top;
extern const EmberCommand ember_command_calls;
extern const EmberCommand ember_command_tree;
extern const EmberCommand ember_command_annotate;
extern const EmberCommand ember_command_flamegraph;
extern const EmberCommand ember_command_convert;
extern const EmberCommand ember_command_diff;
extern const EmberCommand ember_command_record;
extern const EmberCommand ember_command_bench;

struct _EmberCli {
  const EmberCommand *command;
  char *function;    /* with EMBER_COMMAND_TAKES_FUNCTION */
  GStrv files;       /* the arguments: at least one, if they are profiles */
  char *output_path; /* NULL for standard output */
  EmberReportFormat format;
  guint limit; /* G_MAXUINT for all rows */
  gboolean short_names;
  EmberExitStatus status; /* of a run that ends without an error; a command may set it */

  EmberAnalysis *analysis; /* what the files and the shared options ask for */
  EmberInputsOptions load; /* a command may add to load.keep before it loads */

  /* Private. */
  GStrv base_files;
  int n_before_vs; /* the arguments before --vs, or -1 without it */
  gboolean has_base_range;
  gboolean demangling_is_chosen;
  gboolean format_is_chosen;
  gboolean ignores_saved;
  EmberSavedRecord *restored; /* of the .ember file that was named by itself, or NULL */
  EmberInputs *inputs;
  EmberSave *save;
  EmberReport *report;
};

/* Loads the files and answers the Analysis: all that most commands need. In a comparison the
 * Snapshot is the candidate's. */
EmberSnapshot *ember_cli_take_snapshot(EmberCli *self, GError **error);
/* The same with the comparison, if there is one. With @uses_own_baseline, a profile that is a
 * comparison by itself is taken as one. */
EmberSnapshotSet *ember_cli_take_snapshots(EmberCli *self, gboolean uses_own_baseline,
                                           GError **error);
/* The same, but it is a usage error if there is nothing to compare. */
EmberComparison *ember_cli_take_comparison(EmberCli *self, GError **error);
/* Only loads the files, and returns the Query that the options ask for. */
EmberQuery *ember_cli_take_query(EmberCli *self, GError **error);

/* Loads the files whole, with all that saving them as a .ember file takes. */
EmberSaving *ember_cli_take_saving(EmberCli *self, GError **error);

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

/* Sets @index to that of @value among the NULL-terminated @choices, or fails with a usage
 * error that names @option and lists them. */
gboolean ember_cli_parse_choice(const char *option, const char *value, const char *const *choices,
                                guint *index, GError **error);

/* The same for the nicks of an enum type. @result points to a value of that type. */
gboolean ember_cli_parse_enum(const char *option, const char *value, GType type, gpointer result,
                              GError **error);

/* Reads a number such as that of --limit, where 0 becomes G_MAXUINT. */
gboolean ember_cli_parse_bound(const char *option, const char *value, guint *bound, GError **error);

/* Whether @argument is an option of @command that takes the next argument as its value. */
gboolean ember_cli_option_lacks_value(const EmberCommand *command, const char *argument);

/* For main(). */
void ember_cli_say_lines(const char *format, ...) G_GNUC_PRINTF(1, 2);
gboolean ember_cli_parse_options(EmberCli *self, int argc, char **argv, GError **error);
gboolean ember_cli_finish_output(EmberCli *self, GError **error);
void ember_cli_clear(EmberCli *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberCli, ember_cli_clear)
