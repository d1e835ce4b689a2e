/* A window on one document. It shows the start page, the progress of a load, an error, or the
 * workspace, and owns the actions that open files and dialogs. */
#pragma once

#include "ember-drop-zones.h"
#include "ember-view.h"

#define EMBER_TYPE_WINDOW (ember_window_get_type())
G_DECLARE_FINAL_TYPE(EmberWindow, ember_window, EMBER, WINDOW, AdwApplicationWindow)

/* An empty document that follows the user's settings. It needs no GTK yet. */
EmberDocument *ember_window_make_document(void);

/* @document may be loading already, or NULL for the start page. */
EmberWindow *ember_window_new(GtkApplication *application, EmberDocument *document);

/* Files to be opened get a window of their own if this one has a profile. */
void ember_window_use_files(EmberWindow *self, EmberFileUse use, const char *const *paths);
