/* Asks the user for one file or folder. A widget has at most one chooser, which goes with it. */
#pragma once

#include <gtk/gtk.h>

/* Not called if the user cancels. @path is NULL, with an @error, for a place that is not local. */
typedef void (*EmberChosenFunc)(GtkWidget *owner, const char *path, const GError *error);

/* @action is to open a file or to select a folder, and @accept the label of its button. */
void ember_choose_to_read(GtkWidget *owner, GtkFileChooserAction action, const char *title,
                          const char *accept, EmberChosenFunc chosen);
/* Suggests a name made of @stem, which may be any text, and @extension. */
void ember_choose_to_save(GtkWidget *owner, const char *title, const char *stem,
                          const char *extension, EmberChosenFunc chosen);
