/* Says in words what a figure of held memory stands for, where that is not the whole run. */
#pragma once

#include "ember-snapshot.h"

/* A sentence on the moment or the blocks that the time range picks, or NULL if it picks none. */
char *ember_describe_held_range(const EmberSnapshot *snapshot);
/* A sentence on the active parts that do not count because they are of another moment, or NULL. */
char *ember_describe_held_parts(const EmberSnapshot *snapshot);
