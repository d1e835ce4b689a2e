/* Reads the arguments of a span or a mark, which a profile keeps as "name: value" lines. */
#pragma once

#include "ember-profile.h"

/* No list of names is longer. */
#define EMBER_MAX_ARGUMENT_NAMES 200U

/* Takes the first line off @details; FALSE if there is none. */
gboolean ember_arguments_take(EmberText *details, EmberText *name, EmberText *value);
/* The value of the first argument called @name. It is empty if there is none. */
EmberText ember_arguments_get(EmberText details, EmberText name);
/* Adds a copy of each name that @names does not have yet. */
void ember_arguments_collect_names(EmberText details, GPtrArray *names);

/* The names that the first few spans of each function have, sorted. They belong to @profile. */
const char *const *ember_profile_list_arguments(const EmberProfile *profile);
