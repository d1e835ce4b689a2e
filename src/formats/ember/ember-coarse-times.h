/* Makes a profile smaller by knowing less of when its costs fell. Each part keeps the exact cost
 * and calls of each of its stacks. Only for a profile that the caller has built and not shared. */
#pragma once

#include "ember-profile.h"

/* FALSE for a heap's recording, whose rows last as long as their blocks and so cannot be joined. */
gboolean ember_profile_can_coarsen(const EmberProfile *self);

/* Joins the rows of one stack within each @step of ns, so that no cost moves further than that. The
 * arguments and durations of spans go, and so do marks. A counter keeps its highest value and its
 * last in each step. */
void ember_profile_coarsen(EmberProfile *self, gint64 step);

/* Leaves one row for each stack, and no counters or marks. */
void ember_profile_drop_times(EmberProfile *self);
