/* EmberNotesPane lists the user's notes, and takes no room while there are none. A row goes to its
 * function or time range, and is highlighted while that is the one on show. */
#pragma once

#include "ember-view.h"

#define EMBER_TYPE_NOTES_PANE (ember_notes_pane_get_type())
G_DECLARE_FINAL_TYPE(EmberNotesPane, ember_notes_pane, EMBER, NOTES_PANE, EmberView)
