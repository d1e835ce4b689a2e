/* Asks the user for files or folders. A widget has at most one chooser, which goes with it. */
#pragma once

#include <gtk/gtk.h>

/* Not called if the user cancels. @path is NULL, with an @error, for a file that is not local. */
typedef void (*EmberChosenFunc)(GtkWidget *owner, const char *path, const GError *error);
/* The same for several. @paths has those that are local, and @error is set if any is not. */
typedef void (*EmberSeveralChosenFunc)(GtkWidget *owner, const char *const *paths, gpointer data,
                                       const GError *error);

/* @action is to open a file or to select a folder, and @accept the label of its button. */
void ember_choose_to_read(GtkWidget *owner, GtkFileChooserAction action, const char *title,
                          const char *accept, EmberChosenFunc chosen);
/* It starts in @folder, unless that is NULL. */
void ember_choose_several(GtkWidget *owner, GtkFileChooserAction action, const char *title,
                          const char *accept, GFile *folder, EmberSeveralChosenFunc chosen,
                          gpointer data);
/* Suggests a name made of @stem, which may be any text, and @extension. */
void ember_choose_to_save(GtkWidget *owner, const char *title, const char *stem,
                          const char *extension, EmberChosenFunc chosen);
