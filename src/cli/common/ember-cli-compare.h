/* From the command line to a Comparison, for the commands that take --base. */
#pragma once

#include "ember-cli.h"
#include "ember-comparison.h"

typedef struct {
  GStrv files; /* --base: each is one run, as is each of the command's own files */
  char *parts; /* --base-parts and --base-time: the baseline is another piece of the same files */
  char *time;
  gboolean normalize;
} EmberBaseOptions;

/* The entries of a GOptionEntry array that fill the EmberBaseOptions @base. */
#define EMBER_BASE_OPTION_ENTRIES(base)                                                            \
  { "base",                                                                                        \
    0,                                                                                             \
    0,                                                                                             \
    G_OPTION_ARG_FILENAME_ARRAY,                                                                   \
    &(base).files,                                                                                 \
    N_("A baseline run; repeat it for more"),                                                      \
    N_("FILE") },                                                                                  \
      { "base-parts",                                                                              \
        0,                                                                                         \
        0,                                                                                         \
        G_OPTION_ARG_STRING,                                                                       \
        &(base).parts,                                                                             \
        N_("The parts of the baseline, if not those of --parts"),                                  \
        N_("PARTS") },                                                                             \
      { "base-time",                                                                               \
        0,                                                                                         \
        0,                                                                                         \
        G_OPTION_ARG_STRING,                                                                       \
        &(base).time,                                                                              \
        N_("The time range of the baseline, if not that of --time"),                               \
        N_("FROM..TO") },                                                                          \
  {                                                                                                \
    "normalize", 0, 0, G_OPTION_ARG_NONE, &(base).normalize, N_("Scale all runs to equal totals"), \
        NULL                                                                                       \
  }

/* Whether the options name a baseline. */
gboolean ember_base_options_are_set(const EmberBaseOptions *self);

/* Loads the runs and compares them. */
EmberComparison *ember_cli_take_comparison(EmberCli *self, const EmberBaseOptions *base,
                                           GError **error);

/* Compares two pieces of a loaded @profile: those that @base names, or the two columns of a
 * profile with EMBER_HAS_BASELINE. */
EmberComparison *ember_cli_compare_within(EmberCli *self, const EmberBaseOptions *base,
                                          const EmberProfile *profile, GError **error);
