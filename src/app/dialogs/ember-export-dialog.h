/* The dialog that saves a view's picture as SVG, PNG or PDF, or the document's data in another
 * format. Its preview is drawn by librsvg from the very SVG that is saved. */
#pragma once

#include "ember-document.h"
#include "ember-picture.h"

#include <adwaita.h>

#define EMBER_TYPE_EXPORT_DIALOG (ember_export_dialog_get_type())
G_DECLARE_FINAL_TYPE(EmberExportDialog, ember_export_dialog, EMBER, EXPORT_DIALOG, AdwWindow)

/* Opens it over the window of @widget, for what the ready @document shows now. Without a @picture
 * it offers only data. The dialog that is returned belongs to GTK. */
EmberExportDialog *ember_export_dialog_present(GtkWidget *widget, EmberDocument *document,
                                               EmberPicture *picture);

/* What choosing @path in the file chooser does. The dialog closes once the file is saved. */
void ember_export_dialog_save(EmberExportDialog *self, const char *path);
