/* How the arguments of both programs name the two sides of a comparison: "BASE… --vs CANDIDATE…",
 * or
 * "--base BASE" for each baseline run. */
#pragma once

#include "ember-basics.h"

/* @base holds the values of --base and may be NULL; @files holds the other arguments, and may be
 * too.
 * @n_before_vs is how many of those stood before --vs, or -1 without it. They move to @base.
 *
 * Fails with EMBER_ERROR_USAGE if --vs leaves a side empty, or if a shell's pattern after --base
 * has evidently put baseline runs among the candidates. */
gboolean ember_divide_run_arguments(GStrv *base, GStrv *files, int n_before_vs, GError **error);
