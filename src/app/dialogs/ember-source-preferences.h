/* The page of preferences for finding sources and binaries, and for the editor. */
#pragma once

#include <adwaita.h>

#define EMBER_TYPE_SOURCE_PREFERENCES (ember_source_preferences_get_type())
G_DECLARE_FINAL_TYPE(EmberSourcePreferences, ember_source_preferences, EMBER, SOURCE_PREFERENCES,
                     AdwPreferencesPage)

/* Shows the page in a window of its own. */
void ember_source_preferences_present(GtkWindow *parent);
