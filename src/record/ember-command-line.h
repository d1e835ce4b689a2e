/* Turns a command, as a person types it, into the words to run. */
#pragma once

#include "ember-basics.h"

/* A line of plain and quoted words is split as a shell would split it. One that needs a shell, for
 * a pipe, a redirection, a variable or a wildcard, becomes "/bin/sh -c LINE". */
GStrv ember_command_line_parse(const char *line, GError **error);
/* The line that a person would type for @command. */
char *ember_command_line_format(const char *const *command);

/* The program that @command is about: its first word, or for "/bin/sh -c LINE" that of the line.
 * Variables and a "cd FOLDER &&" in front are passed over. */
char *ember_command_line_get_program(const char *const *command);

/* Fails, and says why, unless the first word of @command can be run from @folder. */
gboolean ember_command_line_check(const char *const *command, const char *folder, GError **error);
