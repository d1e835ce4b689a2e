/* Opens a source file in the user's editor. */
#pragma once

#include <gtk/gtk.h>

/* Runs the "editor-command" setting, or else the desktop's text editor. @path is absolute. A
 * failure is shown as a toast over @widget. */
void ember_open_in_editor(GtkWidget *widget, const char *path, guint line);
