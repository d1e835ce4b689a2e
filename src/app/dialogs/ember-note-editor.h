/* The dialog in which a note is written, changed or deleted. */
#pragma once

#include "ember-notebook.h"

#include <adwaita.h>

#define EMBER_TYPE_NOTE_EDITOR (ember_note_editor_get_type())
G_DECLARE_FINAL_TYPE(EmberNoteEditor, ember_note_editor, EMBER, NOTE_EDITOR, AdwMessageDialog)

/* For the note on what @subject is on. The text of @subject does not count. */
void ember_note_editor_present(GtkWindow *parent, EmberNotebook *notebook,
                               const EmberUserNote *subject);
/* The editor that is open over @parent, or NULL. */
GtkWindow *ember_note_editor_find(GtkWindow *parent);
