/* Takes flamegraph.pl's options in each spelling that Perl's Getopt::Long does. */
#pragma once

#include "ember-cli.h"

/* Returns @arguments with each of those options in its one form that GOption knows. */
GStrv ember_flamegraph_respell_arguments(const char *const *arguments, GError **error);
