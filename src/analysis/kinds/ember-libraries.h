/* Tells the functions of systems and packages from the user's, by where their code is. */
#pragma once

#include "ember-profile.h"

/* Whether the profile's own marks, or a system or package path, make it a library's function. */
gboolean ember_function_is_library(const EmberFunctionInfo *function);

/* FALSE also for what Valgrind and cProfile write where there is no file. */
gboolean ember_function_has_file(const EmberFunctionInfo *function);
