/* For the tests of views that run outside programs and draw their own content. */
#pragma once

#include "ember-harness.h"

/* Makes @variable name a shell script with these @commands, or a missing program for NULL. */
void ember_harness_fake_tool(const char *variable, const char *commands);

/* Calls @check with the message that is due while the tool that @variable names is missing,
 * failing, hanging, and printing nonsense. Afterwards the real tool is back. */
void ember_harness_break_tool(const char *variable, void (*check)(const char *message));

/* Activates the binding that @widget has for @key. */
void ember_harness_press_key(gpointer widget, guint key);
/* The controller of @type that was last added to @widget. */
gpointer ember_harness_get_controller(gpointer widget, GType type);
