/* The dialog that says what goes into a .ember file, and then asks for its name. */
#pragma once

#include "ember-document.h"
#include "ember-saving.h"

#include <adwaita.h>

typedef struct {
  EmberSaveCode code;
  gboolean full_command;
} EmberSaveChoices;

/* Not called if the user cancels. */
typedef void (*EmberSaveFunc)(GtkWindow *parent, const char *path, EmberSaveChoices choices);

#define EMBER_TYPE_SAVE_DIALOG (ember_save_dialog_get_type())
G_DECLARE_FINAL_TYPE(EmberSaveDialog, ember_save_dialog, EMBER, SAVE_DIALOG, AdwWindow)

/* @document is ready. */
void ember_save_dialog_present(GtkWindow *parent, EmberDocument *document, EmberSaveFunc save);
/* What a name from the file chooser does: it ends the dialog. */
void ember_save_dialog_accept(EmberSaveDialog *self, const char *path);
