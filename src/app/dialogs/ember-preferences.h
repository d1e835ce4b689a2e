/* The preferences: appearance, names and cycles, and the page on sources. */
#pragma once

#include <adwaita.h>

#define EMBER_TYPE_PREFERENCES (ember_preferences_get_type())
G_DECLARE_FINAL_TYPE(EmberPreferences, ember_preferences, EMBER, PREFERENCES, AdwPreferencesWindow)
