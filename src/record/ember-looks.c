#include "ember-looks.h"

/* The fewest runs that show their own noise. */
#define FIRST_LOOK 3U
/* Looks that are close together see the same thing, and would only thin the level out. */
#define SPACING 1.5

double
ember_looks_take(EmberLooks *self, guint n_runs, gboolean is_last)
{
  const guint reached = is_last ? self->most_runs : n_runs;
  const double level = self->level * (reached - self->last_look) / self->most_runs;

  g_return_val_if_fail(n_runs > self->last_look && n_runs <= self->most_runs, 0);

  if (reached < self->most_runs && (n_runs < FIRST_LOOK || n_runs < SPACING * self->last_look ||
                                    SPACING * n_runs > self->most_runs))
    return 0;
  self->last_look = reached;
  return level;
}
