/* The bar in which users define, change and remove their derived events. It checks a definition as
 * it is typed, and stores it in the document of the view that it is in. */
#pragma once

#include <adwaita.h>

#define EMBER_TYPE_EVENT_EDITOR (ember_event_editor_get_type())
G_DECLARE_FINAL_TYPE(EmberEventEditor, ember_event_editor, EMBER, EVENT_EDITOR, GtkBox)

/* Offers the user's definition of @name for editing, if there is one and nothing is being typed. */
void ember_event_editor_offer(EmberEventEditor *self, const char *name);
/* Call when the document has another profile. */
void ember_event_editor_refresh(EmberEventEditor *self);
