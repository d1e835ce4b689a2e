/* Keeps command lines out of what is exported. Arguments often hold passwords and tokens, and an
 * export is made to be passed on, so it names the program alone unless the user asks for more. */
#pragma once

#include "ember-profile.h"

/* The first word of @command that is no variable, without folders. */
char *ember_command_get_program(const char *command);

/* If @name is py-spy's for a process, the same with the program alone; else NULL. */
char *ember_redact_process(const char *name);

/* Profilers do not quote the words of a command. If the profile's objects show that the path of its
 * program has a space, this is the program's name; else NULL. */
char *ember_profile_find_spaced_program(const EmberProfile *self);

/* The name of the profile's program, without folders or arguments; "" if it is unknown. */
const char *ember_profile_get_program(const EmberProfile *self);

/* @name, which is that of one of the profile's parts or functions, with any command line in it cut
 * down to its program. Most names come back as they are. */
const char *ember_profile_redact_name(const EmberProfile *self, const char *name);

/* Does the same to all of @self, and drops its triggers and the notes that could hold anything.
 * Only for a profile that the caller has just built and not yet shared. */
void ember_profile_redact(EmberProfile *self);
