/* For the tests of views that run outside programs, save files and draw their own content. */
#pragma once

#include "ember-harness.h"

/* Makes @variable name a shell script with these @commands, or a missing program for NULL. */
void ember_harness_fake_tool(const char *variable, const char *commands);

/* Calls @check with the message that is due while the tool that @variable names is missing,
 * failing, hanging, and printing nonsense. Afterwards the real tool is back. */
void ember_harness_break_tool(const char *variable, void (*check)(const char *message));

/* While the disk is full, a write fails once a file has a few bytes. */
void ember_harness_set_disk_full(gboolean full);

#define ember_assert_file(path, expected)                                                          \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *text_ = NULL;                                                                 \
    g_assert_true(g_file_get_contents((path), &text_, NULL, NULL));                                \
    g_assert_cmpstr(text_, ==, (expected));                                                        \
  }                                                                                                \
  G_STMT_END

/* Activates the binding that @widget has for @key. */
void ember_harness_press_key(gpointer widget, guint key);
/* The controller of @type that was last added to @widget. */
gpointer ember_harness_get_controller(gpointer widget, GType type);
/* The one that is called @name. */
gpointer ember_harness_find_controller(gpointer widget, const char *name);
