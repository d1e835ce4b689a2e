/* Runs an outside program, such as dot or objdump, to its end. There is no shell, so an argument
 * is never more than one argument. The program may be missing, fail, hang or never stop printing:
 * each is an EMBER_ERROR_TOOL with a message for people. */
#pragma once

#include "ember-basics.h"

#define EMBER_TOOL_SECONDS 30.0 /* unless $EMBERSCOPE_TOOL_TIMEOUT has another number */
#define EMBER_MAX_TOOL_OUTPUT (128U << 20)

typedef struct {
  const char *program;  /* looked up on PATH */
  const char *variable; /* an environment variable that names another program to use */
  const char *package;  /* what to install if it is missing */
  /* Page faults would take half of its time, so it is asked to use huge pages. */
  gboolean has_large_heap;
  const char *const *variables; /* NAME=value, set on top of our environment; may be NULL */
} EmberTool;

/* Its absolute path, or an error that says what to install. */
char *ember_tool_find(const EmberTool *self, GError **error);

/* Blocks, and returns what the program printed in the C locale. @input may be NULL. Cancelling
 * ends the program. */
char *ember_tool_run(const EmberTool *self, const char *const *arguments, const char *input,
                     GCancellable *cancellable, GError **error);

/* Sets the error for output that the caller cannot make sense of. */
void ember_tool_reject_output(const EmberTool *self, GError **error);
