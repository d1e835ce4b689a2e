/* The group-sequential rule of a benchmark: after how many runs it looks at the verdict, and how
 * strict each look is.
 *
 * Every look is a chance of a false alarm. So the looks share one significance level between them:
 * each may spend the part of it that the runs since the last look are of the whole budget, and the
 * last spends what is left. By Bonferroni's inequality the chance of a false alarm at any look is
 * then at most that level, however the looks depend on each other. */
#pragma once

#include <glib.h>

typedef struct {
  double level;    /* for all looks together */
  guint most_runs; /* a side */
  guint last_look; /* the runs a side at the look before; 0 at the start */
} EmberLooks;

/* Call it after each pair of runs. Returns the level at which to look now, or 0 to go on without
 * looking. @is_last says that no run will follow, as when time has run out. */
double ember_looks_take(EmberLooks *self, guint n_runs, gboolean is_last);
